//! Turns each access by byte offset into accesses to elements of its object's views.
//!
//! An access that is wider than the element is cut up. One that is narrower reads the word around
//! it, or changes its own bits of that word with two atomic operations wherever other threads may
//! own the rest.

use airlift_abi::binding;
use airlift_air::intrinsic::AtomicOp;
use rspirv::spirv::BuiltIn;

use super::choose::has_storage;
use super::rewrite::{Results, each_run};
use super::{Layout, Length, Record, Request, Shape, Storage, Variable};
use crate::lir::{
    Access, AtomicKind, Element, Node, ObjectId, ObjectKind, Op, Piece, Scalar, Stmt, Ty, Val, Vals, View, ViewId,
};
use crate::simplify::image::little_endian;

pub(super) fn legalise(request: Request, layout: &mut Layout, body: &mut Vec<Stmt>) {
    let (b, mut results, mut pass) = (request.b, Results::default(), Legaliser { request, layout });
    each_run(body, &mut |run, out| {
        b.extend(out, || {
            for node in run {
                if matches!(b.shape(node).0, Op::Load(_) | Op::Store(_) | Op::Update(..)) {
                    let access = b.current().nodes[node].clone();
                    results.replace(b, node, pass.node(&access));
                } else {
                    results.keep(b, node);
                }
            }
        });
    });
}

struct Legaliser<'a, 'l> {
    request: Request<'a>,
    layout: &'l mut Layout,
}

impl Legaliser<'_, '_> {
    fn node(&mut self, node: &Node) -> Vals {
        let (b, offset, operands) = (self.request.b, node.args[0], &node.args[1..]);
        match node.op {
            Op::Load(access) => return self.load(access, offset),
            Op::Store(access) => self.store(access, offset, operands),
            Op::Update(access, kind) => {
                let scalar = match node.ty {
                    Ty::U64 => Scalar::U64,
                    Ty::F32 => Scalar::F32,
                    _ => Scalar::U32,
                };
                let Some((view, index)) = self.locate(access, Element { scalar, lanes: 1 }, offset) else {
                    return Vals::from_slice(&[b.undef(node.ty)]);
                };
                return Vals::from_slice(&[b.effect(Op::Atomic(view, kind), node.ty, &[&[index], operands].concat())]);
            }
            _ => {}
        }
        Vals::new()
    }

    /// The element that serves an access, and how many of the object's bytes it holds.
    fn unit(&self, access: Access) -> (Element, u32) {
        let (bytes, scalar) = match self.layout.shapes[access.object] {
            Shape::Uniform(bytes, scalar) => (bytes, scalar),
            _ if has_storage(self.request, access.bytes.into()) => (access.bytes.into(), None),
            _ => (4, None),
        };
        let element = match scalar {
            Some(Scalar::U64) => Element { scalar: Scalar::U64, lanes: 1 },
            Some(scalar) => Element { scalar, lanes: bytes.div_ceil(4) },
            None => Element::of_size(bytes),
        };
        (element, bytes)
    }

    fn load(&mut self, access: Access, offset: Val) -> Vals {
        let (b, (element, unit), bytes) = (self.request.b, self.unit(access), u32::from(access.bytes));
        let mut pieces = Vec::<Piece>::new();
        for at in (0..bytes).step_by(unit as usize) {
            let words = Access::new(access.object, unit);
            let read = match self.locate(access, element, b.add(offset, at)) {
                Some((view, index)) => b.several(Op::Read(view), &[Ty::U32; 4][..words.words()], &[index], false),
                None => words.widths().map(|_| b.undef(Ty::U32)).collect(),
            };
            // A narrow element comes zero-extended, unless it is kept in a word.
            if unit == bytes && element.bytes() == unit {
                return read;
            }
            pieces.extend(read.into_iter().zip(words.widths()));
        }
        if unit > bytes {
            pieces[0].0 = b.shr(pieces[0].0, self.shift(offset, unit));
        }
        b.regroup(&pieces, access.widths())
    }

    fn store(&mut self, access: Access, offset: Val, words: &[Val]) {
        let (b, (element, unit), bytes) = (self.request.b, self.unit(access), u32::from(access.bytes));
        if unit > bytes {
            let Some((view, index)) = self.locate(access, element, offset) else { return };
            // Neither step disturbs a bit that is right already, so threads may store the same value.
            let [clear, set] = [b.xor(words[0], (1 << (8 * bytes)) - 1), words[0]]
                .map(|bits| b.shl(b.mask(bits, 8 * bytes), self.shift(offset, unit)));
            if matches!(self.request.objects.table[access.object].kind, ObjectKind::Private(_)) {
                let old = b.effect(Op::Read(view), Ty::U32, &[index]);
                b.effect(Op::Write(view), Ty::Void, &[index, b.or(b.and(old, b.xor(b.or(clear, set), u32::MAX)), set)]);
                return;
            }
            for (op, operand) in [(AtomicOp::And, b.xor(clear, u32::MAX)), (AtomicOp::Or, set)] {
                b.effect(Op::Atomic(view, AtomicKind::relaxed(op)), Ty::U32, &[index, operand]);
            }
            return;
        }
        let part = Access::new(access.object, unit);
        let words = match unit < bytes.min(4) {
            true => b.regroup(
                &words.iter().copied().zip(access.widths()).collect::<Vec<_>>(),
                (0..bytes / unit).map(|_| 8 * unit),
            ),
            false => words.into(),
        };
        for (at, words) in (0..).step_by(unit as usize).zip(words.chunks(part.words())) {
            if let Some((view, index)) = self.locate(access, element, b.add(offset, at)) {
                b.effect(Op::Write(view), Ty::Void, &[&[index], words].concat());
            }
        }
    }

