//! Prints and parses a keyword with its attributes, as in `load[object4 bytes=4 volatile]`.
//!
//! A type [describes](Described) its attributes once, and that serves both directions, so the two cannot drift apart.

use super::words::Word;

/// Visits the attributes of a thing in order. The printer reads each, and the parser assigns it.
pub(super) trait Visitor {
    /// An attribute that is always there, and is spelled without a key.
    fn positional(&mut self, value: &mut impl Word);
    /// `key=value`, which is left out if the value is `default`.
    fn named<T: Word>(&mut self, key: &str, value: &mut T, default: T);
    /// `key` if the flag is set, and otherwise nothing.
    fn flag(&mut self, key: &str, value: &mut bool);
}

pub(super) trait Described: Clone {
    /// One value for each keyword, with any attributes. The parser starts from these.
    fn examples() -> Vec<Self>;
    fn keyword(&self) -> &'static str;
    fn visit(&mut self, visitor: &mut impl Visitor);
}

pub(super) fn print_described(thing: &impl Described) -> String {
    let mut printer = Printer(Vec::new());
    thing.clone().visit(&mut printer);
    if printer.0.is_empty() {
        thing.keyword().to_owned()
    } else {
        format!("{}[{}]", thing.keyword(), printer.0.join(" "))
    }
}

/// Parses the start of `text`, and gives the rest too.
pub(super) fn parse_described<T: Described>(text: &str) -> Option<(T, &str)> {
    let (keyword, rest) = text.split_at(text.find(['[', ' ']).unwrap_or(text.len()));
    let (attributes, rest) = match rest.strip_prefix('[') {
        Some(inside) => inside.split_once(']')?,
        None => ("", rest),
    };
    let mut thing = T::examples().into_iter().find(|example| example.keyword() == keyword)?;
    let mut parser = Parser { words: attributes.split_whitespace().collect(), failed: false };
    thing.visit(&mut parser);
    (!parser.failed && parser.words.is_empty()).then_some((thing, rest.trim()))
}

struct Printer(Vec<String>);

impl Visitor for Printer {
    fn positional(&mut self, value: &mut impl Word) {
        self.0.push(value.print());
    }

    fn named<T: Word>(&mut self, key: &str, value: &mut T, default: T) {
        if *value != default {
            self.0.push(format!("{key}={}", value.print()));
        }
    }

    fn flag(&mut self, key: &str, value: &mut bool) {
        if *value {
            self.0.push(key.to_owned());
        }
    }
}

struct Parser<'a> {
    /// Those that no attribute has taken yet.
    words: Vec<&'a str>,
    failed: bool,
}

impl<'a> Parser<'a> {
    /// Removes the first word that `read` makes something of.
    fn take(&mut self, read: impl Fn(&'a str) -> Option<&'a str>) -> Option<&'a str> {
        let position = self.words.iter().position(|word| read(word).is_some())?;
        read(self.words.remove(position))
    }

    fn assign<T: Word>(&mut self, value: &mut T, text: Option<&str>) {
        match text.and_then(T::parse) {
            Some(parsed) => *value = parsed,
            None => self.failed = true,
        }
    }
}

impl Visitor for Parser<'_> {
    fn positional(&mut self, value: &mut impl Word) {
        // Any word will do, so this takes the first.
        let text = self.take(Some);
        self.assign(value, text);
    }

    fn named<T: Word>(&mut self, key: &str, value: &mut T, default: T) {
        match self.take(|word| word.strip_prefix(key)?.strip_prefix('=')) {
            Some(text) => self.assign(value, Some(text)),
            None => *value = default,
        }
    }

    fn flag(&mut self, key: &str, value: &mut bool) {
        *value = self.take(|word| (word == key).then_some(word)).is_some();
    }
}
