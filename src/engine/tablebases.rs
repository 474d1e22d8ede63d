//! Syzygy endgame tablebases.
//!
//! koga looks positions up itself, because an engine reports a tablebase draw as a plain 0.00.

use std::path::{Path, PathBuf};
use std::{fmt, fs};

use shakmaty::{Chess, Position};
use shakmaty_syzygy::{Metric, ProbeError, SyzygyError, Tablebase};
use xxhash_rust::xxh3::xxh3_64;

use super::EngineError;
use crate::chess::{Ending, Line, Wdl};
use crate::words::count;

pub struct Tablebases {
    folder: PathBuf,
    tables: Tablebase<Chess>,
    /// Such as `70 files, up to 4 pieces, 1a2b3c4d`. It ends in a hash of the files' names.
    pub description: String,
}

impl Tablebases {
    pub fn open(folder: &Path) -> Result<Tablebases, EngineError> {
        let unusable = |why: String| EngineError::Tablebases { folder: folder.to_owned(), why };
        let unreadable = |error: std::io::Error| unusable(error.to_string());
        let folder = fs::canonicalize(folder).map_err(unreadable)?;
        // The engine gets the path in a line of text, and splits it at colons.
        if folder.to_str().is_none_or(|path| path.contains(|c: char| c == ':' || c.is_control())) {
            return Err(unusable("an engine cannot take this path; rename the folder".to_owned()));
        }
        let (mut tables, mut names) = (Tablebase::new(), Vec::new());
        for entry in fs::read_dir(&folder).map_err(unreadable)? {
            let name = entry.map_err(unreadable)?.file_name().to_string_lossy().into_owned();
            if !name.starts_with('.') && (name.ends_with(".rtbw") || name.ends_with(".rtbz")) {
                let added = tables.add_file(folder.join(&name));
                added.map_err(|error| unusable(format!("{name}: {error}")))?;
                names.push(name);
            }
        }
        if !names.iter().any(|name| name.ends_with(".rtbw")) {
            return Err(unusable("the folder holds no Syzygy table, such as KQvK.rtbw".to_owned()));
        }
        names.sort();
        let (files, hash) =
            (count(names.len() as u64, "file"), xxh3_64(names.join(" ").as_bytes()));
        let description =
            format!("{files}, up to {} pieces, {:08x}", tables.max_pieces(), hash >> 32);
        Ok(Tablebases { folder, tables, description })
    }

    pub(super) fn folder(&self) -> &Path {
        &self.folder
    }

    /// White's result after `plies` moves of `game`, if the tables have that position. A win that
    /// the fifty-move rule spoils is a draw, and so is one where the loser can repeat a third time.
    pub fn result(&self, game: &Line, plies: usize) -> Result<Option<Wdl>, EngineError> {
        use shakmaty_syzygy::AmbiguousWdl::{Loss, MaybeLoss, MaybeWin, Win};

        let position = game.position(plies);
        let probed = match self.tables.probe_wdl(position) {
            // Without the .rtbz file, the moves already made towards the fifty cannot be counted.
            Err(SyzygyError::MissingTable { .. }) => {
                self.tables.probe_wdl_after_zeroing(position).map(Into::into)
            }
            probed => probed,
        };
        let result = match probed {
            Ok(Win | MaybeWin) => Wdl::Win,
            Ok(Loss | MaybeLoss) if !can_repeat(game, plies) => Wdl::Loss,
            Ok(_) => Wdl::Draw,
            Err(SyzygyError::ProbeFailed { metric, material, error }) => {
                let file =
                    format!("{material}.{}", if metric == Metric::Wdl { "rtbw" } else { "rtbz" });
                let why = match *error {
                    ProbeError::Read { error } => format!("{file}: {error}"),
                    _ => format!("{file} is damaged; download that file again"),
                };
                return Err(EngineError::Tablebases { folder: self.folder.clone(), why });
            }
            Err(_) => return Ok(None),
        };
        Ok(Some(result.for_side(position.turn())))
    }
}

fn can_repeat(game: &Line, plies: usize) -> bool {
    game.position(plies).legal_moves().into_iter().any(|m| {
        let mut line = game.prefix(plies);
        line.push(m);
        Ending::at(&line, plies + 1) == Some(Ending::Repetition)
    })
}

impl fmt::Debug for Tablebases {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Tablebases").field(&self.folder).finish()
    }
}
