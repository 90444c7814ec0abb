//! The functions that a file lists, and their names.

use std::collections::{HashMap, HashSet};

use super::file::Extent;
use crate::entry::FunctionKind;

/// A function of a [`Library`](super::Library).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Function {
    name: String,
    /// How much of the name is the symbol.
    symbol_length: usize,
    pub(super) kind: Option<FunctionKind>,
    pub(super) version: Option<(u16, u16)>,
    pub(super) library: u32,
    pub(super) hash: Option<[u8; 32]>,
    /// Where its module lies; `None` if the list does not say, or the file is a single module.
    pub(super) extent: Option<Extent>,
}

impl Function {
    pub(super) fn new(symbol: String, kind: Option<FunctionKind>) -> Self {
        Self { symbol_length: symbol.len(), name: symbol, kind, version: None, library: 0, hash: None, extent: None }
    }

    /// A name that no other function of the file has. It is the symbol, with `#2`, `#3` and so on
    /// after it if earlier, different functions have the same symbol.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its name in Metal.
    pub fn symbol(&self) -> &str {
        &self.name[..self.symbol_length]
    }

    /// Its kind; `None` for a function that only other functions call.
    pub fn kind(&self) -> Option<FunctionKind> {
        self.kind
    }

    /// The major and minor version of its AIR, if a metallib gives them.
    pub fn air_version(&self) -> Option<(u16, u16)> {
        self.version
    }

    /// Which of the file's metallibs it is in, from 0.
    pub fn library(&self) -> u32 {
        self.library
    }

    /// The SHA-256 of its stored module, if a metallib gives it.
    pub fn hash(&self) -> Option<&[u8; 32]> {
        self.hash.as_ref()
    }
}

/// Drops each exact copy of an earlier function, and numbers the other repeats of a symbol.
pub(super) fn name_uniquely(functions: Vec<Function>) -> Vec<Function> {
    let symbols: HashSet<&str> = functions.iter().map(Function::symbol).collect();
    if symbols.len() == functions.len() {
        return functions;
    }
    let mut modules = HashSet::new();
    let mut last_numbers = HashMap::<&str, u32>::new();
    let mut unique = Vec::new();
    for function in &functions {
        let symbol = function.symbol();
        let is_copy = function.hash.is_some_and(|hash| !modules.insert((symbol, hash)));
        if is_copy {
            continue;
        }
        let mut name = symbol.to_owned();
        if let Some(number) = last_numbers.get_mut(symbol) {
            // Another function may have a symbol such as `blur#2`, and keeps it.
            while symbols.contains(name.as_str()) {
                *number += 1;
                name = format!("{symbol}#{number}");
            }
        } else {
            last_numbers.insert(symbol, 1);
        }
        unique.push(Function { name, ..function.clone() });
    }
    unique
}
