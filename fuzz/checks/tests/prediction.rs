//! The pointer analysis predicts every object that the project's own cases touch.

use std::fs;
use std::path::Path;

use airdiff_case::{Case, ModuleSource};
use airdiff_checks::check_prediction;
use airlift::{Library, Options};

#[test]
fn the_pointer_cases_touch_only_what_is_predicted() {
    for path in Case::find(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../corpora/pointers")).unwrap() {
        let case = Case::read(&path).unwrap();
        let ModuleSource::File(file) = &case.module else { panic!("{} has no module of its own", path.display()) };
        let library = Library::open(fs::read(file).unwrap()).unwrap();
        let (module, entry) = library.function(&case.entry).unwrap().load().unwrap();
        let touched = check_prediction(&module, &entry, &case.launch, &Options::default());
        assert!(touched.unwrap_or_else(|it| panic!("{}: {}", path.display(), it.reason)) > 0);
    }
}
