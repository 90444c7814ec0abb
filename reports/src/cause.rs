//! Where a failure comes from.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

/// The name of the translator's last pass.
const EMIT: &str = "emit";

/// What a finding is blamed on.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Cause {
    /// The first pass after which the program is malformed or computes something else.
    Pass {
        /// Its name.
        name: String,
        /// The choices under which it fails, if another on their axis works.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        tier: Option<FailingChoices>,
    },
    /// No pass is shown to be at fault, and the failure goes away with another choice on one axis.
    Tier(FailingChoices),
    /// The failure goes away on another device.
    Device {
        /// The device that fails.
        name: String,
    },
    /// Another program translated it, and nothing is known of that program's passes.
    Translator {
        /// Its command.
        name: String,
        /// The choices under which it fails, if another on their axis works.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        tier: Option<FailingChoices>,
        /// Whether the driver may be at fault instead: the module ran, and no other device has failed too.
        #[serde(default)]
        or_driver: bool,
    },
    /// Every tier and device that was tried fails, and it is not known after which pass.
    Lowering,
    /// The interpreter itself disagrees with what the case expects.
    Oracle,
    /// It did not fail when it was run again.
    Unknown,
}

/// The choices on one axis that fail.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FailingChoices {
    /// The axis.
    pub axis: String,
    /// The choices, cheapest first.
    pub choices: Vec<String>,
}

impl FailingChoices {
    /// Whether a tier, as a row has it, takes one of them.
    pub fn cover(&self, tier: &BTreeMap<String, String>) -> bool {
        tier.get(&self.axis).is_some_and(|choice| self.choices.contains(choice))
    }

    fn overlap(&self, other: &Self) -> bool {
        self.axis == other.axis && self.choices.iter().any(|choice| other.choices.contains(choice))
    }
}

impl Cause {
    /// Whether the two may be one fault. Not every choice applies to every function, so one choice in common is enough.
    /// A cause names no choices at all if none that works applied, and then it may be any fault of its pass.
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Tier(ours), Self::Tier(theirs)) => ours.overlap(theirs),
            (Self::Pass { name, tier }, Self::Pass { name: their_name, tier: their_tier })
            | (Self::Translator { name, tier, .. }, Self::Translator { name: their_name, tier: their_tier, .. }) => {
                let both_tiers = tier.as_ref().zip(their_tier.as_ref());
                name == their_name && both_tiers.is_none_or(|(ours, theirs)| ours.overlap(theirs))
            }
            _ => self == other,
        }
    }
}

impl fmt::Display for FailingChoices {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "tier {}={}", self.axis, self.choices.join(" or "))
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            // Only a device can run what that pass makes, so one device cannot tell the two apart.
            Self::Pass { name, tier: None } if name == EMIT => write!(f, "pass {name}, or the driver"),
            Self::Pass { name, tier: None } => write!(f, "pass {name}"),
            Self::Pass { name, tier: Some(tier) } => write!(f, "pass {name}, on {tier}"),
            Self::Tier(choices) => choices.fmt(f),
            Self::Device { name } => write!(f, "device {name}"),
            Self::Translator { name, tier, or_driver } => {
                let tier = tier.as_ref().map(|tier| format!(", on {tier}")).unwrap_or_default();
                write!(f, "translator `{name}`{tier}{}", if *or_driver { ", or the driver" } else { "" })
            }
            Self::Lowering => f.write_str("lowering, on every tier"),
            Self::Oracle => f.write_str("the interpreter or the expected bytes"),
            Self::Unknown => f.write_str("not reproduced"),
        }
    }
}
