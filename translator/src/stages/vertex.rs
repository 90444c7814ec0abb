//! A Metal vertex function is a vertex shader.

use airlift_abi::{Component, Feature, SystemValue};
use spirv::ExecutionModel;

use super::rules::Rules;

pub(super) const RULES: Rules = Rules {
    execution_model: ExecutionModel::Vertex,
    execution_modes: |_| Vec::new(),
    has_threadgroups: false,
    has_quads: false,
    has_ports: true,
    interpolates_inputs: false,
    free_input: Some((SystemValue::VertexId, Component::Uint, 1)),
    feature_for_stores: Some(Feature::VertexPipelineStoresAndAtomics),
};
