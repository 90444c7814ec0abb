//! Ways to damage bytes and text.

use crate::dice::Dice;

/// Counts and offsets that a careless reader trusts.
const EXTREMES: [u64; 10] = [0, 1, 0x7f, 0xff, 0xffff, 1 << 24, 0x7fff_ffff, 0xffff_ffff, 1 << 63, u64::MAX];

/// Damages the bytes, mostly within the first `span` of them.
pub fn bytes(bytes: &mut Vec<u8>, span: usize, dice: &mut Dice) {
    for _ in 0..[1, 1, 1, 2, 4][dice.below(5)] {
        if bytes.is_empty() {
            return;
        }
        let at = dice.below(span.min(bytes.len()));
        let end = (at + 1 + dice.below(16)).min(bytes.len());
        match dice.below(16) {
            0..=8 => bytes[at] ^= 1 << dice.below(8),
            9 => bytes[at] = dice.next() as u8,
            10 | 11 => {
                let extreme = EXTREMES[dice.below(EXTREMES.len())].to_le_bytes();
                let new = extreme.into_iter().take(4 << dice.below(2));
                bytes[at & !3..].iter_mut().zip(new).for_each(|(byte, new)| *byte = new);
            }
            12 => {
                let to = dice.below(bytes.len() - (end - at));
                bytes.copy_within(at..end, to);
            }
            13 => drop(bytes.drain(at..end)),
            14 => drop(bytes.splice(at..at, (at..end).map(|_| dice.next() as u8))),
            _ => bytes.truncate(dice.below(bytes.len())),
        }
    }
}

/// Damages LLVM text by whole words and lines. That often leaves a module that verifies, and so
/// reaches the translator.
pub fn text(text: &str, dice: &mut Dice) -> String {
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    for _ in 0..[1, 1, 1, 2, 3][dice.below(5)] {
        let (at, other) = (dice.below(lines.len()), dice.below(lines.len()));
        let near = (at + dice.below(24)).saturating_sub(12).min(lines.len() - 1);
        match dice.below(12) {
            0 => lines[at].clear(),
            1 => lines.swap(at, near),
            2 => lines.insert(at, lines[other].clone()),
            3..=6 => {
                let number = match dice.below(3) {
                    0 => dice.below(70).to_string(),
                    1 => format!("-{}", 1u64 << dice.below(64)),
                    _ => EXTREMES[dice.below(EXTREMES.len())].to_string(),
                };
                lines[at] = replace_word(&lines[at], &number, dice);
            }
            _ => {
                let donor = words(&lines[near]);
                let word = donor.get(dice.below(donor.len())).map_or("undef", |word| word.1);
                lines[at] = replace_word(&lines[at], word, dice);
            }
        }
    }
    lines.join("\n")
}

/// Each word, with its offset.
fn words(line: &str) -> Vec<(usize, &str)> {
    let is_separator = |c: char| " ,()[]{}<>=".contains(c);
    let offset = |word: &str| word.as_ptr().addr() - line.as_ptr().addr();
    line.split(is_separator).filter(|word| !word.is_empty()).map(|word| (offset(word), word)).collect()
}

/// Replaces a word of the same sort as `new`: a number, a local, a global, metadata or a keyword.
fn replace_word(line: &str, new: &str, dice: &mut Dice) -> String {
    let sort = |word: &str| match word.as_bytes()[0] {
        b'0'..=b'9' | b'-' => b'0',
        sigil @ (b'%' | b'@' | b'!') => sigil,
        _ => b'a',
    };
    let mut alike = words(line);
    alike.retain(|word| sort(word.1) == sort(new));
    match alike.get(dice.below(alike.len())) {
        Some(&(at, old)) => format!("{}{new}{}", &line[..at], &line[at + old.len()..]),
        None => line.replacen("i32", new, 1),
    }
}
