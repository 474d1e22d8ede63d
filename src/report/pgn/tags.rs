//! A game's tags, such that importing them gives the same game under the same id.

use crate::chess::Game;
use crate::ingest::id_from_tags;

const ANNOTATOR: &str = "koga";
const NO_DATE: &str = "????.??.??";
/// The ways in which a Date tag is read. An id is a hash of it as it was written.
const DATE_FORMS: [&str; 7] =
    ["%Y.%m.%d", "%Y-%m-%d", "%Y/%m/%d", "%Y.%-m.%-d", "%Y-%-m-%-d", "%Y/%-m/%-d", NO_DATE];
const ROSTER: [&str; 7] = ["Event", "Site", "Date", "Round", "White", "Black", "Result"];

type Tags = Vec<(String, String)>;

pub(super) fn section(game: &Game, is_annotated: bool) -> String {
    let keeps_id = |tags: &Tags| id_from_tags(|name| value(tags, name), game) == game.id;
    let same_id = DATE_FORMS.iter().map(|form| tags(game, form)).find(keeps_id);
    let mut tags = same_id.unwrap_or_else(|| tags(game, DATE_FORMS[0]));
    if is_annotated {
        sign(&mut tags);
    }
    let line = |(name, value): &(String, String)| {
        let value = value.replace('\\', "\\\\").replace('"', "\\\"").replace(['\n', '\r'], " ");
        format!("[{name} \"{value}\"]\n")
    };
    tags.iter().map(line).collect()
}

/// The signature is what keeps these evals from being taken for Lichess's.
fn sign(tags: &mut Tags) {
    tags.retain(|(name, value)| !(name == "Annotator" && value == ANNOTATOR));
    for (name, _) in tags.iter_mut().filter(|(name, _)| name.eq_ignore_ascii_case("Annotator")) {
        *name = "SourceAnnotator".to_owned();
    }
    tags.push(("Annotator".to_owned(), ANNOTATOR.to_owned()));
}

fn value<'a>(tags: &'a Tags, name: &str) -> Option<&'a str> {
    let says = |(own, value): &&(String, String)| {
        own.eq_ignore_ascii_case(name) && !matches!(value.as_str(), "" | "?")
    };
    tags.iter().find(says).map(|(_, value)| value.as_str())
}

fn tags(game: &Game, date_form: &str) -> Tags {
    let (white, black) = (&game.players.white, &game.players.black);
    let date = |form: &str| game.date.map(|date| date.format(form).to_string());
    let time = game.time.map(|time| time.to_string());
    // The date and the time are in UTC only if no other tag gives them.
    let is_utc = game.tag("Date").is_some()
        || date_form == NO_DATE
        || game.tag("Time").or(game.tag("StartTime")) != time.as_deref();
    let own_date = game.tag("Date").map(str::to_owned).or(date(date_form));
    let held = [
        ("Date", Some(own_date.unwrap_or(NO_DATE.to_owned()))),
        ("White", white.name.as_ref().map(ToString::to_string)),
        ("Black", black.name.as_ref().map(ToString::to_string)),
        ("Result", Some(game.result.map_or("*".to_owned(), |result| result.to_string()))),
        ("UTCDate", date(DATE_FORMS[0]).filter(|_| is_utc)),
        ("UTCTime", time.filter(|_| is_utc)),
        ("WhiteElo", white.elo.map(|elo| elo.to_string())),
        ("BlackElo", black.elo.map(|elo| elo.to_string())),
        ("TimeControl", game.time_control.as_ref().map(ToString::to_string)),
    ];
    let mut tags: Tags =
        held.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect();
    for (name, value) in &game.tags {
        let known = ROSTER.iter().find(|known| known.eq_ignore_ascii_case(name));
        let name = known.map_or(name.as_str(), |known| known);
        if tags.iter().all(|(own, _)| own != name) {
            tags.push((name.to_owned(), value.to_string()));
        }
    }
    // An Event, Site or Round of `?` would keep a longer copy of the game from being known.
    let mut needed = vec![("White", "?"), ("Black", "?")];
    needed.extend(
        game.start_fen.as_deref().into_iter().flat_map(|fen| [("SetUp", "1"), ("FEN", fen)]),
    );
    for (name, value) in needed {
        if tags.iter().all(|(own, _)| !own.eq_ignore_ascii_case(name)) {
            tags.push((name.to_owned(), value.to_owned()));
        }
    }
    tags.sort_by_key(|(name, _)| ROSTER.iter().position(|own| own == name).unwrap_or(ROSTER.len()));
    tags
}
