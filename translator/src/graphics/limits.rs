//! Counts a module's images and samplers against the profile.

use airlift_abi::{Profile, Reflection};

use crate::error::{Error, Result};

/// Vulkan counts a texel buffer as a sampled or a storage image, as the reflection does.
pub(crate) fn check_descriptor_counts(reflection: &Reflection, profile: &Profile) -> Result<()> {
    let storage = reflection.images.iter().filter(|image| image.storage_level.is_some()).count();
    let counts = [
        ("sampled images", reflection.images.len() - storage, profile.limits.sampled_images),
        ("storage images", storage, profile.limits.storage_images),
        ("samplers", reflection.samplers.len(), profile.limits.samplers),
    ];
    for (what, count, limit) in counts {
        if count > limit as usize {
            return Err(Error::limit(format_args!("it needs {count} {what}, and `{}` has {limit}", profile.name)));
        }
    }
    Ok(())
}
