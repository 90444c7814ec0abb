//! Tells the numbers in a message from its words, so that messages which differ only in numbers can be taken together.

use std::collections::BTreeSet;

use crate::text::shortened;

/// The most characters in a [`gist`].
const GIST_LENGTH: usize = 200;
/// The most numbers that are listed for one place in a message. For more, the range is given.
const LISTED: usize = 3;

/// A stretch of a message.
enum Piece<'a> {
    Words(&'a str),
    /// A number that stands alone. One within a name, as in `i64`, is a word.
    Number(&'a str),
}

/// The first line of a message, cut into pieces.
fn pieces(message: &str) -> Vec<Piece<'_>> {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    let is_digits = |word: &str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit());
    let word_length = |text: &str| text.find(|c| !is_in_word(c)).unwrap_or(text.len());

    let mut pieces = Vec::new();
    let mut rest = message.trim().lines().next().unwrap_or_default();
    while let Some(first) = rest.chars().next() {
        let mut length = word_length(rest).max(first.len_utf8());
        let is_number = is_digits(&rest[..length]) || rest.starts_with("0x");
        if is_number
            && let Some(after_point) = rest[length..].strip_prefix('.')
            && is_digits(&after_point[..word_length(after_point)])
        {
            length += 1 + word_length(after_point);
        }
        let (piece, after) = rest.split_at(length);
        pieces.push(if is_number { Piece::Number(piece) } else { Piece::Words(piece) });
        rest = after;
    }
    pieces
}

/// The first line of a message with `N` for each number, which is what the messages of one fault have in common.
pub(crate) fn gist(message: &str) -> String {
    let text = pieces(message).into_iter().map(|piece| match piece {
        Piece::Words(words) => words,
        Piece::Number(_) => "N",
    });
    shortened(&text.collect::<String>(), GIST_LENGTH)
}

/// One line for messages of one [`gist`], with the numbers that they have, such as `needs 5 or 6 bytes`.
pub(crate) fn merged<'a>(messages: impl IntoIterator<Item = &'a str>) -> String {
    let distinct: BTreeSet<&str> = messages.into_iter().collect();
    let all: Vec<_> = distinct.into_iter().map(pieces).collect();
    let mut line = String::new();
    for (position, piece) in all.first().into_iter().flatten().enumerate() {
        let number_there = |pieces: &Vec<Piece<'a>>| match pieces.get(position) {
            Some(&Piece::Number(number)) => Some(number),
            Some(Piece::Words(_)) | None => None,
        };
        match piece {
            Piece::Words(words) => line += words,
            Piece::Number(_) => line += &spread(all.iter().filter_map(number_there).collect()),
        }
    }
    shortened(&line, GIST_LENGTH)
}

fn spread(numbers: BTreeSet<&str>) -> String {
    let mut numbers = Vec::from_iter(numbers);
    // Among numbers with as many digits before the point, the order of their text is that of their values.
    numbers.sort_by_key(|number| number.find('.').unwrap_or(number.len()));
    match numbers[..] {
        [least, .., greatest] if numbers.len() > LISTED => format!("{least} to {greatest}"),
        [ref others @ .., last] if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => numbers.concat(),
    }
}
