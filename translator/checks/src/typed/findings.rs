//! Counts what the check sees, and prints the sums.

use std::collections::BTreeMap;

/// What the check of one function has found.
#[derive(Default)]
pub struct Findings {
    /// How many times each thing was seen that is no fault.
    counts: BTreeMap<&'static str, usize>,
    pub faults: Vec<String>,
}

impl Findings {
    pub fn count(&mut self, what: &'static str) {
        *self.counts.entry(what).or_default() += 1;
    }

    pub fn only(what: &'static str) -> Self {
        Self { counts: [(what, 1)].into(), ..Self::default() }
    }

    pub fn fault(reason: impl ToString) -> Self {
        Self { faults: vec![reason.to_string()], ..Self::default() }
    }
}

/// Prints the faults and the sums of some named functions, and gives the number of faults.
pub fn report(title: &str, functions: Vec<(String, Findings)>) -> usize {
    let mut sums = BTreeMap::<_, usize>::new();
    let mut faults = 0;
    for (name, findings) in &functions {
        for fault in &findings.faults {
            println!("{title}: {name}: {fault}");
        }
        faults += findings.faults.len();
        for (&what, count) in &findings.counts {
            *sums.entry(what).or_default() += count;
        }
    }
    println!("{title}: {} functions, {faults} faults", functions.len());
    for (what, count) in sums {
        println!("{count:8} {what}");
    }
    faults
}
