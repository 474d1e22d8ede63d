//! The same filter chooses the same games in every command. tests/pages checks the pages.

use std::collections::BTreeSet;

use crate::support::{QUICK, Sandbox};

/// Each game's id, date and time control. In all of them, `a` walks into a mate in one.
const GAMES: [(&str, &str, &str); 6] = [
    ("fulldate", "1985.09.03", "300+0"),
    ("monthonl", "1985.09.??", "600+0"),
    ("yearonly", "1985.??.??", "300+0"),
    ("yearlast", "1979.??.??", "300+0"),
    ("undated1", "????.??.??", "300+0"),
    ("nospeed1", "1986.01.01", "?"),
];

fn pgn() -> String {
    let game = |(id, date, clock)| {
        format!(
            "[Event \"Rated game\"]\n[Site \"https://lichess.org/{id}\"]\n[Date \"{date}\"]\n\
             [White \"b\"]\n[Black \"a\"]\n[TimeControl \"{clock}\"]\n\n\
             1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0\n\n"
        )
    };
    GAMES.map(game).concat()
}

fn ids_in(text: &str) -> BTreeSet<&'static str> {
    GAMES.iter().map(|game| game.0).filter(|id| text.contains(id)).collect()
}

#[test]
fn import_cards_xray_and_every_export_choose_the_same_games() {
    let all = Sandbox::with_games(&pgn());
    all.koga(&format!("run games.pgn {QUICK}"));
    for (flags, expected) in [
        ("--since 1980-01-01", "fulldate monthonl yearonly nospeed1"),
        ("--since 1985-09-01 --until 1985-09-30", "fulldate monthonl"),
        ("--since 1985-09-02", "fulldate nospeed1"),
        ("--until 1985-12-30", "fulldate monthonl yearlast"),
        ("--speed blitz --until 1985-12-31", "fulldate yearonly yearlast"),
    ] {
        let expected = ids_in(expected);
        let part = Sandbox::with_games(&pgn());
        part.koga(&format!("import games.pgn {flags}"));
        assert_eq!(ids_in(&part.koga("export pgn").stdout), expected, "import {flags}");
        for command in [
            "cards blunders",
            "cards blunders --player a",
            "xray a --drilldown all",
            "export pgn",
            "export csv",
            "export html --player a",
        ] {
            let chosen = ids_in(&all.koga(&format!("{command} {flags}")).stdout);
            assert_eq!(chosen, expected, "{command} {flags}");
        }
        assert_eq!(all.json(&format!("xray a {flags}"))["games"], expected.len(), "xray {flags}");
    }
}
