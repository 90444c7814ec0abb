//! The case and result formats of airdiff.
