//! The functions and metadata lists that the readers drop, since they only describe the program.

/// Whether a function only carries metadata. The readers drop it and the calls to it.
pub(crate) fn is_annotation(name: &str) -> bool {
    name.starts_with("llvm.dbg.") || name == "llvm.experimental.noalias.scope.decl"
}

/// Whether a named metadata list is debug information.
pub(crate) fn is_debug_list(name: &str) -> bool {
    name.starts_with("llvm.dbg.")
}
