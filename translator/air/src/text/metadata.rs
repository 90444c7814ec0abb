//! Parses metadata. A node is known by the offset of its text, and is parsed only if a named list reaches it.

use super::lexer::{Token, is_number, unescape};
use super::parser::Parser;
use crate::build::{self, MetadataQueue};
use crate::error::{Error, Result};
use crate::ir::{MdId, MdOperand};

impl Parser<'_> {
    /// `= !{...}`, after `!0` or the name of a list.
    pub(super) fn metadata_definition(&mut self, name: &str, queue: &mut MetadataQueue) -> Result<()> {
        self.expect(b'=')?;
        if is_number(name) || build::is_debug_list(name) {
            return self.skip_node();
        }
        let name = self.builder.name(&unescape(name.as_bytes()))?;
        self.expect(b'!')?;
        self.expect(b'{')?;
        let nodes = self.list(b'}', |parser| parser.node_reference(queue))?;
        queue.add_list(name, nodes)
    }

    /// `!0` or a node that is written in place. Either is queued, so nested nodes take no recursion.
    fn node_reference(&mut self, queue: &mut MetadataQueue) -> Result<MdId> {
        if let Token::Metadata(name) = self.lexer.token
            && is_number(name)
        {
            let offset = *self.nodes.get(name).ok_or_else(|| Error::invalid(format_args!("!{name} is not defined")))?;
            self.lexer.advance();
            return queue.node(offset);
        }
        let offset = self.lexer.start;
        self.skip_node()?;
        queue.node(offset)
    }

    /// The operands of the node at an offset.
    pub(super) fn node(&mut self, queue: &mut MetadataQueue, offset: usize) -> Result<Vec<MdOperand>> {
        self.lexer = self.lexer.at(offset);
        self.eat_word("distinct");
        // Anything but `!{...}` is debug information, which reads as empty.
        if !self.eat(b'!') {
            return Ok(Vec::new());
        }
        self.expect(b'{')?;
        self.list(b'}', |parser| parser.node_operand(queue))
    }

    fn node_operand(&mut self, queue: &mut MetadataQueue) -> Result<MdOperand> {
        Ok(match (self.lexer.token, self.lexer.peek()) {
            (Token::Word("null"), _) => {
                self.lexer.advance();
                MdOperand::Null
            }
            (Token::Punct(b'!'), Token::String(text)) => {
                self.lexer.advance();
                self.lexer.advance();
                MdOperand::String(self.builder.string(&unescape(text))?.into())
            }
            (Token::Punct(b'!') | Token::Metadata(_), _) => MdOperand::Node(self.node_reference(queue)?),
            _ => MdOperand::Const(self.typed_constant()?),
        })
    }

    /// Skips `!0`, `!{...}` or `!DILocation(...)`.
    pub(super) fn skip_node(&mut self) -> Result<()> {
        self.eat_word("distinct");
        match self.lexer.token {
            Token::Metadata(name) if is_number(name) => {
                self.lexer.advance();
                Ok(())
            }
            Token::Metadata(_) | Token::Punct(b'!') => {
                self.lexer.advance();
                self.skip_brackets()
            }
            _ => Err(self.expected("a metadata node")),
        }
    }

    /// Skips `!kind !node`. LLVM lets any tool drop an attachment, so none can change a result.
    pub(super) fn skip_attachment(&mut self) -> Result<()> {
        self.lexer.advance();
        self.skip_node()
    }
}
