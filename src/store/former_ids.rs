//! Recognises a game that is stored under another id or name than importing it gives today.
//!
//! Formats 1 and 2 read all text that was not UTF-8 as Windows-1252, which garbled names in other
//! alphabets, and so changed the ids that are hashed from them. Format 1 also gave games against
//! chess.com's coach a wrong id. Without this, importing such a game again would store it twice.

use encoding_rs::{
    BIG5, EUC_JP, EUC_KR, Encoding, GBK, IBM866, ISO_8859_2, ISO_8859_5, ISO_8859_6, ISO_8859_7,
    ISO_8859_8, KOI8_U, SHIFT_JIS, WINDOWS_874, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252,
    WINDOWS_1253, WINDOWS_1254, WINDOWS_1255, WINDOWS_1256, WINDOWS_1257,
};

use crate::chess::{Game, GameId, GameOrigin, HASHED_TAGS, date_formats, hashed_id};

/// The code pages that a file may have had when koga 0.2 read it as Windows-1252.
#[rustfmt::skip]
const CODE_PAGES: [&Encoding; 20] = [
    WINDOWS_1250, WINDOWS_1251, WINDOWS_1253, WINDOWS_1254, WINDOWS_1255, WINDOWS_1256,
    WINDOWS_1257, WINDOWS_874, ISO_8859_2, ISO_8859_5, ISO_8859_6, ISO_8859_7, ISO_8859_8, KOI8_U,
    IBM866, GBK, BIG5, SHIFT_JIS, EUC_JP, EUC_KR,
];

/// The id under which format 1 stored this game, if that is not its id today.
pub fn former_id(game: &Game) -> Option<GameId> {
    game.id.is_hash().then(|| GameOrigin::of_tags(|name| game.tag(name)).former_id)?
}

/// The game as it would have been stored with garbled tags: one copy for each code page that its
/// file may have had.
pub fn garbled_copies(game: &Game) -> Vec<Game> {
    if !game.id.is_hash() || HASHED_TAGS.iter().filter_map(|name| value(game, name)).all(is_western)
    {
        return Vec::new();
    }
    let id_of = |game: &Game, date: &str| {
        let text = |name| if name == "Date" { date } else { value(game, name).unwrap_or_default() };
        hashed_id(HASHED_TAGS.map(text), game)
    };
    let Some(date) = date_spellings(game).into_iter().find(|date| id_of(game, date) == game.id)
    else {
        return Vec::new();
    };
    let garbled_in = |code_page| {
        let mut copy = game.clone();
        for name in copy.players.iter_mut().filter_map(|player| player.name.as_mut()) {
            *name = garbled(name, code_page)?.into();
        }
        let is_hashed = |name: &str| HASHED_TAGS.iter().any(|own| own.eq_ignore_ascii_case(name));
        for (_, text) in copy.tags.iter_mut().filter(|(name, _)| is_hashed(name)) {
            *text = garbled(text, code_page)?.into();
        }
        if let Some(text) = &mut copy.time_control {
            *text = garbled(text, code_page)?.into();
        }
        copy.id = id_of(&copy, &garbled(&date, code_page)?);
        Some(copy)
    };
    CODE_PAGES.into_iter().filter_map(garbled_in).collect()
}

/// The garbled spellings under which a name may have been stored.
pub fn garbled_names(name: &str) -> impl Iterator<Item = String> {
    let code_pages = if is_western(name) { &[][..] } else { &CODE_PAGES[..] };
    code_pages.iter().filter_map(move |code_page| garbled(name, code_page))
}

fn is_western(text: &str) -> bool {
    !WINDOWS_1252.encode(text).2
}

/// `None` if the code page lacks a letter of the text.
fn garbled(text: &str, code_page: &'static Encoding) -> Option<String> {
    let (bytes, _, is_lossy) = code_page.encode(text);
    let misread = WINDOWS_1252.decode_without_bom_handling(&bytes).0;
    (!is_lossy).then(|| misread.replace('\u{a0}', " ").trim_ascii().to_owned())
}

fn value<'a>(game: &'a Game, name: &str) -> Option<&'a str> {
    match name {
        "White" => game.players.white.name.as_deref(),
        "Black" => game.players.black.name.as_deref(),
        "TimeControl" => game.time_control.as_deref(),
        _ => game.tag(name).filter(|&value| value != "?"),
    }
}

/// The ways in which the Date tag may have been written. The id is hashed from that text, but a
/// game keeps only the date.
fn date_spellings(game: &Game) -> Vec<String> {
    let spelled = date_formats().filter_map(|form| Some(game.date?.format(&form).to_string()));
    spelled.chain([game.tag("Date").unwrap_or_default().to_owned()]).collect()
}
