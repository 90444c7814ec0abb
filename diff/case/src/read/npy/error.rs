//! Why a NumPy file gives no bytes.

#[derive(Debug, thiserror::Error)]
pub(in crate::read) enum Error {
    #[error("it is not a .npy file; `numpy.save` writes one, and an .npz archive must be unpacked first")]
    NotNpy,
    #[error("it has version {0} of the .npy format, and airdiff reads versions 1 to 3")]
    Version(u8),
    #[error("it is cut off within its header")]
    CutOff,
    #[error("its header cannot be read: {0}")]
    Header(#[from] serde_json::Error),
    #[error("its dtype {0} has no bytes that a GPU could read; give numbers, booleans or records of them")]
    Dtype(String),
    #[error("its shape {shape:?} does not fit the {bytes} bytes of data that it has")]
    Length { shape: Vec<usize>, bytes: usize },
}
