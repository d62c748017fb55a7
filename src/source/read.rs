use super::tally::FILES_READ;

use std::path::Path;
use std::{fmt, fs, io};

const MAX_FILE: Mebibytes = Mebibytes(8);

#[derive(Clone, Copy, Debug)]
pub struct Mebibytes(pub u64);

impl Mebibytes {
    pub fn bytes(self) -> u64 {
        self.0 << 20
    }
}

impl fmt::Display for Mebibytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} MiB", self.0)
    }
}

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is not a regular file")]
    NotRegular,
    #[error("it is larger than the limit of {0}")]
    TooLarge(Mebibytes),
    #[error("it is encoded as UTF-16; save it as UTF-8")]
    Utf16,
    #[error("it is not valid UTF-8 (line {line}); save it as UTF-8")]
    NotUtf8 { line: usize },
}

/// Reads a file of the user's. Refuses what would block (a FIFO) or exhaust memory.
pub fn read_text(path: &Path) -> Result<String, ReadError> {
    read_text_up_to(path, MAX_FILE)
}

pub fn read_text_up_to(path: &Path, limit: Mebibytes) -> Result<String, ReadError> {
    FILES_READ.add_one();
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(ReadError::NotRegular);
    }
    if metadata.len() > limit.bytes() {
        return Err(ReadError::TooLarge(limit));
    }
    String::from_utf8(fs::read(path)?).map_err(|error| match error.as_bytes() {
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => ReadError::Utf16,
        bytes => {
            let valid = &bytes[..error.utf8_error().valid_up_to()];
            ReadError::NotUtf8 { line: memchr::memchr_iter(b'\n', valid).count() + 1 }
        }
    })
}
