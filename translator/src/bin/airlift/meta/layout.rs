//! metal2vulkan's descriptions of struct layouts and texture shapes, both made from Metal's type names.

use airlift_air::entry::{Access, Member};
use serde_json::{Value, json};

/// The `type_layout` of a struct; null for a type without members.
pub fn structure(members: &[Member]) -> Value {
    let field = |member: &Member| {
        let element = if member.members.is_empty() { plain(member) } else { structure(&member.members) };
        let ty = match member.array_length {
            0 => element,
            length => json!({"Array": {"elem": element, "len": length}}),
        };
        json!({"offset": member.offset, "ty": ty})
    };
    if members.is_empty() { Value::Null } else { json!({"Struct": members.iter().map(field).collect::<Value>()}) }
}

/// A scalar, vector or matrix. What the format has no word for, a pointer or a `bfloat`, is its bytes.
fn plain(member: &Member) -> Value {
    let known = if member.resource.is_some() { None } else { named(&member.type_name) };
    known.unwrap_or_else(|| json!({"Array": {"elem": {"Scalar": "UChar"}, "len": member.size}}))
}

fn named(type_name: &str) -> Option<Value> {
    let (kind, name) = type_name.strip_prefix("packed_").map_or(("Vec", type_name), |name| ("PackedVec", name));
    let (scalar, shape) = name.split_at(name.find(|c: char| c.is_ascii_digit()).unwrap_or(name.len()));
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
        None => json!({kind: {"scalar": scalar, "lanes": count(shape)?}}),
    })
}

/// The `texture_shape` of a type such as `texture2d_array<half, write>`.
pub fn texture(type_name: &str, access: Access, count: u32) -> Value {
    let type_name = type_name.split_once("array<").filter(|_| count > 1).map_or(type_name, |parts| parts.1);
    let (shape, parameters) = type_name.split_once('<').unwrap_or((type_name, ""));
    let dimensions = [("1d", "D1"), ("3d", "D3"), ("cube", "Cube"), ("buffer", "Buffer")];
    let dimension = dimensions.into_iter().find(|(word, _)| shape.contains(word)).map_or("D2", |found| found.1);
    let component = match parameters.split([',', '>']).next().unwrap_or_default().trim() {
        "int" | "short" => "Sint",
        "uint" | "ushort" | "ulong" => "Uint",
        _ => "Float",
    };
    // airlift declares storage images without a format, so that a view of any format fits.
    json!({
        "dimension": dimension,
        "arrayed": shape.contains("_array"),
        "multisampled": shape.contains("_ms"),
        "component": component,
        "writable": matches!(access, Access::Write | Access::ReadWrite),
        "array_ref": count > 1,
        "storage_format": null,
    })
}
