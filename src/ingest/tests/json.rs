//! Lichess's and chess.com's JSON.

use serde_json::{Value, json};

use super::reading::{check, game, outline, parse, records};
use crate::chess::{GameResult, Source, Speed, Variant};

pub fn lichess(id: &str, moves: &str) -> Value {
    json!({"id": id, "status": "resign", "winner": "white", "players": {}, "moves": moves})
}

fn with(mut object: Value, more: Value) -> String {
    object.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    object.to_string()
}

const CHESSCOM_PGN: &str = "[Event \"Live Chess\"]\n[Site \"Chess.com\"]\n[White \"ann\"]\n\
    [Result \"0-1\"]\n[TimeControl \"1800\"]\n[Link \"https://www.chess.com/game/live/77\"]\n\n\
    1. g3 {[%clk 0:29:58.4]} 1... d5 {[%clk 0:29:51]} 0-1\n";

fn chesscom() -> Value {
    json!({"url": "https://www.chess.com/game/live/77", "pgn": CHESSCOM_PGN, "rules": "chess"})
}

#[test]
fn a_lichess_game_is_the_same_in_json_and_in_pgn() {
    let json = json!({
        "id": "abcd1234", "rated": false, "variant": "standard", "speed": "blitz",
        "createdAt": 1_700_000_000_999_i64, "status": "mate", "winner": "black",
        "players": {
            "white": {"user": {"name": "Ann", "id": "ann", "title": "WFM"}, "rating": 2100},
            "black": {"aiLevel": 3},
        },
        "clock": {"initial": 180, "increment": 2, "totalTime": 260},
        "moves": "f3 e5 g4 Qh4#",
        "clocks": [18000, 18000, 17900, 6100, 17000],
        "analysis": [
            {"eval": -7},
            {"eval": -105},
            {"mate": -1, "best": "b1c3", "variation": "Nc3 d5", "judgment": {"name": "Blunder"}},
        ],
    });
    let pgn = r#"[Event "casual blitz game"] [Site "https://lichess.org/abcd1234"] [White "Ann"]
        [Black "lichess AI level 3"] [Result "0-1"] [UTCDate "2023.11.14"] [UTCTime "22:13:20"]
        [WhiteElo "2100"] [WhiteTitle "WFM"] [Rated "false"] [Variant "Standard"]
        [TimeControl "180+2"] [Termination "Normal"]
        1. f3 { [%eval -0.07] [%clk 0:03:00] } e5 { [%eval -1.05] [%clk 0:03:00] }
        2. g4?? { Checkmate is now unavoidable. Nc3 was best. } { [%eval #-1] [%clk 0:02:59] }
        (2. Nc3 d5) 2... Qh4# { [%clk 0:01:01] } 0-1"#;
    let parsed = parse(json.to_string()).unwrap();
    assert_eq!(parsed, parse(pgn).unwrap());
    let evals = parsed.evals.unwrap();
    assert_eq!((evals.source, evals.positions[2].line.len()), (Source::Lichess, 2));
}

#[test]
fn lichess_says_the_result_the_speed_and_the_start() {
    let read = |more| game(with(lichess("abcd1234", "e4"), more));
    for (status, result) in [
        ("stalemate", GameResult::Draw),
        ("outoftime", GameResult::Draw),
        ("started", GameResult::Unfinished),
    ] {
        assert_eq!(read(json!({"status": status, "winner": null})).result, Some(result));
    }
    assert_eq!(read(json!({"speed": "ultraBullet"})).speed, Some(Speed::Ultrabullet));
    assert_eq!(read(json!({"speed": "correspondence"})).speed, Some(Speed::Correspondence));
    assert_eq!(read(json!({"daysPerTurn": 3})).speed, Some(Speed::Correspondence));
    assert_eq!(read(json!({"clocks": [366_003]})).clocks, [Some(3_660_030)]);
    assert_eq!(read(json!({"rated": false, "arenaTour": {"name": "Rated"}})).rated, Some(false));
    let fen = "bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w KQkq - 0 1";
    let shuffled = read(json!({"variant": "chess960", "initialFen": fen}));
    assert_eq!((shuffled.variant, shuffled.start_fen.as_deref()), (Variant::Chess960, Some(fen)));
    let inline = read(json!({"moves": null, "pgn": "[White \"Ann\"]\n\n1. d4 d5 1-0\n"}));
    assert_eq!((inline.id.as_str(), inline.moves.len()), ("abcd1234", 2));
}

#[test]
fn a_name_stays_a_name() {
    for name in ["a\"] [FEN \"8/8\"] 1. d4 *", "a\\", "a\"] [b", "{a} ; 1-0", "a\"] [Site x"] {
        let more = json!({"players": {"white": {"user": {"name": name}}}});
        let game = game(with(lichess("abcd1234", "e4"), more));
        assert_eq!((game.players.white.name.as_deref(), game.moves.len()), (Some(name), 1));
    }
}

#[test]
fn chesscom_adds_rated_and_its_own_speed_to_the_pgn() {
    let plain = game(CHESSCOM_PGN);
    assert_eq!((plain.rated, plain.speed), (None, Some(Speed::Classical)));
    for (rated, class, speed) in
        [(true, "rapid", Speed::Rapid), (false, "daily", Speed::Correspondence)]
    {
        let mut read = game(with(chesscom(), json!({"rated": rated, "time_class": class})));
        assert_eq!((read.rated, read.speed), (Some(rated), Some(speed)));
        (read.rated, read.speed, read.tags) = (plain.rated, plain.speed, plain.tags.clone());
        assert_eq!(read, plain);
    }
}

#[test]
fn games_are_found_in_any_layout() {
    let (a, b) = (lichess("aaaaaaaa", "c4"), chesscom());
    let month = json!({"by": {"games": 2}, "games": [a, b], "next": {"games": [1]}});
    let wide = format!("\u{feff}{a}\r\n{b}\r\n");
    for text in [
        format!("{a}\n\n{b}").into_bytes(),
        format!("\u{feff}{a:#}\u{feff}{b:#}").into_bytes(),
        format!("{:#}", json!([a, b])).into_bytes(),
        format!("{month}").into_bytes(),
        format!("{:#}\n", json!([month])).into_bytes(),
        format!("{}{}\n{}", json!({"games": [a]}), json!({"games": []}), json!({"games": [b]}))
            .into_bytes(),
        wide.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ] {
        assert_eq!(outline(&text), "c4 | g3 d5", "{}", String::from_utf8_lossy(&text));
        for chunk in 1..40 {
            assert_eq!(records(&text).in_chunks_of(chunk).map(Result::unwrap).count(), 2);
        }
    }
    check(&[("{\"games\":[]}", ""), ("[ ]\n", "")]);
}

#[test]
fn json_is_found_after_other_lines_but_not_in_a_comment_of_pgn() {
    let game = lichess("aaaaaaaa", "c4");
    check(&[
        (&format!("HTTP/2 200\r\nvary: Origin\r\n\r\n{game}\n{game}"), "syntax@1 | c4 | c4"),
        (&format!("// May\n{:#}", json!({"games": [game]})), "syntax@1 | c4"),
        ("[Event \"a\"]\n\n{\"Best\": they said} 1. d4 *", "d4"),
    ]);
}

#[test]
fn a_bad_line_costs_only_its_own_game() {
    let good = lichess("aaaaaaaa", "c4").to_string();
    let changed = |more| with(lichess("bbbbbbbb", "e4"), more);
    for (bad, kind) in [
        (changed(json!({"moves": "e4 e4"})), "illegal_move"),
        (changed(json!({"moves": "e4 {e5} 1-0"})), "syntax"),
        (changed(json!({"moves": null})), "syntax"),
        (changed(json!({"id": "a/b"})), "syntax"),
        (changed(json!({"clocks": "none"})), "syntax"),
        (changed(json!({"variant": "atomic"})), "variant"),
        (changed(json!({"note": "x".repeat(5 << 20)})), "too_large"),
        (with(chesscom(), json!({"rules": "kingofthehill"})), "variant"),
        (json!({"time_class": "blitz", "rules": "bughouse"}).to_string(), "variant"),
        (json!({"error": "slow down"}).to_string(), "syntax"),
        ("curl: (18) transfer closed".into(), "syntax"),
        ("{".into(), "truncated"),
        (good[..12].into(), "truncated"),
        (good[..17].into(), "truncated"),
    ] {
        assert_eq!(outline(format!("{good}\n{bad}\n{good}\n")), format!("c4 | {kind}@2 | c4"));
    }
}

#[test]
fn json_cut_anywhere_keeps_its_whole_games_and_says_so() {
    let (first, last) = (lichess("aaaaaaaa", "c4"), chesscom());
    for (start, end) in [
        (format!("{first}\n"), last.to_string()),
        (format!("{{\"games\": [{first}"), format!(", {last:#}]}}")),
    ] {
        for cut in 1..end.len() {
            let read = outline(format!("{start}{}", &end[..cut]));
            let says_so = read.ends_with("import it again when it is complete");
            assert!(read.starts_with("c4 | ") && says_so, "{cut}: {read}");
        }
    }
}

#[test]
fn other_json_is_named_for_what_it_is() {
    assert!(outline("{\"error\":\"Not found\"}").ends_with("only a site's message: Not found"));
    assert!(outline("{\"archives\":[]}").ends_with("not a game from Lichess or chess.com"));
}