    /// Where the byte at an offset lies in its element of `unit` bytes.
    fn shift(&self, offset: Val, unit: u32) -> Val {
        let b = self.request.b;
        b.shl(b.and(if b.ty(offset) == Ty::U64 { b.low(offset) } else { offset }, unit - 1), 3)
    }

    /// The view and index of the element that holds an offset; `None` if it is plainly out of bounds.
    fn locate(&mut self, access: Access, element: Element, offset: Val) -> Option<(ViewId, Val)> {
        let (b, object) = (self.request.b, &self.request.objects.table[access.object]);
        let (record, member, stride) = match &self.layout.shapes[access.object] {
            Shape::Struct { stride, members } => {
                let member = members.iter().position(|member| member.0 == access.place.phase % stride)?;
                (Record::Struct { stride: *stride, members: members.clone() }, Some(member as u32), *stride)
            }
            Shape::Uniform(bytes, _) => (Record::Element(element), None, *bytes),
            Shape::Views => (Record::Element(element), None, element.bytes()),
        };
        let index = match object.kind {
            ObjectKind::Addresses if stride > access.bytes.into() => b.and(offset, b.u64(!3)),
            ObjectKind::Addresses => offset,
            ObjectKind::Exchange if self.layout.exchange_in_scratch => b.add(self.scratch_start(), b.shr(offset, 2)),
            ObjectKind::Private(_) | ObjectKind::Shared | ObjectKind::SharedArgument(_) => match b.linear(offset) {
                (None, at) if object.bytes > 0 && at >= object.bytes.into() => return None,
                // Offsets into these are small, so neighbours can share the index of a signed base.
                (Some(base), at) if (at as i32).unsigned_abs() < 1 << 24 && (at as u32).is_multiple_of(stride) => {
                    b.add(b.sar(base, stride.ilog2()), (at as i32 >> stride.ilog2()) as u32)
                }
                _ => b.udiv(offset, stride),
            },
            _ => b.udiv(offset, stride),
        };
        let index = self.layout.tables.starts[access.object].map_or(index, |start| b.add(index, start));
        let known =
            self.layout.variables.iter().position(|other| other.object == access.object && other.record == record);
        let variable = known.unwrap_or_else(|| self.declare(access.object, record, stride));
        let view = View { variable, member, element, volatile: access.volatile };
        let known = self.layout.views.iter().find(|(_, other)| **other == view).map(|(id, _)| id);
        Some((known.unwrap_or_else(|| self.layout.views.push(view)), index))
    }

    /// The index of this workgroup's first word in the scratch buffer.
    fn scratch_start(&self) -> Val {
        let b = self.request.b;
        let digit = |group, axis| {
            b.add(b.mul(group, b.input(BuiltIn::NumWorkgroups, axis)), b.input(BuiltIn::WorkgroupId, axis))
        };
        let group = digit(digit(b.input(BuiltIn::WorkgroupId, 2), 1), 0);
        b.mul(group, b.mul(self.request.lanes.threads.room(), self.layout.exchange_planes))
    }

    fn declare(&mut self, id: ObjectId, record: Record, stride: u32) -> usize {
        let (objects, layout) = (self.request.objects, &mut *self.layout);
        let (object, usage) = (&objects.table[id], &layout.usage[id]);
        let length = object.bytes.div_ceil(stride).max(1);
        let coherent = usage.volatile || layout.shares_buffers;
        let (storage, init) = match &object.kind {
            ObjectKind::Addresses => (Storage::Physical { coherent }, None),
            ObjectKind::Buffer { index, no_alias, .. } => {
                let others_write =
                    objects.table.keys().any(|other| objects.is_buffer(other) && layout.usage[other].written);
                let has_views =
                    layout.shapes[id] == Shape::Views && (!usage.sizes.is_power_of_two() || usage.atomic_sizes != 0);
                let aliased = (usage.written && has_views) || (!no_alias && others_write);
                let coherent = usage.volatile || (coherent && (usage.written || aliased));
                (Storage::Buffer { binding: *index, written: usage.written, aliased, coherent }, None)
            }
            ObjectKind::AddressTable => (
                Storage::Buffer { binding: binding::ADDRESS_TABLE, written: false, aliased: false, coherent: false },
                None,
            ),
            ObjectKind::Exchange if layout.exchange_in_scratch => {
                (Storage::Buffer { binding: binding::SCRATCH, written: true, aliased: false, coherent: true }, None)
            }
            ObjectKind::Exchange => (Storage::Workgroup(Length::PerThread(layout.exchange_planes)), None),
            ObjectKind::Shared => (Storage::Workgroup(Length::Fixed(length)), None),
            ObjectKind::SharedArgument(index) => {
                (Storage::Workgroup(Length::Argument { index: *index, per_unit: 16 / stride }), None)
            }
            ObjectKind::Private(_) if layout.tables.starts[id].is_some() => {
                (Storage::Buffer { binding: binding::TABLES, written: false, aliased: false, coherent: false }, None)
            }
            ObjectKind::Private(Some(bytes)) if !bytes.is_empty() => (
                Storage::Private(length),
                Some(bytes.chunks(stride as usize).map(|unit| little_endian(unit) as u32).collect()),
            ),
            _ => (Storage::Private(length), None),
        };
        layout.variables.push(Variable { object: id, storage, record, init });
        layout.variables.len() - 1
    }
}
