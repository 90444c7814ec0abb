//! The nearest match for a mistyped name.

/// Comparing two names takes time in the product of their lengths, so longer ones get no suggestion.
const LONGEST: usize = 256;

/// The candidate that `name` is most likely a mistyping or the start of, if any is close.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if name.is_empty() || name.len() > LONGEST {
        return None;
    }
    let name = name.to_ascii_lowercase();
    let mut allowed = name.len().div_ceil(3);
    let (mut closest, mut extension) = (None, None::<&str>);
    for candidate in candidates {
        let starts_alike = candidate.get(..name.len()).is_some_and(|start| start.eq_ignore_ascii_case(&name));
        if starts_alike && extension.is_none_or(|shortest| candidate.len() < shortest.len()) {
            extension = Some(candidate);
        }
        if candidate.len().abs_diff(name.len()) <= allowed {
            let distance = strsim::osa_distance(&name, &candidate.to_ascii_lowercase());
            if distance < allowed || (distance == allowed && closest.is_none()) {
                (closest, allowed) = (Some(candidate), distance);
            }
        }
    }
    closest.or(extension)
}

/// The error for a name that none of the functions has.
pub(crate) fn no_such_function<'a>(name: &str, functions: impl IntoIterator<Item = &'a str>) -> crate::Error {
    let hint = nearest(name, functions).map(|near| format!("; did you mean {near:?}?")).unwrap_or_default();
    crate::Error::invalid(format_args!("there is no function named {name:?}{hint}"))
}

/// The error for leaving out the name where there is not exactly one function.
pub(crate) fn name_needed<'a>(functions: impl ExactSizeIterator<Item = &'a str>) -> crate::Error {
    let count = functions.len();
    if count == 0 {
        return crate::Error::new(
            crate::ErrorKind::Unsupported,
            "there is no entry point: no !air.kernel, !air.vertex or !air.fragment lists one",
        );
    }
    let first: Vec<String> = functions.take(3).map(|name| format!("{name:?}")).collect();
    let more = if count > first.len() { ", ..." } else { "" };
    crate::Error::invalid(format_args!("there are {count} functions, so name one: {}{more}", first.join(", ")))
}
