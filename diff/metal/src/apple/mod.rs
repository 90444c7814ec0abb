//! The calls into Metal.

#![allow(unsafe_code, reason = "this module is the boundary with Metal")]

mod draw;
mod textures;

use std::collections::BTreeMap;
use std::ptr::NonNull;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{slice, thread};

use airdiff_case::{Grid, Launch};
use dispatch2::DispatchData;
use objc2::rc::{Retained, autoreleasepool};
use objc2::runtime::ProtocolObject;
use objc2_foundation::{NSProcessInfo, NSString};
use objc2_metal::{
    MTLBuffer, MTLCommandBuffer, MTLCommandBufferStatus, MTLCommandEncoder, MTLCommandQueue, MTLComputeCommandEncoder,
    MTLComputePipelineState, MTLCreateSystemDefaultDevice, MTLDevice, MTLFunction, MTLFunctionConstantValues,
    MTLLibrary, MTLResourceOptions, MTLResourceUsage, MTLSize,
};

use self::textures::Bound;
use crate::{Error, Function, Gpu, Identity, Xcrun};

// `MTLCreateSystemDefaultDevice` finds no GPU unless this framework is linked.
#[link(name = "CoreGraphics", kind = "framework")]
unsafe extern "C" {}

/// The entries of Metal's argument table, for buffers and for threadgroup memory alike.
const BINDINGS: u32 = 31;
/// The size of the largest function constant, a vector of four 64-bit integers.
const CONSTANT_BYTES: usize = 32;

type Object<T> = Retained<ProtocolObject<T>>;
type Buffers = BTreeMap<u32, Object<dyn MTLBuffer>>;
type Library = Object<dyn MTLLibrary>;

pub(crate) struct AppleGpu {
    device: Object<dyn MTLDevice>,
    queue: Object<dyn MTLCommandQueue>,
    identity: Identity,
    deadline: Duration,
    /// The last module and its library, since a recording and a sweep ask for the same one many times.
    library: Mutex<Option<(Vec<u8>, Library)>>,
}

fn refused(step: &'static str, message: impl ToString) -> Error {
    Error::Refused { step, message: message.to_string() }
}

fn size([width, height, depth]: [u32; 3]) -> MTLSize {
    MTLSize { width: width as usize, height: height as usize, depth: depth as usize }
}

impl AppleGpu {
    pub(crate) fn open(deadline: Duration) -> Result<Self, Error> {
        let device = MTLCreateSystemDefaultDevice().filter(|_| cfg!(target_arch = "aarch64")).ok_or(Error::NoGpu)?;
        let version = NSProcessInfo::processInfo().operatingSystemVersion();
        let os = format!("macOS {}.{}.{}", version.majorVersion, version.minorVersion, version.patchVersion);
        let identity = Identity { device: device.name().to_string(), os };
        let queue = device.newCommandQueue().ok_or(Error::NoGpu)?;
        Ok(Self { device, queue, identity, deadline, library: Mutex::new(None) })
    }

