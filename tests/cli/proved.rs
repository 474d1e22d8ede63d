//! What the cards say, on the real engine's evidence and with either colour.

use std::sync::LazyLock;

use serde_json::Value;
use shakmaty::fen::Fen;
use shakmaty::uci::UciMove;
use shakmaty::{CastlingMode, Chess, Move, Position};

use crate::support::{Sandbox, game_from};

const CASES: &str = include_str!("../fixtures/cards.tsv");
const FORK: &str = "6k1/pp3pp1/7p/8/3n4/8/PP3PPP/2R1K3 w - - 0 30";

/// Each case's game id, position, move, tab, cause and words, for White and then for Black. Words that
/// end in a full stop must end the sentence.
fn cases() -> Vec<[String; 6]> {
    let rows = CASES.lines().skip(1).enumerate().flat_map(|(number, row)| {
        let [fen, played, tab, cause, words] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        let mut setup = fen.parse::<Fen>().unwrap().into_setup();
        setup.mirror();
        let mirrored = Fen::try_from_setup(setup).unwrap().to_string();
        let (white, black) = (format!("white{number:03}"), format!("black{number:03}"));
        [
            [&white, fen, played, tab, cause, words].map(str::to_owned),
            [&black, &mirrored, &flip(played), tab, cause, &flip(words)].map(str::to_owned),
        ]
    });
    rows.collect()
}

/// Turns every square in `text` upside down.
fn flip(text: &str) -> String {
    let flip = |(before, own): (char, char)| match (before, own) {
        ('a'..='h', '1'..='8') => char::from(b'1' + b'8' - own as u8),
        _ => own,
    };
    " ".chars().chain(text.chars()).zip(text.chars()).map(flip).collect()
}

static ANALYSED: LazyLock<Sandbox> = LazyLock::new(|| {
    let games = cases().into_iter().map(|[id, fen, played, ..]| game_from(&id, &fen, &played));
    let sandbox = Sandbox::with_games(&games.collect::<String>());
    sandbox.koga("run games.pgn --pipeline fast --nodes 3000 --workers 2");
    sandbox
});

#[test]
fn each_card_says_what_was_overlooked_with_either_colour() {
    let cards = ANALYSED.sql("select * from cards");
    let mut wrong = Vec::new();
    for [id, _, _, tab, cause, words] in cases() {
        let card = cards.iter().find(|card| card["game_id"] == id && card["tab"] == tab);
        let [own, sentence] = ["cause", "sentence"].map(|key| card.and_then(|c| c[key].as_str()));
        if own != Some(&cause) || !sentence.is_some_and(|own| format!("{own}.").contains(&words)) {
            wrong.push(format!("{id}: {own:?} {sentence:?}"));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_sentence_is_its_two_halves_and_only_a_proved_card_that_matters_is_confirmed() {
    assert_eq!(ANALYSED.count("cards where sentence <> why || '; ' || better"), 0);
    assert_eq!(ANALYSED.count("cards where confirmed <> (cause is not null and not minor)"), 0);
    assert_eq!(ANALYSED.count("cards where minor <> contains(why, 'little changes')"), 0);
    assert_eq!(ANALYSED.count("cards where minor and (cost >= 5 or cause = 'checkmate')"), 0);
    assert!(ANALYSED.count("cards where minor") > 0);
}

#[test]
fn no_other_move_allows_the_mate_that_a_card_is_about() {
    let sql = "select fen, other_moves from cards where cause = 'checkmate' and punished";
    let mut others = 0;
    for card in ANALYSED.sql(sql) {
        let fen: Fen = card["fen"].as_str().unwrap().parse().unwrap();
        let start: Chess = fen.into_position(CastlingMode::Standard).unwrap();
        for other in card["other_moves"].as_str().unwrap_or_default().split_whitespace() {
            let other = other.parse::<UciMove>().unwrap().to_move(&start).unwrap();
            let after = start.clone().play(other).unwrap();
            let mates = |&m: &Move| after.clone().play(m).unwrap().is_checkmate();
            assert!(!after.legal_moves().iter().any(mates), "{card}");
            others += 1;
        }
    }
    assert!(others > 0);
}

#[test]
fn explain_shows_each_defence_and_how_it_fails() {
    let [id, ..] = cases().into_iter().find(|case| case[1] == FORK).unwrap();
    let evidence = ANALYSED.json(&format!("explain {id}#1"))["evidence"].clone();
    let is_defence = |own: &&Value| {
        own["question"] == "Defences to the reply"
            && own["path"].as_str().unwrap().split(' ').count() == 2
    };
    let defences: Vec<_> = evidence.as_array().unwrap().iter().filter(is_defence).collect();
    assert!(defences.len() > 1, "{evidence}");
    assert!(
        defences
            .iter()
            .all(|own| own["outcome"].as_str().unwrap().starts_with("the opponent wins a rook"))
    );
    ANALYSED.koga(&format!("explain {id}#1")).prints("30...Nc2+ 31.Kd2");
}

#[test]
fn probes_are_a_table_like_any_other() {
    let sandbox = Sandbox::with_games(
        &["first001", "second02"].map(|id| game_from(id, FORK, "30. Ra1")).concat(),
    );
    sandbox.koga("run games.pgn --pipeline fast --nodes 3000");
    let probes =
        |sandbox: &Sandbox| sandbox.sql("select * from probes order by game_id, ply, path");
    let all = probes(&sandbox);
    assert_eq!(sandbox.count("(select distinct game_id, ply, path from probes)"), all.len() as u64);
    assert_eq!(sandbox.count("probes where ply = 0 and path = '0000 d4c2'"), 2);

    let merged = Sandbox::new();
    merged.koga(&format!("import {}", sandbox.path("koga-data").display()));
    assert_eq!(probes(&merged), all);

    sandbox.koga("remove game first001");
    assert_eq!(probes(&sandbox), all[all.len() / 2..]);
    sandbox.koga("verify");

    let analysis = all[0]["analysis"].as_str().unwrap();
    let file = format!("probes/{analysis}/000000.parquet");
    std::fs::remove_file(sandbox.path("koga-data").join(&file)).unwrap();
    std::fs::remove_dir_all(sandbox.path("koga-data/work")).unwrap();
    sandbox.attempt("verify").exits(1).prints(&file);

    merged.koga(&format!("remove analysis {analysis}"));
    assert_eq!(merged.count("probes"), 0);
}
