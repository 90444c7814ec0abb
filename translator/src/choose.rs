//! Takes a choice on one axis of the tier, and records why each cheaper one was not taken.

use airlift_abi::{Choice, Rejection};

use crate::error::{Error, ErrorKind, Result};

/// The forced choice, or else the first of `choices` without an obstacle. The last of `choices` must never have one.
pub(crate) fn choose<T: Copy + Into<Choice>>(
    choices: &[T],
    forced: Option<T>,
    obstacle: impl Fn(T) -> Option<String>,
    rejections: &mut Vec<Rejection>,
) -> Result<T> {
    if let Some(choice) = forced {
        return obstacle(choice).map_or(Ok(choice), |reason| Err(does_not_apply(choice, &reason)));
    }
    for &choice in choices {
        match obstacle(choice) {
            Some(reason) => rejections.push(Rejection::of(choice, reason)),
            None => return Ok(choice),
        }
    }
    Err(Error::internal("every choice on an axis has an obstacle"))
}

/// The error for a forced choice that has an obstacle.
pub(crate) fn does_not_apply(choice: impl Into<Choice>, reason: &str) -> Error {
    Error::new(ErrorKind::TierNotApplicable, format_args!("{} does not apply: {reason}", choice.into()))
}
