//! How results and goldens name a virtual GPU, which has fewer features than the real one behind it, and other faults.

/// What follows the name of a virtual GPU.
pub const VIRTUAL: &str = "(virtual)";

/// The name that Metal gives a GPU, marked if that is the one of a virtual machine. Metal tells in no other way.
pub fn marked(name: String) -> String {
    if name.contains("Paravirtual") { format!("{name} {VIRTUAL}") } else { name }
}
