//! Removes each layer of compression, and reports what kind of content is inside.

use std::io;

use bzip2::bufread::BzDecoder;
use flate2::bufread::GzDecoder;
use liblzma::bufread::XzDecoder;
use liblzma::stream::{self, CONCATENATED};

use super::members::Members;
use super::packed::unzstd;
use super::{Meter, Packed, PeekReader, Stream, Tar, Zip};
use crate::ingest::{InputError, limits};

pub const PARQUET_MAGIC: &[u8; 4] = b"PAR1";
/// Where a tar archive names its format.
const TAR_MAGIC_AT: usize = 257;

pub enum Content {
    /// Anything that is not a container.
    Plain(PeekReader),
    Zip(Zip),
    Tar(Tar),
    Parquet(PeekReader),
}

impl Packed {
    pub fn unpack(self, meter: &Meter) -> Result<Content, InputError> {
        let Packed { file, mut source, mut depth } = self;
        loop {
            let start = source.peek(TAR_MAGIC_AT + 6);
            if let Some((format, advice)) = unsupported(start) {
                return Err(InputError::Unsupported { file, format, advice });
            }
            let decoder: io::Result<Stream> = match start {
                // pzstd, which writes Lichess's dumps, starts with a skippable frame.
                [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
                    unzstd(source)
                }
                [0x1f, 0x8b, ..] => Ok(Box::new(Members::new(GzDecoder::new(source), meter))),
                [b'B', b'Z', b'h', b'1'..=b'9', ..] => {
                    Ok(Box::new(Members::new(BzDecoder::new(source), meter)))
                }
                [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => unxz(source),
                _ if is_tar(start) => {
                    let depth = deeper(depth, &file)?;
                    return Ok(Content::Tar(Tar::new(file, source, depth, meter)));
                }
                [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] | [b'P', b'K', 7, 8, ..] => {
                    let depth = deeper(depth, &file)?;
                    return Ok(Content::Zip(Zip::new(file, source, depth)));
                }
                _ if start.starts_with(PARQUET_MAGIC) => return Ok(Content::Parquet(source)),
                _ => return Ok(Content::Plain(source)),
            };
            depth = deeper(depth, &file)?;
            let decoder = decoder.map_err(|cause| InputError::at(&file, 1, cause))?;
            source = PeekReader::new(meter.output(decoder));
        }
    }
}

fn unxz(source: PeekReader) -> io::Result<Stream> {
    let stream = stream::Stream::new_stream_decoder(limits::XZ_MEMORY_BYTES, CONCATENATED)?;
    Ok(Box::new(XzDecoder::new_stream(source, stream)))
}

fn is_tar(start: &[u8]) -> bool {
    let magic = start.get(TAR_MAGIC_AT..TAR_MAGIC_AT + 6);
    matches!(magic, Some(b"ustar\0" | b"ustar ")) && start.contains(&0)
}

fn deeper(depth: usize, file: &str) -> Result<usize, InputError> {
    if depth == limits::CONTAINERS {
        return Err(InputError::TooDeep { file: file.into() });
    }
    Ok(depth + 1)
}

/// The name of a container that is not read, and what to do about it.
fn unsupported(start: &[u8]) -> Option<(&'static str, &'static str)> {
    Some(match start {
        [0x04, 0x22, 0x4d, 0x18, ..] => ("lz4", "pipe it through `lz4 -dc` to `-`"),
        [b'7', b'z', 0xbc, 0xaf, ..] => ("a 7z archive", "unpack it first"),
        [b'R', b'a', b'r', b'!', 0x1a, ..] => ("a RAR archive", "unpack it first"),
        _ => return None,
    })
}
