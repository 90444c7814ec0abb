//! Samples and gathers, for every coordinate and level that a device may take.
//!
//! A filtered value is multilinear between texel centres and linear between whole levels. So over a box
//! of coordinates and levels its extremes lie at the ends of the box and at those knots, and evaluating
//! it there gives the whole range.

use airdiff_case::{Encoding, Texture};
use airlift_abi::{AddressMode, Border, Compare, Filter, SamplerState};

use super::texel::{Channel, blank};
use super::{Texel, combine, cube, is_finite, magnitude, widened};
use crate::stop::Cause;
use crate::value::span::{Span, relation};

/// A coordinate has eight bits of fraction within a texel, and so has a weight.
const SUBTEXEL: f64 = 1.0 / 256.0;
/// The relative error of scaling and wrapping a coordinate.
const SCALING_ERROR: f64 = 1.0 / (1 << 20) as f64;
/// A coordinate that is less certain than this many texels says nothing.
const MAX_DOUBT: f64 = 4.0;

type Result<T> = std::result::Result<T, Cause>;

/// One sample or gather.
pub(crate) struct Lookup<'a> {
    pub texture: &'a Texture,
    /// The texel of a level at a column, row and slice that exist.
    pub fetch: &'a dyn Fn(u32, [u32; 3]) -> Result<Texel>,
    pub sampler: SamplerState,
    pub coordinate: &'a [Span],
    pub offset: [i64; 3],
    pub layer: u32,
    pub reference: Option<Span>,
}

/// One level of one layer or face.
#[derive(Clone, Copy)]
struct Plane {
    level: u32,
    face: Option<usize>,
}

fn hull(a: Texel, b: Texel) -> Texel {
    std::array::from_fn(|channel| a[channel].hull(b[channel]))
}

/// The first result, widened to admit the others.
fn any_of(results: impl IntoIterator<Item = Result<Texel>>) -> Result<Texel> {
    results.into_iter().reduce(|a, b| Ok(hull(a?, b?))).unwrap_or(Err(Cause::Operand))
}

/// The expected value, the ends, and each whole number between them.
fn knots(span: Span) -> Vec<f64> {
    let mut knots = vec![span.value];
    let whole = (span.lo.ceil() as i64..=span.hi.floor() as i64).map(|whole| whole as f64);
    for knot in [span.lo, span.hi].into_iter().chain(whole) {
        if !knots.contains(&knot) {
            knots.push(knot);
        }
    }
    knots
}

/// Every way to take one item from each of up to three lists, the first items first.
fn product<T: Copy + Default>(lists: &[Vec<T>]) -> Vec<[T; 3]> {
    (0..).zip(lists).fold(vec![[T::default(); 3]], |all, (axis, list)| {
        let with = |mut choice: [T; 3], item| {
            choice[axis] = item;
            choice
        };
        all.iter().flat_map(|&choice| list.iter().map(move |&item| with(choice, item))).collect()
    })
}

