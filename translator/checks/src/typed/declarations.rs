//! Compares the `air.*` declarations in two texts of one module. It reads lines, so our parser has no part in it.

use std::collections::BTreeMap;

use super::findings::Findings;

/// What parameters promise about pointers. Apple's compilers differ in which of these they write.
const PROMISES: [&str; 4] = [" nocapture", " readonly", " writeonly", " readnone"];

struct Declaration {
    /// The result, the name and the parameters, without attributes.
    signature: String,
    is_convergent: bool,
}

/// Each declaration of `theirs` must be one of `ours`, with the same types, and convergent if theirs is.
pub fn compare(ours: &str, theirs: &str, findings: &mut Findings) {
    let mut ours = declarations(ours);
    let mut has_foreign = false;
    for (name, theirs) in declarations(theirs) {
        let ours = ours.remove(name);
        // A producer with opaque pointers writes each as a pointer to an empty struct, which Apple's never does.
        if theirs.signature.contains("{}") {
            has_foreign = true;
            findings.count("declarations left out, whose producer has no pointee types");
            continue;
        }
        match ours {
            None => findings.faults.push(format!("`{}` is not declared", theirs.signature)),
            Some(ours) if ours.signature != theirs.signature => {
                findings.faults.push(format!("`{}` should be `{}`", ours.signature, theirs.signature));
            }
            Some(ours) if theirs.is_convergent && !ours.is_convergent => {
                findings.faults.push(format!("`{name}` should be convergent"));
            }
            Some(_) if theirs.signature.contains('*') => {
                findings.count("declarations with pointers equal the original's")
            }
            Some(_) => findings.count("declarations without pointers equal the original's"),
        }
    }
    // Such a producer also leaves the pointee out of a name, which we add.
    if !has_foreign {
        findings.faults.extend(ours.into_keys().map(|name| format!("the original does not declare `{name}`")));
    }
}

fn declarations(text: &str) -> BTreeMap<&str, Declaration> {
    let groups: BTreeMap<&str, &str> =
        text.lines().filter_map(|line| line.strip_prefix("attributes ")?.split_once(" = ")).collect();
    let parse = |line| {
        let (signature, attributes) = str::strip_prefix(line, "declare ")?.rsplit_once(')')?;
        let name = &signature[signature.find("@air.")? + 1..];
        let (name, _) = name.split_once('(')?;
        let words = attributes.split(' ').flat_map(|word| groups.get(word).unwrap_or(&word).split(' '));
        // That is how LLVM said convergent before it had the word.
        let is_convergent = words.into_iter().any(|word| word == "convergent" || word == "noduplicate");
        let bare = PROMISES.iter().fold(format!("{signature})"), |text, promise| text.replace(promise, ""));
        Some((name, Declaration { signature: without_type_numbers(&bare), is_convergent }))
    };
    text.lines().filter_map(parse).collect()
}

/// Linking numbers the copies of an opaque struct, as in `%struct._sampler_t.13`.
fn without_type_numbers(signature: &str) -> String {
    let mut parts = signature.split("_t.");
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let rest = part.trim_start_matches(|c: char| c.is_ascii_digit());
        plain += if rest.len() < part.len() { "_t" } else { "_t." };
        plain += rest;
    }
    plain
}
