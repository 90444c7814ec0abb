//! Reads, checks and prints Metal AIR.
