//! The notation of integers of more than 64 bits, which the IR holds as words of 64 bits, the lowest first.

/// The two's complement of a literal, if it fits `width` bits as a signed or as an unsigned number.
pub(crate) fn parse(text: &str, width: u32) -> Option<Vec<u64>> {
    let (prefix, radix) = [("u0x", 16), ("s0x", 16), ("-", 10), ("", 10)]
        .into_iter()
        .find(|(prefix, _)| text.len() > prefix.len() && text.starts_with(prefix))?;
    let mut words = vec![0; width.div_ceil(64) as usize];
    for digit in text[prefix.len()..].chars() {
        let mut carry = u64::from(digit.to_digit(radix)?);
        for word in &mut words {
            (*word, carry) = u64::carrying_mul(*word, radix.into(), carry);
        }
        if carry != 0 {
            return None;
        }
    }
    let length = length(&words);
    if length > width {
        return None;
    }
    match prefix {
        "-" if length > 0 => {
            negate(&mut words);
            bit(&words, width - 1).then_some(words)
        }
        // LLVM takes the highest bit that is set for the sign.
        "s0x" if length > 0 => {
            set_bits_from(&mut words, length);
            Some(words)
        }
        _ => Some(words),
    }
}

/// An integer of `width` bits as a signed decimal number.
pub(crate) fn decimal(words: &[u64], width: u32) -> String {
    let is_negative = bit(words, width - 1);
    let mut rest = words.to_vec();
    if is_negative {
        set_bits_from(&mut rest, width);
        negate(&mut rest);
    }
    let mut digits = Vec::new();
    while digits.is_empty() || length(&rest) > 0 {
        let mut remainder = 0;
        for word in rest.iter_mut().rev() {
            let dividend = remainder << 64 | u128::from(*word);
            *word = (dividend / 10) as u64;
            remainder = dividend % 10;
        }
        digits.push(char::from(b'0' + remainder as u8));
    }
    digits.extend(is_negative.then_some('-'));
    digits.into_iter().rev().collect()
}

/// How many bits there are up to the highest that is set.
pub(crate) fn length(words: &[u64]) -> u32 {
    let highest = words.iter().rposition(|&word| word != 0);
    highest.map_or(0, |index| 64 * index as u32 + words[index].ilog2() + 1)
}

fn bit(words: &[u64], position: u32) -> bool {
    words.get(position as usize / 64).is_some_and(|word| word >> (position % 64) & 1 == 1)
}

fn set_bits_from(words: &mut [u64], position: u32) {
    for (start, word) in (0..).step_by(64).zip(words) {
        *word |= u64::MAX.unbounded_shl(position.saturating_sub(start));
    }
}

fn negate(words: &mut [u64]) {
    let mut borrow = false;
    for word in words {
        (*word, borrow) = 0u64.borrowing_sub(*word, borrow);
    }
}

#[cfg(test)]
mod tests {
    use super::{decimal, parse};

    #[test]
    fn numbers_of_128_bits_are_spelled_as_rust_does() {
        for number in [0, 1, -1, 1 << 64, -(1 << 64), i128::MAX, i128::MIN, 0x1234_5678_9abc_def0_1122_3344_5566_7788] {
            let words = vec![number as u64, (number >> 64) as u64];
            assert_eq!(decimal(&words, 128), number.to_string());
            for text in [number.to_string(), (number as u128).to_string(), format!("u0x{number:X}")] {
                assert_eq!(parse(&text, 128).as_ref(), Some(&words), "{text}");
            }
        }
    }

    #[test]
    fn a_number_must_fit_its_width() {
        let fits = |number: i128| parse(&number.to_string(), 65).is_some();
        assert!(fits((1 << 65) - 1) && fits(-(1 << 64)));
        assert!(!fits(1 << 65) && !fits(-(1 << 64) - 1) && !fits(1 - (1 << 65)));
        assert_eq!(parse(&"9".repeat(40), 128), None);
        assert_eq!(parse("s0x80", 65), Some(vec![-128i64 as u64, u64::MAX]));
        assert_eq!(decimal(&[0, 1], 65), (-(1i128 << 64)).to_string());
    }
}
