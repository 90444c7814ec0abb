//! The tokens of LLVM text.

use std::borrow::Cow;

use crate::syntax::is_name_byte;

/// How much of a token a message quotes.
const MAX_QUOTED_BYTES: usize = 40;

/// A token. Names and strings keep their escapes; [`unescape`] removes them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    /// A keyword or a type such as `i32`.
    Word(&'a str),
    /// An integer or float in any notation.
    Number(&'a str),
    /// `"text"`.
    String(&'a [u8]),
    /// `%name`.
    Local(RawName<'a>),
    /// `@name`.
    Global(RawName<'a>),
    /// `name:`.
    Label(RawName<'a>),
    /// `!name` or `!0`.
    Metadata(&'a str),
    /// `#0` or `#dbg_value`.
    Hash(&'a str),
    /// Any other byte.
    Punct(u8),
    End,
}

/// A name as it is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct RawName<'a> {
    bytes: &'a [u8],
    quoted: bool,
}

/// A name as it is compared: `%x` and `%"x"` are the same, `%0` and `%"0"` are not.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Name<'a> {
    Number(u64),
    Text(Cow<'a, [u8]>),
}

impl<'a> RawName<'a> {
    pub fn resolve(self) -> Name<'a> {
        if !self.quoted
            && let Ok(text) = std::str::from_utf8(self.bytes)
            && let Ok(number) = text.parse()
        {
            return Name::Number(number);
        }
        Name::Text(unescape(self.bytes))
    }
}

impl Name<'_> {
    /// The symbol that it stands for; a numbered value has none.
    pub fn symbol(&self) -> &[u8] {
        match self {
            Self::Number(_) => &[],
            Self::Text(text) => text,
        }
    }
}

impl std::fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => String::from_utf8_lossy(text).escape_debug().fmt(f),
        }
    }
}

/// Replaces `\\` and `\XX`.
pub(super) fn unescape(bytes: &[u8]) -> Cow<'_, [u8]> {
    if !bytes.contains(&b'\\') {
        return Cow::Borrowed(bytes);
    }
    let digit = |byte: u8| char::from(byte).to_digit(16).unwrap_or(0) as u8;
    let mut rest = bytes;
    let mut out = Vec::with_capacity(bytes.len());
    while !rest.is_empty() {
        let (byte, length) = match *rest {
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => {
                (digit(high) << 4 | digit(low), 3)
            }
            _ => (rest[0], 1),
        };
        out.push(byte);
        rest = &rest[length..];
    }
    Cow::Owned(out)
}

/// Whether a name is all digits, as that of a numbered metadata node is.
pub(super) fn is_number(name: &str) -> bool {
    name.bytes().all(|byte| byte.is_ascii_digit())
}

/// A place in the text and the token that stands there. Copying it is how the parser looks ahead.
#[derive(Clone, Copy)]
pub(super) struct Lexer<'a> {
    text: &'a [u8],
    /// The offset after the token, where scanning goes on.
    end: usize,
    pub token: Token<'a>,
    /// The offset of the token.
    pub start: usize,
    /// Whether the token is the first on its line.
    pub starts_line: bool,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text: text.as_bytes(), end: 0, token: Token::End, start: 0, starts_line: true }.at(0)
    }

    /// A lexer at another offset of the same text.
    pub fn at(mut self, offset: usize) -> Self {
        self.end = offset;
        self.advance();
        self
    }

    /// The number of the token's line, from 1.
    pub fn line(&self) -> usize {
        1 + memchr::memchr_iter(b'\n', &self.text[..self.start]).count()
    }

    /// The start of the token's text, for messages.
    pub fn spelling(&self) -> String {
        if self.token == Token::End {
            return "the end of the text".to_owned();
        }
        let end = self.end.min(self.start + MAX_QUOTED_BYTES);
        format!("{:?}", String::from_utf8_lossy(&self.text[self.start..end]))
    }

    /// The token after this one.
    pub fn peek(mut self) -> Token<'a> {
        self.advance();
        self.token
    }

    /// Moves on, and returns the token that it leaves.
    pub fn advance(&mut self) -> Token<'a> {
        self.skip_space();
        self.start = self.end;
        let next = self.scan();
        std::mem::replace(&mut self.token, next)
    }

    /// Skips white space and comments.
    fn skip_space(&mut self) {
        const FORM_FEED: u8 = 0x0c;
        self.starts_line = false;
        loop {
            let length = match &self.text[self.end..] {
                [b'\n' | b'\r', ..] => {
                    self.starts_line = true;
                    1
                }
                [b' ' | b'\t' | FORM_FEED, ..] => 1,
                rest @ [b';', ..] => memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()),
                [b'/', b'*', rest @ ..] => 2 + memchr::memmem::find(rest, b"*/").map_or(rest.len(), |end| end + 2),
                _ => return,
            };
            self.end += length;
        }
    }

    /// Scanning never fails: a byte that starts no token is punctuation, which the parser then does not expect.
    fn scan(&mut self) -> Token<'a> {
        let Some(&first) = self.text.get(self.end) else { return Token::End };
        if let Some(bytes) = self.quoted() {
            return if self.eat(b':') { Token::Label(RawName { bytes, quoted: true }) } else { Token::String(bytes) };
        }
        if is_name_byte(first) || first == b'+' {
            // A number may have a plus in its exponent.
            let is_numeric = first.is_ascii_digit() || matches!(first, b'-' | b'+');
            let word = self.take_while(|byte| is_name_byte(byte) || (is_numeric && byte == b'+'));
            return if self.eat(b':') {
                Token::Label(RawName { bytes: word.as_bytes(), quoted: false })
            } else if is_numeric {
                Token::Number(word)
            } else {
                Token::Word(word)
            };
        }
        self.end += 1;
        let token = match first {
            b'%' => self.name().map(Token::Local),
            b'@' => self.name().map(Token::Global),
            b'!' => self.escaped_name().map(Token::Metadata),
            b'#' => self.escaped_name().map(Token::Hash),
            _ => None,
        };
        token.unwrap_or(Token::Punct(first))
    }

    fn eat(&mut self, byte: u8) -> bool {
        let found = self.text.get(self.end) == Some(&byte);
        if found {
            self.end += 1;
        }
        found
    }

    /// The bytes from here that pass a test, which accepts only ASCII.
    fn take_while(&mut self, accept: impl Fn(u8) -> bool) -> &'a str {
        let rest = &self.text[self.end..];
        let length = rest.iter().position(|&byte| !accept(byte)).unwrap_or(rest.len());
        self.end += length;
        std::str::from_utf8(&rest[..length]).unwrap_or_default()
    }

    /// The bytes between two quotes. A quote inside is written `\22`, so the next one ends them.
    fn quoted(&mut self) -> Option<&'a [u8]> {
        let rest = self.text[self.end..].strip_prefix(b"\"")?;
        let length = memchr::memchr(b'"', rest)?;
        self.end += length + 2;
        Some(&rest[..length])
    }

    /// The name after `%` or `@`.
    fn name(&mut self) -> Option<RawName<'a>> {
        if let Some(bytes) = self.quoted() {
            return Some(RawName { bytes, quoted: true });
        }
        let bytes = self.take_while(is_name_byte).as_bytes();
        (!bytes.is_empty()).then_some(RawName { bytes, quoted: false })
    }

    /// The name after `!` or `#`, which has escapes but no quotes.
    fn escaped_name(&mut self) -> Option<&'a str> {
        let name = self.take_while(|byte| is_name_byte(byte) || byte == b'\\');
        (!name.is_empty()).then_some(name)
    }
}
