//! The files that no output may replace: those of a dataset, and a command's inputs.

use std::fs::{self, File};
use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use anyhow::Result;

use super::context::Usage;
use crate::ingest::Records;
use crate::report::{is_annotated_export, plain_pgn};
use crate::sha256::Sha256;
use crate::store::{Dataset, Imports, dataset_reserving};

/// How many of a file's games are read to tell whether koga exported it.
const GAMES_COMPARED: usize = 50;

fn refusal(output: &Path, why: &str) -> Usage {
    Usage(format!("koga does not write to {}, because {why}; name another place", output.display()))
}

pub fn check_outside_datasets(output: &Path) -> Result<(), Usage> {
    let why = |dataset: &Path| format!("that belongs to the dataset in {}", dataset.display());
    dataset_reserving(output).map_or(Ok(()), |dataset| Err(refusal(output, &why(&dataset))))
}

pub fn check_not_among<'a>(
    output: &Path,
    inputs: impl IntoIterator<Item = &'a Path>,
) -> Result<(), Usage> {
    let identity = |path: &Path| fs::metadata(path).ok().map(|file| (file.dev(), file.ino()));
    let own = identity(output);
    if own.is_some() && inputs.into_iter().any(|input| identity(input) == own) {
        return Err(refusal(output, "the same command reads it"));
    }
    Ok(())
}

/// A file of games may be their only copy, with comments and variations that no dataset keeps.
pub fn check_holds_no_original_games(output: &Path) -> Result<()> {
    let Ok(file) = File::open(output) else { return Ok(()) };
    let records = Records::from_reader(&output.to_string_lossy(), file).into_iter().flatten();
    let games = records.take(GAMES_COMPARED).filter_map(|record| record.ok()?.parse().ok());
    let mut as_exported = String::new();
    for parsed in games.take_while(|parsed| !is_annotated_export(&parsed.game)) {
        as_exported += &plain_pgn(&parsed.game)?;
    }
    let mut start = Vec::new();
    File::open(output)?.take(as_exported.len() as u64).read_to_end(&mut start)?;
    if start != as_exported.as_bytes() {
        return Err(refusal(output, "it holds games that koga did not export").into());
    }
    Ok(())
}

/// Goes by the records of the imports, and also knows a file that has grown since.
pub fn check_not_imported(output: &Path, dataset: &Dataset) -> Result<()> {
    let Some(real) = output.canonicalize().ok().filter(|real| real.is_file()) else {
        return Ok(());
    };
    let names = [output, &real].map(|path| path.file_name().unwrap_or_default().to_string_lossy());
    let inputs = Imports(dataset).all()?.into_iter().flat_map(|record| record.inputs);
    for input in inputs.filter(|input| names.iter().any(|name| *name == input.name)) {
        let start = File::open(&real)?.take(input.bytes.unwrap_or(u64::MAX));
        if input.sha256 == Some(Sha256::of(start)?.to_string()) {
            return Err(refusal(output, "it was imported into the dataset").into());
        }
    }
    Ok(())
}
