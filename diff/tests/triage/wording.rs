//! A wrong value is named as the shader's author would name it.

use std::fs::File;
use std::io::BufReader;

use airdiff::{Loader, Settings, Trial};
use airdiff_case::{Case, Pictures, Surface};

use crate::support::{airdiff, cases, exits, rows};

/// One of the project's cases, with a bit flipped in what it expects of a surface.
pub fn expecting_otherwise(name: &str, surface: Surface, offset: usize, bit: u8) -> Case {
    let mut case = Case::read(&cases().join(name).join(Case::FILE_NAME)).unwrap();
    let expect = case.expect.iter_mut().find(|expect| expect.buffer == surface.number()).unwrap();
    expect.data[offset] ^= bit;
    case
}

#[test]
fn members_pixels_texels_and_vertices_have_names_and_values() {
    use Surface::{Buffer, Depth, Output, Target, Texture};
    for (name, surface, offset, message) in [
        ("struct_offsets", Buffer(0), 55, "buffer 0 at byte 52, items[1].a.y: 3.0, expected -3.0"),
        ("struct_offsets", Buffer(0), 31, "buffer 0 at byte 28, items[0].c.z: 3.0, expected -3.0"),
        ("struct_offsets", Buffer(0), 84, "buffer 0 at byte 84, items[1].e: 4465, expected 4593"),
        ("struct_offsets", Buffer(0), 13, "buffer 0 at byte 13: 0xa5, expected 0x25"),
        ("graphics/targets", Target(0), 4, "target 0, pixel (1, 0), blue: 255/255, expected 127/255"),
        ("graphics/targets", Target(2), 3, "target 2, pixel (0, 0), red: -3, expected 2147483645"),
        ("graphics/targets", Depth, 3, "depth attachment, pixel (0, 0): 0.75, expected -0.75"),
        ("graphics/writes", Texture(0), 23, "texture 0, level 1, texel (1, 0), red: 2.0, expected -2.0"),
        ("graphics/writes", Texture(1), 7, "texture 1, texel (1, 0), green: 2.0, expected -2.0"),
        ("graphics/writes", Texture(3), 36, "texture 3, slice 9, texel (0, 0), red: 9, expected 137"),
        ("graphics/vertex_builtins", Output(0), 55, "output 0, instance 4, vertex 6, place.y: -6.0, expected 6.0"),
    ] {
        let case = expecting_otherwise(name, surface, offset, 0x80);
        let subject = Loader::default().subject(&case).unwrap();
        let row = Trial::new(&subject, &case, &Settings::default()).on_interp();
        assert_eq!(row.reason.as_deref(), Some(message));
    }
}

#[test]
fn a_wrong_target_gets_pictures_that_show_where() {
    let folder = tempfile::tempdir().unwrap();
    let at = folder.path();
    expecting_otherwise("graphics/targets", Surface::Target(0), 4, 0xff).write(&at.join("case")).unwrap();
    exits(1, &mut airdiff(at, "run case --on interp --out run"));
    let row = rows(&at.join("run")).remove(0);
    assert_eq!(row.difference.unwrap().pictures, Some(Pictures { size: [2, 1], at: [1, 0] }));

    let case = at.join("run").join(row.finding.unwrap());
    let [expected, actual, difference] = Pictures::FILE_NAMES.map(|name| {
        let file = BufReader::new(File::open(case.with_file_name(name)).unwrap());
        let mut pixels = [0; 8];
        png::Decoder::new(file).read_info().unwrap().next_frame(&mut pixels).unwrap();
        pixels
    });
    assert_eq!(expected, [255, 0, 255, 255, 255, 0, 0, 255]);
    assert_eq!(actual, [255, 0, 255, 255, 255, 0, 255, 255]);
    assert_eq!(difference, [0, 0, 0, 255, 255, 255, 255, 255]);
}
