//! Turns the results of airdiff into plots and pages.
