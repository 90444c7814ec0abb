//! A fast heap, for a target that runs only safe Rust and the validator.
//!
//! The validator makes a small allocation for nearly every operand of a module, and the sanitizer's `malloc` takes longer
//! over those than all the rest of a run. The targets that read arbitrary bytes or call a driver keep that `malloc`.

#![allow(unsafe_code, reason = "this module is the boundary with the C++ runtime and the sanitizer's")]

use std::ffi::c_char;

#[global_allocator]
static HEAP: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The leak checker does not look into this heap, so it would report every block that only this heap points to.
#[unsafe(no_mangle)]
extern "C" fn __asan_default_options() -> *const c_char {
    c"detect_leaks=0:malloc_context_size=0".as_ptr()
}

/// Replaces C++'s `operator new` and `operator delete`. In libstdc++, the forms for arrays call these.
#[cfg(target_os = "linux")]
mod cxx {
    use std::ffi::c_void;

    use libmimalloc_sys::{mi_free, mi_malloc};

    #[unsafe(export_name = "_Znwm")]
    extern "C" fn new(size: usize) -> *mut c_void {
        // SAFETY: any size may be asked for.
        let block = unsafe { mi_malloc(size) };
        if block.is_null() {
            std::process::abort();
        }
        block
    }

    #[unsafe(export_name = "_ZdlPv")]
    unsafe extern "C" fn delete(block: *mut c_void) {
        // SAFETY: C++ deletes only null and what `new` gave.
        unsafe { mi_free(block) }
    }

    #[unsafe(export_name = "_ZdlPvm")]
    unsafe extern "C" fn delete_sized(block: *mut c_void, _size: usize) {
        // SAFETY: as in `delete`.
        unsafe { mi_free(block) }
    }
}
