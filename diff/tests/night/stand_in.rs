//! The interpreter in the place of Metal on macOS 15, with the faults that a night must notice.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::{env, fs, thread};

use airdiff_case::Launch;
use airdiff_interp::{Program, Settings};
use airdiff_metal::{Error, Function, Gpu, Identity};
use airlift_air::Library;

/// The variable that makes this program a stand-in, and names its fault.
pub const FAULT: &str = "STAND_IN_FAULT";
/// The variable that names a file, which exists once the GPU is sick.
pub const SICK: &str = "STAND_IN_SICK";
/// The function that hangs, or makes the GPU sick.
pub const VICTIM: &str = "swapping_phis";

struct StandIn {
    identity: Identity,
    fault: String,
    sick: PathBuf,
}

pub fn serve(fault: String) {
    // It claims to be real, and must not be believed.
    let identity = Identity { device: "Apple Paravirtual device".to_owned(), macos: [15, 6, 0], is_stand_in: false };
    let gpu = StandIn { identity, fault, sick: env::var_os(SICK).unwrap().into() };
    airdiff_metal::serve(Ok(Box::new(gpu))).unwrap();
}

impl Gpu for StandIn {
    fn identity(&self) -> &Identity {
        &self.identity
    }

    fn run(&self, function: &Function<'_>, launch: &Launch) -> Result<BTreeMap<u32, Vec<u8>>, Error> {
        match self.fault.as_str() {
            "refuses" => return Err(Error::refused("load the library", "it takes nothing")),
            "hangs" if function.name == VICTIM => loop {
                thread::park();
            },
            "falls sick" if function.name == VICTIM => fs::write(&self.sick, "")?,
            _ => {}
        }
        if self.sick.exists() && (function.name == VICTIM || launch.draw.is_some()) {
            return Err(Error::Fault("the GPU has hung".to_owned()));
        }

        let text = str::from_utf8(function.module).unwrap_or_default();
        if text.contains("ptr addrspace") || text.contains("air64_v28") {
            return Err(Error::refused("load the library", "it has opaque pointers, or AIR 2.8"));
        }
        let library = Library::open(function.module.to_vec()).unwrap();
        let (module, entry) = library.load(library.find(Some(&function.name)).unwrap()).unwrap();
        let outcome = Program::new(&module, &entry).unwrap().run(launch, &Settings::default()).unwrap();
        Ok(outcome.buffers().map(|(surface, contents)| (surface, contents.bytes().to_vec())).collect())
    }
}
