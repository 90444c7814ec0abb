//! The function to run, and the vertex function that feeds a fragment function its varyings.

use std::fmt::Write;

use airdiff_case::{Fragments, VERTEX_BYTES};
use airlift_abi::Component;

use crate::Error;

/// A function in a metallib, in bitcode or in LLVM text, with what a pipeline must know about it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Function<'a> {
    /// The library or module.
    pub module: &'a [u8],
    /// The function's symbol.
    pub name: &'a str,
    /// The index and class of each attribute of a vertex function.
    pub attributes: Vec<(u32, Component)>,
    /// The linking name and Metal's type of each varying of a fragment function.
    pub varyings: Vec<(String, String)>,
    /// Whether a fragment function has a second source for blending.
    pub dual_source: bool,
}

fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit()) && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// The declaration and name of a member that links as `link`. A generated name starts with the member's
/// own, after its length.
fn member(position: usize, link: &str, type_name: &str) -> Option<(String, String)> {
    let (kind, inside) = link.strip_suffix(')')?.split_once('(')?;
    let rest = inside.trim_start_matches(|c: char| c.is_ascii_digit());
    let (name, attribute) = match kind {
        "user" if is_identifier(inside) => (format!("relayed{position}"), format!(" [[{link}]]")),
        "generated" => (rest.get(..inside[..inside.len() - rest.len()].parse().ok()?)?.to_owned(), String::new()),
        _ => return None,
    };
    (is_identifier(&name) && is_identifier(type_name)).then(|| (format!("{type_name} {name}{attribute}"), name))
}

impl Function<'_> {
    /// The source of the vertex function `relay`, and the contents of its buffer 0, for a draw of this function.
    pub fn relay(&self, draw: &Fragments) -> Result<(String, Vec<u8>), Error> {
        let (mut members, mut copies) = (String::new(), String::new());
        if draw.corners.len() == 1 {
            members.push_str("    float relayed_size [[point_size]];\n");
            let _ = writeln!(copies, "    out.relayed_size = {:?};", draw.point_size);
        }
        for (position, (link, type_name)) in (1..).zip(&self.varyings) {
            let unnamed = || Error::Refused { step: "name a varying", message: format!("{type_name} {link}") };
            let (declaration, name) = member(position, link, type_name).ok_or_else(unnamed)?;
            let count = type_name.chars().last().and_then(|last| last.to_digit(10)).unwrap_or(1).clamp(1, 4) as usize;
            let is_float = type_name.starts_with("float") || type_name.starts_with("half");
            let (words, lanes) = (if is_float { "float4" } else { "int4" }, &"xyzw"[..count]);
            let _ = writeln!(members, "    {declaration};");
            let _ = writeln!(copies, "    out.{name} = {type_name}(as_type<{words}>(corner[{position}]).{lanes});");
        }
        let source = format!(
            "struct Relayed {{\n    float4 relayed_position [[position]];\n{members}}};\n\n\
             vertex Relayed relay(uint id [[vertex_id]], const device uint4 *corners [[buffer(0)]]) {{\n    \
             const device uint4 *corner = corners + {} * id;\n    Relayed out;\n    \
             out.relayed_position = as_type<float4>(corner[0]);\n{copies}    return out;\n}}\n",
            self.varyings.len() + 1
        );
        let mut bytes = Vec::new();
        for (corner, &[x, y, z, w]) in draw.corners.iter().enumerate() {
            let [x, y] = [x, y].map(|pixels| 2.0 * pixels / Fragments::VIEWPORT - 1.0);
            bytes.extend([x * w, -y * w, z * w, w].map(f32::to_le_bytes).as_flattened());
            for (link, _) in &self.varyings {
                let given = draw.varyings.get(link).and_then(|all| all.as_chunks().0.get(corner).copied());
                bytes.extend(given.unwrap_or([0; VERTEX_BYTES]));
            }
        }
        Ok((source, bytes))
    }
}
