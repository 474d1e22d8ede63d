//! An input as a stream of records, in bounded memory, whatever its containers and formats.

use std::fs::File;
use std::io::Read;
use std::os::unix::fs::FileExt;
use std::sync::Arc;

use super::container::{ArchivedFile, Content, Meter, PARQUET_MAGIC, Packed, PeekReader, Tar, Zip};
use super::encoding::CHUNK_BYTES;
use super::formats::{ParquetGames, TextGames};
use super::names::{NameHint, hint, is_hidden};
use super::text::TextWindow;
use super::{InputError, Record};

/// How many errors from an archive's files are listed. The rest are only counted.
const ERRORS_SHOWN: usize = 10;

/// The games of one input. An error is the last item; every whole game before it has been given.
/// In an archive a file that fails does not keep the later ones from being read.
pub struct Records {
    file: Arc<str>,
    meter: Meter,
    chunk_bytes: usize,
    /// The archives that are open, each inside the one before, and then the file being read.
    open: Vec<(OpenFile, NameHint)>,
    /// Whether each file of an archive must hold games, whatever its name.
    skips_nothing: bool,
    /// Whether any file has been read as games.
    found: bool,
    errors: Vec<InputError>,
    errors_not_shown: u64,
    /// Whether the last file to be opened was cut short.
    just_cut: bool,
}

enum OpenFile {
    Packed(Packed),
    Zip(Zip),
    Tar(Tar),
    Text(Box<TextGames>),
    Parquet(ParquetGames),
}

impl Records {
    /// The games in `source`, whatever its container and format. Errors and rejects call it `file`.
    pub fn from_reader(file: &str, source: impl Read + Send + 'static) -> Result<Self, InputError> {
        let meter = Meter::default();
        let source = PeekReader::new(meter.input(source));
        let packed = Packed { file: file.into(), source, depth: 0 };
        Ok(Records::new(file, meter, OpenFile::Packed(packed)))
    }

    /// Like `from_reader`, but a Parquet file is read in place and not copied.
    pub(super) fn from_file(file: &str, source: File) -> Result<Self, InputError> {
        let mut start = [0; 4];
        if source.read_exact_at(&mut start, 0).is_err() || start != *PARQUET_MAGIC {
            return Records::from_reader(file, source);
        }
        let meter = Meter::default();
        let games = ParquetGames::in_place(file, source, &meter)?;
        Ok(Records { found: true, ..Records::new(file, meter, OpenFile::Parquet(games)) })
    }

    fn new(file: &str, meter: Meter, part: OpenFile) -> Records {
        Records {
            file: file.into(),
            meter,
            chunk_bytes: CHUNK_BYTES,
            open: vec![(part, NameHint::Games)],
            skips_nothing: false,
            found: false,
            errors: Vec::new(),
            errors_not_shown: 0,
            just_cut: false,
        }
    }

    #[cfg(test)]
    pub(super) fn in_chunks_of(self, chunk_bytes: usize) -> Records {
        Records { chunk_bytes, ..self }
    }

    /// Reads each file of an archive as if it were an input, so that none is passed over.
    pub fn skipping_nothing(self) -> Records {
        Records { skips_nothing: true, ..self }
    }

    /// The bytes taken so far from the file as it is on disk.
    pub fn bytes_read(&self) -> u64 {
        self.meter.packed()
    }

    /// Whether a file seems to hold games, when its name does not say.
    pub(super) fn has_games(mut self, hint: NameHint) -> bool {
        self.open.iter_mut().for_each(|part| part.1 = hint);
        !self.next().is_some_and(|first| first.is_err_and(|error| error.is_not_games()))
    }

    /// Gives a record, or opens or closes one part.
    fn step(&mut self) -> Result<Option<Record>, InputError> {
        let read = match self.open.last_mut() {
            Some((OpenFile::Text(games), _)) => games.read(),
            Some((OpenFile::Parquet(games), _)) => games.read(),
            _ => return self.descend().map(|()| None),
        };
        if let Ok(Some(_)) = read {
            self.found = true;
            self.meter.add_item().map_err(|_| InputError::Bomb { file: self.file.to_string() })?;
            return read;
        }
        let hint = self.open.pop().map_or(NameHint::Games, |(_, hint)| hint);
        let read = allow_no_games(read, hint)?;
        self.found |= read.is_some();
        Ok(None)
    }

