//! The parts of a message: JSON, or bytes as they are. Each comes after its length.

use std::collections::BTreeMap;
use std::io::{self, Read, Write};

use serde::Serialize;
use serde::de::DeserializeOwned;

/// The bytes of each surface of a launch, by its number.
pub type Surfaces = BTreeMap<u32, Vec<u8>>;

/// Sends a value as JSON.
pub fn send(stream: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    send_bytes(stream, &serde_json::to_vec(value)?)
}

/// Receives what [`send`] sent.
pub fn receive<T: DeserializeOwned>(stream: &mut impl Read) -> io::Result<T> {
    Ok(serde_json::from_slice(&receive_bytes(stream)?)?)
}

/// Sends bytes as they are.
pub fn send_bytes(stream: &mut impl Write, bytes: &[u8]) -> io::Result<()> {
    stream.write_all(&(bytes.len() as u64).to_le_bytes())?;
    stream.write_all(bytes)
}

/// Receives what [`send_bytes`] sent. It allocates only for bytes that arrive, since a driver may have corrupted the
/// sender.
pub fn receive_bytes(stream: &mut impl Read) -> io::Result<Vec<u8>> {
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

/// Sends the numbers of some surfaces, and then their bytes.
pub fn send_surfaces(stream: &mut impl Write, surfaces: &Surfaces) -> io::Result<()> {
    send(stream, &surfaces.keys().collect::<Vec<_>>())?;
    surfaces.values().try_for_each(|bytes| send_bytes(stream, bytes))
}

/// Receives what [`send_surfaces`] sent.
pub fn receive_surfaces(stream: &mut impl Read) -> io::Result<Surfaces> {
    let numbers: Vec<u32> = receive(stream)?;
    numbers.into_iter().map(|number| Ok((number, receive_bytes(stream)?))).collect()
}
