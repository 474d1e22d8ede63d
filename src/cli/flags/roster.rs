//! The membership file that `--players` names.

use std::path::Path;

use crate::chess::PlayerName;
use crate::cli::context::Usage;
use crate::cli::flags;
use crate::report::PlayerLookup;
use crate::store::{Dataset, RemovedPlayers, StoreError};
use crate::user_input::player_names;

const MAX_BYTES: u64 = 16 << 20;

pub fn read(path: &Path) -> Result<Vec<PlayerName>, Usage> {
    let members = player_names(&flags::read_text(path, MAX_BYTES)?);
    if members.is_empty() {
        return Err(Usage(format!("{}: it names no player; give one name a line", path.display())));
    }
    Ok(members)
}

/// Parts the names from those of removed players. A bare name that fits a removed player goes on to
/// mean the others who have it.
pub fn without_removed(
    dataset: &Dataset,
    names: Vec<PlayerName>,
) -> Result<(Vec<PlayerName>, Vec<PlayerName>), StoreError> {
    let record = RemovedPlayers::read(dataset)?;
    let (mut removed, mut present): (Vec<_>, Vec<_>) =
        names.into_iter().partition(|name| record.has(name));
    let lookup = PlayerLookup::of(dataset, &removed)?;
    removed.retain(|name| {
        let before = present.len();
        present.extend(lookup.fitting(name).into_iter().filter(|other| !record.has(other)));
        present.len() == before
    });
    Ok((present, removed))
}
