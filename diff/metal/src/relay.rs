//! The relay: a vertex function in Metal's source language, which feeds a fragment function its varyings.

use airdiff_case::{Fragments, VERTEX_BYTES};

use crate::{Error, Function, Varying};

/// A member of the struct that the relay returns.
struct Member {
    name: String,
    /// What follows the name in its declaration.
    attribute: String,
}

impl Varying {
    /// A member that links to this varying. Its names come from the module under test and go into source code, so
    /// there is none unless they are identifiers.
    fn member(&self, position: usize) -> Option<Member> {
        let (kind, inside) = self.link.strip_suffix(')')?.split_once('(')?;
        let member = match kind {
            "user" if is_identifier(inside) => {
                Member { name: format!("relayed{position}"), attribute: format!(" [[{}]]", self.link) }
            }
            // Without an attribute, members link by their mangled name and type, as in `generated(2uvDv2_f)`.
            "generated" => Member { name: unmangle(inside)?.to_owned(), attribute: String::new() },
            _ => return None,
        };
        (is_identifier(&member.name) && is_identifier(&self.type_name)).then_some(member)
    }

    /// The expression that reads it from one `uint4` of a corner.
    fn load(&self, position: usize) -> String {
        let type_name = &self.type_name;
        // Metal names a vector by its scalar and its length, as in `half3`. A corner keeps every scalar in 32 bits.
        let last_digit = type_name.chars().last().and_then(|last| last.to_digit(10));
        let swizzle = &"xyzw"[..last_digit.unwrap_or(1).clamp(1, 4) as usize];
        let is_float = type_name.starts_with("float") || type_name.starts_with("half");
        let stored = if is_float { "float4" } else { "int4" };
        format!("{type_name}(as_type<{stored}>(corner[{position}]).{swizzle})")
    }
}

fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit()) && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// The identifier at the start of a mangled name, which comes after its length.
fn unmangle(mangled: &str) -> Option<&str> {
    let (length, rest) = mangled.split_at(mangled.find(|c: char| !c.is_ascii_digit())?);
    rest.get(..length.parse().ok()?)
}

impl Function<'_> {
    /// The source of the vertex function `relay`, and the contents of its buffer 0, for a draw of this function.
    ///
    /// For each corner, the buffer has a `uint4` with its position, and then one with each varying.
    pub fn relay(&self, draw: &Fragments) -> Result<(String, Vec<u8>), Error> {
        Ok((self.relay_source(draw)?, self.relay_buffer(draw)))
    }

    fn relay_source(&self, draw: &Fragments) -> Result<String, Error> {
        let mut members = String::new();
        let mut copies = String::new();
        let is_point = draw.corners.len() == 1;
        if is_point {
            members += "    float relayed_size [[point_size]];\n";
            copies += &format!("    out.relayed_size = {:?};\n", draw.point_size);
        }
        for (position, varying) in (1..).zip(&self.varyings) {
            let Varying { link, type_name } = varying;
            let Some(Member { name, attribute }) = varying.member(position) else {
                return Err(Error::Unsupported(format!("varying such as `{type_name} {link}`")));
            };
            members += &format!("    {type_name} {name}{attribute};\n");
            copies += &format!("    out.{name} = {};\n", varying.load(position));
        }
        let stride = self.varyings.len() + 1;
        Ok(format!(
            "\
struct Relayed {{
    float4 relayed_position [[position]];
{members}}};

vertex Relayed relay(uint id [[vertex_id]], const device uint4 *corners [[buffer(0)]]) {{
    const device uint4 *corner = corners + {stride} * id;
    Relayed out;
    out.relayed_position = as_type<float4>(corner[0]);
{copies}    return out;
}}
"
        ))
    }

    fn relay_buffer(&self, draw: &Fragments) -> Vec<u8> {
        let mut bytes = Vec::new();
        for (corner, &[x, y, z, w]) in draw.corners.iter().enumerate() {
            // A corner is given in pixels with y pointing down. In Metal's clip space, y points up.
            let [x, y] = [x, y].map(|pixels| 2.0 * pixels / Fragments::VIEWPORT - 1.0);
            bytes.extend([x * w, -y * w, z * w, w].map(f32::to_le_bytes).as_flattened());
            for varying in &self.varyings {
                let values = draw.varyings.get(&varying.link).map(Vec::as_slice).unwrap_or_default();
                let (values, _) = values.as_chunks();
                bytes.extend(values.get(corner).unwrap_or(&[0; VERTEX_BYTES]));
            }
        }
        bytes
    }
}
