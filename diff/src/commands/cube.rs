//! `airdiff cube`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, thread};

use airdiff_cube::{FUNCTIONS, Run, SOURCE, Side, judge, write_report};
use airdiff_vulkan::{Config, Runner, prepare_environment};
use airlift::{Library, Options};
use airlift_abi::Bundle;
use anyhow::{Context, ensure};

use crate::options::DeviceOptions;
use crate::status::Status;

/// `--deadline` is the time for one launch, and this many frames count as one.
const FRAMES_PER_DEADLINE: u32 = 60;
/// How often a player is checked on.
const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// Draw a cube from translated AIR and from GLSL, and require equal pictures
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  airdiff cube --out cube\n  airdiff cube --out cube --frames 8 --size 320x180")]
pub struct Arguments {
    /// The folder for the bundle, the captures and index.html
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// How many frames each side draws
    #[arg(long, value_name = "N", default_value_t = 600)]
    frames: u32,
    /// The size of a frame
    #[arg(long, value_name = "WxH", default_value = "1920x1080", value_parser = size)]
    size: [u32; 2],
    /// Draw nothing, and judge again what is in DIR
    #[arg(long, conflicts_with_all = ["frames", "size"])]
    judge: bool,
    #[command(flatten)]
    device: DeviceOptions,
}

fn size(text: &str) -> Result<[u32; 2], &'static str> {
    let parsed = text.split_once('x').and_then(|(width, height)| Some([width.parse().ok()?, height.parse().ok()?]));
    parsed.ok_or("expected a width and a height, such as 1920x1080")
}

pub fn run(arguments: Arguments) -> anyhow::Result<Status> {
    let run = if arguments.judge { Run::open(&arguments.out)? } else { draw(&arguments)? };
    let judgement = judge(&run)?;
    let report = write_report(&run, &judgement)?;
    for failure in &judgement.failures {
        say!("{failure}");
    }
    if judgement.failures.is_empty()
        && let Some(device) = &judgement.device
    {
        say!("{} captures are equal in every pixel on {device}", judgement.frames.len());
    }
    say!("report: {}", report.display());
    Ok(Status::findings_if(!judgement.failures.is_empty()))
}

fn draw(arguments: &Arguments) -> anyhow::Result<Run> {
    let player = env::current_exe()?.with_file_name(format!("airdiff-cube{}", env::consts::EXE_SUFFIX));
    ensure!(player.is_file(), "{} is missing; `cargo build -p airdiff` builds it", player.display());
    let device = arguments.device.start()?.description().clone();
    let mut config = Config::default();
    config.device = Some(device.listing.index.to_string());
    config.validation_layer = arguments.device.validation_layer;
    let run = Run::create(&arguments.out, airlift::VERSION, arguments.frames, arguments.size, config)?;

    let library = Library::open(SOURCE)?;
    let mut options = Options::default();
    options.profile = device.profile;
    let mut bundle = Bundle::create(&run.bundle(), SOURCE.as_bytes(), &options.profile, airlift::VERSION)?;
    for name in FUNCTIONS {
        let shader = library.translate(name, &options).with_context(|| format!("cannot translate {name}"))?;
        bundle.add(name, name, &shader.spirv, &shader.reflection)?;
    }
    bundle.finish()?;
    let deadline = arguments.device.deadline.saturating_mul(arguments.frames.div_ceil(FRAMES_PER_DEADLINE));
    for side in Side::ALL {
        play(&player, side, &arguments.out, deadline)?;
    }
    Ok(run)
}

/// Runs the player. If that fails, the files that it leaves out make the judgement fail.
fn play(player: &Path, side: Side, folder: &Path, deadline: Duration) -> anyhow::Result<()> {
    let mut command = Command::new(player);
    prepare_environment(&mut command);
    let spawned = command.arg(side.to_string()).arg(folder).spawn();
    let mut child = spawned.with_context(|| format!("cannot start {}", player.display()))?;
    let start = Instant::now();
    while child.try_wait()?.is_none() {
        if start.elapsed() > deadline {
            eprintln!("the {side} side took more than {} s", deadline.as_secs());
            child.kill()?;
        }
        thread::sleep(POLL_INTERVAL);
    }
    let status = child.wait()?;
    if !status.success() {
        eprintln!("the {side} side ended with {status}");
        // A driver may also crash after the player has said that it is done.
        airdiff_cube::retract(&Run::open(folder)?, side);
    }
    Ok(())
}
