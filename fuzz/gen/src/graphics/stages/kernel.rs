//! A kernel has its inputs and each of its results in a buffer, with an element for each thread.

use airdiff_case::Buffer;

use crate::graphics::text::{FLOATS, INTEGERS, Value};
use crate::graphics::writer::{Computed, Output, THREADS, Writer};

/// The Metal index of the first result. The inputs come before it.
const FIRST_RESULT: u32 = 2;
/// Each element of a buffer has room for four words.
const ELEMENT_BYTES: usize = 16;

pub(super) fn write_inputs(writer: &mut Writer<'_>) {
    let id = writer.parameter("i32", r#"!"air.thread_position_in_grid""#, "uint");
    writer.body.push(format!("%id = freeze {id}"));
    let data = writer.input_data(THREADS);
    let mut load = |index, ty, bytes| {
        let address = own_element(writer, index, ty, bytes, &id);
        writer.instruction(ty, format_args!("load {ty}, {address}, align 16"))
    };
    let floats = load(0, FLOATS, data.floats);
    let integers = load(1, INTEGERS, data.integers);
    writer.define_inputs(floats, integers);
}

/// Stores each value. A kernel returns nothing.
pub(super) fn write_outputs(writer: &mut Writer<'_>, computed: Vec<Computed>) -> Vec<Output> {
    for (index, result) in (FIRST_RESULT..).zip(computed) {
        let bytes = vec![0; ELEMENT_BYTES * THREADS as usize];
        let address = own_element(writer, index, FLOATS, bytes, &Value::int("%id"));
        writer.body.push(format!("store {}, {address}, align 8", result.value));
    }
    Vec::new()
}

/// Adds a buffer with elements of type `ty`, and gives the address of element `id`.
fn own_element(writer: &mut Writer<'_>, index: u32, ty: &str, bytes: Vec<u8>, id: &Value) -> Value {
    writer.launch.buffers.insert(index, Buffer { bytes, ..Buffer::default() });
    let role = format!(r#"!"air.buffer", !"air.location_index", i32 {index}, i32 1, !"air.read_write""#);
    let buffer = writer.parameter("ptr addrspace(1)", &role, "uint");
    writer.instruction(&buffer.ty, format_args!("getelementptr {ty}, {buffer}, {id}"))
}
