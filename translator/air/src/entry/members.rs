//! Decodes `air.struct_type_info`, the description of the struct that a buffer holds.
//!
//! Code reaches memory by offsets of its own, and Apple's runtime runs modules whose descriptions make no
//! sense. So a description that cannot be parsed counts as none, unless it says more than where data lies.

use rustc_hash::FxHashSet;

use super::Member;
use super::argument::Decoder;
use super::node::{Node, unknown_key};
use crate::error::{Error, ErrorKind, Result};
use crate::{ignored, limits};

const NESTED: &str = "air.struct_type_info";
const RESOURCE: &str = "air.indirect_argument";
const ORDER: &str = "air.raster_order_group";

impl<'a> Decoder<'a> {
    /// The members of a buffer's struct; none if the description cannot be parsed.
    pub(super) fn description(&mut self, node: Node<'a>, indirect: bool, depth: u32) -> Result<Vec<Member>> {
        // A buffer in an argument buffer is part of the description of that.
        if depth > 0 {
            return self.members(node, depth);
        }
        if has_key(node, &[ORDER]).is_some() {
            return Err(unknown_key(ORDER));
        }
        match self.members(node, depth) {
            Ok(members) => Ok(members),
            // A well-formed description of an argument buffer says something that is not modelled.
            Err(error) if indirect && error.kind() == ErrorKind::Unsupported => Err(error),
            Err(error) => match has_key(node, &["air.texture", "air.sampler"]) {
                Some(key) => Err(Error::unsupported(format_args!("`{key}` in a type that cannot be read ({error})"))),
                None => Ok(Vec::new()),
            },
        }
    }

    /// Each member is `[air.struct_type_info, node,] offset, size, array length, type, name`, and
    /// then keys with one value each.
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
                match (key, rest.node(1)) {
                    (RESOURCE, Some(node)) => {
                        resource = Some(Box::new(self.argument(node.skip(1), None, depth + 1)?.role))
                    }
                    // The number of a member that is plain data, which only the host's encoder uses.
                    (RESOURCE, None) => {}
                    _ if ignored::contains(ignored::KEYS, key) => {}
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

/// One of the keys, if it stands anywhere in a node or in those that it leads to.
fn has_key<'a>(node: Node<'a>, keys: &[&str]) -> Option<&'a str> {
    let (mut work, mut seen) = (vec![node], FxHashSet::default());
    while let Some(node) = work.pop() {
        for index in 0..node.operands.len() {
            if let Some(key) = node.string(index).filter(|text| keys.contains(text)) {
                return Some(key);
            }
            work.extend(node.node(index).filter(|inner| seen.insert(inner.operands.as_ptr())));
        }
    }
    None
}
