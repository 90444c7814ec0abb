//! Checks translated Metal AIR by running it.