impl Lookup<'_> {
    pub(super) fn in_pixels(&self) -> bool {
        !self.sampler.normalized && !self.texture.kind.is_cube()
    }

    /// Samples at any level of detail in `level`.
    pub fn sample(&self, level: Span) -> Result<Texel> {
        let SamplerState { min, mag, mip, .. } = self.sampler;
        let ([least, greatest], last) = (self.sampler.lod_clamp().map(f64::from), self.texture.levels.len() - 1);
        let [value, lo, hi] = [level.value, level.lo, level.hi].map(|it| it.min(greatest).max(least).min(16.0));
        let index = |level: f64| (level as u32).min(last as u32);
        let minified = |level: f64| match mip {
            None => self.filtered(0, min),
            // Half-way between two levels, either is the nearest.
            Some(Filter::Nearest) => {
                any_of([(level - 0.5).ceil(), (level + 0.5).floor()].map(|it| self.filtered(index(it), min)))
            }
            Some(Filter::Linear) if level.fract() == 0.0 || level >= last as f64 => self.filtered(index(level), min),
            Some(Filter::Linear) => self.blend(&[
                (1.0 - level.fract(), self.filtered(index(level), min)?),
                (level.fract(), self.filtered(index(level) + 1, min)?),
            ]),
        };
        let mut levels = knots(Span { value, lo, hi: hi.min(last as f64 + 1.0).max(lo), nan: false });
        levels.extend((lo <= 0.0 && hi > 0.0).then_some(f64::MIN_POSITIVE));
        any_of(levels.into_iter().map(|level| if level <= 0.0 { self.filtered(0, mag) } else { minified(level) }))
    }

    /// One channel of the four texels around the coordinate, counter-clockwise from the lower left.
    pub fn gather(&self, channel: usize) -> Result<Texel> {
        self.each_place(0, 0.5, |plane, place| {
            let [x, y] = [0, 1].map(|axis| place[axis].floor() as i64);
            let [a, b, c, d] = [[x, y + 1], [x + 1, y + 1], [x + 1, y], [x, y]]
                .map(|[x, y]| self.texel(plane, [x, y, 0]).map(|texel| texel[channel]));
            Ok([a?, b?, c?, d?])
        })
    }

    fn filtered(&self, level: u32, filter: Filter) -> Result<Texel> {
        if filter == Filter::Nearest {
            let size = i64::from(self.texture.extent(level)[0]);
            return self.each_place(level, 0.0, |plane, place| {
                let place = place.map(|at| at.floor() as i64);
                self.texel(plane, if plane.face.is_some() { place.map(|at| at.clamp(0, size - 1)) } else { place })
            });
        }
        self.each_place(level, 0.5, |plane, place| {
            let sides = |&at: &f64| {
                vec![(at.floor() as i64, 1.0 - (at - at.floor())), (at.floor() as i64 + 1, at - at.floor())]
            };
            let axes = self.texture.kind.axes();
            let corner = |corner: [(i64, f64); 3]| {
                Ok((corner[..axes].iter().map(|side| side.1).product(), self.texel(plane, corner.map(|side| side.0))?))
            };
            let corners = product(&place[..axes].iter().map(sides).collect::<Vec<_>>());
            self.blend(&corners.into_iter().map(corner).collect::<Result<Vec<_>>>()?)
        })
    }

    /// A weighted sum, with the error of one filtering step for each doubling of the terms.
    fn blend(&self, terms: &[(f64, Texel)]) -> Result<Texel> {
        let format = self.texture.format;
        if matches!(format.encoding, Encoding::Uint | Encoding::Sint) {
            return Err(Cause::Operand);
        }
        if !terms.iter().flat_map(|term| term.1).all(is_finite) {
            return Err(Cause::Unbounded);
        }
        Ok(std::array::from_fn(|channel| {
            let add = |sum, (weight, texel): &(f64, Texel)| combine(sum, texel[channel], |sum, x| sum + weight * x);
            let all = terms.iter().fold(terms[0].1[channel], |all, term| all.hull(term.1[channel]));
            let step =
                if self.reference.is_some() { SUBTEXEL } else { Channel::of(format, channel).step(magnitude(all)) };
            let error = (all.hi - all.lo) * SUBTEXEL + step * f64::from(terms.len().ilog2());
            widened(terms.iter().fold(Span::point(0.0), add), error).either_zero()
        }))
    }

    /// Evaluates at each place that the coordinate may mean on a level, in texels less `shift`.
    fn each_place(&self, level: u32, shift: f64, evaluate: impl Fn(Plane, [f64; 3]) -> Result<Texel>) -> Result<Texel> {
        if !self.coordinate.iter().all(|&axis| is_finite(axis)) {
            return Err(Cause::Operand);
        }
        let on_plane = |face, coordinate: &[Span]| {
            let axis = |(axis, &span): (usize, &Span)| Ok(knots(self.in_texels(level, axis, span, shift)?));
            let places = product(&coordinate.iter().enumerate().map(axis).collect::<Result<Vec<_>>>()?);
            any_of(places.into_iter().map(|place| evaluate(Plane { level, face }, place)))
        };
        if self.texture.kind.is_cube() {
            any_of(cube::project(self.coordinate).iter().map(|(face, coordinate)| on_plane(Some(*face), coordinate)))
        } else {
            on_plane(None, self.coordinate)
        }
    }

    fn in_texels(&self, level: u32, axis: usize, coordinate: Span, shift: f64) -> Result<Span> {
        let (size, full) = (self.texture.extent(level)[axis], self.texture.size[axis]);
        let scale = f64::from(size) / if self.in_pixels() { f64::from(full) } else { 1.0 };
        let texels = combine(coordinate, Span::point(scale), |x, scale| x * scale + self.offset[axis] as f64 - shift);
        let scales_exactly = if self.in_pixels() { level == 0 } else { size.is_power_of_two() };
        let is_held = scales_exactly
            && texels.is_point()
            && (texels.value / SUBTEXEL).fract() == 0.0
            && magnitude(texels) < 1024.0;
        let texels = widened(texels, if is_held { 0.0 } else { SUBTEXEL + magnitude(texels) * SCALING_ERROR });
        if texels.hi - texels.lo > MAX_DOUBT { Err(Cause::Unbounded) } else { Ok(texels) }
    }

    /// The texel at a place that may lie beyond the edges, after any comparison.
    fn texel(&self, plane: Plane, place: [i64; 3]) -> Result<Texel> {
        let texel = match plane.face {
            Some(face) => self.on_cube(plane.level, face, [place[0], place[1]])?,
            None => self.wrapped(plane.level, place)?,
        };
        Ok(self.reference.map_or(texel, |reference| [self.compared(reference, texel[0]); 4]))
    }

    fn on_cube(&self, level: u32, face: usize, place: [i64; 2]) -> Result<Texel> {
        let size = self.texture.extent(level)[0];
        let fetch =
            |(face, [x, y]): (usize, [i64; 2])| (self.fetch)(level, [x as u32, y as u32, 6 * self.layer + face as u32]);
        let ([x, y], [near_x, near_y]) = (place, place.map(|at| at.clamp(0, i64::from(size) - 1)));
        match (x == near_x, y == near_y) {
            (true, true) => fetch((face, place)),
            // Three faces meet at a corner, and devices mix their texels in different ways.
            (false, false) => {
                any_of([[near_x, near_y], [x, near_y], [near_x, y]].map(|it| self.on_cube(level, face, it)))
            }
            _ => fetch(cube::across(face, place, size)),
        }
    }

    fn wrapped(&self, level: u32, place: [i64; 3]) -> Result<Texel> {
        let (extent, mut at) = (self.texture.extent(level), [0, 0, self.layer]);
        for axis in 0..self.texture.kind.axes() {
            let (index, size) = (place[axis], i64::from(extent[axis]));
            at[axis] = match self.sampler.address[axis] {
                _ if (0..size).contains(&index) => index,
                AddressMode::ClampToEdge => index.clamp(0, size - 1),
                AddressMode::Repeat => index.rem_euclid(size),
                AddressMode::MirroredRepeat => {
                    index.rem_euclid(2 * size).min(2 * size - 1 - index.rem_euclid(2 * size))
                }
                AddressMode::ClampToZero => return Ok(self.border(Border::TransparentBlack)),
                AddressMode::ClampToBorder => return Ok(self.border(self.sampler.border)),
            } as u32;
        }
        (self.fetch)(level, at)
    }

    /// A border has only the channels of the format.
    fn border(&self, border: Border) -> Texel {
        let (colour, alpha) = (f64::from(border == Border::OpaqueWhite), f64::from(border != Border::TransparentBlack));
        let mut texel = blank();
        self.texture.format.order().iter().for_each(|&n| texel[n] = Span::point(if n == 3 { alpha } else { colour }));
        texel
    }

    fn compared(&self, mut reference: Span, depth: Span) -> Span {
        if self.texture.format.encoding == Encoding::Unorm {
            let clamped = combine(reference, reference, |x, _| x.clamp(0.0, 1.0));
            reference = widened(clamped, Channel::of(self.texture.format, 0).step(1.0));
        }
        // The bits of `relation`: equal 1, greater 2, less 4.
        let accepted = match self.sampler.compare {
            Compare::Never => 0,
            Compare::Equal => 1,
            Compare::Greater => 2,
            Compare::GreaterEqual => 3,
            Compare::Less => 4,
            Compare::LessEqual => 5,
            Compare::NotEqual => 6,
            Compare::Always => 7,
        };
        let passes = |relation: u8| f64::from(relation & accepted != 0);
        let mut result = combine(reference, depth, |a, b| passes(relation(a, b)));
        if reference.lo <= depth.hi && depth.lo <= reference.hi {
            result.admit(passes(1));
        }
        result
    }
}
