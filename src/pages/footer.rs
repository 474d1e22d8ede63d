//! Which games the pages cover, in a player's words.

use crate::filter::GameFilter;
use crate::store::Tally;
use crate::tabs::Reason;
use crate::words::{count, number};

/// For a server's pages.
pub fn coverage_in_words((tally, waiting): &(Tally, u64)) -> String {
    let mut text = format!("These pages cover {}", count(tally.games, "game"));
    if *waiting > 0 {
        text += &format!(", and {} more will follow once analysed", number(*waiting));
    }
    if let games @ 1.. = tally.left_out.values().sum() {
        let games = count(games, "game");
        text +=
            &format!(". No cards are made for {games}, because of speed, variant or being casual");
    }
    if tally.without_lines > 0 {
        let games = count(tally.without_lines, "game");
        text += &format!(". Many cards are missing in {games} that the engine has yet to search");
    }
    text + "."
}

/// For a single file, which holds `games` that pass `filter`.
pub(super) fn selection_in_words(games: u64, filter: &GameFilter, player: Option<&str>) -> String {
    let speeds: Vec<String> = filter.speeds.iter().map(ToString::to_string).collect();
    let conditions = [
        player.map(|name| format!(" of {name}")),
        (!filter.ids.is_empty()).then(|| ", chosen singly".to_owned()),
        (!speeds.is_empty()).then(|| format!(", only {}", speeds.join(" and "))),
        filter.since.map(|day| format!(", since {day}")),
        filter.until.map(|day| format!(", until {day}")),
    ];
    let conditions: String = conditions.into_iter().flatten().collect();
    format!("This file holds {}{conditions}.", count(games, "game"))
}

/// The games that get no cards for this reason.
pub(super) fn kind_of_game(reason: Reason) -> &'static str {
    match reason {
        Reason::Casual => "casual games",
        Reason::Speed => "games at this speed",
        Reason::Variant => "games of this variant",
        _ => "games like this one",
    }
}
