//! `airdiff worker`, which airdiff alone starts.

use anyhow::Context;

use crate::status::Status;

/// Run jobs on a device for the airdiff that started this process
#[derive(Debug, clap::Args)]
#[command(hide = true)]
pub struct Arguments {
    /// Open Metal, and not Vulkan
    #[arg(long)]
    metal: bool,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Status> {
    let served = if arguments.metal { airdiff_metal::serve(airdiff_metal::open()) } else { airdiff_vulkan::serve() };
    served.context("a worker is for airdiff itself to start")?;
    Ok(Status::Clean)
}
