//! Small kernels that show what a device really does, since drivers misreport.

mod fragments;
mod kernels;

use airdiff_case::{Buffer, Grid, Launch};
use airlift_abi::{Access, BufferArgument, Calls, Feature, Flow, Memory, Reflection, Simd, Stage, Subgroups, Tier};
use half::f16;

use self::kernels::{THREADS, WORDS};
use crate::{Description, Error, Job, Runner, plan};

/// More iterations than a driver that limits loops has been seen to allow.
const ITERATIONS: u32 = 200_000;

/// The words of one thread, before or after a kernel.
type Words = [u32; WORDS];

/// The description of a device, corrected by what it does.
pub(crate) fn probe(device: &dyn Runner, broken_fragments: bool) -> Result<Description, Error> {
    let mut description = device.description().clone();
    if description.profile.has(Feature::SubgroupOperations) {
        subgroups(device, &mut description)?;
    }
    if fuses(device)? {
        description.profile.features.insert(Feature::FusedFma);
    }
    if description.profile.has(Feature::ExactFloat16) && !halves_are_exact(device)? {
        description.profile.features.remove(&Feature::ExactFloat16);
        description.quirks.push("reports exact half arithmetic, but rounds otherwise or flushes denormals".to_owned());
    }
    let counted = run(device, kernels::count(), None, |_| [ITERATIONS, 1, 0, 0])?;
    description.loop_limit = counted.iter().map(|words| words[0]).min().filter(|&count| count < ITERATIONS);
    if let Some(limit) = description.loop_limit {
        description.quirks.push(format!("silently stops the loops of an invocation after {limit} iterations"));
    }
    if broken_fragments {
        description.quirks.push("crashes on the probe's fragment shader, so fragment functions are refused".to_owned());
        return Ok(description);
    }
    description.blind_helpers = !fragments::helpers_read_buffers(device)?;
    if description.blind_helpers {
        description
            .quirks
            .push("reads no buffer in fragments outside a primitive, which spoils derivatives".to_owned());
    }
    Ok(description)
}

/// The interface of a probe, which has buffer 0.
fn reflection(stage: Stage) -> Reflection {
    let mut reflection =
        Reflection::new("probe", stage, Tier::new(Calls::Inline, Memory::Raw, Flow::Direct, Simd::Native));
    let mut argument = BufferArgument::default();
    argument.access = Access::ReadWrite;
    reflection.buffers.push(argument);
    reflection
}

/// A device whose subgroups are not the size that it says cannot be trusted with any subgroup operation.
fn subgroups(device: &dyn Runner, description: &mut Description) -> Result<(), Error> {
    let profile = &mut description.profile;
    let claimed = profile.limits.min_subgroup_size..=profile.limits.max_subgroup_size;
    for size in (0..=THREADS.ilog2()).map(|power| 1 << power).filter(|size| claimed.contains(size)) {
        let mut subgroups = Subgroups::default();
        (subgroups.size, subgroups.pinned) = (size, profile.has(Feature::SubgroupSizeControl));
        let lanes = run(device, kernels::lanes(), Some(subgroups), |_| [1, 0, 0, 0])?;
        if let Some(&[real, ..]) = lanes.iter().find(|words| words[0] != size) {
            for feature in [Feature::SubgroupOperations, Feature::SubgroupClustered, Feature::SubgroupSizeControl] {
                profile.features.remove(&feature);
            }
            (profile.limits.min_subgroup_size, profile.limits.max_subgroup_size) = (real.max(1), real.max(1));
            description.quirks.push(format!("reports subgroups of {size} lanes, but runs {real}"));
            break;
        }
    }
    Ok(())
}

/// Takes the rounded product from the exact one, which leaves nothing unless `Fma` rounds once.
fn fuses(device: &dyn Runner) -> Result<bool, Error> {
    let operands = |thread: u32| {
        let (a, b) = (1.0 + (2 * thread + 1) as f32 / 8192.0, 1.0 + 3.0 / 4096.0_f32);
        [a, b, -(a * b)]
    };
    let input = |thread| {
        let [a, b, c] = operands(thread).map(f32::to_bits);
        [a, b, c, 0]
    };
    let results = run(device, kernels::fma(), None, input)?;
    Ok((0..).map(operands).zip(results).all(|([a, b, c], words)| words[..2] == [a.mul_add(b, c).to_bits(); 2]))
}

fn halves_are_exact(device: &dyn Runner) -> Result<bool, Error> {
    // Ties between neighbouring halves and values beside them, from the denormals up to overflow.
    let input = |thread: u32| {
        let low = match thread % 4 {
            0 => thread / 4,
            1 => 0x7bff - thread / 4,
            _ => thread * 243,
        } as u16;
        let step = f16::from_bits(low | 1).to_f32() - f16::from_bits(low & !1).to_f32();
        let tie = (f16::from_bits(low).to_f32() + step / 2.0).to_bits();
        let other = [0x3800, 0x0003, 0x3c01, 0x1001, 0xb555][thread as usize % 5];
        [tie + thread % 3 - 1, u32::from(low) | other << 16, 0, 0]
    };
    let expected = |[float, pair, ..]: Words| {
        let [a, b] = [pair, pair >> 16].map(|bits| f16::from_bits(bits as u16).to_f32());
        // A float has more than twice the precision of a half, so rounding twice does no harm.
        let [narrowed, sum, product] =
            [f32::from_bits(float), a + b, a * b].map(|value| u32::from(f16::from_f32(value).to_bits()));
        [narrowed | sum << 16, product | product << 16, a.to_bits(), 0]
    };
    let results = run(device, kernels::halves(), None, input)?;
    Ok((0..THREADS).map(input).map(expected).eq(results))
}

/// Runs one workgroup of a kernel, and returns the words of each thread.
fn run(
    device: &dyn Runner,
    spirv: Result<Vec<u32>, rspirv::dr::Error>,
    subgroups: Option<Subgroups>,
    input: impl Fn(u32) -> Words,
) -> Result<Vec<Words>, Error> {
    let spirv = spirv.map_err(|error| Error::BadJob(error.to_string()))?;
    let mut reflection = reflection(Stage::Kernel);
    reflection.subgroups = subgroups;
    let mut launch = Launch::new(Grid::Threadgroups([1; 3]), [THREADS, 1, 1]);
    let bytes = (0..THREADS).flat_map(input).flat_map(u32::to_le_bytes).collect();
    launch.buffers.insert(0, Buffer { bytes, ..Buffer::default() });
    let plan = plan(&reflection, &launch, &device.description().profile.limits);
    let plan = plan.map_err(|error| Error::BadJob(error.to_string()))?;
    let output = device.run(&Job::new(&spirv, &reflection, &plan, &launch.buffers))?;
    let bytes = output.buffers.into_values().next().unwrap_or_default();
    let words: Vec<u32> = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    Ok(words.as_chunks().0.to_vec())
}