    fn descend(&mut self) -> Result<(), InputError> {
        match self.open.pop() {
            Some((OpenFile::Packed(packed), hint)) => {
                let part = allow_no_games(self.unpack(packed, hint), hint)?;
                self.open.extend(part.map(|part| (part, hint)));
            }
            Some((OpenFile::Zip(mut zip), hint)) => {
                let Some(file) = zip.next_file(&self.meter)? else { return Ok(()) };
                self.open.push((OpenFile::Zip(zip), hint));
                self.enter(file)?;
            }
            Some((OpenFile::Tar(mut tar), hint)) => {
                let Some(file) = tar.next_file()? else { return Ok(()) };
                self.open.push((OpenFile::Tar(tar), hint));
                self.enter(file)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn enter(&mut self, ArchivedFile { path, packed }: ArchivedFile) -> Result<(), InputError> {
        self.just_cut = false;
        if !path.ends_with('/') && !path.split('/').any(is_hidden) {
            let hint = if self.skips_nothing { NameHint::Games } else { hint(&path) };
            match packed {
                Err(_) if hint == NameHint::Nothing => {}
                packed => self.open.push((OpenFile::Packed(packed?), hint)),
            }
        }
        Ok(())
    }

    fn unpack(&self, packed: Packed, hint: NameHint) -> Result<OpenFile, InputError> {
        let file = packed.file.clone();
        let source = match packed.unpack(&self.meter)? {
            Content::Plain(source) => source,
            Content::Zip(zip) => return Ok(OpenFile::Zip(zip)),
            Content::Tar(tar) => return Ok(OpenFile::Tar(tar)),
            Content::Parquet(source) => {
                return ParquetGames::spooled(&file, source, &self.meter).map(OpenFile::Parquet);
            }
        };
        TextGames::open(TextWindow::new(file.into(), source, self.chunk_bytes), hint)
            .map(|games| OpenFile::Text(Box::new(games)))
    }

    fn note(&mut self, error: InputError) {
        let is_bomb = matches!(error, InputError::Bomb { .. });
        if is_bomb {
            self.open.clear();
        }
        // When a file is truncated, so are the archives around it. That is reported only once.
        let is_repeat = std::mem::replace(&mut self.just_cut, error.is_cut()) && error.is_cut();
        match is_repeat {
            true => {}
            false if self.errors.len() < ERRORS_SHOWN || is_bomb => self.errors.push(error),
            false => self.errors_not_shown += 1,
        }
    }

    /// The error that ends the stream, if any. It is returned only once.
    fn end(&mut self) -> Option<InputError> {
        let found = std::mem::replace(&mut self.found, true);
        let mut errors = std::mem::take(&mut self.errors);
        match errors.len() {
            0 if found => None,
            0 => Some(InputError::NotGames {
                file: self.file.to_string(),
                what: "an archive with no file of games in it",
            }),
            1 => errors.pop(),
            _ => Some(InputError::Several { errors, more: self.errors_not_shown }),
        }
    }
}

/// It is not an error for a file to hold no games, unless its name says that it should.
fn allow_no_games<T>(
    outcome: Result<T, InputError>,
    hint: NameHint,
) -> Result<Option<T>, InputError> {
    match outcome {
        Err(error) if hint != NameHint::Games && error.is_not_games() => Ok(None),
        outcome => outcome.map(Some),
    }
}

impl Iterator for Records {
    type Item = Result<Record, InputError>;

    fn next(&mut self) -> Option<Self::Item> {
        while !self.open.is_empty() {
            match self.step() {
                Ok(Some(record)) => return Some(Ok(record)),
                Ok(None) => {}
                Err(error) => self.note(error),
            }
        }
        self.end().map(Err)
    }
}
