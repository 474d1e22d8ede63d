//! The summary in the footer of a file of `games`, which says which games the file holds.

use std::path::Path;

use super::game_set::{CountedGame, GameSet};
use super::games::GameRow;
use super::of_games::{GameIds, rewrite_without};
use crate::store::disk::footer::Footer;
use crate::store::disk::reader::{LoadedFile, Reader};
use crate::store::disk::root::Root;
use crate::store::disk::writer::Writer;
use crate::store::error::Result;
use crate::store::{Batch, GamesTable};

/// A batch's games at one revision.
pub struct NotedGames {
    pub set: GameSet,
    pub(super) revision: String,
}

impl GamesTable<'_> {
    /// `None` if the file has no note, as before format 3.
    pub fn noted(&self, batch: Batch) -> Result<Option<NotedGames>> {
        Ok(Footer::read(&self.file(batch))?.and_then(|Footer { note, revision, .. }| {
            Some(NotedGames { set: serde_json::from_str(&note).ok()?, revision })
        }))
    }
}

pub(super) fn note_of(games: &[CountedGame]) -> String {
    serde_json::json!(GameSet::of(games)).to_string()
}

pub fn drop_games(root: &Root, path: &Path, ids: &GameIds) -> Result<()> {
    let mut games: Vec<CountedGame> = Reader::open(path)?.collect::<Result<_>>()?;
    if games.extract_if(.., |game| ids.contains(&game.game_id)).count() == 0 {
        return Ok(());
    }
    rewrite_without::<GameRow>(root, path, ids, |_| Ok(note_of(&games)))
}

/// Writes a file of an older format to `path`, with today's columns and a note. Its revision stays.
pub fn upgrade(root: &Root, old: LoadedFile, path: &Path) -> Result<()> {
    let games: Vec<CountedGame> = Reader::open(old.path())?.collect::<Result<_>>()?;
    let (mut writer, mut footer) = (Writer::<GameRow>::create(root, path)?, old.footer.clone());
    footer.note = note_of(&games);
    writer.copy(old.rows()?)?;
    writer.commit_as(&footer)
}
