//! The reference interpreter for Metal AIR.
