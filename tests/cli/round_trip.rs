//! A game keeps its id through `export pgn`, however its tags were written.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::Value;

use crate::support::Sandbox;

#[rustfmt::skip]
const DATES: &[&str] = &[
    "2024.05.03", "2024.5.03", "2024/05/3", "2024-5.3", "02024.005.03", "+2024.+5.3", "2024.06.04",
    "2024.??.??", "03.05.2024", "????.??.??", "?", "",
];
#[rustfmt::skip]
const TEXTS: &[&str] = &[
    "a", "b", "?", "", " a ", "Zoe\u{308}", "a\u{a0}b", r#"The \"Mill\""#, r#"The "Mill""#, r"D:\pgn\",
    r"O\'Neil", r"a\\\\b", "wrapped\nline", "a\\\"] [b\x0c", "\u{feff}a", "????.??.??",
];
#[rustfmt::skip]
const TAGS: &[(&[&str], &[&str])] = &[
    (&["Date", "DATE", "UTCDate"], DATES),
    (&["Date"], DATES),
    (&["White", "white", "Black", "Round", "round", "Site", "Annotator", "KogaId"], TEXTS),
    (&["TimeControl", "timecontrol"], &["300+0", "90+30", "-", "?", "????.??.??"]),
    (&["Time", "UTCTime"], &["01:02:03", "1:2:3", "?"]),
    (&["Variant"], &["?", "Chess960", "Standard"]),
    (&["FEN", "fen"], &["?", "startpos", "4k3/pppp4/8/8/8/8/PPPP4/4K3 w KQ - 0 1"]),
];

/// Tag sections in which tags repeat, disagree and are spelled in every way that is read.
fn tag_sections(count: usize) -> Vec<String> {
    let tag = select(TAGS).prop_flat_map(|(names, values)| (select(names), select(values)));
    let line = tag.prop_map(|(name, value)| format!("[{name} \"{value}\"]\n"));
    let sections = vec(vec(line, 1..8).prop_map(|lines| lines.concat()), count);
    sections.new_tree(&mut TestRunner::deterministic()).unwrap().current()
}

fn games(sandbox: &Sandbox) -> Vec<Value> {
    let columns = "game_id, white, black, date::text as date, variant, start_fen";
    sandbox.sql(&format!("select {columns} from games order by game_id"))
}

#[test]
fn an_exported_game_comes_back_as_the_same_game() {
    let mut pgn = String::new();
    for (number, tags) in tag_sections(600).iter().enumerate() {
        // A site's address is hidden behind an unknown one in some games.
        let link = format!("[Link \"?\"]\n[Link \"https://lichess.org/game{number:04}\"]\n");
        let link = if number % 20 == 0 { &link } else { "" };
        pgn += &format!("[Event \"{number}\"]\n{tags}{link}\n1. c4 c5 1-0\n\n");
    }
    let first = Sandbox::with_games(&pgn);
    assert_eq!(first.json("import games.pgn")["added"], 600);
    let exported = first.koga("export pgn").stdout;
    first.write("exported.pgn", &exported);
    assert_eq!(first.json("import exported.pgn")["duplicates"], 600);

    let second = Sandbox::with_games(&exported);
    second.koga("import games.pgn");
    let (originals, copies) = (games(&first), games(&second));
    assert_eq!(copies.len(), originals.len());
    for (mut copy, original) in copies.into_iter().zip(originals) {
        // Where an unknown date stood before a known one, the export keeps only the known one.
        if original["date"].is_null() {
            copy["date"] = Value::Null;
        }
        assert_eq!(copy, original);
    }
    first.write("twice.pgn", second.koga("export pgn").stdout);
    assert_eq!(first.json("import twice.pgn")["duplicates"], 600);
}

#[test]
fn ids_are_those_of_the_first_release_and_an_edited_export_is_a_new_game() {
    let game = |date| format!("[Date \"{date}\"]\n[White \"a\"]\n\n1. c4 c5 1-0\n\n");
    let sandbox = Sandbox::with_games(&["2024.5.03", "2024-5.3"].map(game).concat());
    sandbox.koga("import games.pgn");
    let ids: Vec<Value> = games(&sandbox).iter().map(|game| game["game_id"].clone()).collect();
    assert_eq!(ids, ["6697b80b5382b6f2", "e12192b4750e582e"]);

    let exported = sandbox.koga("export pgn").prints("[Date \"2024.5.03\"]").stdout;
    assert_eq!(exported.matches("KogaId").count(), 1);
    sandbox.write("edited.pgn", exported.replace(" c5 ", " e5 "));
    assert_eq!(sandbox.json("import edited.pgn")["added"], 2);
}
