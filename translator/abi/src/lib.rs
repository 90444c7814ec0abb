//! What a Vulkan host needs to run the output of airlift, without the translator: device
//! [`Profile`]s, the [`Reflection`] of a translated function, and the [`Plan`] that turns one Metal
//! launch into Vulkan dispatches.

pub mod binding;
mod json;
mod khronos;
mod plan;
mod profile;
mod reflection;
mod tier;

pub use json::ReflectionError;
pub use khronos::ProfileError;
pub use plan::{BufferBinding, BufferRange, Dispatch, Grid, Launch, Plan, PlanError};
pub use profile::{Feature, Limits, Profile};
pub use reflection::{
    Access, BufferArgument, FunctionConstant, Reflection, Stage, Subgroups, TextureArgument, ThreadgroupArgument,
};
pub use tier::{Calls, Flow, Memory, Rejection, Simd, Tier, TierChoice, TierError};
