//! A zip archive, read from front to back.
//!
//! Zip libraries start from the directory at the end of the archive. A truncated download has no
//! directory, and a pipe cannot seek to it. Reading from the front also reads no byte twice, which
//! defeats decompression bombs made of overlapping files.

use std::io::{self, BufReader, Read};

use bzip2::read::BzDecoder;
use flate2::CrcReader;
use flate2::read::DeflateDecoder;

use super::packed::{ArchivedFile, unzstd};
use super::zip_data::{DESCRIPTOR, EntryData, ZipPart, number};
use super::{Meter, Packed, PeekReader, Stream};
use crate::ingest::InputError;
use crate::ingest::reject::excerpt;

pub struct Zip {
    file: String,
    data: EntryData,
    depth: usize,
}

struct Header {
    path: String,
    encrypted: bool,
    method: u64,
    place: ZipPart,
}

impl Zip {
    pub(super) fn new(file: String, source: PeekReader, depth: usize) -> Zip {
        Zip { file, data: EntryData::new(source), depth }
    }

    pub fn next_file(&mut self, meter: &Meter) -> Result<Option<ArchivedFile>, InputError> {
        let header = self.next_header(meter);
        let Some(header) = header.map_err(|cause| InputError::without_line(&self.file, cause))?
        else {
            return Ok(None);
        };
        let file = format!("{}/{}", self.file, excerpt(&header.path));
        let packed = self.decoder(&header, &file).map(|decoder| {
            let checked = Checked { decoder: CrcReader::new(decoder), data: self.data.clone() };
            Packed { file, source: PeekReader::new(meter.output(checked)), depth: self.depth }
        });
        Ok(Some(ArchivedFile { path: header.path, packed }))
    }

    fn next_header(&mut self, meter: &Meter) -> io::Result<Option<Header>> {
        self.data.finish()?;
        meter.add_item().map_err(io::Error::other)?;
        let mut archive = self.data.archive();
        if !find_header(&mut archive.source)? {
            return Ok(None);
        }
        let header = read_header(&mut archive.source)?;
        archive.place = header.place;
        Ok(Some(header))
    }

    fn decoder(&self, header: &Header, file: &str) -> Result<Stream, InputError> {
        let data = self.data.clone();
        let unsupported = |format| {
            Err(InputError::Unsupported { file: file.into(), format, advice: "unpack it first" })
        };
        match header.method {
            _ if header.encrypted => unsupported("encrypted"),
            0 => Ok(Box::new(data)),
            8 => Ok(Box::new(DeflateDecoder::new(data))),
            12 => Ok(Box::new(BzDecoder::new(data))),
            93 => unzstd(BufReader::new(data)).map_err(|cause| InputError::at(file, 1, cause)),
            9 => unsupported("packed with Deflate64"),
            14 | 95 => unsupported("packed with LZMA"),
            _ => unsupported("packed by a rare method"),
        }
    }
}

/// Moves past the signature of the next file's header, or to the end. The directory is skipped,
/// because another archive may have been appended after it.
fn find_header(source: &mut PeekReader) -> io::Result<bool> {
    loop {
        let skipped = match &read::<4>(source)? {
            b"PK\x03\x04" => return Ok(true),
            b"PK\x01\x02" => read::<42>(source)?[24..30].chunks(2).map(number).sum(),
            b"PK\x05\x05" => number(&read::<2>(source)?),
            b"PK\x06\x06" => number(&read::<8>(source)?),
            b"PK\x06\x07" => 16,
            b"PK\x05\x06" => {
                let comment = number(&read::<18>(source)?[16..]);
                io::copy(&mut source.take(comment), &mut io::sink())?;
                if !source.peek(2).starts_with(b"PK") {
                    return Ok(false);
                }
                0
            }
            // An archive that was meant to span several disks starts with this signature.
            DESCRIPTOR => 0,
            _ => return Err(io::Error::other("no file starts where one should")),
        };
        io::copy(&mut source.take(skipped), &mut io::sink())?;
    }
}

/// The local file header of PKWARE's APPNOTE, section 4.3.7.
fn read_header(source: &mut PeekReader) -> io::Result<Header> {
    const ENCRYPTED: u64 = 1;
    const SIZE_FOLLOWS: u64 = 1 << 3;
    let fixed = read::<26>(source)?;
    let (flags, method) = (number(&fixed[2..4]), number(&fixed[4..6]));
    let (checksum, size) = (number(&fixed[10..14]) as u32, number(&fixed[14..18]));
    let (path_bytes, extra_bytes) = (number(&fixed[22..24]), number(&fixed[24..]));
    let mut rest = vec![0; (path_bytes + extra_bytes) as usize];
    source.read_exact(&mut rest)?;
    let (path, extra) = rest.split_at(path_bytes as usize);
    let left = wide_size(extra).filter(|_| size == u64::from(u32::MAX)).unwrap_or(size);
    Ok(Header {
        path: String::from_utf8_lossy(path).replace('\\', "/"),
        encrypted: flags & ENCRYPTED != 0,
        method,
        place: match flags & SIZE_FOLLOWS {
            0 => ZipPart::InSized { left, checksum },
            _ => ZipPart::InUnsized { read: 0 },
        },
    })
}

/// The packed size in the Zip64 field, where it follows the unpacked one.
fn wide_size(mut extra: &[u8]) -> Option<u64> {
    loop {
        let (head, rest) = extra.split_at_checked(4)?;
        let (field, rest) = rest.split_at_checked(number(&head[2..]) as usize)?;
        if number(&head[..2]) == 1 {
            return field.get(8..16).map(number);
        }
        extra = rest;
    }
}

fn read<const N: usize>(source: &mut PeekReader) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    source.read_exact(&mut bytes).map(|()| bytes)
}

/// A reader that fails at the end of a file whose checksum is wrong.
struct Checked {
    decoder: CrcReader<Stream>,
    data: EntryData,
}

impl Read for Checked {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let n = self.decoder.read(into)?;
        if n == 0 && !into.is_empty() && self.data.finish()? != self.decoder.crc().sum() {
            return Err(io::Error::other("its checksum is wrong"));
        }
        Ok(n)
    }
}
