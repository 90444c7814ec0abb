//! The level of detail of a sample.

use super::filter::Lookup;
use super::{combine, cube, is_finite, widened};
use crate::value::span::Span;

/// A level has four bits of fraction, the least that Vulkan allows.
const LEVEL_ERROR: f64 = 1.0 / 16.0;

/// Any level at all.
pub(crate) const UNKNOWN: Span = Span { value: 0.0, lo: -64.0, hi: 64.0, nan: false };

/// A level as the sampler holds it.
pub(crate) fn quantised(level: Span) -> Span {
    let is_held = level.is_point() && (level.value / LEVEL_ERROR).fract() == 0.0;
    if is_finite(level) { widened(level, if is_held { 0.0 } else { LEVEL_ERROR }) } else { UNKNOWN }
}

impl Lookup<'_> {
    /// The level for gradients in x and y. Vulkan admits any scale from the largest component of a
    /// gradient to the square root of 2 times the sum of its components.
    pub fn level_of(&self, gradients: &[Vec<Span>; 2]) -> Span {
        if !gradients.iter().flatten().chain(self.coordinate).all(|&span| is_finite(span)) {
            return UNKNOWN;
        }
        if !self.texture.kind.is_cube() {
            return self.level_on_plane(gradients);
        }
        let on_face = |&(face, _): &(usize, _)| {
            let [s, t, distance] = cube::turn(face, self.coordinate);
            self.level_on_plane(&gradients.each_ref().map(|gradient| {
                let [ds, dt, closer] = cube::turn(face, gradient);
                let projected = |(along, step)| {
                    let drift = combine(combine(along, distance, |x, y| x / y), closer, |x, y| x * y);
                    combine(combine(step, drift, |x, y| x - y), distance, |x, y| 0.5 * x / y)
                };
                [(s, ds), (t, dt)].map(projected).to_vec()
            }))
        };
        cube::project(self.coordinate).iter().map(on_face).reduce(Span::hull).unwrap_or(UNKNOWN)
    }

    fn level_on_plane(&self, gradients: &[Vec<Span>; 2]) -> Span {
        let (mut value, mut lo, mut hi) = (0f64, 0f64, 0f64);
        for gradient in gradients {
            let scale = |axis: usize| if self.in_pixels() { 1.0 } else { f64::from(self.texture.size[axis]) };
            let parts = || gradient.iter().enumerate().map(|(axis, part)| (part.abs(), scale(axis)));
            value = value.max(parts().map(|(part, scale)| (part.value * scale).powi(2)).sum::<f64>().sqrt());
            lo = parts().fold(lo, |lo, (part, scale)| lo.max(part.lo * scale));
            hi = hi.max(std::f64::consts::SQRT_2 * parts().map(|(part, scale)| part.hi * scale).sum::<f64>());
        }
        let [value, lo, hi] = [value, lo, hi].map(|scale| scale.log2().clamp(UNKNOWN.lo, UNKNOWN.hi));
        Span { value, lo, hi, nan: false }
    }
}
