//! The whole state of the generator.

use airlift_air::ir::{FuncId, Function, Module, TypeId};
use rustc_hash::FxHashMap;

use super::body::Body;
use super::helper::Helper;
use super::interface::Interface;
use crate::config::{Config, ENTRY};
use crate::features::{Feature, Features};
use crate::rng::FuzzRng;

/// How many *exchanges*, which are simd operations, ordered atomics and pairs of barriers, a module of scale 1 has at
/// most. Lavapipe spends a barrier on each, and its compile time grows steeply with barriers.
const EXCHANGES: u32 = 4;
const MAX_SCALE: u32 = 1 << 12;

/// The version of AIR, which decides some signatures.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Version {
    Air26,
    Air28,
    Air29,
}

pub(crate) struct Generator<'a> {
    pub rng: FuzzRng<'a>,
    pub features: Features,
    pub simd_width: u32,
    /// See [`Config::device_addresses`].
    pub device_addresses: bool,
    /// See [`Config::scale`].
    pub scale: u32,
    pub version: Version,
    pub module: Module,
    pub interface: Interface,
    /// The function being written.
    pub body: Body,
    /// Finished helpers that any code may call again.
    pub helpers: Vec<Helper>,
    /// The intrinsics that are declared, by name.
    pub declarations: FxHashMap<String, FuncId>,
    /// How many instructions have been made, in all functions.
    pub instructions: u32,
    /// How many more [exchanges](EXCHANGES) the module may have.
    pub exchanges_left: u32,
    /// A module has only one, since it costs more than all the rest.
    pub has_large_table: bool,
}

impl<'a> Generator<'a> {
    pub fn new(rng: FuzzRng<'a>, config: &Config) -> Self {
        let simd_width = config.simd_width.clamp(4, 32).next_power_of_two();
        let allowed = if simd_width == 32 { config.allowed } else { config.allowed.without(Feature::Matrices) };
        let features = Features::random(&rng, allowed, config.required);
        let module = Module::default();
        let scale = config.scale.clamp(1, MAX_SCALE);
        let version = rng.pick(&[Version::Air26, Version::Air26, Version::Air28, Version::Air29]);
        Self {
            // Before AIR 2.9, every atomic is relaxed.
            version: if features.has(Feature::OrderedAtomics) { Version::Air29 } else { version },
            interface: Interface::new(&rng, features, simd_width),
            body: Body::new(Function::new(&module.types, ENTRY, Vec::new(), TypeId::VOID), None),
            rng,
            features,
            simd_width,
            device_addresses: config.device_addresses,
            scale,
            module,
            helpers: Vec::new(),
            declarations: FxHashMap::default(),
            instructions: 0,
            exchanges_left: EXCHANGES * scale,
            has_large_table: false,
        }
    }

    pub fn has(&self, feature: Feature) -> bool {
        self.features.has(feature)
    }

    /// `weight` if a feature is on, or else 0.
    pub fn weight(&self, feature: Feature, weight: u32) -> u32 {
        if self.has(feature) { weight } else { 0 }
    }
}
