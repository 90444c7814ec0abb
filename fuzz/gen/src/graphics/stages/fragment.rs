//! A fragment function has its inputs in the varyings of some triangles, and its results in colour attachments.

use airdiff_case::{Channels, Draw, Fragments, Launch, PixelFormat, Target};

use crate::graphics::text::{FLOATS, INTEGERS, Scalar, Value};
use crate::graphics::texture::texels;
use crate::graphics::writer::{Computed, Output, Writer};
use crate::rng::FuzzRng;

pub(super) fn write_inputs(writer: &mut Writer<'_>) {
    let mut draw = random_draw(&writer.rng);
    let place = writer.rng.pick(&["center", "center", "sample"]);
    let correction = writer.rng.pick(&["perspective", "no_perspective"]);
    let blends = !draw.multisample && writer.rng.one_in(3);
    // These avoid two faults of lavapipe, which would soon end any run of the fuzzer. `corpora/known` has both.
    if draw.multisample && (place, correction) == ("sample", "perspective") {
        for [.., w] in &mut draw.corners {
            *w = 1.0;
        }
    }
    if blends {
        draw.layer = 0;
    }
    let data = writer.input_data(draw.corners.len() as u32);
    draw.varyings.insert("user(f)".to_owned(), data.floats);
    draw.varyings.insert("user(n)".to_owned(), data.integers);
    writer.launch = Launch::drawing(Draw::Fragments(draw));

    for name in ["front_facing", "render_target_array_index", "viewport_array_index"] {
        writer.maybe_system_value(name);
    }
    if writer.config.primitive_ids {
        writer.maybe_system_value("primitive_id");
    }
    let role = format!(r#"!"air.fragment_input", !"user(f)", !"air.{place}", !"air.{correction}""#);
    let floats = writer.parameter(FLOATS, &role, "float4");
    let integers = writer.parameter(INTEGERS, r#"!"air.fragment_input", !"user(n)", !"air.flat""#, "int4");
    writer.define_inputs(floats, integers);

    if blends {
        blend_with_target(writer);
    }
    if writer.rng.one_in(4) {
        discard_first_line(writer);
    }
    // Fragments that were discarded must still help with a derivative.
    if writer.rng.one_in(3) {
        let name = format!("{}.v4f32", writer.rng.pick(&["dfdx", "dfdy", "fwidth"]));
        let value = writer.call(FLOATS, &name, &[Value::new(FLOATS, "%f")]);
        writer.computed.push(Computed { value, scalar: Scalar::FLOAT, count: 4 });
    }
}

/// A triangle over most of a few pixels, and up to two smaller ones over parts of it. Their corners differ in depth and
/// in w, and each faces either way.
fn random_draw(rng: &FuzzRng<'_>) -> Fragments {
    let mut draw = Fragments::covering([rng.range(2..=6), rng.range(2..=4)]);
    let [width, height] = draw.size;
    for _ in 0..rng.range(0..=2) {
        // A right angle lies inside the target, and the legs run from there to the right and down.
        let [left, top] = [width, height].map(|size| rng.range(0..size - 1));
        let [right, bottom] = [left + rng.range(2..=width), top + rng.range(2..=height)];
        draw.corners.extend([[left, top], [right, top], [left, bottom]].map(|[x, y]| [x as f32, y as f32, 0.0, 1.0]));
    }
    // Every device places a corner on a sixteenth of a pixel exactly.
    let sixteenths = || rng.range(0..16) as f32 / 16.0;
    for [x, y, z, w] in &mut draw.corners {
        *x += sixteenths();
        *y += sixteenths();
        *z = sixteenths();
        *w = rng.pick(&[1.0, 1.0, 0.5, 2.0]);
    }
    for triangle in draw.corners.chunks_exact_mut(3) {
        if rng.one_in(2) {
            triangle.swap(1, 2);
        }
    }
    draw.primitive = rng.range(0..3);
    draw.multisample = rng.one_in(6);
    draw.layer = rng.range(0..3);
    draw.viewport = rng.range(0..3);
    draw
}

/// Fetches the colour of the attachment that the next value goes to, and gives half of that plus `%f`. The result
/// depends on every triangle over a pixel, and on their order.
fn blend_with_target(writer: &mut Writer<'_>) {
    let role = format!(r#"!"air.render_target", i32 {}"#, writer.computed.len());
    let old = writer.parameter(FLOATS, &role, "float4");
    let halves = Value::vector(vec![Value::float(0.5); 4]);
    let faded = writer.instruction(FLOATS, format_args!("fmul {old}, {}", halves.name));
    let value = writer.instruction(FLOATS, format_args!("fadd {faded}, %f"));
    writer.computed.push(Computed { value, scalar: Scalar::FLOAT, count: 4 });
}

/// Discards the fragments of the first row or column.
fn discard_first_line(writer: &mut Writer<'_>) {
    let position = writer.parameter(FLOATS, r#"!"air.position", !"air.center", !"air.no_perspective""#, "float4");
    let axis = writer.rng.range(0..2);
    let coordinate = writer.instruction("float", format_args!("extractelement {position}, i32 {axis}"));
    let is_first = writer.instruction("i1", format_args!("fcmp olt {coordinate}, 1.0"));
    writer.body.push(format!("br {is_first}, label %drop, label %rest\ndrop:"));
    writer.call_void("discard_fragment", &[]);
    writer.body.push("br label %rest\nrest:".to_owned());
}

/// Gives each value a colour attachment of its own.
pub(super) fn write_outputs(writer: &mut Writer<'_>, computed: Vec<Computed>) -> Vec<Output> {
    let mut outputs = Vec::new();
    for (index, result) in (0..).zip(computed) {
        if let Some(Draw::Fragments(draw)) = &mut writer.launch.draw {
            draw.targets.insert(index, target(&writer.rng, draw, &result));
        }
        outputs.push(result.into_output(format!(r#"!"air.render_target", i32 {index}, i32 0"#)));
    }
    outputs
}

/// An attachment that can take a value.
fn target(rng: &FuzzRng<'_>, draw: &Fragments, result: &Computed) -> Target {
    let wide = PixelFormat::wide(result.scalar.component);
    let format = if draw.multisample {
        wide
    } else if result.count == 1 {
        PixelFormat { channels: Channels::R, ..wide }
    } else {
        PixelFormat { width: rng.pick(&[4, 4, 2]), ..wide }
    };
    Target { format, bytes: texels(rng, format, draw.area() * format.bytes()) }
}
