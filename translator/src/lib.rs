//! Translates Metal AIR to Vulkan SPIR-V.
