//! Suggestions for mistyped words.

/// The Jaro-Winkler similarity, from 0 to 1, above which one word may be a slip for another.
const SIMILAR: f64 = 0.75;

/// The candidate that a mistyped word most likely means, if any is close.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let scored = candidates.into_iter().map(|name| (strsim::jaro_winkler(&word, &name.to_lowercase()), name));
    let (score, name) = scored.max_by(|(a, _), (b, _)| a.total_cmp(b))?;
    (score > SIMILAR).then_some(name)
}
