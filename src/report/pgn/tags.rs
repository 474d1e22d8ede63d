//! A game's tags, such that importing them gives the same game under the same id.

use crate::chess::{Game, Variant, date_formats};
use crate::ingest::{ID_TAG, PgnBuilder, id_with_tags};

pub(super) const ANNOTATOR: &str = "koga";
pub(super) const NO_DATE: &str = "????.??.??";
pub(super) const STANDARD_DATE: &str = "%Y.%m.%d";
const ROSTER: [&str; 7] = ["Event", "Site", "Date", "Round", "White", "Black", "Result"];

type TagList = Vec<(String, String)>;

/// An id is a hash of the tags as they were written, but the dataset keeps only what they mean. So
/// the date is spelled in the way that gives the same id, and if no usual way does, a tag holds the id.
pub(super) fn section(game: &Game, is_annotated: bool) -> String {
    let id_of = |tags: &TagList| id_with_tags(&written(tags), game);
    let mut spellings = date_formats().chain([NO_DATE.to_owned()]).map(|form| tags(game, &form));
    let same_id = spellings.find(|tags| id_of(tags).is_some_and(|id| id == game.id));
    let mut tags = same_id.unwrap_or_else(|| {
        let mut tags = tags(game, STANDARD_DATE);
        let id_tag = id_of(&tags).map(|other| (ID_TAG.to_owned(), format!("{} {other}", game.id)));
        tags.extend(id_tag);
        tags
    });
    if is_annotated {
        sign(&mut tags);
    }
    written(&tags)
}

fn written(tags: &TagList) -> String {
    let mut pgn = PgnBuilder::default();
    tags.iter().for_each(|(name, value)| pgn.tag(name, value));
    pgn.finish()
}

/// Sets the Annotator tag, so that an import does not mistake these evals for Lichess's.
fn sign(tags: &mut TagList) {
    tags.retain(|(name, value)| !(name == "Annotator" && value == ANNOTATOR));
    for (name, _) in tags.iter_mut().filter(|(name, _)| name.eq_ignore_ascii_case("Annotator")) {
        *name = "SourceAnnotator".to_owned();
    }
    tags.push(("Annotator".to_owned(), ANNOTATOR.to_owned()));
}

fn tags(game: &Game, date_form: &str) -> TagList {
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
        ("UTCDate", date(STANDARD_DATE).filter(|_| is_utc)),
        ("UTCTime", time.filter(|_| is_utc)),
        ("WhiteElo", white.elo.map(|elo| elo.to_string())),
        ("BlackElo", black.elo.map(|elo| elo.to_string())),
        ("TimeControl", game.time_control.as_ref().map(ToString::to_string)),
    ];
    let mut tags: TagList =
        held.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect();
    // An unknown FEN or Variant, or another name for Chess960, would stand in the way of the tag
    // that the game needs.
    let is_left_out = |name: &str, value: &str| {
        let is = |known: &str| name.eq_ignore_ascii_case(known);
        // A game against chess.com's coach has the address of a stranger's game, and no link.
        is(ID_TAG)
            || (is("Link") && game.link.is_none() && value.contains("chess.com/game/daily/"))
            || ((is("FEN") || is("Variant")) && matches!(value, "" | "?"))
            || (is("Variant") && game.variant == Variant::Chess960 && value != "Chess960")
    };
    for (name, value) in game.tags.iter().filter(|(name, value)| !is_left_out(name, value)) {
        let known = ROSTER.iter().find(|known| known.eq_ignore_ascii_case(name));
        let name = known.map_or(name.as_str(), |known| known);
        if tags.iter().all(|(own, _)| own != name) {
            tags.push((name.to_owned(), value.to_string()));
        }
    }
    let mut needed = ROSTER.map(|name| (name, "?")).to_vec();
    needed.extend(
        game.start_fen.as_deref().into_iter().flat_map(|fen| [("SetUp", "1"), ("FEN", fen)]),
    );
    needed.extend((game.variant == Variant::Chess960).then_some(("Variant", "Chess960")));
    for (name, value) in needed {
        if tags.iter().all(|(own, _)| !own.eq_ignore_ascii_case(name)) {
            tags.push((name.to_owned(), value.to_owned()));
        }
    }
    tags.sort_by_key(|(name, _)| ROSTER.iter().position(|own| own == name).unwrap_or(ROSTER.len()));
    tags
}
