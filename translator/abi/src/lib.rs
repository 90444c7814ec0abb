//! What a Vulkan host needs to run the output of airlift, without the translator: device
//! [`Profile`]s, the [`Reflection`] of a translated function, and the [`Plan`] that turns one Metal
//! launch into Vulkan dispatches. A [`Bundle`] holds functions that were translated ahead of time, and
//! [`link`] joins a vertex and a fragment function.

pub mod binding;
mod bundle;
pub mod handles;
mod json;
mod khronos;
mod link;
mod plan;
mod profile;
mod reflection;
mod stage;
mod texture;
mod tier;

pub use bundle::{Bundle, BundleError};
pub use json::ReflectionError;
pub use khronos::ProfileError;
pub use link::{FRAGMENT_SET, LinkError, link};
pub use plan::{BufferBinding, BufferRange, Dispatch, Grid, Launch, Plan, PlanError};
pub use profile::{Feature, Limits, Profile, Workaround};
pub use reflection::{
    Access, BufferArgument, FunctionConstant, Reflection, Subgroups, TextureArgument, ThreadgroupArgument,
};
pub use stage::{Interpolation, Port, Stage, StageVariable, SystemValue};
pub use texture::{
    AddressMode, Border, Compare, Component, Filter, ImageBinding, SamplerBinding, SamplerSource, SamplerState,
    TextureKind, TextureTraits,
};
pub use tier::{Axis, Calls, Choice, Flow, Memory, Pointers, Rejection, Simd, Tier, TierChoice, TierError};
