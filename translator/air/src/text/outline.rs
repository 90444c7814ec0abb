//! Finds the entry points of a module from its tokens alone, for text that the parser refuses.

use std::collections::HashMap;

use super::file::Text;
use super::lexer::{Lexer, Token, is_number};
use crate::entry::FunctionKind;
use crate::error::Result;
use crate::limits;

/// An entry point is a node in the list of a kind, and its function is the first symbol in that node.
///
/// ```text
/// !air.kernel = !{!0}
/// !0 = !{ptr @blur, !1, !2}
/// ```
pub(crate) fn entry_points(bytes: &[u8]) -> Result<Vec<(FunctionKind, String)>> {
    let text = Text::decode(bytes);
    let mut lexer = Lexer::new(&text.characters);
    let mut listed = Vec::new();
    let mut first_symbols = HashMap::new();
    // The metadata whose definition the lexer is in.
    let mut current = None;
    loop {
        match (lexer.advance(), current) {
            (Token::End, _) => break,
            (Token::Metadata(name), _) if lexer.token == Token::Punct(b'=') => current = Some(name),
            (Token::Word("define" | "declare"), _) => current = None,
            (Token::Global(_), _) if lexer.token == Token::Punct(b'=') => current = None,
            (Token::Global(symbol), Some(node)) if is_number(node) => {
                first_symbols.entry(node).or_insert(symbol);
            }
            (Token::Metadata(node), Some(list)) => {
                if let Some(kind) = FunctionKind::of_list(list) {
                    listed.push((kind, node));
                    limits::SYMBOLS.check(listed.len())?;
                }
            }
            _ => {}
        }
    }

    let mut entries = Vec::new();
    // Many nodes may name one long symbol.
    let mut name_bytes = 0;
    for (kind, node) in listed {
        let Some(name) = first_symbols.get(node) else { continue };
        let name = name.resolve();
        name_bytes = limits::TEXT_BYTES.check(name_bytes + name.symbol().len())?;
        entries.push((kind, String::from_utf8_lossy(name.symbol()).into_owned()));
    }
    Ok(entries)
}
