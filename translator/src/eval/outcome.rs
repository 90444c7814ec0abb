//! How an evaluation ends.

/// What an evaluation leaves beside the memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Evaluation {
    /// `None` if the program used no texture, input or output, so that the memory is the launch's true result.
    ///
    /// Otherwise it ran on stand-ins, and this is a hash of what it wrote to those. The results then mean nothing by
    /// themselves, but every phase of one program must have the same.
    pub stand_in_digest: Option<u64>,
    /// Whether a read was outside its object, and so gave zero. That is harmless if nothing uses the value.
    pub read_out_of_bounds: bool,
    /// Whether such a read was through a device address that is in no buffer. No device checks those, so it may crash.
    pub read_at_stray_address: bool,
    /// The fuel that it took.
    pub steps: u64,
}

/// Why an evaluation did not reach its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum Halt {
    #[error("it does not end within its fuel")]
    OutOfFuel,
    #[error("it writes outside an object")]
    WriteOutOfBounds,
    #[error("only some threads of a workgroup reach a barrier")]
    DivergentBarrier,
    #[error("its loops nest too deeply to follow")]
    TooDeep,
}
