//! `airdiff run --save`: what each backend left, as files that NumPy and picture viewers open.
//!
//! `array` writes `.npy` files and `picture` PNG files. `files` says which a result gets, and `folder` where they go.

mod array;
mod files;
mod folder;
mod picture;

pub use self::folder::Saver;
pub(crate) use self::picture::compared;
