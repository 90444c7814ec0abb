//! Makes a verdict of how a translator ended, and a reason of what it printed.

use std::process::ExitStatus;
use std::time::Duration;

use airdiff_case::Verdict;
use airdiff_tools::Ending;

use crate::Failure;

/// The exit status of a Rust program that panics.
const PANIC_STATUS: i32 = 101;
/// A shell script exits with this plus the number of the signal that ended its program.
const SIGNAL_BASE: i32 = 128;
const LAST_SIGNAL: i32 = 64;
/// The most characters in a reason.
const REASON_LENGTH: usize = 600;

// What the released command lines print.
const REFUSAL: &str = "FALLBACK (";
const PANIC: &str = " panicked at ";
const OWN_BUG: &str = "a bug in airlift";
const REMARKS: [&str; 4] = ["wrote repro", "no repro bundle", "warning:", "auto-detected"];
const FORCED_IN_VAIN: &str = " does not apply: ";

/// Fails unless the translator succeeded. `place` is what it may put before a message: the names of its files.
pub(super) fn check(ending: Ending, deadline: Duration, place: &[String]) -> Result<(), Failure> {
    let (status, mut printed) = match ending {
        Ending::Exited { status, printed } => (status, printed),
        Ending::Late => {
            let seconds = deadline.as_secs_f64();
            return Err(Failure::new(Verdict::Timeout, format_args!("the translator took more than {seconds} s")));
        }
        Ending::Flooded => return Err(Failure::new(Verdict::Crash, "the translator printed without end")),
    };
    // Without the names of the temporary folder and the function, one fault always gives one message.
    for text in place {
        printed = printed.replace(text, "");
    }

    if status.success() {
        // As with the built-in translator, valid output from a second attempt does not excuse the first.
        return match lines(&printed).find(|line| line.contains(OWN_BUG)) {
            Some(warning) => Err(failure(Verdict::Invalid, warning)),
            None => Ok(()),
        };
    }
    if let Some((_, panic)) = printed.split_once(PANIC) {
        let place_and_message: Vec<&str> = panic.lines().take(2).collect();
        return Err(failure(Verdict::Crash, &format!("the translator panicked at {}", place_and_message.join(" "))));
    }
    if has_crashed(status) {
        let last = lines(&printed).next_back().map(|line| format!(", after printing: {line}")).unwrap_or_default();
        return Err(failure(Verdict::Crash, &format!("the translator died: {status}{last}")));
    }
    let reason = refusal(&printed).unwrap_or_else(|| format!("the translator gave no reason: {status}"));
    let verdict = if reason.contains(OWN_BUG) { Verdict::Invalid } else { Verdict::Refused };
    Err(Failure { inapplicable: reason.contains(FORCED_IN_VAIN), ..failure(verdict, &reason) })
}

fn has_crashed(status: ExitStatus) -> bool {
    // There is no code after a signal.
    status.code().is_none_or(|code| code == PANIC_STATUS || (1..=LAST_SIGNAL).contains(&(code - SIGNAL_BASE)))
}

/// The reason in `FALLBACK (reason)` with the complaint that was printed before it, or else the last line.
fn refusal(printed: &str) -> Option<String> {
    let Some((before, rest)) = printed.split_once(REFUSAL) else {
        return lines(printed).next_back().map(str::to_owned);
    };
    let reason = rest.rsplit_once(')').map_or(rest, |(reason, _)| reason).trim();
    // The last piece is the start of the line with the reason.
    let (earlier_lines, _) = before.rsplit_once('\n').unwrap_or_default();
    // A line that ends in a colon only introduces the complaint.
    let is_complaint = |line: &&str| !line.ends_with(':') && !REMARKS.iter().any(|remark| line.contains(remark));
    Some(match lines(earlier_lines).find(is_complaint) {
        Some(complaint) => format!("{reason}: {complaint}"),
        None => reason.to_owned(),
    })
}

fn lines(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty())
}

fn failure(verdict: Verdict, reason: &str) -> Failure {
    Failure::new(verdict, reason.chars().take(REASON_LENGTH).collect::<String>())
}
