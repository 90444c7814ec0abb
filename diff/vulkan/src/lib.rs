//! Runs translated Metal functions on a Vulkan device.
