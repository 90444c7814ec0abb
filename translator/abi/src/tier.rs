//! Tiers: one lowering strategy on each of five axes.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// A `--tier` argument that names no axis or choice.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TierError {
    /// The text before `=` is not an axis.
    #[error("`{0}` is not AXIS=CHOICE with an axis of calls, memory, flow, simd or pointers")]
    Axis(String),
    /// The text after `=` is not a choice on that axis.
    #[error("`{choice}` is not a choice for {axis}; the choices are {choices}")]
    Choice {
        /// The axis.
        axis: &'static str,
        /// The text that was given.
        choice: String,
        /// The valid choices.
        choices: String,
    },
}

macro_rules! axes {
    ($($(#[$doc:meta])* $field:ident: $name:ident $(= $default:literal)? { $($(#[$about:meta])* $variant:ident $word:literal,)* })*) => {
        $(
            $(#[$doc])*
            #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
            #[non_exhaustive]
            pub enum $name { $($(#[$about])* #[serde(rename = $word)] $variant,)* }

            impl $name {
                /// Every choice, cheapest first.
                pub const ALL: &[Self] = &[$(Self::$variant),*];

                /// Its name on the command line and in files.
                pub fn name(self) -> &'static str {
                    match self { $(Self::$variant => $word,)* }
                }
            }

            impl FromStr for $name {
                type Err = TierError;

                fn from_str(text: &str) -> Result<Self, TierError> {
                    Self::ALL.iter().copied().find(|choice| choice.name() == text).ok_or_else(|| TierError::Choice {
                        axis: stringify!($field),
                        choice: text.to_owned(),
                        choices: [$($word),*].join(", "),
                    })
                }
            }
        )*

        /// The choice on each axis that a translation used.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
        pub struct Tier { $($(#[$doc])* $(#[serde(default = $default)])? pub $field: $name,)* }

        /// The choices that a caller forces. The planner decides each axis that is `None`.
        ///
        /// It parses from, and prints as, `AXIS=CHOICE,...`.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub struct TierChoice { $($(#[$doc])* pub $field: Option<$name>,)* }

        impl Tier {
            /// The name of each axis and of its choice.
            pub fn choices(self) -> impl Iterator<Item = (&'static str, &'static str)> {
                [$((stringify!($field), self.$field.name())),*].into_iter()
            }

            /// Each tier that differs from this one on one axis, forced on that axis alone.
            pub fn neighbours(self) -> Vec<TierChoice> {
                let mut all = Vec::new();
                $(for &choice in $name::ALL.iter().filter(|&&choice| choice != self.$field) {
                    all.push(TierChoice { $field: Some(choice), ..TierChoice::default() });
                })*
                all
            }
        }

        impl From<Tier> for TierChoice {
            fn from(tier: Tier) -> Self {
                Self { $($field: Some(tier.$field)),* }
            }
        }

        impl FromStr for TierChoice {
            type Err = TierError;

            fn from_str(text: &str) -> Result<Self, TierError> {
                let mut forced = Self::default();
                for part in text.split(',').map(str::trim).filter(|part| !part.is_empty()) {
                    match part.split_once('=').map(|(axis, choice)| (axis.trim(), choice.trim())) {
                        $(Some((stringify!($field), choice)) => forced.$field = Some(choice.parse()?),)*
                        _ => return Err(TierError::Axis(part.to_owned())),
                    }
                }
                Ok(forced)
            }
        }

        impl fmt::Display for TierChoice {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let parts = [$(self.$field.map(|choice| format!("{}={}", stringify!($field), choice.name()))),*];
                f.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join(","))
            }
        }
    };
}

axes! {
    /// What becomes of helper functions.
    calls: Calls {
        /// Helpers take and return plain values, and stay functions.
        Keep "keep",
        /// Every helper is inlined.
        Inline "inline",
    }
    /// How memory is addressed.
    memory: Memory {
        /// Each buffer is declared with one type, and every access lands on a member.
        Typed "typed",
        /// Buffers by byte offset, through aliased views of each width.
        Raw "raw",
        /// Threadgroup memory by byte offset as well.
        RawWorkgroup "raw-workgroup",
        /// Buffers by 64-bit device address.
        Bda "bda",
    }
    /// How control flow is made to nest.
    flow: Flow {
        /// The graph already nests.
        Direct "direct",
        /// Predicates and exit dispatch make it nest.
        Restructure "restructure",
        /// One loop dispatches to every block.
        Relooper "relooper",
    }
    /// How simdgroups map to subgroups.
    simd: Simd {
        /// A subgroup is a simdgroup.
        Native "native",
        /// A wider subgroup is cut into simdgroups.
        Clustered "clustered",
        /// Lanes exchange through memory between barriers.
        Emulated "emulated",
    }
    /// How an access finds its object.
    pointers: Pointers = "Pointers::first" {
        /// An analysis leaves each access the few objects that it can reach, usually one.
        Static "static",
        /// Each access tests its address against every object.
        Dynamic "dynamic",
    }
}

impl Pointers {
    /// The choice of a stored tier that does not name this axis.
    fn first() -> Self {
        Self::Static
    }
}

impl Tier {
    /// The tier with these choices, and the first on every other axis.
    pub fn new(calls: Calls, memory: Memory, flow: Flow, simd: Simd) -> Self {
        Self { calls, memory, flow, simd, pointers: Pointers::first() }
    }
}

impl fmt::Display for Tier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        TierChoice::from(*self).fmt(f)
    }
}

/// Why the planner passed over a choice.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rejection {
    /// The axis.
    pub axis: String,
    /// The choice that was not taken.
    pub choice: String,
    /// What rules it out.
    pub reason: String,
}

impl Rejection {
    /// Records that `choice` was not taken on `axis`.
    pub fn new(axis: &str, choice: &str, reason: impl Into<String>) -> Self {
        Self { axis: axis.to_owned(), choice: choice.to_owned(), reason: reason.into() }
    }
}
