//! Runs translated Metal functions on a Vulkan device. It knows airlift's ABI, and not the translator.
//!
//! A [`Runner`] is a [`Device`] in this process or a pool of [`Workers`], which outlives a driver that
//! crashes or hangs. Either probes the device before its [`Description`] says what it can do.

#![allow(unsafe_code, reason = "this crate is the boundary with Vulkan")]

mod arena;
mod capabilities;
mod device;
mod error;
mod execute;
mod graphics;
mod instance;
mod job;
mod pipeline;
mod probe;
mod wire;
mod worker;

pub use device::{Config, Description, Device, DeviceKind, Listing, list};
pub use error::Error;
pub use graphics::{Frame, Scene};
pub use job::{Job, Output, Runner, plan};
pub use worker::{Workers, serve};
