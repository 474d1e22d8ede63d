//! `koga remove player`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use crate::chess::{NameSet, PlayerName};
use crate::cli::context::{Context, Usage};
use crate::cli::flags::roster;
use crate::report::{AmbiguousPlayer, PlayerList, PlayerLookup};
use crate::store::{
    Aliases, Dataset, Exclusive, Members, PlayerRemoval, RemovedPlayers, players_with_rejects,
};
use crate::words::{count, quoted};

#[derive(Debug, clap::Args)]
pub struct RemovePlayer {
    /// The player: a name, an alias, lichess:NAME or chesscom:NAME
    name: String,
    /// Keep the games against the players in this file, as those against the night's players are
    #[arg(long, value_name = "FILE")]
    keep_against: Option<PathBuf>,
    /// Let a removed player's games in again
    #[arg(long, conflicts_with = "keep_against")]
    undo: bool,
}

impl RemovePlayer {
    /// Removes the player, or lifts a removal. A dry run has no `lock`, and only says what it would
    /// do.
    pub fn run(
        &self,
        context: &Context,
        dataset: &Dataset,
        lock: Option<&Exclusive>,
    ) -> Result<()> {
        let name = PlayerName::from(&*self.name);
        if self.undo {
            return undo(context, dataset, lock, &name);
        }
        let known = known_names(dataset, &name)?;
        let is_known = known.is_some();
        let names = known.unwrap_or_else(|| NameSet::from_iter([name.clone()]));
        let members = self.members(dataset, &names)?;
        let removal = PlayerRemoval::plan(dataset, names, &members)?;
        if !is_known && !removal.is_mentioned(dataset)? {
            return Err(PlayerList::of(dataset)?.unknown(&self.name).into());
        }
        lock.map(|lock| lock.remove_player(&removal)).transpose()?;

        let (games, kept) = (removal.games.count(), removal.games_kept());
        let verb = if lock.is_some() { "Removed" } else { "Would remove" };
        let mut lines = vec![format!("{verb} {name}, with {}.", count(games, "game"))];
        if kept > 0 {
            lines.push(format!("Kept without the name: {} against members.", count(kept, "game")));
        } else if games > 0 && members.keys().next().is_none() {
            let advice = "`--keep-against FILE` keeps the games against the players in that file";
            lines.push(format!(
                "No members are known, so the opponents lose the games too; {advice}."
            ));
        }
        if removal.files_set_aside > 0 {
            let files = count(removal.files_set_aside, "damaged file");
            lines.push(format!("{verb} work/set-aside, whose {files} may hold the name."));
        }
        if lock.is_some() {
            let undo = context.command(&format!("remove player {} --undo", quoted(&self.name)));
            lines.push(format!("Imports and fetches leave the player out until `{undo}`."));
        }
        let json =
            json!({"dry_run": lock.is_none(), "games": games, "games_kept": kept, "runs": []});
        context.print(lines.join("\n"), || json)
    }

    /// The night's players and those of `--keep-against`, without the one who leaves.
    fn members(&self, dataset: &Dataset, leaving: &NameSet) -> Result<NameSet> {
        let listed = self.keep_against.as_deref().map(roster::read).transpose()?;
        let listed = Aliases::read(dataset)?.widen(&listed.unwrap_or_default());
        let nightly = Members(dataset).read()?;
        let full_names = listed.keys().chain(nightly.keys()).flat_map(PlayerName::full_names);
        Ok(full_names.filter(|member| !leaving.overlaps(member)).collect())
    }
}

/// Every name of the player, if they have games, aliases or rejects, or were removed before.
fn known_names(dataset: &Dataset, name: &PlayerName) -> Result<Option<NameSet>> {
    let (aliases, given) = (Aliases::read(dataset)?, std::slice::from_ref(name));
    let mut fitting = PlayerLookup::of(dataset, given)?.fitting(name);
    fitting.extend(RemovedPlayers::read(dataset)?.fitting(name));
    let main_names = aliases.main_names();
    if fitting.is_empty() {
        fitting.extend(name.full_names().filter(|full| !main_names.group_of(full).is_empty()));
    }
    if fitting.is_empty() {
        fitting = players_with_rejects(dataset, name)?;
        if fitting.iter().any(|own| !own.is_bare()) {
            fitting.retain(|own| !own.is_bare());
        } else if !fitting.is_empty() {
            fitting = given.to_vec();
        }
    }
    let people: BTreeMap<_, _> = fitting.iter().map(|own| (main_names.key_of(own), own)).collect();
    if people.len() > 1 {
        return Err(AmbiguousPlayer::new(name, people.into_values()).into());
    }
    Ok((!fitting.is_empty()).then(|| aliases.widen(&fitting)))
}

fn undo(
    context: &Context,
    dataset: &Dataset,
    lock: Option<&Exclusive>,
    name: &PlayerName,
) -> Result<()> {
    match &RemovedPlayers::read(dataset)?.fitting(name)[..] {
        [] => return Err(Usage(format!("no player `{name}` was removed from this dataset")).into()),
        [player] => lock.map(|lock| lock.lift_removal(player)).transpose()?,
        players => return Err(AmbiguousPlayer::new(name, players).into()),
    };
    let verb = if lock.is_some() { "Lifted" } else { "Would lift" };
    let text = format!(
        "{verb} the removal of {name}. To get the games back, import their files again, or use \
         `koga fetch --again`."
    );
    context.print(text, || json!({"dry_run": lock.is_none(), "games": 0, "runs": []}))
}
