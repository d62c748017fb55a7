use std::path::Path;
use std::{fs, io};

const MAX_FILE_MIB: u64 = 8;

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is not a regular file")]
    NotRegular,
    #[error("it is larger than the limit of {MAX_FILE_MIB} MiB")]
    TooLarge,
    #[error("it is encoded as UTF-16; save it as UTF-8")]
    Utf16,
    #[error("it is not valid UTF-8 (line {line}); save it as UTF-8")]
    NotUtf8 { line: usize },
}

/// Reads a file of the user's. Refuses what would block (a FIFO) or exhaust memory.
pub fn read_text(path: &Path) -> Result<String, ReadError> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(ReadError::NotRegular);
    }
    if metadata.len() > MAX_FILE_MIB << 20 {
        return Err(ReadError::TooLarge);
    }
    String::from_utf8(fs::read(path)?).map_err(|error| match error.as_bytes() {
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => ReadError::Utf16,
        bytes => {
            let valid = &bytes[..error.utf8_error().valid_up_to()];
            ReadError::NotUtf8 { line: memchr::memchr_iter(b'\n', valid).count() + 1 }
        }
    })
}
