//! metal2vulkan's descriptions of struct layouts and texture shapes, both made from Metal's type names.

use airlift::abi::{Component, TextureKind};
use airlift_air::entry::{Access, Member, TextureType};
use serde_json::{Value, json};

/// The `type_layout` of a struct; null for a type without members.
pub fn structure(members: &[Member]) -> Value {
    if members.is_empty() {
        return Value::Null;
    }
    let fields: Value = members.iter().map(field).collect();
    json!({"Struct": fields})
}

fn field(member: &Member) -> Value {
    let element = if member.members.is_empty() { leaf(member) } else { structure(&member.members) };
    let ty = match member.array_length {
        0 => element,
        length => json!({"Array": {"elem": element, "len": length}}),
    };
    json!({"offset": member.offset, "ty": ty})
}

/// A member that is not a struct. One that the format has no word for, a pointer or a `bfloat`, is an array of bytes.
fn leaf(member: &Member) -> Value {
    if member.resource.is_none()
        && let Some(ty) = numeric(&member.type_name)
    {
        return ty;
    }
    json!({"Array": {"elem": {"Scalar": "UChar"}, "len": member.size}})
}

/// A scalar, vector or matrix, from a name such as `int`, `packed_float3` or `half4x2`.
fn numeric(type_name: &str) -> Option<Value> {
    let (vector_key, name) = match type_name.strip_prefix("packed_") {
        Some(name) => ("PackedVec", name),
        None => ("Vec", type_name),
    };
    let first_digit = name.find(|c: char| c.is_ascii_digit()).unwrap_or(name.len());
    let (scalar, shape) = name.split_at(first_digit);
    let scalar = match scalar {
        "bool" => "Bool",
        "char" | "uchar" => "UChar",
        "short" => "SShort",
        "ushort" => "UShort",
        "int" => "SInt",
        "uint" => "UInt",
        "long" => "SLong",
        "ulong" => "ULong",
        "half" => "Half",
        "float" => "Float",
        _ => return None,
    };
    let count = |digits: &str| digits.parse::<u32>().ok();
    Some(match shape.split_once('x') {
        Some((columns, rows)) => json!({"Matrix": {"scalar": scalar, "cols": count(columns)?, "rows": count(rows)?}}),
        None if shape.is_empty() => json!({"Scalar": scalar}),
        None => json!({vector_key: {"scalar": scalar, "lanes": count(shape)?}}),
    })
}

/// The `texture_shape` of a type such as `texture2d_array<half, write>`. An array is described by its element.
pub fn texture(type_name: &str, access: Access, count: u32) -> Value {
    // The format has no way to say that a name cannot be read, so such a texture is the most common kind.
    let TextureType { kind, component, .. } = TextureType::parse(type_name).unwrap_or(TextureType {
        kind: TextureKind::D2,
        depth: false,
        component: Component::Float,
    });
    let dimension = match kind {
        TextureKind::D1 | TextureKind::D1Array => "D1",
        TextureKind::D2 | TextureKind::D2Array | TextureKind::D2Multisample | TextureKind::D2MultisampleArray => "D2",
        TextureKind::D3 => "D3",
        TextureKind::Cube | TextureKind::CubeArray => "Cube",
        TextureKind::Buffer => "Buffer",
    };
    let component = match component {
        Component::Float => "Float",
        Component::Sint => "Sint",
        Component::Uint => "Uint",
    };
    // airlift declares storage images without a format, so that a view of any format fits.
    json!({
        "dimension": dimension,
        "arrayed": kind.is_array(),
        "multisampled": kind.is_multisample(),
        "component": component,
        "writable": matches!(access, Access::Write | Access::ReadWrite),
        "array_ref": count > 1,
        "storage_format": null,
    })
}
