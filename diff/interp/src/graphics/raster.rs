//! Which samples a primitive covers, and what its varyings are there.
//!
//! Corners lie on a grid of sixteenths of a pixel, which every rasterizer holds exactly, so coverage is exact.

use airdiff_case::Fragments;
use airlift_abi::Interpolation;

use super::around;
use crate::value::span::Span;

/// The standard places of four samples in a pixel, which Metal and Vulkan share.
const SAMPLE_PLACES: [[f64; 2]; 4] = [[0.375, 0.125], [0.875, 0.375], [0.125, 0.625], [0.625, 0.875]];
/// The error of evaluating a plane equation in floats, relative to the magnitudes of its terms.
const PLANE_ERROR: f64 = 1.0 / (1 << 21) as f64;

type Point = [f64; 2];

/// One run of a fragment function.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fragment {
    pub pixel: [u32; 2],
    /// The sample that it is for, if the function runs for each.
    pub sample: Option<u32>,
    /// The samples of the pixel that the primitive covers.
    pub coverage: u32,
}

impl Fragment {
    /// The samples that it writes. With none it is a helper.
    pub fn samples(self) -> u32 {
        self.sample.map_or(self.coverage, |sample| self.coverage & 1 << sample)
    }

    fn at(self, [x, y]: Point) -> Point {
        [f64::from(self.pixel[0]) + x, f64::from(self.pixel[1]) + y]
    }
}

pub(crate) struct Primitive<'a> {
    pub draw: &'a Fragments,
    corners: Vec<[f64; 4]>,
}

/// Twice the area of a triangle, positive if it runs clockwise on the screen.
fn area(a: &[f64], b: &[f64], c: &[f64]) -> f64 {
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}

impl<'a> Primitive<'a> {
    pub fn new(draw: &'a Fragments) -> Self {
        Self { draw, corners: draw.corners.iter().map(|corner| corner.map(f64::from)).collect() }
    }

    pub fn faces_front(&self) -> bool {
        !matches!(&self.corners[..], [a, b, c] if area(a, b, c) < 0.0)
    }

