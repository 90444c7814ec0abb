//! Finds the entry points of a module from its tokens alone, for text that the parser refuses.

use std::collections::HashMap;

use super::lexer::{Lexer, Token};
use super::{is_number, to_utf8};
use crate::entry::FunctionKind;
use crate::error::Result;
use crate::limits;

/// An entry point is a node in the list of a kind, and its function is the first symbol in that node.
pub(crate) fn entry_points(text: &[u8]) -> Result<Vec<(FunctionKind, String)>> {
    let text = to_utf8(text);
    let mut lexer = Lexer::new(&text);
    let (mut listed, mut symbols) = (Vec::new(), HashMap::new());
    // The metadata whose definition the lexer is in.
    let mut current = None;
    loop {
        match (lexer.advance(), current) {
            (Token::End, _) => break,
            (Token::Metadata(name), _) if lexer.token == Token::Punct(b'=') => current = Some(name),
            (Token::Word("define" | "declare"), _) => current = None,
            (Token::Global(_), _) if lexer.token == Token::Punct(b'=') => current = None,
            (Token::Global(symbol), Some(node)) if is_number(node) => {
                symbols.entry(node).or_insert(symbol);
            }
            (Token::Metadata(node), Some(list)) => {
                let kind = list.strip_prefix("air.").and_then(FunctionKind::from_keyword);
                listed.extend(kind.map(|kind| (kind, node)));
                limits::SYMBOLS.check(listed.len())?;
            }
            _ => {}
        }
    }
    let (mut entries, mut name_bytes) = (Vec::new(), 0);
    for (kind, node) in listed {
        let Some(symbol) = symbols.get(node).map(|symbol| symbol.resolve()) else { continue };
        name_bytes = limits::TEXT_BYTES.check(name_bytes + symbol.symbol().len())?;
        entries.push((kind, String::from_utf8_lossy(symbol.symbol()).into_owned()));
    }
    Ok(entries)
}
