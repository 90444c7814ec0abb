//! The nearest match for a mistyped name.

use crate::error::{Error, ErrorKind};

/// How many functions an error names as examples.
const EXAMPLES: usize = 3;
/// Comparing two names takes time in the product of their lengths, so longer ones get no suggestion.
const LONGEST: usize = 256;

/// The candidate that `name` is most likely a mistyping or the start of, if any is close.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if name.is_empty() || name.len() > LONGEST {
        return None;
    }
    let name = name.to_ascii_lowercase();
    // A third of the letters may be wrong. Once a candidate is found, a later one has to be closer.
    let mut max_distance = name.len().div_ceil(3);
    let mut closest = None;
    let mut shortest_completion: Option<&str> = None;
    for candidate in candidates {
        let is_completion = candidate.get(..name.len()).is_some_and(|start| start.eq_ignore_ascii_case(&name));
        if is_completion && shortest_completion.is_none_or(|shortest| candidate.len() < shortest.len()) {
            shortest_completion = Some(candidate);
        }
        // The distance is at least the difference in length, which rules out most candidates cheaply.
        if candidate.len().abs_diff(name.len()) <= max_distance {
            let distance = strsim::osa_distance(&name, &candidate.to_ascii_lowercase());
            if distance < max_distance || (distance == max_distance && closest.is_none()) {
                closest = Some(candidate);
                max_distance = distance;
            }
        }
    }
    closest.or(shortest_completion)
}

/// The error for a name that none of the functions has.
pub(crate) fn no_such_function<'a>(name: &str, functions: impl IntoIterator<Item = &'a str>) -> Error {
    let hint = nearest(name, functions).map(|near| format!("; did you mean {near:?}?")).unwrap_or_default();
    Error::invalid(format_args!("there is no function named {name:?}{hint}"))
}

/// The error for leaving out the name where there is not exactly one function.
pub(crate) fn name_needed<'a>(functions: impl ExactSizeIterator<Item = &'a str>) -> Error {
    let count = functions.len();
    if count == 0 {
        let reason = "there is no entry point: no !air.kernel, !air.vertex or !air.fragment lists one";
        return Error::new(ErrorKind::Unsupported, reason);
    }
    let examples: Vec<String> = functions.take(EXAMPLES).map(|name| format!("{name:?}")).collect();
    let more = if count > examples.len() { ", ..." } else { "" };
    Error::invalid(format_args!("there are {count} functions, so name one: {}{more}", examples.join(", ")))
}
