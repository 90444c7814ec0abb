//! SPIR-V from outside this build: another translator, which runs as a black box, or a module that the user edited.
//!
//! Nothing here is trusted. The program may hang, die or write anything, and each of those is a verdict.
//!
//! | Module | Job |
//! |---|---|
//! | `ending` | Tells a refusal from a crash |
//! | `profile`, `arguments` | Put the device and the launch on airlift's command line |
//! | `inspector` | Validates a module, and reads what it needs from its host |
//! | `geometry`, `plain` | Launch a module that comes without airlift's reflection |
//! | `metadata` | Makes a reflection of what `--emit-meta` wrote |
//! | `translator`, `edited` | Put those together |

mod arguments;
mod edited;
mod ending;
mod geometry;
mod inspector;
mod metadata;
mod plain;
mod profile;
mod translator;

pub use self::edited::Edited;
pub use self::inspector::{Inspector, inspect_file};
pub(crate) use self::plain::plan as plan_plain;
pub use self::translator::Translator;
