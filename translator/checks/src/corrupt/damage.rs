//! Ways to damage bytes and text.

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

/// Counts and offsets that a careless reader trusts.
const EXTREMES: [u64; 10] = [0, 1, 0x7f, 0xff, 0xffff, 1 << 24, 0x7fff_ffff, 0xffff_ffff, 1 << 63, u64::MAX];
/// The most bytes that are copied, removed or inserted at once.
const LONGEST_RUN: usize = 16;
/// How many lines away a line's neighbours may be. Their names are likely to be in scope.
const NEIGHBOURHOOD: usize = 12;

fn extreme(rng: &mut impl Rng) -> u64 {
    EXTREMES[rng.random_range(..EXTREMES.len())]
}

/// How many places to damage. It is mostly one, since a reader stops at the first fault that it sees.
fn places(most: u32, rng: &mut impl Rng) -> u32 {
    match rng.random_range(0..5) {
        0 => most,
        1 => 2,
        _ => 1,
    }
}

/// Damages the bytes, mostly within the first `span` of them.
pub fn bytes(mut bytes: Vec<u8>, span: usize, rng: &mut impl Rng) -> Vec<u8> {
    for _ in 0..places(4, rng) {
        if bytes.is_empty() {
            break;
        }
        let start = rng.random_range(..span.min(bytes.len()));
        let run = start..bytes.len().min(start + rng.random_range(1..=LONGEST_RUN));
        // The share of the range that an arm has is its weight. A flipped bit is the most likely to get far.
        match rng.random_range(0..16) {
            0..=8 => bytes[start] ^= 1 << rng.random_range(0..8),
            9 => bytes[start] = rng.random(),
            10 | 11 => {
                // An aligned field of 32 or 64 bits.
                let field = &mut bytes[start & !3..];
                let length = field.len().min(if rng.random() { 4 } else { 8 });
                field[..length].copy_from_slice(&extreme(rng).to_le_bytes()[..length]);
            }
            12 => {
                let destination = rng.random_range(..=bytes.len() - run.len());
                bytes.copy_within(run, destination);
            }
            13 => {
                bytes.drain(run);
            }
            14 => {
                bytes.splice(start..start, run.map(|_| rng.random()));
            }
            _ => bytes.truncate(rng.random_range(..bytes.len())),
        }
    }
    bytes
}

/// Damages LLVM text by whole words and lines. That often leaves a module that verifies, and so
/// reaches the translator.
pub fn text(text: &str, rng: &mut impl Rng) -> String {
    // Unlike `lines`, `split` gives a line even for an empty text.
    let mut lines: Vec<String> = text.split('\n').map(str::to_owned).collect();
    for _ in 0..places(3, rng) {
        let at = rng.random_range(..lines.len());
        let neighbour = rng.random_range(at.saturating_sub(NEIGHBOURHOOD)..lines.len().min(at + NEIGHBOURHOOD));
        match rng.random_range(0..12) {
            0 => lines[at].clear(),
            1 => lines.swap(at, neighbour),
            2 => {
                let copy = lines[rng.random_range(..lines.len())].clone();
                lines.insert(at, copy);
            }
            // A number becomes a small one, such as a width or an index, or one at the end of some range.
            3..=6 => {
                let number = match rng.random_range(0..3) {
                    0 => rng.random_range(0..70).to_string(),
                    1 => format!("-{}", 1u64 << rng.random_range(0..64)),
                    _ => extreme(rng).to_string(),
                };
                lines[at] = replace_word(&lines[at], &number, rng);
            }
            // A word becomes one from a neighbouring line.
            _ => {
                let word = words(&lines[neighbour]).choose(rng).map_or("undef", |word| word.text);
                lines[at] = replace_word(&lines[at], word, rng);
            }
        }
    }
    lines.join("\n")
}

struct Word<'a> {
    /// Where it starts in its line.
    offset: usize,
    text: &'a str,
}

fn words(line: &str) -> Vec<Word<'_>> {
    let is_separator = |c: char| " ,()[]{}<>=".contains(c);
    let texts = line.split(is_separator).filter(|text| !text.is_empty());
    texts.map(|text| Word { offset: text.as_ptr().addr() - line.as_ptr().addr(), text }).collect()
}

#[derive(PartialEq)]
enum TokenKind {
    Number,
    Local,
    Global,
    Metadata,
    Keyword,
}

impl TokenKind {
    fn of(word: &str) -> Self {
        match word.chars().next() {
            Some('0'..='9' | '-') => Self::Number,
            Some('%') => Self::Local,
            Some('@') => Self::Global,
            Some('!') => Self::Metadata,
            _ => Self::Keyword,
        }
    }
}

/// Replaces a word of the same kind as `new`, or else a type.
fn replace_word(line: &str, new: &str, rng: &mut impl Rng) -> String {
    let mut alike = words(line);
    alike.retain(|word| TokenKind::of(word.text) == TokenKind::of(new));
    match alike.choose(rng) {
        Some(old) => format!("{}{new}{}", &line[..old.offset], &line[old.offset + old.text.len()..]),
        None => line.replacen("i32", new, 1),
    }
}
