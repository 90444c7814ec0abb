//! Decides, for both readers, on the attributes, sections and data layout that the IR does not keep.

use std::sync::LazyLock;

use crate::error::{Error, Result};
use crate::ignored;
use crate::ir::{FUNCTION_CONSTANT_SECTION, STATIC_INIT_SECTION};

/// The string that marks a buffer which no other argument overlaps.
pub(crate) const BUFFER_NO_ALIAS: &str = "air-buffer-no-alias";

/// The keyword of each attribute, in the order of their numbers in bitcode, from 1.
const KEYWORDS: &str = "align alwaysinline byval inlinehint inreg minsize naked nest noalias nobuiltin nocapture \
    noduplicate noimplicitfloat noinline nonlazybind noredzone noreturn nounwind optsize readnone readonly returned \
    returns_twice signext alignstack ssp sspreq sspstrong sret sanitize_address sanitize_thread sanitize_memory \
    uwtable zeroext builtin cold optnone inalloca nonnull jumptable dereferenceable dereferenceable_or_null \
    convergent safestack argmemonly swiftself swifterror norecurse inaccessiblememonly \
    inaccessiblemem_or_argmemonly allocsize writeonly speculatable strictfp sanitize_hwaddress nocf_check \
    optforfuzzing shadowcallstack speculative_load_hardening immarg willreturn nofree nosync sanitize_memtag \
    preallocated nomerge null_pointer_is_valid noundef byref mustprogress nocallback hot noprofile vscale_range \
    swiftasync nosanitize_coverage elementtype disable_sanitizer_instrumentation nosanitize_bounds allocalign \
    allocptr allockind presplitcoroutine fn_ret_thunk_extern skipprofile memory nofpclass optdebug writable \
    coro_only_destroy_when_complete dead_on_unwind range sanitize_numerical_stability initializes hybrid_patchable \
    sanitize_realtime sanitize_realtime_blocking coro_elide_safe noext nodivergencesource sanitize_type captures \
    dead_on_return";

/// Accepts a keyword that is modelled or ignored.
pub(crate) fn check_keyword(word: &str) -> Result<()> {
    if matches!(word, "align" | "byval" | "noalias") || ignored::ATTRIBUTES.contains(word) {
        return Ok(());
    }
    Err(Error::unsupported(format_args!("the attribute `{word}`")))
}

/// Likewise, by its number in bitcode.
pub(crate) fn check_numbered(number: u64) -> Result<()> {
    static WORDS: LazyLock<Vec<&str>> = LazyLock::new(|| KEYWORDS.split(' ').collect());
    match usize::try_from(number.wrapping_sub(1)).ok().and_then(|index| WORDS.get(index)) {
        Some(word) => check_keyword(word),
        None => Err(Error::unsupported(format_args!("the attribute with number {number}"))),
    }
}

/// Likewise for the key of a string attribute.
pub(crate) fn check_string(key: &[u8]) -> Result<()> {
    let key = String::from_utf8_lossy(key);
    if key == BUFFER_NO_ALIAS || ignored::STRING_ATTRIBUTES.contains(&key) {
        return Ok(());
    }
    Err(Error::unsupported(format_args!("the attribute {key:?}")))
}

/// A section without `air.` or `llvm.` only tells a linker where to put things.
pub(crate) fn check_section(name: &str) -> Result<()> {
    let is_known = matches!(name, FUNCTION_CONSTANT_SECTION | STATIC_INIT_SECTION)
        || ignored::SECTIONS.contains(name)
        || ignored::LOADER_SECTIONS.contains(name);
    if is_known || !(name.starts_with("air.") || name.starts_with("llvm.")) {
        return Ok(());
    }
    Err(Error::unsupported(format_args!("the section {name:?}")))
}

/// An operand bundle on an assumption is one more promise.
pub(crate) fn check_bundle(callee: &[u8]) -> Result<()> {
    if callee == b"llvm.assume" { Ok(()) } else { Err(Error::unsupported("an operand bundle")) }
}

/// Only a function constant gets its first value from outside the module. Old AIR marks one by its name alone.
pub(crate) fn check_externally_initialised(name: &str, section: Option<&str>) -> Result<()> {
    if section == Some(FUNCTION_CONSTANT_SECTION) || name.contains(".MTL_FC_INIT_") {
        return Ok(());
    }
    Err(Error::unsupported(format_args!(
        "`externally_initialized` on a global that is no function constant (`{name}`)"
    )))
}

/// Refuses a data layout that contradicts AIR's. What it leaves out is as in AIR's, since Apple's runtime
/// runs modules with a shorter layout, or none.
pub(crate) fn check_data_layout(layout: &str) -> Result<()> {
    match layout.split('-').find(|item| !item.is_empty() && agrees_with_air(item) != Some(true)) {
        Some(item) => Err(Error::unsupported(format_args!("the data layout {item:?}"))),
        None => Ok(()),
    }
}

/// An item is a letter, a width or an address space, and then sizes and alignments in bits.
fn agrees_with_air(item: &str) -> Option<bool> {
    let (letter, rest) = item.split_at_checked(1)?;
    let mut numbers = rest.split(':').map(|number| number.parse::<u32>().ok());
    let (first, second, third) = (numbers.next().flatten(), numbers.next().flatten(), numbers.next().flatten());
    Some(match letter {
        // Little-endian; and mangling, registers, the stack and code, none of which is in memory.
        "e" | "m" | "n" | "S" | "F" | "G" => true,
        // Metal's address spaces end long before the ones that x86 names.
        "p" => first.is_some_and(|space| space >= 256) || (second? == 64 && third? == 64),
        // Wider scalars are refused.
        "i" | "f" if first? > 64 => true,
        "i" | "f" | "v" => second? == first?.max(8).checked_next_power_of_two()?,
        "a" => second? <= 8,
        "A" | "P" => first? == 0,
        _ => false,
    })
}
