//! Names this build. `build.rs` works the name out.

/// The version of airdiff, and the commit that it was built from.
pub const REVISION: &str = env!("AIRDIFF_REVISION");
