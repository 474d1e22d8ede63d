//! Keeps removed players out: every game and every reject is checked here, and is dropped or loses
//! the player's name.

use shakmaty::Color;

use super::RemovedPlayers;
use crate::chess::{Flag, Game, NameSet, PlayerName, Site};
use crate::store::disk::reader::Reader;
use crate::store::error::Result;
use crate::store::tables::rejects::reject_files;
use crate::store::{Dataset, Members, RejectRow};

/// Every game and reject passes it on the way in, and a removal passes the stored ones through it.
pub struct Gate {
    pub(in crate::store) removed: RemovedPlayers,
    members: NameSet,
}

impl Gate {
    pub fn of(dataset: &Dataset) -> Result<Gate> {
        Gate::for_players(dataset, RemovedPlayers::read(dataset)?)
    }

    pub(in crate::store) fn for_players(
        dataset: &Dataset,
        removed: RemovedPlayers,
    ) -> Result<Gate> {
        let members =
            if removed.is_empty() { NameSet::default() } else { Members(dataset).read()? };
        Ok(Gate { removed, members })
    }

    /// Whether the game may be stored. A removed player's may only if it is a member's too, and it
    /// then loses the name.
    pub fn admit(&self, game: &mut Game) -> bool {
        if self.removed.is_empty() {
            return true;
        }
        let site = game.site();
        let names = game.players.as_ref().map(|own| Some(PlayerName::on(site, own.name.as_ref()?)));
        for side in Color::ALL {
            let Some(player) = names[side].as_ref().filter(|own| self.removed.has(own)) else {
                continue;
            };
            let is_member = |own: &PlayerName| {
                !self.removed.has(own)
                    && (self.members.overlaps(own) || self.removed.keeps_games(player, own))
            };
            if !names[!side].as_ref().is_some_and(is_member) {
                return false;
            }
            self.make_nameless(game, side);
        }
        self.scrub_tags(game, |tag| tag.starts_with("Annotator"));
        true
    }

    /// Tags such as `WhiteFideId` and `WhiteUrl` tell who a player is as well as the name does.
    fn make_nameless(&self, game: &mut Game, side: Color) {
        let is_personal = |tag: &str| {
            let tag = tag.to_ascii_lowercase();
            tag.strip_prefix(side.fold_wb("white", "black"))
                .is_some_and(|rest| rest != "ratingdiff")
        };
        game.players[side].name = None;
        game.flags.push(Flag::removed(side));
        game.tags.retain(|(tag, _)| !is_personal(tag));
        // An account's name can be any word, and a site's address is not about the player.
        let has_site = game.site().is_some();
        self.scrub_tags(game, |tag| !(has_site && ["Site", "Link"].contains(&tag)));
        game.link.take_if(|link| !has_site && self.removed.scrub(link));
    }

    fn scrub_tags(&self, game: &mut Game, is_chosen: impl Fn(&str) -> bool) {
        for (_, value) in game.tags.iter_mut().filter(|(tag, _)| is_chosen(tag)) {
            let mut text = value.to_string();
            if self.removed.scrub(&mut text) {
                *value = text.into();
            }
        }
    }

    /// `None` for a removed player's reject. Any other loses its mentions of removed players.
    pub fn admit_reject(&self, mut row: RejectRow) -> Option<RejectRow> {
        if self.removed.is_empty() {
            return Some(row);
        }
        let players = players_in_reject(&row.text);
        if players.iter().any(|player| self.removed.has(player)) {
            return None;
        }
        // A player who has the same name on another site keeps it.
        if !players.iter().any(|player| self.removed.has(&player.bare())) {
            self.removed.scrub(&mut row.text);
            self.removed.scrub(&mut row.reason);
            self.removed.scrub_file_name(&mut row.file);
        }
        Some(row)
    }
}

/// The players whom `name` fits in the dataset's rejects.
pub fn players_with_rejects(dataset: &Dataset, name: &PlayerName) -> Result<Vec<PlayerName>> {
    let mut found = Vec::new();
    for path in reject_files(dataset)? {
        for row in Reader::<RejectRow>::checked(&path)? {
            found
                .extend(players_in_reject(&row?.text).into_iter().filter(|own| own.overlaps(name)));
        }
    }
    Ok(found)
}

/// The players in the text of a rejected game, be it PGN with sloppy tags or a site's JSON. Their
/// names are bare unless the text has the address of a site.
fn players_in_reject(text: &str) -> Vec<PlayerName> {
    let in_tags = text.split('[').skip(1).filter_map(|tag| {
        let tag = tag.trim_start();
        let (name, rest) = tag.split_at(tag.find(|c: char| !c.is_alphanumeric())?);
        let value = rest.split([']', '\n', '\r']).next()?.trim().trim_matches(['"', '\'']);
        ["white", "black"].contains(&name.to_ascii_lowercase().as_str()).then_some(value)
    });
    let pieces: Vec<&str> = text.split('"').map(str::trim).collect();
    let in_json = pieces.windows(3).filter(|run| matches!(run, ["name" | "username", ":", _]));
    let lower = text.to_ascii_lowercase();
    let hosts = [("lichess.org", Site::Lichess), ("chess.com", Site::Chesscom)];
    let site = hosts.into_iter().find(|(host, _)| lower.contains(host)).map(|(_, site)| site);
    let names = in_tags.chain(in_json.map(|run| run[2])).map(|name| PlayerName::on(site, name));
    names.map(|name| if site.is_some() { name } else { name.bare() }).collect()
}
