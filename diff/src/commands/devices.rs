//! `airdiff devices`.

use std::time::Duration;

use airdiff_vulkan::{Description, Runner};
use anyhow::ensure;

use crate::options::DeviceOptions;
use crate::status::Status;

/// List the Vulkan devices, and what probing each one shows
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  LP_NATIVE_VECTOR_WIDTH=512 airdiff devices    Lavapipe with subgroups of 16 lanes")]
pub struct Arguments {
    /// Print a line of JSON for each
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Status> {
    let mut usable = false;
    for listing in airdiff_vulkan::list()? {
        // No job is run, and probing has a deadline of its own.
        let options = DeviceOptions {
            devices: vec![listing.index.to_string()],
            deadline: Duration::MAX,
            validation_layer: false,
        };
        match options.start() {
            Ok(workers) if arguments.json => say!("{}", serde_json::to_string(workers.description())?),
            Ok(workers) => describe(workers.description())?,
            Err(error) => {
                eprintln!("{} {} is not usable: {error}", listing.index, listing.name);
                continue;
            }
        }
        usable = true;
    }
    ensure!(usable, "no Vulkan device is usable");
    Ok(Status::Clean)
}

fn describe(device: &Description) -> serde_json::Result<()> {
    let listing = &device.listing;
    let limits = &device.profile.limits;
    let lanes = match (limits.min_subgroup_size, limits.max_subgroup_size) {
        (min, max) if min == max => min.to_string(),
        (min, max) => format!("{min} to {max}"),
    };
    // Features are spelled as in a profile's JSON.
    let features: Vec<String> = serde_json::from_value(serde_json::to_value(&device.profile.features)?)?;
    say!("{} {}", listing.index, listing.name);
    say!("  driver: {}", listing.driver);
    say!("  subgroups: {lanes} lanes");
    say!("  threadgroup memory: {} KiB", limits.threadgroup_memory / 1024);
    say!("  features: {}", features.join(", "));
    for quirk in &device.quirks {
        say!("  quirk: {quirk}");
    }
    Ok(())
}
