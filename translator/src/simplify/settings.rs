//! What the planner's choices mean for the passes on AIR.

#[derive(Clone, Copy)]
pub(crate) struct Settings {
    /// Whether helpers stay functions. Static initialisers are inlined either way.
    pub keep_calls: bool,
    /// Whether to unroll loops that hold a simd operation.
    pub unroll_exchanges: bool,
    /// The most instructions that a function may grow to.
    pub budget: usize,
}
