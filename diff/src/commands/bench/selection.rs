//! The functions that a part of the benchmark measures.

use std::sync::Arc;

use airdiff::Opened;

/// Some functions of a library.
pub struct Selection {
    pub library: Arc<Opened>,
    pub names: Vec<String>,
}
