//! The messages between a pool and its workers: a JSON header, then the buffers as they are.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Read, Write};

use airdiff_case::{Binding, Buffer, BufferPointer, Draw, Texture};
use airlift_abi::{Plan, Reflection, SamplerState};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Error, Job, Output};

pub(super) fn send(stream: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    send_bytes(stream, &serde_json::to_vec(value)?)
}

pub(super) fn receive<T: DeserializeOwned>(stream: &mut impl Read) -> io::Result<T> {
    Ok(serde_json::from_slice(&receive_bytes(stream)?)?)
}

fn send_bytes(stream: &mut impl Write, bytes: &[u8]) -> io::Result<()> {
    stream.write_all(&(bytes.len() as u64).to_le_bytes())?;
    stream.write_all(bytes)
}

/// Allocates only for bytes that arrive, since a driver may have corrupted the sender.
fn receive_bytes(stream: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut length = [0; 8];
    stream.read_exact(&mut length)?;
    let length = u64::from_le_bytes(length);
    let mut bytes = Vec::new();
    if stream.take(length).read_to_end(&mut bytes)? as u64 == length {
        Ok(bytes)
    } else {
        Err(io::ErrorKind::UnexpectedEof.into())
    }
}

/// A [`Buffer`] without its bytes.
#[derive(Serialize, Deserialize)]
struct Layout {
    offset: u64,
    /// The place, buffer and offset of each [`BufferPointer`].
    pointers: Vec<(u64, u32, u64)>,
}

/// A [`Job`] without the bytes of its buffers. The sender borrows each part, and the receiver owns it.
#[derive(Serialize, Deserialize)]
struct Header<'a> {
    spirv: Cow<'a, [u32]>,
    reflection: Cow<'a, Reflection>,
    used_descriptors: Cow<'a, BTreeSet<(u32, u32)>>,
    plan: Cow<'a, Plan>,
    layouts: BTreeMap<u32, Layout>,
    aliases: Cow<'a, BTreeMap<u32, Binding>>,
    textures: Cow<'a, BTreeMap<u32, Texture>>,
    samplers: Cow<'a, BTreeMap<u32, SamplerState>>,
    draw: Option<Cow<'a, Draw>>,
    timed_repeats: u32,
}

/// A job as a worker holds it.
pub(super) struct Request {
    header: Header<'static>,
    buffers: BTreeMap<u32, Buffer>,
}

impl Request {
    pub(super) fn send(stream: &mut impl Write, job: &Job<'_>) -> io::Result<()> {
        let layout = |buffer: &Buffer| Layout {
            offset: buffer.offset,
            pointers: buffer.pointers.iter().map(|pointer| (pointer.at, pointer.buffer, pointer.offset)).collect(),
        };
        let header = Header {
            spirv: job.spirv.into(),
            reflection: Cow::Borrowed(job.reflection),
            used_descriptors: Cow::Borrowed(job.used_descriptors),
            plan: Cow::Borrowed(job.plan),
            layouts: job.buffers.iter().map(|(&index, buffer)| (index, layout(buffer))).collect(),
            aliases: Cow::Borrowed(job.aliases),
            textures: Cow::Borrowed(job.textures),
            samplers: Cow::Borrowed(job.samplers),
            draw: job.draw.map(Cow::Borrowed),
            timed_repeats: job.timed_repeats,
        };
        send(stream, &header)?;
        for buffer in job.buffers.values() {
            send_bytes(stream, &buffer.bytes)?;
        }
        Ok(())
    }

    pub(super) fn receive(stream: &mut impl Read) -> io::Result<Self> {
        let header: Header<'static> = receive(stream)?;
        let mut buffers = BTreeMap::new();
        for (&index, Layout { offset, pointers }) in &header.layouts {
            let pointers = pointers.iter().map(|&(at, buffer, offset)| BufferPointer { at, buffer, offset }).collect();
            buffers.insert(index, Buffer { bytes: receive_bytes(stream)?, offset: *offset, pointers });
        }
        Ok(Self { header, buffers })
    }

    pub(super) fn job(&self) -> Job<'_> {
        let Header { spirv, reflection, plan, aliases, textures, samplers, draw, timed_repeats, .. } = &self.header;
        Job {
            spirv,
            reflection,
            used_descriptors: &self.header.used_descriptors,
            plan,
            buffers: &self.buffers,
            aliases,
            textures,
            samplers,
            draw: draw.as_deref(),
            timed_repeats: *timed_repeats,
        }
    }
}

/// An [`Output`] without the bytes of its surfaces.
#[derive(Serialize, Deserialize)]
struct ReplyHeader {
    surfaces: Vec<u32>,
    nanos: Vec<u64>,
}

pub(super) fn send_reply(stream: &mut impl Write, reply: &Result<Output, Error>) -> io::Result<()> {
    let header = |output: &Output| ReplyHeader {
        surfaces: output.buffers.keys().copied().collect(),
        nanos: output.nanos.clone(),
    };
    send(stream, &reply.as_ref().map(header))?;
    if let Ok(output) = reply {
        for bytes in output.buffers.values() {
            send_bytes(stream, bytes)?;
        }
    }
    Ok(())
}

/// The outer error is the socket's, and the inner one the job's.
pub(super) fn receive_reply(stream: &mut impl Read) -> io::Result<Result<Output, Error>> {
    let ReplyHeader { surfaces, nanos } = match receive(stream)? {
        Ok(header) => header,
        Err(error) => return Ok(Err(error)),
    };
    let mut buffers = BTreeMap::new();
    for surface in surfaces {
        buffers.insert(surface, receive_bytes(stream)?);
    }
    Ok(Ok(Output { buffers, nanos }))
}
