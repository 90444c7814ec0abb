//! Decides the shape of each object, and with that the choice on the memory axis.

use airlift_abi::{Feature, Memory, Rejection};
use airlift_air::entry::{Argument, Role};
use cranelift_entity::{PrimaryMap, SecondaryMap};

use super::usage::{Usage, survey};
use super::{Layout, Request, Shape, tables};
use crate::error::{Error, ErrorKind, Result};
use crate::lir::{Element, ObjectId, ObjectKind, Scalar};

/// The most threadgroup memory that a launch can have on Metal.
const METAL_THREADGROUP_MEMORY: u32 = 32 << 10;
/// An element of a private array takes a word however narrow it is, so a table of more bytes is packed into words.
const MAX_UNPACKED_BYTES: u32 = 1024;

pub(super) fn choose(request: Request) -> Result<Layout> {
    let (usage, ordering) = survey(&request.b.functions());
    let used = || request.objects.table.iter().filter(|(id, _)| usage[*id].is_used());
    let (mut shapes, mut untyped, mut wordy) = (SecondaryMap::<ObjectId, Shape>::new(), None, None);
    for (id, object) in used() {
        match object.kind {
            ObjectKind::Buffer { index, .. } => match typed(request, id, &usage[id]) {
                Ok(shape) => shapes[id] = shape,
                Err(reason) => untyped = untyped.or_else(|| Some(format!("buffer {index} {reason}"))),
            },
            ObjectKind::Shared | ObjectKind::SharedArgument(_) => wordy = wordy.or(needs_words(request, &usage[id])),
            _ => {}
        }
    }
    let (memory, rejections) = tier(request.forced, untyped, wordy)?;

    let mut threadgroup_memory = 0;
    for (id, object) in used() {
        let usage = &usage[id];
        let is_buffer = request.objects.is_buffer(id);
        if usage.atomic_sizes & 8 != 0 && !is_buffer {
            return Err(Error::unsupported("a 64-bit atomic operation outside device memory"));
        }
        shapes[id] = match object.kind {
            ObjectKind::Buffer { .. } if memory == Memory::Typed => continue,
            ObjectKind::Buffer { .. } if usage.written && !request.b.has(Feature::AliasedViews) => {
                one_view(request, usage)?
            }
            ObjectKind::Buffer { .. } | ObjectKind::Addresses | ObjectKind::AddressTable => Shape::Views,
            ObjectKind::Private(_) if usage.atomic_sizes != 0 => {
                return Err(Error::unsupported("an atomic operation on a thread's own memory"));
            }
            ObjectKind::Private(Some(_)) if object.bytes > MAX_UNPACKED_BYTES => Shape::Uniform(4, Some(Scalar::U32)),
            ObjectKind::Private(_) => Shape::Uniform(4.min(1 << usage.sizes.ilog2()), Some(Scalar::U32)),
            _ if memory == Memory::RawWorkgroup || needs_words(request, usage).is_some() => Shape::Uniform(4, None),
            _ => Shape::Uniform(usage.narrowest().min(4), None),
        };
        if object.kind == ObjectKind::Shared {
            threadgroup_memory = object.bytes.max(1).next_multiple_of(4).saturating_add(threadgroup_memory);
        }
    }

    let tables = tables::move_out(request, &usage, &mut shapes);

    let limit = request.profile.limits.threadgroup_memory;
    if threadgroup_memory > limit {
        let name = &request.profile.name;
        return Err(Error::limit(format_args!(
            "it needs {threadgroup_memory} bytes of threadgroup memory, and `{name}` has {limit}"
        )));
    }
    let exchange_planes = if usage[ObjectId::EXCHANGE].is_used() { request.lanes.planes.get() } else { 0 };
    let arguments = used().filter(|(_, object)| matches!(object.kind, ObjectKind::SharedArgument(_))).count() as u32;
    let exchange = 4 * u64::from(exchange_planes) * u64::from(request.max_threads).next_multiple_of(32);
    let exchange_in_scratch = exchange > 0 && (arguments > 0 || exchange > u64::from(limit - threadgroup_memory));
    let argument_bytes = limit.min(METAL_THREADGROUP_MEMORY).saturating_sub(threadgroup_memory) / arguments.max(1);

    let buffers = || used().filter(|(id, _)| request.objects.is_buffer(*id));
    let may_alias =
        || buffers().filter(|(_, object)| !matches!(object.kind, ObjectKind::Buffer { no_alias: true, .. }));
    let talks = buffers().any(|(id, _)| usage[id].read && usage[id].written)
        || (may_alias().any(|(id, _)| usage[id].read) && may_alias().any(|(id, _)| usage[id].written));
    let shares_buffers = ordering.fences || (ordering.barriers && talks);
    Ok(Layout {
        memory,
        rejections,
        variables: Vec::new(),
        views: PrimaryMap::new(),
        usage,
        shapes,
        tables,
        threadgroup_memory,
        argument_bytes,
        exchange_planes,
        exchange_in_scratch,
        shares_buffers,
    })
}

