//! The ids under which an older dataset may hold a game that has another id today.

use encoding_rs::{
    BIG5, EUC_JP, EUC_KR, Encoding, GBK, IBM866, ISO_8859_2, ISO_8859_5, ISO_8859_6, ISO_8859_7,
    ISO_8859_8, KOI8_U, SHIFT_JIS, WINDOWS_874, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252,
    WINDOWS_1253, WINDOWS_1254, WINDOWS_1255, WINDOWS_1256, WINDOWS_1257,
};

use super::identity::{GameOrigin, HASHED_TAGS, hashed_id};
use crate::chess::{Game, GameId};

/// The code pages that a file may have had when koga 0.2 read it as Windows-1252.
#[rustfmt::skip]
const CODE_PAGES: [&Encoding; 20] = [
    WINDOWS_1250, WINDOWS_1251, WINDOWS_1253, WINDOWS_1254, WINDOWS_1255, WINDOWS_1256,
    WINDOWS_1257, WINDOWS_874, ISO_8859_2, ISO_8859_5, ISO_8859_6, ISO_8859_7, ISO_8859_8, KOI8_U,
    IBM866, GBK, BIG5, SHIFT_JIS, EUC_JP, EUC_KR,
];

type HashedTags = [String; HASHED_TAGS.len()];

/// The id under which format 1 stored this game, if that is not its id today.
pub fn former_id(game: &Game) -> Option<GameId> {
    game.id.is_hash().then(|| GameOrigin::of_tags(|name| game.tag(name)).former_id)?
}

/// The ids that this game got if its tags were garbled, by reading them as Windows-1252.
pub fn garbled_ids(game: &Game) -> Vec<GameId> {
    let is_western = |name| value(game, name).is_none_or(|text| !WINDOWS_1252.encode(text).2);
    if !game.id.is_hash() || HASHED_TAGS.into_iter().all(is_western) {
        return Vec::new();
    }
    let id_of = |tags: &HashedTags| hashed_id(tags.each_ref().map(String::as_str), game);
    let mut spellings = date_spellings(game).into_iter().map(|date| {
        HASHED_TAGS.map(|name| match name {
            "Date" => date.clone(),
            _ => value(game, name).unwrap_or_default().to_owned(),
        })
    });
    let Some(tags) = spellings.find(|tags| id_of(tags) == game.id) else { return Vec::new() };
    let garbled_in = |code_page: &'static Encoding| {
        let encoded = tags.each_ref().map(|text| code_page.encode(text));
        encoded.iter().all(|(_, _, is_lossy)| !is_lossy).then(|| {
            encoded.map(|(bytes, ..)| {
                let text = WINDOWS_1252.decode_without_bom_handling(&bytes).0;
                text.replace('\u{a0}', " ").trim_ascii().to_owned()
            })
        })
    };
    CODE_PAGES.into_iter().filter_map(garbled_in).map(|tags| id_of(&tags)).collect()
}

fn value<'a>(game: &'a Game, name: &str) -> Option<&'a str> {
    match name {
        "White" => game.players.white.name.as_deref(),
        "Black" => game.players.black.name.as_deref(),
        "TimeControl" => game.time_control.as_deref(),
        _ => game.tag(name).filter(|&value| value != "?"),
    }
}

/// A game keeps its date, and not how the Date tag spelled it.
fn date_spellings(game: &Game) -> Vec<String> {
    let forms = ["%Y.%m.%d", "%Y.%-m.%-d", "%Y.%-m.%d", "%Y.%m.%-d"];
    let forms = forms.iter().flat_map(|form| [".", "-", "/"].map(|sign| form.replace('.', sign)));
    let spelled = forms.filter_map(|form| Some(game.date?.format(&form).to_string()));
    spelled.chain([game.tag("Date").unwrap_or_default().to_owned()]).collect()
}
