//! Pinned libraries of real Metal AIR.
