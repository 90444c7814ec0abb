//! Decodes `air.struct_type_info`, the description of the struct that a buffer holds.
//!
//! Code reaches memory by offsets of its own, and Apple's runtime runs modules whose descriptions make no
//! sense. So a description that cannot be parsed counts as none, unless it says more than where data lies.

use rustc_hash::FxHashSet;

use super::argument::Decoder;
use super::node::{Node, unknown_key};
use super::{Member, texture};
use crate::error::{Error, ErrorKind, Result};
use crate::{ignored, limits};

const NESTED: &str = "air.struct_type_info";
const RESOURCE: &str = "air.indirect_argument";
const ORDER: &str = "air.raster_order_group";

impl<'a> Decoder<'a> {
    /// The members of a buffer's struct, from the values of its key; none if the description cannot be parsed.
    pub(super) fn description(&mut self, values: Node<'a>, indirect: bool, depth: u32) -> Result<Vec<Member>> {
        let members = match values.node(0).filter(|_| values.operands.len() == 1) {
            Some(node) => self.members(node, depth),
            None => Err(Error::invalid("a description is not one node")),
        };
        // A buffer in an argument buffer is part of the description of that.
        if depth > 0 {
            return members;
        }
        if find_key(values, |key| key == ORDER).is_some() {
            return Err(unknown_key(ORDER));
        }
        let Err(error) = members else { return members };
        // The description of an argument buffer may say something that is not modelled.
        if indirect && error.kind() == ErrorKind::Unsupported && find_key(values, says_more_than_layout).is_some() {
            return Err(error);
        }
        match find_key(values, |key| matches!(key, "air.texture" | "air.sampler")) {
            Some(key) => Err(Error::unsupported(format_args!("`{key}` in a type that cannot be read ({error})"))),
            None => Ok(Vec::new()),
        }
    }

    /// Each member is `[air.struct_type_info, node,] offset, size, array length, type, name`, and
    /// then keys with their values.
    fn members(&mut self, mut rest: Node<'a>, depth: u32) -> Result<Vec<Member>> {
        limits::NESTING.check(depth)?;
        let mut members = Vec::new();
        while !rest.operands.is_empty() {
            self.count_member()?;
            let mut nested = Vec::new();
            if rest.string(0) == Some(NESTED) {
                nested = rest.node(1).map_or(Ok(Vec::new()), |node| self.members(node, depth + 1))?;
                rest = rest.skip(2);
            }
            let (Some(offset), Some(size), Some(array_length)) = (rest.number(0), rest.number(1), rest.number(2))
            else {
                return Err(Error::invalid("a member lacks its offset, size or length"));
            };
            let (type_name, name) = (self.text(rest.string(3))?, self.text(rest.string(4))?);
            let mut resource = None;
            rest = rest.skip(5);
            while let Some(key) = rest.string(0).filter(|&key| key != NESTED) {
                self.count_member()?;
                if let Some(count) = rest.skip(1).values_of_ignored(key) {
                    rest = rest.skip(1 + count);
                    continue;
                }
                match (key, rest.node(1)) {
                    (RESOURCE, Some(node)) => {
                        let role = self.argument(node.skip(1), None, depth + 1)?.role;
                        texture::check_type_name(&role, &type_name)?;
                        resource = Some(Box::new(role));
                    }
                    // The number of a member that is plain data, which only the host's encoder uses.
                    (RESOURCE, None) => {}
                    _ if key.starts_with("air.") => return Err(unknown_key(key)),
                    _ => return Err(Error::invalid("a member has too many operands")),
                }
                rest = rest.skip(2);
            }
            members.push(Member { name, type_name, offset, size, array_length, members: nested, resource });
        }
        Ok(members)
    }

    fn count_member(&mut self) -> Result<()> {
        self.members += 1;
        limits::ARGUMENT_MEMBERS.check(self.members).map(drop)
    }
}

/// Whether a string is a key that says more than where data and pointers lie.
fn says_more_than_layout(text: &str) -> bool {
    const LAYOUT: &[&str] = &[
        NESTED,
        RESOURCE,
        "air.buffer",
        "air.indirect_buffer",
        "air.indirect_constant",
        "air.location_index",
        "air.read",
        "air.write",
        "air.read_write",
        "air.address_space",
        "air.buffer_size",
        "air.arg_type_size",
        "air.arg_type_align_size",
        "air.arg_type_name",
        "air.arg_name",
    ];
    text.starts_with("air.") && !LAYOUT.contains(&text) && !ignored::KEYS.contains(text)
}

/// A key that passes a test, if one stands anywhere in a node or in those that it leads to.
fn find_key<'a>(node: Node<'a>, is_wanted: impl Fn(&str) -> bool) -> Option<&'a str> {
    let (mut work, mut seen) = (vec![node], FxHashSet::default());
    while let Some(node) = work.pop() {
        for index in 0..node.operands.len() {
            if let Some(key) = node.string(index).filter(|text| is_wanted(text)) {
                return Some(key);
            }
            work.extend(node.node(index).filter(|inner| seen.insert(inner.operands.as_ptr())));
        }
    }
    None
}
