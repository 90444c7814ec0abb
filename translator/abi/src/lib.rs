//! What a Vulkan host needs to run the output of airlift.
