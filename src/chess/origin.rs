//! Where a game was played, as its tags tell it: the kind of site, and the game's id and link there.

use compact_str::format_compact;

use super::GameId;

/// A longer address is not kept as a game's link, since every card repeats the link.
const LINK_BYTES: usize = 1 << 10;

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
    /// The id that the game has in a dataset of format 1, where that differs from today's.
    pub former_id: Option<GameId>,
}

impl GameOrigin {
    /// `tag` gives the value of the game's tag with a given name.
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

/// The path of `url`, if it is an address on `host` or on one of its subdomains.
pub fn path_on<'a>(host: &str, url: &'a str) -> Option<&'a str> {
    let rest = url.strip_prefix("https://").or(url.strip_prefix("http://")).unwrap_or(url);
    let (name, path) = rest.split_once('/').unwrap_or((rest, ""));
    let subdomain = name.strip_suffix(host)?;
    let is_label = |label: &str| label.bytes().all(|b| b.is_ascii_alphanumeric());
    (subdomain.is_empty() || subdomain.strip_suffix('.').is_some_and(is_label)).then_some(path)
}

/// The id of the game at an address on Lichess or chess.com.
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
    url.len() <= LINK_BYTES
        && url
            .strip_prefix("https://")
            .is_some_and(|rest| !rest.is_empty() && rest.bytes().all(plain))
}
