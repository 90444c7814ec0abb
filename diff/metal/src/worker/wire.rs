//! The messages between the pool and its workers: a JSON header, then the module and the buffers as they are.

use std::io::{self, Read, Write};
use std::mem;

use airdiff_case::Launch;
use airdiff_worker::wire::{Surfaces, receive, receive_bytes, receive_surfaces, send, send_bytes, send_surfaces};

use crate::{Error, Function, Gpu};

/// A launch as a worker holds it.
pub(super) struct Request {
    /// It lacks its module.
    function: Function<'static>,
    module: Vec<u8>,
    launch: Launch,
}

impl Request {
    pub(super) fn send(stream: &mut impl Write, function: &Function<'_>, launch: &Launch) -> io::Result<()> {
        let mut launch = launch.clone();
        let buffers = launch.buffers.iter_mut().map(|(&index, buffer)| (index, mem::take(&mut buffer.bytes))).collect();
        send(stream, &(function, launch))?;
        send_bytes(stream, function.module)?;
        send_surfaces(stream, &buffers)
    }

    pub(super) fn receive(stream: &mut impl Read) -> io::Result<Self> {
        let (function, mut launch): (_, Launch) = receive(stream)?;
        let module = receive_bytes(stream)?;
        for (buffer, bytes) in launch.buffers.values_mut().zip(receive_surfaces(stream)?.into_values()) {
            buffer.bytes = bytes;
        }
        Ok(Self { function, module, launch })
    }

    pub(super) fn run(self, gpu: &dyn Gpu) -> Result<Surfaces, Error> {
        gpu.run(&Function { module: &self.module, ..self.function }, &self.launch)
    }
}

pub(super) fn send_reply(stream: &mut impl Write, reply: &Result<Surfaces, Error>) -> io::Result<()> {
    send(stream, &reply.as_ref().err())?;
    reply.iter().try_for_each(|surfaces| send_surfaces(stream, surfaces))
}

/// The outer error is the socket's, and the inner one the launch's.
pub(super) fn receive_reply(stream: &mut impl Read) -> io::Result<Result<Surfaces, Error>> {
    match receive(stream)? {
        Some(error) => Ok(Err(error)),
        None => receive_surfaces(stream).map(Ok),
    }
}