/// The forced choice, or the first that nothing rules out.
fn tier(forced: Option<Memory>, untyped: Option<String>, wordy: Option<&str>) -> Result<(Memory, Vec<Rejection>)> {
    let obstacle = |choice| match choice {
        Memory::Typed => untyped.as_deref().or(wordy),
        Memory::Raw => wordy,
        _ => None,
    };
    if let Some(choice) = forced {
        return obstacle(choice).map_or(Ok((choice, Vec::new())), |reason| {
            Err(Error::new(
                ErrorKind::TierNotApplicable,
                format_args!("memory={} does not apply: {reason}", choice.name()),
            ))
        });
    }
    let rejection = |&choice: &Memory| Some(Rejection::new("memory", choice.name(), obstacle(choice)?));
    let rejections: Vec<_> = Memory::ALL.iter().map_while(rejection).collect();
    Ok((Memory::ALL[rejections.len()], rejections))
}

/// Whether the device can load and store this many bytes of a buffer at once.
pub(super) fn has_storage(request: Request, bytes: u32) -> bool {
    match bytes {
        1 => request.b.has(Feature::StorageBuffer8BitAccess),
        2 => request.b.has(Feature::StorageBuffer16BitAccess),
        _ => true,
    }
}

fn needs_words(request: Request, usage: &Usage) -> Option<&'static str> {
    match usage.narrowest() {
        1 | 2 if usage.atomic_sizes != 0 => Some("threadgroup memory has both atomic and narrow accesses"),
        1 if !request.b.has(Feature::ShaderInt8) => Some("threadgroup memory holds bytes, which the profile lacks"),
        2 if !request.b.has(Feature::ShaderInt16) => {
            Some("threadgroup memory holds 16-bit values, which the profile lacks")
        }
        _ => None,
    }
}

/// The shape of a written buffer on a device that may reorder accesses through different views.
fn one_view(request: Request, usage: &Usage) -> Result<Shape> {
    Ok(match (usage.atomic_sizes, usage.narrowest()) {
        (0, bytes) if has_storage(request, bytes) => Shape::Uniform(bytes, None),
        (0 | 4, _) => Shape::Uniform(4, None),
        (8, 8) => Shape::Uniform(8, Some(Scalar::U64)),
        _ => {
            return Err(Error::unsupported("a buffer with 64-bit atomic and narrower accesses, without aliased views"));
        }
    })
}

/// The one type that every access to a buffer lands on a member of.
fn typed(request: Request, object: ObjectId, usage: &Usage) -> std::result::Result<Shape, &'static str> {
    if [1, 2].into_iter().any(|bytes| usage.sizes & bytes != 0 && !has_storage(request, bytes)) {
        return Err("has narrow accesses, which the profile lacks");
    }
    if usage.float_atomics {
        return Err("is accessed as floats and as their bits");
    }
    let inputs = request.entry.inputs.iter().zip(&request.objects.arguments);
    let argument = inputs.filter(|(_, own)| **own == Some(object)).map(|(input, _)| input).next();
    if usage.sizes.is_power_of_two() {
        let is_float = argument.is_some_and(|input| input.type_name.trim_start_matches("packed_").starts_with("float"));
        let scalar = match usage.atomic_sizes {
            0 if is_float && usage.sizes >= 4 => Some(Scalar::F32),
            8 => Some(Scalar::U64),
            _ => None,
        };
        return Ok(Shape::Uniform(usage.sizes, scalar));
    }
    argument
        .filter(|_| usage.atomic_sizes & 8 == 0)
        .and_then(|input| structure(input, usage))
        .ok_or("is accessed in several widths")
}

/// The argument's struct, with the members that are accessed.
fn structure(argument: &Argument, usage: &Usage) -> Option<Shape> {
    let Role::Buffer(buffer) = &argument.role else { return None };
    let stride = buffer.element_size.filter(|&size| size > 0 && !buffer.members.is_empty())?;
    let mut members = Vec::new();
    for &(place, bytes) in &usage.places {
        let offset = place.phase % stride;
        (place.step % stride == 0 && stride % bytes == 0 && offset % bytes == 0).then_some(())?;
        members.push((offset, Element::of_size(bytes)));
    }
    members.sort_unstable();
    members.dedup();
    members
        .windows(2)
        .all(|pair| pair[0].0 + pair[0].1.bytes() <= pair[1].0)
        .then_some(Shape::Struct { stride, members })
}