    fn sample_places(&self) -> &'static [Point] {
        if self.draw.multisample { &SAMPLE_PLACES } else { &[[0.5; 2]] }
    }

    /// A sample on an edge is covered if that is a top or a left edge.
    fn covers(&self, point: Point) -> bool {
        let [a, b, c] = &self.corners[..] else {
            let half = f64::from(self.draw.point_size) / 2.0;
            return (0..2).all(|axis| (-half..half).contains(&(point[axis] - self.corners[0][axis])));
        };
        let [b, c] = if self.faces_front() { [b, c] } else { [c, b] };
        let inside = |(from, to): (&[f64; 4], &[f64; 4])| {
            let (side, top_or_left) =
                (area(from, to, &point), to[1] < from[1] || (to[1] == from[1] && to[0] > from[0]));
            side > 0.0 || (side == 0.0 && top_or_left)
        };
        area(a, b, c) != 0.0 && [(a, b), (b, c), (c, a)].into_iter().all(inside)
    }

    /// The quads that have a covered sample, each from its top left by rows.
    pub fn quads(&self, per_sample: bool) -> Vec<Fragment> {
        let ([width, height], mut fragments) = (self.draw.size, Vec::new());
        let corners = (0..height).step_by(2).flat_map(|y| (0..width).step_by(2).map(move |x| [x, y]));
        for [x, y] in corners {
            let quad = [[x, y], [x + 1, y], [x, y + 1], [x + 1, y + 1]].map(|pixel| {
                let fragment = Fragment { pixel, sample: None, coverage: 0 };
                let covered = |&place: &Point| pixel[0] < width && pixel[1] < height && self.covers(fragment.at(place));
                let coverage = self.sample_places().iter().rev().fold(0, |mask, it| mask << 1 | u32::from(covered(it)));
                Fragment { coverage, ..fragment }
            });
            for sample in 0..if per_sample { self.draw.samples() } else { 1 } {
                let quad = quad.map(|fragment| Fragment { sample: per_sample.then_some(sample), ..fragment });
                fragments.extend(quad.iter().any(|it| it.samples() != 0).then_some(quad).into_iter().flatten());
            }
        }
        fragments
    }

    /// Where a device may evaluate a varying, the expected place first. Any place between them will do too.
    fn places(&self, fragment: Fragment, how: Interpolation) -> Vec<Point> {
        let (all, centre) = (self.sample_places(), [0.5; 2]);
        let own = fragment.sample.map(|sample| all[sample as usize]);
        let places: Vec<Point> = match own {
            Some(own) if how.is_per_sample() => vec![own],
            _ if how.is_centroid() && (own.is_some() || fragment.coverage.count_ones() < all.len() as u32) => {
                let covered = (0..).zip(all).filter(|(n, _)| fragment.coverage >> n & 1 == 1 || fragment.coverage == 0);
                covered.map(|(_, &place)| place).collect()
            }
            _ => [centre].into_iter().chain(own).collect(),
        };
        places.into_iter().map(|place| fragment.at(place)).collect()
    }

    /// The weight of each corner at a point.
    fn weights(&self, point: Point) -> Vec<f64> {
        let [a, b, c] = &self.corners[..] else { return vec![1.0] };
        [area(b, c, &point), area(c, a, &point), area(a, b, &point)].map(|part| part / area(a, b, c)).to_vec()
    }

    /// A plane through a value for each corner. A device may evaluate it from the origin of the screen.
    fn plane(&self, point: Point, value: impl Fn(usize) -> f64) -> Span {
        let weights = self.weights(point).into_iter().zip(self.weights([0.0; 2])).enumerate();
        let terms =
            weights.map(|(n, (here, origin))| (here * value(n), (1.0 + here.abs() + origin.abs()) * value(n).abs()));
        let (sum, size) = terms.fold((0.0, 0.0), |(sum, size), term| (sum + term.0, size + term.1));
        around(sum, size * PLANE_ERROR).either_zero()
    }

    /// A varying with this value at each corner.
    pub fn interpolate(&self, fragment: Fragment, how: Interpolation, value: impl Fn(usize) -> f64) -> Span {
        let at = |point| {
            if how.is_linear() {
                return self.plane(point, &value);
            }
            let scaled = self.plane(point, |n| value(n) / self.corners[n][3]);
            let divisor = self.plane(point, |n| 1.0 / self.corners[n][3]);
            if divisor.spans_zero() {
                around(0.0, f64::INFINITY)
            } else {
                super::combine(scaled, divisor, |x, y| x / y)
            }
        };
        self.places(fragment, how).into_iter().map(at).reduce(Span::hull).unwrap_or(Span::point(0.0))
    }

    /// A component of `position`.
    pub fn position(&self, fragment: Fragment, component: usize) -> Span {
        let how = Interpolation::CenterNoPerspective;
        match component {
            2 => self.interpolate(fragment, how, |n| self.corners[n][2]),
            3 => self.interpolate(fragment, how, |n| 1.0 / self.corners[n][3]),
            axis => self.over_places(fragment, |place| Span::point(place[axis])),
        }
    }

    /// A component of `point_coord`, if this is a point.
    pub fn point_coordinate(&self, fragment: Fragment, axis: usize) -> Option<Span> {
        let ([centre], size) = (&self.corners[..], f64::from(self.draw.point_size)) else { return None };
        let at = |place: Point| around(0.5 + (place[axis] - centre[axis]) / size, (1.0 + centre[axis]) * PLANE_ERROR);
        Some(self.over_places(fragment, at))
    }

    fn over_places(&self, fragment: Fragment, value: impl Fn(Point) -> Span) -> Span {
        let places = self.places(fragment, Interpolation::CenterNoPerspective);
        places.into_iter().map(value).reduce(Span::hull).unwrap_or(Span::point(0.0))
    }
}
