//! Metadata keys and qualifiers.

use std::collections::BTreeSet;

use airlift::abi::Memory;
use airlift_air::ignored::{COMPILE_OPTIONS, KEYS, MODULE_METADATA, ROLE_KEYS};

use crate::{FRAGMENT, KERNEL, VERTEX, assert_refused, kernel, replaced, shows, translate};

/// Where each key or name of a list stands in a module. The list of entry points is left out.
fn keys(module: &str) -> Vec<(usize, &str)> {
    let key_at = |(start, _): (usize, &str)| {
        let rest = &module[start..];
        let key = &rest[..rest.find(['"', ' '])?];
        let is_metadata = module[..start].ends_with('!') || module[..start].ends_with("!\"");
        (is_metadata && !matches!(key, "air.kernel" | "air.vertex" | "air.fragment")).then_some((start, key))
    };
    module.match_indices("air.").chain(module.match_indices("early_fragment_tests")).filter_map(key_at).collect()
}

/// The module without the key at `start` and its values, or without the list that has this name.
fn without(module: &str, start: usize) -> String {
    if module[..start].ends_with('!') {
        return format!("{};{}", &module[..start - 1], &module[start..]);
    }
    let line_end = start + module[start..].find("}\n").unwrap();
    let end = module[start..line_end].find(", !\"air.").map_or(line_end, |length| start + length);
    let (before, after) = (&module[..start - 2], &module[end..]);
    match before.strip_suffix(", ") {
        Some(before) => format!("{before}{after}"),
        None => format!("{before}{}", after.trim_start_matches(", ")),
    }
}

#[test]
fn a_key_that_nobody_knows_is_refused_by_name_wherever_it_stands() {
    for module in [KERNEL, VERTEX, FRAGMENT] {
        translate(module).unwrap();
        for (start, key) in keys(module) {
            let (before, after) = (&module[..start], &module[start + key.len()..]);
            let renamed = format!("{before}air.novel{after}");
            assert!(shows(&translate(module).unwrap(), &renamed), "{key}");
            let line = before.rsplit('\n').next().unwrap();
            let added = match line {
                "!" => renamed,
                // A module flag has one key.
                _ if line.ends_with("i32 7, !\"") => renamed,
                _ => {
                    let end = start + module[start..].find("}\n").unwrap();
                    format!("{}, !\"air.novel\"{}", &module[..end], &module[end..])
                }
            };
            assert_refused(added, "air.novel");
        }
    }
}

#[test]
fn taking_a_key_out_shows_unless_it_is_ignored() {
    let mut silent = BTreeSet::new();
    for module in [KERNEL, VERTEX, FRAGMENT] {
        let original = translate(module).unwrap();
        for (start, key) in keys(module) {
            if translate(without(module, start)).is_ok_and(|shader| shader == original) {
                let node = module[..start].rsplit('\n').next().unwrap().split(' ').next().unwrap();
                silent.insert((key, node));
            }
        }
    }
    let lists = [&KEYS, &ROLE_KEYS, &MODULE_METADATA, &COMPILE_OPTIONS];
    silent.retain(|&(key, _)| key != "air.compile_options");
    let unlisted: Vec<_> = silent.iter().filter(|it| !lists.iter().any(|list| list.contains(it.0))).collect();
    assert!(unlisted.is_empty(), "{unlisted:?}");
    // These are ignored on other roles, but not on a varying or an argument buffer.
    for modelled in
        [("air.no_perspective", "!5"), ("air.flat", "!7"), ("air.buffer_size", "!5"), ("air.struct_type_info", "!5")]
    {
        assert!(!silent.contains(&modelled), "{modelled:?}");
    }
}

