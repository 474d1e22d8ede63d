//! Tags, ids, start positions and evals.

use super::reading::{game, outline, parse};
use crate::chess::{Eval, GameResult, Source, Variant};

const LICHESS: &str = "[Site \"https://lichess.org/abcd1234\"]";

#[test]
fn tags_fill_the_fields_and_the_rest_are_kept() {
    let game = game(
        r#"[Event "The "Mill" \"Cup\""] [white "a"] [Black "?"] [WhiteElo "1500"] [BlackElo "?"]
        [Date "2020.02.28"] [UTCDate "2020.02.29"] [UTCTime "01:02:03"] [Path "D:\pgn\"]
        1. e4 {[%clk 0:01:00.5]} e5 ½-½"#,
    );
    assert_eq!(
        (game.players.white.name.as_deref(), game.players.white.elo),
        (Some("a"), Some(1500))
    );
    assert_eq!(game.players.black, Default::default());
    assert_eq!(game.date.unwrap().and_time(game.time.unwrap()).to_string(), "2020-02-29 01:02:03");
    assert_eq!(
        (game.result, &game.clocks[..]),
        (Some(GameResult::Draw), &[Some(60_500), None][..])
    );
    let tags: Vec<_> = game.tags.iter().map(|(name, value)| format!("{name}={value}")).collect();
    assert_eq!(tags, [r#"Event=The "Mill" "Cup""#, "Date=2020.02.28", r"Path=D:\pgn\"]);
}

#[test]
fn a_name_is_the_same_however_it_is_typed() {
    let plain = game("[White \"Zoë Park\"]\n[Black \"b\"]\n1. e4 *");
    for tag in [
        "[White\u{a0}\"Zoe\u{308}\u{a0}Park\"]",
        "[White “Zoë Park”]",
        "[White 'Zoë Park']",
        "[White Zoë Park]",
        "[White \"Zoë\r\nPark\"]",
    ] {
        assert_eq!(game(format!("{tag}\n[Black \"b\"]\n1. e4 *")), plain, "{tag}");
    }
}

#[test]
fn an_odd_line_among_the_tags_parts_no_game() {
    for (line, kept) in [
        ("[White Elo \"1500\"]", Some(("White Elo", "1500"))),
        ("[Équipe \"à\"]", Some(("Équipe", "à"))),
        ("[2nd \"b\"]", Some(("2nd", "b"))),
        ("[ECO \"A00\"] 27 ℃, 32 µm", Some(("ECO", "A00"))),
        ("\x1b[32m[ECO \"A00\"]\x1b[0m", Some(("ECO", "A00"))),
        ("[]", None),
        ("two lines\nof prose", None),
    ] {
        let game = game(format!("[White \"a\"]\n{line}\n[Black \"b\"]\n1. e4 *"));
        assert_eq!(
            game.players.map(|player| player.name.unwrap()).into_iter().collect::<String>(),
            "ab"
        );
        assert_eq!(game.tags.first().map(|(name, value)| (&**name, &**value)), kept, "{line}");
    }
}

#[test]
fn rated_is_known_only_when_a_tag_says_so() {
    let rated = |tags: &str| game(format!("{tags} *")).rated;
    assert_eq!(rated("[Event \"rated blitz game\"]"), Some(true));
    assert_eq!(rated("[Event \"Casual Blitz game\"]"), Some(false));
    assert_eq!(rated("[Event \"Non-rated open\"]"), Some(false));
    assert_eq!(rated("[Event \"Casual Friday Arena\"][BlackRatingDiff \"+0\"]"), Some(true));
    assert_eq!(rated("[Event \"Underrated Arena\"]"), None);
}

#[test]
fn a_sites_game_has_the_sites_id() {
    let id = |name: &str, url: &str| game(format!("[{name} \"{url}\"] *")).id;
    assert_eq!(id("Site", "http://lichess.org/abcd1234/black#7"), "abcd1234");
    assert_eq!(id("Site", "lichess.org/abcd1234WXYZ"), "abcd1234");
    assert_eq!(id("Link", "https://www.chess.com/game/live/42"), "chesscom-42");
    assert_eq!(id("Link", "https://www.chess.com/game/daily/42"), "chesscom-daily-42");
    for page in ["lichess.org/study/abcd1234", "lichess.org/analysis", "notlichess.org/abcd1234"] {
        assert_eq!(id("Site", page).as_str().len(), 16, "{page}");
    }
    assert_eq!(game(format!("{LICHESS} *")).link.unwrap(), "https://lichess.org/abcd1234");
    assert_eq!(game("[Link \"javascript:alert(1)\"] *").link, None);
}

#[test]
fn a_hashed_id_follows_the_game_and_not_its_spelling() {
    let id = game("[White \"a\"] 1. e4 *").id;
    assert_eq!(game("[Round \"?\"][WHITE \"a\"][ECO \"B00\"] e2e4 {good} 1-0").id, id);
    for other in
        ["[Black \"a\"] 1. e4 *", "[White \"a\"] 1. e3 *", "[White \"a\"][Round \"2\"] e4 *"]
    {
        assert_ne!(game(other).id, id);
    }
}

#[test]
fn a_start_position_is_cleaned_or_rejected() {
    let stale = game("[fen \"k7/8/8/8/8/8/8/4K1R1 w KQq c6 300 0\"] *");
    assert_eq!(stale.start_fen.as_deref(), Some("k7/8/8/8/8/8/8/4K1R1 w - - 100 1"));
    assert_eq!(stale.tag("FEN"), Some("k7/8/8/8/8/8/8/4K1R1 w KQq c6 300 0"));
    assert_eq!(game(format!("[FEN \"{}\"] *", crate::chess::testing::START)).start_fen, None);
    for rest in ["B - - 0 1;", "b - - bm Kb8; id \\\"a\\\";", "b - - - -"] {
        let fen = game(format!("[FEN \"k7/8/8/8/8/8/8/K7 {rest}\"] *")).start_fen;
        assert_eq!(fen.as_deref(), Some("k7/8/8/8/8/8/8/K7 b - - 0 1"), "{rest}");
    }
    for board in ["8/8/8/8/8/8/8/K7", "k7/8/8/8/8/8/8/RK6", "k6P/8/8/8/8/8/8/K7", "k/x"]
        .into_iter()
        .chain(["k7/8/8/8/8/NNNNNNNN/NNNNNNNN/K7"])
    {
        assert_eq!(outline(format!("[FEN \"{board} w - -\"] *")), "start_position@1", "{board}");
    }
}

#[test]
fn chess960_is_played_and_other_variants_are_not() {
    let fen = "[FEN \"nnbbqrkr/pppppppp/8/8/8/8/PPPPPPPP/NNBBRKRQ w KQkq - 0 1\"]";
    for tag in ["[Variant \"Fischer Random\"]", ""] {
        let game = game(format!("{tag}{fen} 1. O-O *"));
        assert_eq!((game.variant, game.moves[0].to_string()), (Variant::Chess960, "f1g1".into()));
    }
    assert_eq!(outline("[Variant \"From Position\"] 1. e4 *"), "e4");
    assert_eq!(outline("[Variant \"Standard Chess\"] 1. e4 *"), "e4");
    assert_eq!(outline("[Variant \"Antichess\"] 1. e4 *"), "variant@1");
    assert_eq!(outline("[Variant \"King of the Hill\"] 1. e4 *"), "variant@1");
}

#[test]
fn only_lichesss_own_variation_is_a_line() {
    let moves = "1. e4 { [%eval 0.2] } (1. d4 d5) 1... f6? { Mistake. c5 was best. } \
        { [%eval 1.31] } (1... a6) (1... c5 2. Nf3 { [%eval 9.0] } (2. c3) d6) (1... e5) \
        2. d4 g5 { [%eval #1] } 3. Qh5# 1-0";
    let evals = parse(format!("{LICHESS} {moves}")).unwrap().evals.unwrap();
    assert_eq!((evals.source, evals.analysis.as_str()), (Source::Lichess, "lichess"));
    let scores: Vec<_> = evals.positions.iter().map(|position| position.eval).collect();
    let (cp, mate) = (|n| Some(Eval::Cp(n)), Some(Eval::Mate(1)));
    assert_eq!(scores, [None, cp(20), cp(131), None, mate, None]);
    let lines: Vec<_> = evals.positions.iter().map(|position| position.line.len()).collect();
    assert_eq!(lines, [0, 3, 0, 0, 0, 0]);
    assert_eq!(evals.positions[1].line[2].to_string(), "d7d6");

    let other = parse(format!("[Site \"Oslo\"] {moves}")).unwrap().evals.unwrap();
    assert!(other.positions.iter().all(|position| position.line.is_empty()));
}

#[test]
fn other_programs_evals_are_never_lichesss() {
    let source = |tags: &str, eval: &str| {
        parse(format!("{tags} 1. e4 {{[%eval {eval}]}} *")).unwrap().evals.map(|e| e.source)
    };
    assert_eq!(source("", "0.3"), Some(Source::Pgn));
    assert_eq!(source("[Site \"?\"]", "#2"), Some(Source::Pgn));
    assert_eq!(source(LICHESS, "0.3"), Some(Source::Lichess));
    assert_eq!(source("[Site \"?\"][Annotator \"lichess.org\"]", "#4"), Some(Source::Lichess));
    assert_eq!(source("", "30,18"), Some(Source::Pgn));
    assert_eq!(source(LICHESS, "0.3,18"), Some(Source::Pgn));
    assert_eq!(source(&format!("{LICHESS}[Annotator \"koga\"]"), "0.3"), Some(Source::Pgn));
    assert_eq!(source("[Site \"Chess.com\"]", "0.3"), Some(Source::Pgn));
    assert_eq!(source("", "none"), None);
}

#[test]
fn a_clock_is_found_anywhere_in_a_long_comment() {
    for padding in (16_350..16_390).chain([100_000]) {
        let text = format!("1. e4 {{{} [%clk 0:00:09]}} *", "x".repeat(padding));
        assert_eq!(game(text).clocks, [Some(9_000)]);
    }
}

#[test]
fn an_arbiters_ruling_ends_a_game_and_is_no_standard_result() {
    let rulings = ["1/2-0", "0-1/2", "0-0.5", "0.5-0", "½-0", "0:½", "1-1", "1/2 - 0", "0 - 0.5"];
    for ruling in rulings.into_iter().chain([
        "0,5-0",
        "0-0,5",
        "1/2 – 0",
        "0 : ½",
        "0,5 - 0",
        "1 - 1/2",
        ".5-0",
        "0.5-0.0",
    ]) {
        let text = format!("[White \"a\"]\n[Result \"{ruling}\"]\n\n1. e4 e5 {ruling}");
        assert_eq!(outline(format!("{text}\n\n{text}")), "e4 e5 | e4 e5", "{ruling}");
        let game = game(text);
        assert_eq!((game.result, game.tag("Result")), (None, Some(ruling)));
    }
}

#[test]
fn a_draw_or_a_win_is_read_in_decimals_and_with_spaces() {
    use GameResult::{Draw, WhiteWon};
    for (written, result) in
        [("0,5 : 0,5", Draw), (".5-.5", Draw), ("1/2 - 1/2", Draw), ("1.0-0.0", WhiteWon)]
    {
        assert_eq!(game(format!("1. e4 e5 {written}")).result, Some(result), "{written}");
    }
}

#[test]
fn an_aborted_game_is_rejected_and_a_forfeit_is_kept() {
    let ended = |result| outline(format!("{LICHESS}[Termination \"Abandoned\"] 1. e4 {result}"));
    assert_eq!([ended("*"), ended("1-0")], ["aborted@1", "e4"]);
}

#[test]
fn a_game_against_the_coach_takes_nothing_from_the_address_of_a_strangers_game() {
    let linked = |path| {
        game(format!(
            "[Event \"Play vs Coach\"][Link \"https://www.chess.com/game/{path}\"] 1. e4 *"
        ))
    };
    let (listed, downloaded) = (linked("daily/42"), linked("coach/42"));
    assert_eq!((&listed.id, listed.link), (&downloaded.id, None));
}

#[test]
fn an_illegal_last_move_is_not_a_cut_unless_it_may_go_on() {
    assert_eq!(outline("1. e4 e5 2. Ke3"), "illegal_move@1");
    assert_eq!(outline("[FEN \"k7/4P3/8/8/8/8/8/K7 w - -\"] 1. e8"), "truncated@1");
}

#[test]
fn a_reject_names_what_the_text_lacks() {
    for (text, kind, cause) in [
        ("[FEN \"k7/4P3/8/8/8/8/8/K7 w - -\"]\n", "truncated", "a FEN but no moves"),
        ("[White \"Ann\"]\n\n", "truncated", "tags but no moves"),
        ("1. e4 {best e5\n2. Nf3\n", "truncated", "t.pgn:1: this `{` is never closed"),
        ("1. e4 {best e5 2. Nf3 1-0\n", "syntax", "this `{` is never closed"),
        ("[Variant \"Chess960\"] 1. e4 e5 2. Ng3 *", "start_position", "needs a FEN tag"),
        ("[Variant \"Chess960\"][FEN \"k7/8/8/8/8/8/8/K7 w - -\"] 1. Ng3 *", "illegal_move", "Ng3"),
    ] {
        let reject = super::reading::parse(text).unwrap_err();
        assert!(
            reject.kind.to_string() == kind && reject.to_string().contains(cause),
            "{reject:?}"
        );
    }
}

#[test]
fn csv_and_epd_are_refused_by_name() {
    let position = "r1bqkbnr/pppp1ppp/2n5/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R w KQkq -";
    for (text, name) in [
        ("id,white,black,moves\na1x,ann,bob,1. e4 e5 2. Nf3\n".to_owned(), "CSV"),
        (
            "url;date;result;pgn\nx;y;z;\"[Event \"\"a\"\"]\n[Site \"\"b\"\"]\n1. e4 *\"\n".into(),
            "CSV",
        ),
        ("white, black, moves\nAnn, Bob, 1. e4 e5 1-0\n".into(), "CSV"),
        (format!("# a suite\n{position} bm Bb5;\n"), "EPD"),
        ("name,rating\nann,1500\n".into(), "CSV"),
        (format!("00008,{position} 0 1,f1b5 a7a6,1913,75\n"), "CSV"),
        (format!("{position} bm Bb5; id \"one\";\n"), "EPD"),
        (format!("{position} 0 1\n{position} 0 2\n"), "EPD"),
        (format!("{position} 0 1\n"), "EPD"),
    ] {
        let said = outline(&text);
        assert!(said.contains(&format!("it looks like {name}")), "{text}: {said}");
    }
    for start in ["Carlsen,M (2882) - Anand,V (2792),Sochi,2014\n1. ", "\tWhite\t\t\tBlack\n1.\t\t"]
    {
        assert_eq!(outline(format!("{start}e4\t\te5 1-0")), "e4 e5");
    }
    assert_eq!(outline("e4,e5,Nf3,Nc6,Bb5 *"), "e4 e5 Nf3 Nc6 Bb5");
    assert_eq!(outline(format!("{position} 0 3\n3. Bb5 *")), "Bb5");
}
