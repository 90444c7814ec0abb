//! The functions that a part of the benchmark measures.

use std::sync::Arc;

use airdiff::OpenLibrary;

/// Some functions of a library.
pub struct Selection {
    pub library: Arc<OpenLibrary>,
    pub names: Vec<String>,
}
