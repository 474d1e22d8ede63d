//! Where a game comes from, and the id that makes two copies of it one game.

use compact_str::format_compact;
use shakmaty::uci::UciMove;
use xxhash_rust::xxh3::xxh3_64;

use super::limits;
use super::pgn::TagSection;
use crate::chess::{Game, GameId};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SiteKind {
    /// A game played on Lichess.
    Lichess,
    /// A study or a broadcast there, which may have been played anywhere.
    LichessPage,
    /// Another server, whose time controls are in seconds.
    Server,
    Other,
    Unnamed,
}

pub struct GameOrigin {
    pub site: SiteKind,
    /// The id that the site gave the game.
    pub id: Option<GameId>,
    pub link: Option<String>,
    /// The id under which format 1 stored the game, if that is another one.
    pub former_id: Option<GameId>,
}

impl GameOrigin {
    pub fn of(tags: &TagSection) -> GameOrigin {
        GameOrigin::of_tags(|name| tags.get(name))
    }

    pub fn of_tags<'a>(tag: impl Fn(&str) -> Option<&'a str>) -> GameOrigin {
        let names = ["Site", "Link", "LichessURL", "GameURL", "ChapterURL"];
        let places = || names.into_iter().filter_map(&tag);
        if let Some(origin) = places().find_map(|url| lichess_game(url).or_else(|| chesscom(url))) {
            // chess.com gives a game against its coach the address of a stranger's daily game.
            if origin.site == SiteKind::Server && tag("Event") == Some("Play vs Coach") {
                return GameOrigin { id: None, link: None, former_id: origin.id, ..origin };
            }
            return origin;
        }
        let place = places().next().map(str::to_lowercase);
        let site = match place.as_deref() {
            None | Some("-") => SiteKind::Unnamed,
            Some(place) if path_on("lichess.org", place).is_some() => SiteKind::LichessPage,
            Some(place) if SERVERS.iter().any(|server| place.contains(server)) => SiteKind::Server,
            Some("fics" | "icc") => SiteKind::Server,
            Some(_) => SiteKind::Other,
        };
        let number = tag("FICSGamesDBGameNo").filter(|number| is_number(number));
        // When the Site tag is an address, it is usually a front page and not a link to the game.
        let page = tag("Site").filter(|_| site == SiteKind::LichessPage);
        let mut pages = names[1..].iter().filter_map(|name| tag(name)).chain(page);
        GameOrigin {
            site,
            id: number.map(|number| format_compact!("fics-{number}").into()),
            link: pages.find(|url| is_plain_address(url)).map(String::from),
            former_id: None,
        }
    }
}

const SERVERS: [&str; 7] = [
    "chess.com",
    "freechess.org",
    "chessclub.com",
    "internet chess",
    "playchess",
    "chess24",
    "chesskid",
];

/// What follows `host` in an address on it.
pub fn path_on<'a>(host: &str, url: &'a str) -> Option<&'a str> {
    let rest = url.strip_prefix("https://").or(url.strip_prefix("http://")).unwrap_or(url);
    let (name, path) = rest.split_once('/').unwrap_or((rest, ""));
    let subdomain = name.strip_suffix(host)?;
    let is_label = |label: &str| label.bytes().all(|b| b.is_ascii_alphanumeric());
    (subdomain.is_empty() || subdomain.strip_suffix('.').is_some_and(is_label)).then_some(path)
}

/// The id of the game at an address on Lichess or chess.com.
#[cfg(feature = "cli")]
pub fn id_in_link(url: &str) -> Option<GameId> {
    lichess_game(url).or_else(|| chesscom(url))?.id
}