#[test]
fn a_key_is_refused_where_it_is_not_modelled() {
    let order = r#", !"air.raster_order_group", i32 0"#;
    for (module, after, added, words) in [
        (KERNEL, r#"!"air.read_write""#, order, "a raster order group"),
        (KERNEL, r#"!"air.write""#, order, "a raster order group"),
        (KERNEL, r#"!"uchar", !"byte""#, order, "a raster order group"),
        (KERNEL, r#"!"air.indirect_argument", !11"#, order, "a raster order group"),
        (KERNEL, r#"!11 = !{i32 0, !"air.texture""#, order, "a raster order group"),
        (KERNEL, r#"!"air.write""#, r#", !"air.sample""#, "air.write"),
        (KERNEL, r#"!"air.write""#, r#", !"air.arg_unused", !"flat""#, "`flat` after `air.arg_unused`"),
        (KERNEL, r#"!"air.write""#, r#", !"air.arg_type_size", !"coherent""#, "`coherent` after"),
        (KERNEL, "!6}, !7", r#", !{!"air.user_annotation", !"note", !"novel"}"#, "`novel` after"),
        (KERNEL, "!6}, !7", r#", !{!"air.vec_type_hint", !"novel"}"#, "`novel` after"),
        (KERNEL, r#"!"air.read_write""#, r#", !"air.sample""#, "air.sample"),
        (KERNEL, r#"!"air.read_write""#, ", i32 9", "`i32 9` after `air.read_write`"),
        (KERNEL, r#"!"air.arg_name", !"out""#, r#", !"air.location_index", i32 5"#, "air.location_index"),
        (KERNEL, "!6}, !7", r#", !"early_fragment_tests""#, "early_fragment_tests"),
        (KERNEL, "!6}, !7", r#", !{!"air.max_mesh_work_groups", i32 8}"#, "air.max_mesh_work_groups"),
        (KERNEL, "i32 0, i1 true", ", i32 4", "after `air.function_constants`"),
        (VERTEX, "!{!4, !5}", r#", !{!"air.patch", !"quad", !"air.patch_control_point", i32 4}"#, "tessellation"),
        (VERTEX, r#"!"user(number)""#, r#", !"air.invariant""#, "air.invariant"),
        (FRAGMENT, r#"!"air.sample_mask_in""#, r#", !"air.post_depth_coverage""#, "post-depth coverage"),
        (FRAGMENT, r#"!"early_fragment_tests""#, r#", !"post_depth_coverage""#, "post-depth coverage"),
        (FRAGMENT, r#"!"air.position""#, r#", !"air.centroid""#, "air.centroid"),
        (FRAGMENT, r#"!"user(b)""#, r#", !"air.sample""#, "air.sample"),
        (FRAGMENT, r#"!"air.greater""#, r#", !"air.less""#, "air.less"),
    ] {
        assert_refused(replaced(module, after, &format!("{after}{added}")), words);
    }
    assert_refused(replaced(KERNEL, "denorms_disable", "denorms_enable"), "air.compile.denorms_enable");
}

#[test]
fn a_type_description_that_cannot_be_parsed_costs_only_the_typed_tier() {
    let description = r#"!{i32 0, i32 4, i32 0, !"uint", !"word", i32 4, i32 1, i32 0, !"uchar", !"byte"}"#;
    // Without the argument buffer, which takes device addresses.
    let module = replaced(KERNEL, "load ptr addrspace(1), ptr addrspace(2) %table", "freeze ptr addrspace(1) %image");
    assert_eq!(translate(&module).unwrap().reflection.tier.memory, Memory::Typed);
    for damaged in [
        r#"!{i32 0, i32 4}"#,
        r#"!{!"uint", !"word", i32 0, i32 4, i32 0}"#,
        r#"!{i32 0, i32 4, i32 0, !"uint", !"word", !"air.novel", i32 1}"#,
        r#"!{!"air.struct_type_info", !9, i32 0, i32 4, i32 0, !"Itself", !"inner"}"#,
        "!{null}",
    ] {
        let shader = translate(replaced(&module, description, damaged)).unwrap();
        assert_eq!(shader.reflection.tier.memory, Memory::Raw, "{damaged}");
    }
    let ordered = r#"!{i32 0, !"air.raster_order_group", i32 0}"#;
    assert_refused(replaced(&module, description, ordered), "a raster order group");
    assert_refused(
        replaced(KERNEL, "!10 = !{i32 0, i32 8, ", "!10 = !{"),
        "`air.texture` in a type that cannot be read",
    );
}

/// A kernel whose buffer, built-in, texture or entry point has these operands after the text `after`.
fn kernel_with(after: &str, added: &str) -> String {
    replaced(&kernel("", "store i32 %id, ptr addrspace(1) %out"), after, &format!("{after}, {added}"))
}

const BUFFER: &str = r#"!"air.read_write""#;
const TEXTURE: &str = r#"!"air.sample""#;
const ENTRY: &str = "!{!1, !2, !3}";

#[test]
fn odd_metadata_with_one_meaning_is_accepted() {
    let name = r#"!"air.arg_name", !"out""#;
    let bound = r#"!"air.max_work_group_size", i32 64"#;
    let builtin = r#"!"air.thread_position_in_grid""#;
    let unused = r#"!"air.arg_unused""#;
    for (after, odd, plain) in [
        (BUFFER, format!("{name}, {name}"), name),
        (BUFFER, r#"!"air.read", !"air.write""#.to_owned(), unused),
        (BUFFER, r#"!"air.address_space", i32 2"#.to_owned(), unused),
        (BUFFER, r#"!"air.arg_type_size", null"#.to_owned(), unused),
        (TEXTURE, r#"!"air.read""#.to_owned(), unused),
        (builtin, r#"!"air.arg_type_size", i32 4, !"air.arg_type_align_size", i32 4"#.to_owned(), unused),
        (ENTRY, format!("null, !{{{bound}, i32 1, i32 1}}"), bound),
        (ENTRY, format!(r#"!"air.user_annotation", !"note", {bound}"#), bound),
    ] {
        assert_eq!(translate(kernel_with(after, &odd)), Ok(translate(kernel_with(after, plain)).unwrap()), "{odd}");
    }
    let original = translate(FRAGMENT).unwrap();
    for (after, added) in [
        (r#"!"user(d)""#, r#"!"air.perspective""#),
        (r#"!"user(d)""#, r#"!"air.no_perspective""#),
        (r#"!"user(b)""#, r#"!"air.location_index", i32 3, i32 1"#),
        (r#"!"air.position""#, r#"!"air.perspective""#),
    ] {
        assert_eq!(
            translate(replaced(FRAGMENT, after, &format!("{after}, {added}"))).as_ref(),
            Ok(&original),
            "{added}"
        );
    }
}

#[test]
fn a_value_that_could_say_more_is_refused() {
    for (after, added, words) in [
        (BUFFER, r#"!"air.address_space", i32 3"#, "`air.address_space` 3"),
        (BUFFER, r#"!"air.address_space", !"device""#, "`device` after"),
        (BUFFER, r#"!"air.buffer_size", !"coherent""#, "`coherent` after"),
        (BUFFER, r#"!"air.arg_type_name", i32 4"#, "`i32 4` after"),
        (TEXTURE, r#"!"air.arg_type_name", !"texture2d<uint, sample, novel>""#, "`novel` in the type"),
        (ENTRY, r#"!{!"air.max_work_group_size", i32 8, i32 8}"#, "`i32 8` after"),
    ] {
        assert_refused(kernel_with(after, added), words);
    }
}

#[test]
fn the_description_of_an_argument_buffer_is_refused_only_if_it_says_more_than_layout() {
    let described = |values: &str| {
        replaced(
            &kernel_with(BUFFER, &format!(r#"!"air.struct_type_info", {values}"#)),
            "air.buffer",
            "air.indirect_buffer",
        )
    };
    let member = |resource: &str| {
        format!(r#"!{{i32 0, i32 8, i32 0, !"T", !"x", !"air.indirect_argument", !{{i32 0, {resource}}}}}"#)
    };
    let undescribed = translate(described("!{}")).unwrap();
    for values in [member("i32 0"), member(r#"!"air.buffer""#), "!{i32 0}, !{i32 1}".to_owned()] {
        assert_eq!(translate(described(&values)).as_ref(), Ok(&undescribed), "{values}");
    }
    assert_refused(described(&member(r#"!"air.texture""#)), "air.location_index");
    assert_refused(described(&member(r#"!"air.buffer", !"air.location_index", i32 0, !"air.novel""#)), "air.novel");
    assert_refused(described(r#"!{}, !{!"air.sampler"}"#), "air.sampler");
}
