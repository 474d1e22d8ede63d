//! Clocks, dates, games and moves as people type them, in a flag or in a request to the API.

use chrono::NaiveDate;

use crate::chess::{GameId, PlayerName, id_in_link};
use crate::judge::Tab;

/// Seconds on a clock, as `20` or `1:30`.
pub fn clock(text: &str) -> Result<f64, String> {
    let part = |part: &str| part.parse::<f64>().ok().filter(|n| n.is_finite() && *n >= 0.0);
    let seconds = text.split(':').try_fold(0.0, |sum, next| Some(sum * 60.0 + part(next)?));
    seconds.ok_or_else(|| "give seconds, such as 20, or a clock, such as 1:30".to_owned())
}

pub fn date(text: &str) -> Result<NaiveDate, String> {
    let date = text
        .replace('.', "-")
        .parse()
        .ok()
        .filter(|_| text.len() >= 8 && text.as_bytes()[..4].iter().all(u8::is_ascii_digit));
    date.ok_or_else(|| "give a date as YYYY-MM-DD".to_owned())
}

/// A game's id, without any `#PLY`. It is given bare, or as a link to Lichess, to chess.com, or to
/// one of koga's own pages, served or exported.
pub fn game_id(text: &str) -> Result<GameId, String> {
    let on_lichess = || {
        let (_, path) = text.split_once("lichess.org/")?;
        Some(String::from_iter(path.chars().take_while(|&c| c != '#').take(8)).into())
    };
    let on_own_page = || {
        let (_, rest) =
            ["#game/", "#why/", "/game/"].into_iter().find_map(|page| text.rsplit_once(page))?;
        rest.split(['/', '?', '#']).next().map(GameId::from)
    };
    let bare = || text.split('#').next().unwrap_or_default().into();
    Ok(id_in_link(text).or_else(on_lichess).or_else(on_own_page).unwrap_or_else(bare))
}

/// A move, as `GAME#PLY` or as the id of one of its cards.
pub fn move_address(text: &str) -> Result<(GameId, usize), String> {
    let of_card = || {
        let (rest, tab) = text.rsplit_once('-')?;
        rest.rsplit_once('-').filter(|_| tab.parse::<Tab>().is_ok())
    };
    let ply = text.rsplit_once('#').or_else(of_card);
    let parsed = ply.and_then(|(game, ply)| Some((game, ply.parse().ok()?)));
    let (game, ply) = parsed.ok_or("give a game and a ply, such as ENPo6ReH#24")?;
    Ok((game_id(game)?, ply))
}

/// One name a line, as `NAME`, `lichess:NAME` or `chesscom:NAME`. `#` starts a comment. A name may
/// be in quotation marks, as a spreadsheet saves one with a comma, and can then hold a `#`.
pub fn player_names(text: &str) -> Vec<PlayerName> {
    let name = |line: &str| match line.trim().strip_prefix('"').and_then(|own| own.rsplit_once('"'))
    {
        Some((quoted, rest)) if rest.trim().is_empty() || rest.trim().starts_with('#') => {
            quoted.replace("\"\"", "\"")
        }
        _ => line.split('#').next().unwrap_or_default().to_owned(),
    };
    let names = text.split(['\n', '\r']).map(name);
    names.filter(|name| !name.trim().is_empty()).map(|name| PlayerName::from(name.trim())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_read_as_people_type_them() {
        assert_eq!(move_address("chesscom-77-24-tactics"), Ok(("chesscom-77".into(), 24)));
        assert_eq!(clock("1:30"), Ok(90.0));
        assert_eq!(date("2025.05.01").unwrap().to_string(), "2025-05-01");
        assert_eq!(game_id("https://lichess.org/ENPo6ReH/black#12").unwrap(), "ENPo6ReH");
    }

    #[test]
    fn a_game_is_known_by_any_link_to_it() {
        for (link, id) in [
            ("ENPo6ReH#12", "ENPo6ReH"),
            ("lichess.org/ENPo6ReHabcd", "ENPo6ReH"),
            ("https://www.chess.com/game/live/77?move=3", "chesscom-77"),
            ("https://www.chess.com/game/daily/77", "chesscom-daily-77"),
            ("http://127.0.0.1:5642/game/chesscom-77?side=black#12", "chesscom-77"),
            ("https://club.example/game/ENPo6ReH/why/12", "ENPo6ReH"),
            ("file:///home/game/ann.html#game/ENPo6ReH/12", "ENPo6ReH"),
            ("ann.html#why/ENPo6ReH/12", "ENPo6ReH"),
        ] {
            assert_eq!(game_id(link).unwrap(), id, "{link}");
        }
    }

    #[test]
    fn doubtful_values_are_refused() {
        assert!(clock("nan").is_err() && clock("1:").is_err());
        assert!(date("01.02.24").is_err() && date("2025-13-01").is_err());
    }

    #[test]
    fn a_line_is_a_name_with_or_without_its_site() {
        let text = "# the club\r\n\r\nRéti, Richard\r\nChess.com: b # new\r\nlichess:c\n\"#1, \"\"Kid\"\"\"";
        let names = Vec::from_iter(player_names(text).iter().map(ToString::to_string));
        assert_eq!(names, ["Réti, Richard", "chesscom:b", "lichess:c", "#1, \"Kid\""]);
    }
}
