//! `run --save`.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::Path;

use airdiff_case::{Case, ModuleSource};

use crate::support::{airdiff, bytes, case, cases, exits, refused, squares};

/// The header of a saved array, and its data as a case reads it.
fn array(path: &Path) -> (String, Vec<u8>) {
    let folder = tempfile::tempdir().unwrap();
    let text = serde_json::json!({
        "format": 1, "module": "m", "entry": "k", "threads": [1, 1, 1], "threads_per_threadgroup": [1, 1, 1],
        "buffers": {"0": {"npy": path}},
    });
    fs::write(folder.path().join("case.json"), text.to_string()).unwrap();
    let data = Case::read(&folder.path().join("case.json")).unwrap().launch.buffers.remove(&0).unwrap().bytes;
    (String::from_utf8_lossy(&fs::read(path).unwrap()[10..128]).trim().to_owned(), data)
}

fn floats(path: &Path) -> Vec<f32> {
    array(path).1.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect()
}

#[test]
fn each_backend_leaves_typed_arrays_and_the_interpreter_its_bounds() {
    let folder = tempfile::tempdir().unwrap();
    let body = "%x = load float, ptr addrspace(1) %p\n%y = call float @air.sin.f32(float %x)\nstore float %y, ptr addrspace(1) %p";
    let mut sines = case(body, &[1f32.to_bits(), 2f32.to_bits()], &[]);
    let ModuleSource::Text(text) = &mut sines.module else { unreachable!() };
    *text = text.replacen(r#"!"uint""#, r#"!"float""#, 1);
    sines.write(&folder.path().join("cases/a/k")).unwrap();
    squares().write(&folder.path().join("cases/b/k")).unwrap();
    exits(0, &mut airdiff(folder.path(), "run cases --save saved"));

    let saved = folder.path().join("saved");
    for name in ["interp/buffer0", "interp/buffer0-low", "interp/buffer0-high", "vulkan/buffer0"] {
        let header = "{'descr': '<u4', 'fortran_order': False, 'shape': (3, )}";
        assert_eq!(array(&saved.join(format!("k-2/{name}.npy"))), (header.to_owned(), bytes(&[9, 16, 25])));
    }
    assert!(array(&saved.join("k/vulkan/buffer0.npy")).0.contains("'<f4'"));
    let [low, high, got] = ["interp/buffer0-low", "interp/buffer0-high", "vulkan/buffer0"]
        .map(|name| floats(&saved.join(format!("k/{name}.npy"))));
    for (at, exact) in [1f32.sin(), 2f32.sin()].into_iter().enumerate() {
        assert!(low[at] < exact && exact < high[at] && high[at] - low[at] < 1e-5, "{low:?} {high:?}");
        assert!((low[at]..=high[at]).contains(&got[at]));
    }
}

#[test]
fn textures_and_targets_become_pictures() {
    let folder = tempfile::tempdir().unwrap();
    let mut texture = squares();
    let format = airdiff_case::PixelFormat::all().find(|format| format.to_string() == "bgra8unorm").unwrap();
    let levels = vec![vec![1, 2, 3, 4, 5, 6, 7, 8], vec![9, 10, 11, 12]];
    texture
        .launch
        .textures
        .insert(3, airdiff_case::Texture { kind: airlift_abi::TextureKind::D2, format, size: [2, 1, 1], levels });
    texture.write(&folder.path().join("texture")).unwrap();
    exits(0, airdiff(folder.path(), "run texture --on interp --save saved").arg(cases().join("graphics")));

    let picture = |name: &str| {
        let file = BufReader::new(File::open(folder.path().join("saved").join(name)).unwrap());
        let mut reader = png::Decoder::new(file).read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        (reader.next_frame(&mut pixels).unwrap().width, pixels)
    };
    assert_eq!(picture("texture/interp/texture3.png"), (2, vec![3, 2, 1, 4, 7, 6, 5, 8]));
    assert_eq!(picture("texture/interp/texture3-1.png"), (1, vec![11, 10, 9, 12]));
    assert!(array(&folder.path().join("saved/texture/interp/texture3.npy")).0.contains("(1, 2, 4, )"));
    let list = fs::read_to_string(folder.path().join("saved/results.sha256")).unwrap();
    for name in ["target0.png", "depth.png", "stencil.png", "output0.npy"] {
        assert!(list.contains(name), "{name}");
    }
}

#[test]
fn only_its_own_files_are_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    squares().write(&folder.join("k")).unwrap();
    exits(0, &mut airdiff(folder, "run k --save saved"));
    let saved = folder.join("saved/k/vulkan/buffer0.npy");
    let notes = folder.join("saved/k/vulkan/notes.npy");
    fs::write(&notes, "mine").unwrap();
    exits(0, &mut airdiff(folder, "run k --save saved"));

    let own = fs::read(&saved).unwrap();
    fs::write(&saved, "mine").unwrap();
    assert!(exits(2, &mut airdiff(folder, "run k --save saved --out run")).contains("buffer0.npy is in the way"));
    assert_eq!(fs::read(&saved).unwrap(), b"mine");
    assert!(!folder.join("run").exists());

    // The results of an earlier run do not pass for those of a backend that now gives none.
    fs::write(&saved, own).unwrap();
    refused().write(&folder.join("k")).unwrap();
    airdiff(folder, "run k --save saved").output().unwrap();
    assert!(!saved.exists() && notes.exists());
}

#[test]
fn a_saved_array_that_a_case_reads_is_not_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let file = squares().write(&folder.path().join("k")).unwrap();
    exits(0, &mut airdiff(folder.path(), "run k --on interp --save saved"));
    let mut json: serde_json::Value = serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
    json["buffers"]["0"] = serde_json::json!({"npy": "../saved/k/interp/buffer0.npy"});
    fs::write(&file, json.to_string()).unwrap();

    let printed = exits(2, &mut airdiff(folder.path(), "run k --on interp --save saved"));
    assert!(printed.contains("buffer0.npy is an input"), "{printed}");
    assert_eq!(array(&folder.path().join("saved/k/interp/buffer0.npy")).1, bytes(&[9, 16, 25]));
}