    fn library(&self, module: &[u8]) -> Result<Library, Error> {
        let mut last = self.library.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, library)) = last.as_ref().filter(|(bytes, _)| bytes == module) {
            return Ok(library.clone());
        }
        let data = DispatchData::from_bytes(&Xcrun::default().metallib(module)?);
        let library = self.device.newLibraryWithData_error(&data).map_err(|it| refused("load the library", it))?;
        *last = Some((module.to_vec(), library.clone()));
        Ok(library)
    }

    /// A function with the constants of a launch.
    fn function(&self, function: &Function<'_>, launch: &Launch) -> Result<Object<dyn MTLFunction>, Error> {
        let (library, name) = (self.library(function.module)?, NSString::from_str(function.name));
        let generic = library.newFunctionWithName(&name).ok_or_else(|| refused("find the function", function.name))?;
        let values = MTLFunctionConstantValues::new();
        for constant in generic.functionConstantsDictionary().allValues() {
            let Some(mut bytes) = launch.constants.get(&(constant.index() as u32)).cloned() else { continue };
            bytes.resize(CONSTANT_BYTES, 0);
            let value = NonNull::from(bytes.as_slice()).cast();
            // SAFETY: the type and the index are the function's own, and no type is longer than the bytes.
            unsafe { values.setConstantValue_type_atIndex(value, constant.r#type(), constant.index()) };
        }
        let function = library.newFunctionWithName_constantValues_error(&name, &values);
        function.map_err(|it| refused("specialize the function", it))
    }

    fn pipeline(&self, function: &Function<'_>, launch: &Launch) -> Result<Object<dyn MTLComputePipelineState>, Error> {
        let function = self.function(function, launch)?;
        let pipeline = self.device.newComputePipelineStateWithFunction_error(&function);
        let pipeline = pipeline.map_err(|it| refused("compile the function", it))?;

        // Metal aborts the process, or runs nothing, on a launch beyond its limits.
        let threads = launch.threads_per_threadgroup.into_iter().fold(1, u32::saturating_mul) as usize;
        let lengths = launch.threadgroup_memory.values().map(|&length| (length as usize).next_multiple_of(16));
        let memory = pipeline.staticThreadgroupMemoryLength() + lengths.sum::<usize>();
        if !(1..=pipeline.maxTotalThreadsPerThreadgroup()).contains(&threads)
            || memory > self.device.maxThreadgroupMemoryLength()
            || launch.threadgroup_memory.keys().any(|&index| index >= BINDINGS)
        {
            return Err(refused("run this threadgroup", format_args!("{threads} threads and {memory} bytes")));
        }
        Ok(pipeline)
    }

    /// A buffer that holds these bytes.
    fn shared(&self, bytes: &[u8]) -> Result<Object<dyn MTLBuffer>, Error> {
        let made = self.device.newBufferWithLength_options(bytes.len() + 16, MTLResourceOptions::StorageModeShared);
        let made = made.ok_or_else(|| refused("allocate a buffer", format_args!("{} bytes", bytes.len())))?;
        // SAFETY: the buffer is shared and at least that long, and the GPU has not seen it yet.
        unsafe { slice::from_raw_parts_mut(made.contents().as_ptr().cast(), bytes.len()) }.copy_from_slice(bytes);
        Ok(made)
    }

    fn commands(&self) -> Result<Object<dyn MTLCommandBuffer>, Error> {
        self.queue.commandBuffer().ok_or_else(|| refused("make a command buffer", "it gave nil"))
    }

    fn launch(&self, function: &Function<'_>, launch: &Launch) -> Result<BTreeMap<u32, Vec<u8>>, Error> {
        let mut buffers = BTreeMap::new();
        for (&index, buffer) in &launch.buffers {
            // An offset must lie inside the buffer, also when it is the end of the bytes.
            let offsets = launch.bindings().filter(|(_, it)| it.buffer == index).map(|(_, it)| it.offset as usize);
            let length = offsets.fold(buffer.bytes.len(), usize::max).saturating_add(16);
            let made = self.device.newBufferWithLength_options(length, MTLResourceOptions::StorageModeShared);
            buffers.insert(index, made.ok_or_else(|| refused("allocate a buffer", format_args!("{length} bytes")))?);
        }
        let mut addresses = Vec::new();
        for ((&index, buffer), made) in launch.buffers.iter().zip(buffers.values()) {
            // SAFETY: the buffer is shared and at least that long, and the GPU has not seen it yet.
            let bytes = unsafe { slice::from_raw_parts_mut(made.contents().as_ptr().cast(), buffer.bytes.len()) };
            bytes.copy_from_slice(&buffer.bytes);
            for pointer in &buffer.pointers {
                let place = pointer.at as usize..(pointer.at as usize).saturating_add(8);
                let (Some(slot), Some(target)) = (bytes.get_mut(place.clone()), buffers.get(&pointer.buffer)) else {
                    return Err(refused("write a pointer", format_args!("buffer {index}, byte {}", pointer.at)));
                };
                let address = target.gpuAddress().wrapping_add(pointer.offset).to_le_bytes();
                slot.copy_from_slice(&address);
                addresses.push((index, place, address));
            }
        }

        let bound = self.bind_textures(launch)?;
        let mut results = match &launch.draw {
            Some(draw) => self.draw(function, launch, draw, &buffers, &bound)?,
            None => {
                self.submit(&*self.pipeline(function, launch)?, &buffers, &bound, launch).map(|()| BTreeMap::new())?
            }
        };
        results.extend(self.load_textures(&bound, launch)?);
        for ((&index, buffer), made) in launch.buffers.iter().zip(buffers.values()) {
            // SAFETY: the buffer is shared and at least that long, and the GPU has finished with it.
            let mut bytes =
                unsafe { slice::from_raw_parts(made.contents().as_ptr().cast(), buffer.bytes.len()) }.to_vec();
            for (_, place, address) in addresses.iter().filter(|(owner, ..)| *owner == index) {
                if bytes[place.clone()] == *address {
                    bytes[place.clone()].copy_from_slice(&buffer.bytes[place.clone()]);
                }
            }
            results.insert(index, bytes);
        }
        Ok(results)
    }

    fn submit(
        &self,
        pipeline: &ProtocolObject<dyn MTLComputePipelineState>,
        buffers: &Buffers,
        bound: &Bound,
        launch: &Launch,
    ) -> Result<(), Error> {
        let commands = self.commands()?;
        let encoder = commands.computeCommandEncoder().ok_or_else(|| refused("make an encoder", "it gave nil"))?;
        encoder.setComputePipelineState(pipeline);
        for (index, binding) in launch.bindings() {
            let Some(made) = buffers.get(&binding.buffer) else { continue };
            // Any of them may be reached through a pointer.
            encoder
                .useResource_usage(ProtocolObject::from_ref(&**made), MTLResourceUsage::Read | MTLResourceUsage::Write);
            if index < BINDINGS {
                // SAFETY: the index is in the table and the offset in the buffer, which the commands retain.
                unsafe { encoder.setBuffer_offset_atIndex(Some(made), binding.offset as usize, index as usize) };
            }
        }
        for (&index, &length) in &launch.threadgroup_memory {
            // SAFETY: `pipeline` checked the indices and the sum of the lengths.
            unsafe {
                encoder.setThreadgroupMemoryLength_atIndex((length as usize).next_multiple_of(16), index as usize)
            };
        }
        // SAFETY: `bind_textures` has checked that each index is in its table.
        unsafe {
            bound.textures.iter().for_each(|(&index, made)| encoder.setTexture_atIndex(Some(made), index as usize));
            bound
                .samplers
                .iter()
                .for_each(|(&index, made)| encoder.setSamplerState_atIndex(Some(made), index as usize));
        }
        let group = size(launch.threads_per_threadgroup);
        match launch.grid {
            Grid::Threads(count) | Grid::Threadgroups(count) if count.contains(&0) => {}
            Grid::Threads(count) => encoder.dispatchThreads_threadsPerThreadgroup(size(count), group),
            Grid::Threadgroups(count) => encoder.dispatchThreadgroups_threadsPerThreadgroup(size(count), group),
        }
        encoder.endEncoding();
        self.complete(&commands)
    }

    /// Commits commands and waits for them.
    fn complete(&self, commands: &ProtocolObject<dyn MTLCommandBuffer>) -> Result<(), Error> {
        commands.commit();
        let start = Instant::now();
        loop {
            match commands.status() {
                MTLCommandBufferStatus::Completed => return Ok(()),
                MTLCommandBufferStatus::Error => {
                    return Err(Error::Fault(commands.error().map(|error| error.to_string()).unwrap_or_default()));
                }
                _ if start.elapsed() > self.deadline => return Err(Error::Timeout(self.deadline.as_secs_f64())),
                _ => thread::sleep(Duration::from_micros(200)),
            }
        }
    }
}

impl Gpu for AppleGpu {
    fn identity(&self) -> &Identity {
        &self.identity
    }

    fn run(&self, function: &Function<'_>, launch: &Launch) -> Result<BTreeMap<u32, Vec<u8>>, Error> {
        autoreleasepool(|_| self.launch(function, launch))
    }
}
