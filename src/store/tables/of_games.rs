//! Reading and removing the rows of given games, in any table that has a `game_id` column.

use std::collections::HashSet;
use std::path::Path;

use crate::chess::GameId;
use crate::store::disk::reader::{LoadedFile, Reader};
use crate::store::disk::root::Root;
use crate::store::disk::row::{Row, row};
use crate::store::disk::writer::Writer;
use crate::store::error::Result;

pub type GameIds = HashSet<GameId>;

row! {
    pub struct OfGame {
        pub game_id: GameId,
    }
}

/// The rows of some games.
pub fn rows_of<R: Row>(path: &Path, ids: &GameIds) -> Result<Reader<R>> {
    let ids = ids.clone();
    Reader::filtered(path, move |row: &OfGame| ids.contains(&row.game_id))
}

/// The rows of some games, after the whole file has been checked.
pub fn checked_rows_of<R: Row>(path: &Path, ids: &GameIds) -> Result<Reader<R>> {
    let ids = ids.clone();
    let file = LoadedFile::checked(path)?;
    Reader::of(file.map(|file| file.filter(move |row: &OfGame| ids.contains(&row.game_id))))
}

/// The games among `ids` that have a row in the file.
pub fn present(path: &Path, ids: &GameIds) -> Result<GameIds> {
    rows_of::<OfGame>(path, ids)?.map(|row| Ok(row?.game_id)).collect()
}

/// Takes some games out of a file whose note says nothing about its rows.
pub fn drop_games<R: Row>(root: &Root, path: &Path, ids: &GameIds) -> Result<()> {
    if present(path, ids)?.is_empty() {
        return Ok(());
    }
    rewrite_without::<R>(root, path, ids, |note| Ok(note.to_owned()))
}

/// Writes a file again without the rows of some games, and with a note made from its old one.
pub fn rewrite_without<R: Row>(
    root: &Root,
    path: &Path,
    ids: &GameIds,
    new_note: impl FnOnce(&str) -> Result<String>,
) -> Result<()> {
    let Some(old) = LoadedFile::checked(path)? else { return Ok(()) };
    let (note, ids) = (new_note(&old.footer.note)?, ids.clone());
    let mut writer = Writer::<R>::create(root, path)?;
    writer.copy(old.filter(move |row: &OfGame| !ids.contains(&row.game_id)).rows()?)?;
    writer.commit(&note)
}
