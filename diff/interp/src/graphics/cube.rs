//! From a direction to a face of a cube, and across the edges between faces.

use super::estimate::{combine, magnitude, widened};
use crate::value::interval::Interval;

pub(crate) const FACES: u32 = 6;

/// For each face, the axis and sign of the direction that give s, t and the distance.
const AXES: [[(usize, f64); 3]; FACES as usize] = [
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
pub(super) struct FaceVector {
    pub s: Interval,
    pub t: Interval,
    /// The component that points at the face.
    pub distance: Interval,
}

impl FaceVector {
    pub fn new(face: usize, vector: &[Interval]) -> Self {
        let [s, t, distance] =
            AXES[face].map(|(axis, sign)| if sign < 0.0 { vector[axis].negate() } else { vector[axis] });
        Self { s, t, distance }
    }

    /// Whether the distance may be its largest component.
    fn may_point_at_face(&self) -> bool {
        self.distance.hi * (1.0 + PROJECTION_ERROR) >= self.s.abs().lo.max(self.t.abs().lo)
    }

    /// Where it meets the face, from 0 to 1.
    fn coordinate(&self) -> [Interval; 2] {
        let project = |along| combine(along, self.distance, |x, distance| 0.5 * (x / distance + 1.0));
        [self.s, self.t].map(|along| widened(project(along), PROJECTION_ERROR))
    }
}

/// Each face that a direction may point at, the expected one first, with the coordinate on it. There is none if the
/// direction may be zero.
pub(super) fn project(direction: &[Interval]) -> Vec<(usize, [Interval; 2])> {
    let mut faces = Vec::new();
    for face in 0..AXES.len() {
        let vector = FaceVector::new(face, direction);
        if !vector.may_point_at_face() {
            continue;
        }
        if vector.distance.lo <= 0.0 || !magnitude(vector.distance).is_normal() {
            return Vec::new();
        }
        faces.push((face, vector));
    }
    // On an edge the later axis wins.
    faces.sort_by(|(a_face, a), (b_face, b)| b.distance.value.total_cmp(&a.distance.value).then(b_face.cmp(a_face)));
    faces.into_iter().map(|(face, vector)| (face, vector.coordinate())).collect()
}

/// The face and texel that continue a face of `size` texels at a place just beyond one of its edges.
pub(super) fn across(face: usize, place: [i64; 2], size: u32) -> (usize, [i64; 2]) {
    // The direction to the centre of that place, in the plane of the face, points at the neighbouring face.
    let [s, t] = place.map(|at| (2 * at + 1) as f64 / f64::from(size) - 1.0);
    let mut direction = [Interval::point(0.0); 3];
    for ((axis, sign), value) in AXES[face].into_iter().zip([s, t, 1.0]) {
        direction[axis] = Interval::point(sign * value);
    }
    let texel = |along: Interval| ((along.value * f64::from(size)) as i64).clamp(0, i64::from(size) - 1);
    match project(&direction).first() {
        Some(&(neighbour, coordinate)) => (neighbour, coordinate.map(texel)),
        None => (face, [0; 2]),
    }
}
