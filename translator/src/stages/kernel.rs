//! A Metal kernel is a compute shader.

use spirv::ExecutionModel;

use super::rules::Rules;

pub(super) const RULES: Rules = Rules {
    execution_model: ExecutionModel::GLCompute,
    execution_modes: |_| Vec::new(),
    has_threadgroups: true,
    has_quads: false,
    has_ports: false,
    interpolates_inputs: false,
    free_input: None,
    feature_for_stores: None,
};
