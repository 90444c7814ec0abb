//! `airdiff worker`, which airdiff alone starts.

use anyhow::Context;

use crate::status::Status;

/// Run Vulkan jobs for the airdiff that started this process
#[derive(Debug, clap::Args)]
#[command(hide = true)]
pub struct Arguments {}

pub fn run(_: Arguments) -> anyhow::Result<Status> {
    airdiff_vulkan::serve().context("a worker is for airdiff itself to start")?;
    Ok(Status::Clean)
}
