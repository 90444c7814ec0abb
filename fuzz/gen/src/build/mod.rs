//! What statements are built from. Each file gives [`Generator`](crate::state::Generator) one group of methods.

mod accesses;
mod addresses;
mod arguments;
mod builtins;
mod constants;
mod data;
mod instructions;
mod metadata;
mod objects;
mod output;
mod scopes;
mod types;
mod values;

pub(crate) use addresses::ADDRESS_BYTES;
