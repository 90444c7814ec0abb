//! The GPU and its queue, and what every kind of launch asks of them.

use std::collections::BTreeMap;
use std::ptr::NonNull;
use std::slice;
use std::sync::{Mutex, PoisonError};

use airdiff_case::Launch;
use dispatch2::DispatchData;
use objc2::rc::Retained;
use objc2::runtime::ProtocolObject;
use objc2_foundation::{NSProcessInfo, NSString};
use objc2_metal::{
    MTLBuffer, MTLCommandBuffer, MTLCommandBufferStatus, MTLCommandQueue, MTLCreateSystemDefaultDevice, MTLDevice,
    MTLFunction, MTLFunctionConstantValues, MTLLibrary, MTLResourceOptions, MTLSize,
};

use crate::{Error, Function, Identity, Xcrun};

// `MTLCreateSystemDefaultDevice` finds no GPU unless this framework is linked.
#[link(name = "CoreGraphics", kind = "framework")]
unsafe extern "C" {}

/// The entries of Metal's argument table, for buffers and for threadgroup memory alike.
pub(super) const BINDINGS: u32 = 31;
/// The size of the largest function constant, a vector of four 64-bit integers.
const CONSTANT_BYTES: usize = 32;
/// What each buffer has beyond its bytes. Metal makes no empty buffer, and takes no offset at the very end of one.
const PADDING: usize = 16;

pub(super) type Object<T> = Retained<ProtocolObject<T>>;
/// The bytes of each surface, by its number.
pub(super) type Surfaces = BTreeMap<u32, Vec<u8>>;
type Library = Object<dyn MTLLibrary>;

pub(crate) struct AppleGpu {
    pub(super) device: Object<dyn MTLDevice>,
    queue: Object<dyn MTLCommandQueue>,
    pub(super) identity: Identity,
    /// The last module and its library, since a recording and a sweep ask for the same one many times. A worker has
    /// only one thread that runs launches, so nothing waits for the lock.
    library: Mutex<Option<(Vec<u8>, Library)>>,
}

pub(super) fn size([width, height, depth]: [u32; 3]) -> MTLSize {
    MTLSize { width: width as usize, height: height as usize, depth: depth as usize }
}

impl AppleGpu {
    pub(crate) fn open() -> Result<Self, Error> {
        // The GPU of an Intel Mac is not Apple's.
        if !cfg!(target_arch = "aarch64") {
            return Err(Error::NoGpu);
        }
        let device = MTLCreateSystemDefaultDevice().ok_or(Error::NoGpu)?;
        let version = NSProcessInfo::processInfo().operatingSystemVersion();
        let macos = [version.majorVersion, version.minorVersion, version.patchVersion].map(|number| number as u32);
        let identity = Identity { device: device.name().to_string(), macos, is_stand_in: false };
        let queue = device.newCommandQueue().ok_or(Error::NoGpu)?;
        Ok(Self { device, queue, identity, library: Mutex::new(None) })
    }

    fn library(&self, module: &[u8]) -> Result<Library, Error> {
        let mut last = self.library.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((bytes, library)) = &*last
            && bytes == module
        {
            return Ok(library.clone());
        }
        let data = DispatchData::from_bytes(&Xcrun::default().metallib(module)?);
        let library =
            self.device.newLibraryWithData_error(&data).map_err(|it| Error::refused("load the library", it))?;
        *last = Some((module.to_vec(), library.clone()));
        Ok(library)
    }

    /// A function with the constants of a launch.
    pub(super) fn function(&self, function: &Function<'_>, launch: &Launch) -> Result<Object<dyn MTLFunction>, Error> {
        let library = self.library(function.module)?;
        let name = NSString::from_str(&function.name);
        let generic =
            library.newFunctionWithName(&name).ok_or_else(|| Error::refused("find the function", &function.name))?;
        let values = MTLFunctionConstantValues::new();
        for constant in generic.functionConstantsDictionary().allValues() {
            let Some(mut bytes) = launch.constants.get(&(constant.index() as u32)).cloned() else { continue };
            bytes.resize(CONSTANT_BYTES, 0);
            let value = NonNull::from(bytes.as_slice()).cast();
            // SAFETY: the type and the index are the function's own, and no type is longer than the bytes.
            unsafe { values.setConstantValue_type_atIndex(value, constant.r#type(), constant.index()) };
        }
        let function = library.newFunctionWithName_constantValues_error(&name, &values);
        function.map_err(|it| Error::refused("specialize the function", it))
    }

    /// A buffer that the host can reach, and in which every offset up to `length` is valid.
    pub(super) fn allocate(&self, length: usize) -> Result<Object<dyn MTLBuffer>, Error> {
        let made = self
            .device
            .newBufferWithLength_options(length.saturating_add(PADDING), MTLResourceOptions::StorageModeShared);
        made.ok_or_else(|| Error::refused("allocate a buffer", format_args!("{length} bytes")))
    }

    /// Such a buffer that holds these bytes.
    pub(super) fn shared(&self, bytes: &[u8]) -> Result<Object<dyn MTLBuffer>, Error> {
        let made = self.allocate(bytes.len())?;
        // SAFETY: the buffer is shared and at least that long, and the GPU has not seen it yet.
        unsafe { slice::from_raw_parts_mut(made.contents().as_ptr().cast(), bytes.len()) }.copy_from_slice(bytes);
        Ok(made)
    }

    pub(super) fn commands(&self) -> Result<Object<dyn MTLCommandBuffer>, Error> {
        self.queue.commandBuffer().ok_or_else(|| Error::refused("make a command buffer", "it gave nil"))
    }

    /// Commits commands and waits for them. The pool ends a worker that waits too long.
    pub(super) fn complete(&self, commands: &ProtocolObject<dyn MTLCommandBuffer>) -> Result<(), Error> {
        commands.commit();
        commands.waitUntilCompleted();
        if commands.status() == MTLCommandBufferStatus::Completed {
            return Ok(());
        }
        Err(Error::Fault(commands.error().map(|error| error.to_string()).unwrap_or_default()))
    }
}
