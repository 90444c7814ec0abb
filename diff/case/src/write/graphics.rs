//! Writes the keys of `case.json` that describe textures, samplers and draws.

use airlift_abi::{AddressMode, Border, Compare, Filter, SamplerState};
use serde_json::{Map, Value, json};

use super::{Folder, indexed, without_nulls, word};
use crate::error::Error;
use crate::read::graphics::MIP_FILTERS;
use crate::{Draw, Fragments, Surface, Texture};

pub(super) fn sampler(state: &SamplerState) -> Value {
    let usual = SamplerState::default();
    let address = state.address.map(|mode| word(AddressMode::NAMES, mode));
    without_nulls(json!({
        "address": if address == [address[0]; 3] { json!(address[0]) } else { json!(address) },
        "min": word(Filter::NAMES, state.min),
        "mag": word(Filter::NAMES, state.mag),
        "mip": word(MIP_FILTERS, state.mip),
        "normalized": state.normalized,
        "compare": word(Compare::NAMES, state.compare).filter(|_| state.compare != usual.compare),
        "border": word(Border::NAMES, state.border).filter(|_| state.border != usual.border),
        "lod": (state.lod_bits != usual.lod_bits).then(|| state.lod_clamp()),
    }))
}

/// The key and value that name the surface with this number in an item of `expect`.
pub(super) fn surface(number: u32) -> (&'static str, Value) {
    match Surface::of(number) {
        Surface::Buffer(index) => ("buffer", json!(index)),
        Surface::Texture(index) => ("texture", json!(index)),
        Surface::Target(index) => ("target", json!(index)),
        Surface::Depth => ("target", json!("depth")),
        Surface::Stencil => ("target", json!("stencil")),
        Surface::Output(position) => ("output", json!(position)),
    }
}

impl Folder<'_> {
    pub(super) fn texture(&self, index: u32, texture: &Texture) -> Result<Value, Error> {
        let levels = texture.levels.iter().enumerate();
        let levels = levels.map(|(level, bytes)| self.data(&format!("texture{index}-{level}"), bytes));
        let (levels, format) = (levels.collect::<Result<Vec<_>, _>>()?, texture.format.to_string());
        Ok(json!({"kind": texture.kind, "format": format, "size": texture.size, "levels": levels}))
    }

    pub(super) fn draw(&self, draw: &Draw) -> Result<(&'static str, Value), Error> {
        Ok(match draw {
            Draw::Vertices(it) => {
                let attributes = indexed(&it.attributes, |n, bytes| self.data(&format!("attribute{n}"), bytes))?;
                let value = json!({
                    "count": it.count, "instances": it.instances, "base_vertex": it.base_vertex,
                    "base_instance": it.base_instance, "attributes": attributes,
                });
                ("vertices", value)
            }
            Draw::Fragments(fragments) => ("fragments", self.fragments(fragments)?),
        })
    }

    fn fragments(&self, it: &Fragments) -> Result<Value, Error> {
        let varyings = it.varyings.iter().enumerate();
        let varyings = varyings.map(|(n, (name, bytes))| Ok((name.clone(), self.data(&format!("varying{n}"), bytes)?)));
        let targets = indexed(&it.targets, |index, target| {
            let mut value = self.data(&format!("target{index}"), &target.bytes)?;
            value["format"] = json!(target.format.to_string());
            Ok(value)
        })?;
        let (flag, number) = (|set: bool| set.then_some(true), |number: u32| (number > 0).then_some(number));
        Ok(without_nulls(json!({
            "size": it.size, "corners": it.corners, "point_size": (it.point_size != 1.0).then_some(it.point_size),
            "varyings": varyings.collect::<Result<Map<_, _>, Error>>()?, "targets": targets,
            "multisample": flag(it.multisample), "depth": flag(it.depth), "stencil": flag(it.stencil),
            "layer": number(it.layer), "viewport": number(it.viewport), "primitive": number(it.primitive),
        })))
    }
}
