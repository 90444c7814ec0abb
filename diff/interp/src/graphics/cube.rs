//! From a direction to a face of a cube, and across the edges between faces.

use super::{combine, magnitude, widened};
use crate::value::span::Span;

/// For each face, the axis and sign of the direction that give s, t and the distance.
const FACES: [[(usize, f64); 3]; 6] = [
    [(2, -1.0), (1, -1.0), (0, 1.0)],
    [(2, 1.0), (1, -1.0), (0, -1.0)],
    [(0, 1.0), (2, 1.0), (1, 1.0)],
    [(0, 1.0), (2, -1.0), (1, -1.0)],
    [(0, 1.0), (1, -1.0), (2, 1.0)],
    [(0, -1.0), (1, -1.0), (2, -1.0)],
];

/// The error of a coordinate on a face, which takes a division.
const PROJECTION_ERROR: f64 = 1.0 / (1 << 20) as f64;

/// A vector in the axes of a face.
pub(super) fn turn(face: usize, vector: &[Span]) -> [Span; 3] {
    FACES[face].map(|(axis, sign)| if sign < 0.0 { vector[axis].negate() } else { vector[axis] })
}

/// Each face that a direction may point at, the expected one first, with the coordinate on it.
pub(super) fn project(direction: &[Span]) -> Vec<(usize, [Span; 2])> {
    let mut faces: Vec<_> = (0..6).map(|face| (face, turn(face, direction))).collect();
    faces.retain(|(_, [s, t, distance])| distance.hi * (1.0 + PROJECTION_ERROR) >= s.abs().lo.max(t.abs().lo));
    if faces.iter().any(|(_, [.., distance])| distance.lo <= 0.0 || !magnitude(*distance).is_normal()) {
        return Vec::new();
    }
    faces.sort_by(|a, b| b.1[2].value.total_cmp(&a.1[2].value).then(b.0.cmp(&a.0)));
    let on_face = |along, distance| widened(combine(along, distance, |x, far| 0.5 * (x / far + 1.0)), PROJECTION_ERROR);
    faces.into_iter().map(|(face, [s, t, distance])| (face, [on_face(s, distance), on_face(t, distance)])).collect()
}

/// The face and texel that continue a face of `size` texels at a place just beyond one of its edges.
pub(super) fn across(face: usize, place: [i64; 2], size: u32) -> (usize, [i64; 2]) {
    let [s, t] = place.map(|at| (2 * at + 1) as f64 / f64::from(size) - 1.0);
    let mut direction = [Span::point(0.0); 3];
    for ((axis, sign), value) in FACES[face].into_iter().zip([s, t, 1.0]) {
        direction[axis] = Span::point(sign * value);
    }
    let texel = |along: Span| ((along.value * f64::from(size)) as i64).clamp(0, i64::from(size) - 1);
    project(&direction).first().map_or((face, [0; 2]), |&(face, coordinate)| (face, coordinate.map(texel)))
}
