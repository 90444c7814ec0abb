//! Joins a vertex and a fragment module that were translated apart.
//!
//! Metal links varyings by name and gives each stage its own buffers and textures. Vulkan links by
//! location and shares descriptor sets. No numbering of names can be free of collisions, so the
//! fragment module's decorations are rewritten once both interfaces are known.

use std::collections::{BTreeMap, BTreeSet};

use crate::{Port, Reflection, Stage, StageVariable};

/// The descriptor set of a fragment module after [`link`]. The vertex module keeps set 0.
pub const FRAGMENT_SET: u32 = 1;

const MAGIC: u32 = 0x0723_0203;
const HEADER_WORDS: usize = 5;
const OP_VARIABLE: u32 = 59;
const OP_DECORATE: u32 = 71;
const INPUT: u32 = 1;
const LOCATION: u32 = 30;
const DESCRIPTOR_SET: u32 = 34;

/// Why two modules do not make a pipeline.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its variant and fields")]
pub enum LinkError {
    #[error("linking takes a vertex function and a fragment function, in that order")]
    Stages,
    #[error("the fragment function reads {0}, which the vertex function does not write")]
    Missing(String),
    #[error("{link} is a {written} in the vertex function and a {read} in the fragment function")]
    Type { link: String, written: String, read: String },
    #[error("the fragment module is not the SPIR-V that its reflection describes")]
    Module,
}

/// The SPIR-V of a fragment function, made to fit a vertex function: its varyings move to the
/// locations that the vertex module writes, and its descriptors to [`FRAGMENT_SET`].
pub fn link(vertex: &Reflection, fragment: &Reflection, fragment_spirv: &[u32]) -> Result<Vec<u32>, LinkError> {
    if (vertex.stage, fragment.stage) != (Stage::Vertex, Stage::Fragment) {
        return Err(LinkError::Stages);
    }
    let written: Vec<_> = vertex.outputs.iter().filter_map(varying).collect();
    let mut free = (0..).filter(|&location| written.iter().all(|output| output.2 != location));
    let mut moves = BTreeMap::new();
    for (input, link, location) in fragment.inputs.iter().filter_map(varying) {
        let target = match written.iter().find(|output| output.1 == link) {
            Some((output, ..)) if (output.component, output.components) != (input.component, input.components) => {
                let (written, read) = (output.type_name.clone(), input.type_name.clone());
                return Err(LinkError::Type { link: link.to_owned(), written, read });
            }
            found => found.map(|output| output.2).or_else(|| free.next().filter(|_| input.optional)),
        };
        moves.insert(location, target.ok_or_else(|| LinkError::Missing(link.to_owned()))?);
    }

    let mut words = fragment_spirv.to_vec();
    let mut instructions = instructions(&mut words).ok_or(LinkError::Module)?;
    let input = |words: &&mut [u32]| match **words {
        [head, _, id, INPUT] if head & 0xffff == OP_VARIABLE => Some(id),
        _ => None,
    };
    let inputs: BTreeSet<u32> = instructions.iter().filter_map(input).collect();
    for instruction in instructions.iter_mut().filter(|words| words[0] & 0xffff == OP_DECORATE) {
        match instruction {
            [_, _, DESCRIPTOR_SET, set] => *set = FRAGMENT_SET,
            [_, id, LOCATION, location] if inputs.contains(id) => {
                *location = *moves.get(location).ok_or(LinkError::Module)?;
            }
            _ => {}
        }
    }
    Ok(words)
}

fn varying(variable: &StageVariable) -> Option<(&StageVariable, &str, u32)> {
    match &variable.port {
        Port::Varying { link, location, .. } => Some((variable, link, *location)),
        _ => None,
    }
}

fn instructions(module: &mut [u32]) -> Option<Vec<&mut [u32]>> {
    let (header, mut rest) = module.split_at_mut_checked(HEADER_WORDS)?;
    let mut instructions = Vec::new();
    while let Some(&head) = rest.first() {
        let (instruction, after) = rest.split_at_mut_checked((head >> 16).max(1) as usize)?;
        instructions.push(instruction);
        rest = after;
    }
    (header[0] == MAGIC).then_some(instructions)
}
