//! What a check says about an input that breaks no property.

use airlift_abi::Tier;

/// What an input without a finding came to.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Checked {
    /// The instructions of the module; 0 if the input is none.
    pub instructions: usize,
    /// How many translations or comparisons showed the property. With 0, the input shows nothing.
    pub agreements: usize,
    /// The profile's name and the tier that the planner chose for it, if nothing was forced.
    pub planned: Option<(String, Tier)>,
}