fn lichess_game(url: &str) -> Option<GameOrigin> {
    const PAGES: [&str; 5] = ["analysis", "training", "practice", "streamer", "insights"];
    let path = path_on("lichess.org", url)?.split(['#', '?']).next()?;
    let (name, side) = path.split_once('/').unwrap_or((path, ""));
    // A player's own address adds four characters to the game's.
    let is_game = matches!(name.len(), 8 | 12)
        && name.bytes().all(|b| b.is_ascii_alphanumeric())
        && matches!(side, "" | "white" | "black")
        && !PAGES.contains(&name);
    let id = name.get(..8).filter(|_| is_game)?;
    let link = ["https://lichess.org/", id].concat();
    Some(GameOrigin {
        site: SiteKind::Lichess,
        id: Some(id.into()),
        link: Some(link),
        former_id: None,
    })
}

fn chesscom(url: &str) -> Option<GameOrigin> {
    let path = path_on("chess.com", url)?.split(['#', '?']).next()?;
    let parts: Vec<_> = path.split('/').filter(|&part| !matches!(part, "" | "analysis")).collect();
    // Live and daily games are numbered apart.
    let (kind, prefix, number) = match parts[..] {
        ["game", "live", n, ..] | ["live", "game", n] | ["game", n] => ("live", "chesscom", n),
        ["game", "daily", n, ..] | ["daily", "game", n] => ("daily", "chesscom-daily", n),
        _ => return None,
    };
    is_number(number).then(|| GameOrigin {
        site: SiteKind::Server,
        id: Some(format_compact!("{prefix}-{number}").into()),
        link: Some(format!("https://www.chess.com/game/{kind}/{number}")),
        former_id: None,
    })
}

fn is_number(text: &str) -> bool {
    (1..=20).contains(&text.len()) && text.bytes().all(|b| b.is_ascii_digit())
}

fn is_plain_address(url: &str) -> bool {
    let plain = |b: u8| b.is_ascii_alphanumeric() || b"-._~:/?#&=%+".contains(&b);
    url.len() <= limits::NAME_BYTES
        && url
            .strip_prefix("https://")
            .is_some_and(|rest| !rest.is_empty() && rest.bytes().all(plain))
}

/// The tag by which an export keeps a game's id, where its other tags would give another. Its value
/// is the id and then that other one, so it has no effect on a game that was edited since.
pub const ID_TAG: &str = "KogaId";

/// A game's id: its site's, or else a hash of its tags and moves, unless an [`ID_TAG`] overrides it.
pub fn game_id(tags: &TagSection, site_id: Option<GameId>, game: &Game) -> GameId {
    let is_id = |id: &str| {
        (1..=40).contains(&id.len()) && id.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'-')
    };
    let own = site_id.unwrap_or_else(|| {
        hashed_id(HASHED_TAGS.map(|name| tags.get(name).unwrap_or_default()), game)
    });
    match tags.get(ID_TAG).and_then(|value| value.split_once(' ')) {
        Some((exported, check)) if own == check && is_id(exported) => exported.into(),
        _ => own,
    }
}

/// The id that importing `game` would give it, if it had this tag section.
pub fn id_with_tags(section: &str, game: &Game) -> Option<GameId> {
    let (tags, _) = TagSection::read(section).ok()?;
    Some(game_id(&tags, GameOrigin::of(&tags).id, game))
}

pub const HASHED_TAGS: [&str; 8] =
    ["Event", "Site", "Date", "Round", "White", "Black", "TimeControl", "FEN"];

/// The id of a game with these values of [`HASHED_TAGS`]. Stored games have these ids, so this
/// function must never change.
pub fn hashed_id(values: [&str; HASHED_TAGS.len()], game: &Game) -> GameId {
    let mut bytes = Vec::with_capacity(256 + 3 * game.moves.len());
    for value in values {
        let value = if value == "????.??.??" { "" } else { value };
        bytes.extend((value.len() as u32).to_le_bytes());
        bytes.extend(value.as_bytes());
    }
    bytes.extend(<&str>::from(game.variant).as_bytes());
    for uci in &game.moves {
        if let UciMove::Normal { from, to, promotion } = *uci {
            bytes.extend([from as u8, to as u8, promotion.map_or(0, |role| role as u8)]);
        }
    }
    format_compact!("{:016x}", xxh3_64(&bytes)).into()
}
