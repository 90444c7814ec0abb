//! A Metal vertex function is a vertex shader.

use airlift_abi::Feature;
use spirv::ExecutionModel;

use super::rules::Rules;

pub(super) const RULES: Rules = Rules {
    execution_model: ExecutionModel::Vertex,
    execution_modes: |_| Vec::new(),
    has_threadgroups: false,
    has_quads: false,
    has_ports: true,
    interpolates_inputs: false,
    feature_for_stores: Some(Feature::VertexPipelineStoresAndAtomics),
};
