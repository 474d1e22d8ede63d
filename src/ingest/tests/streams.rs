//! Where games begin and end, containers, and the limits.

use std::io::{Read, repeat};

use super::reading::{check, game, outline, records};
use crate::ingest::{InputError, Records, limits};

const A: &str = "[Event \"a\"]\n[Result \"1-0\"]\n\n1. c4 e5 1-0\n\n";

#[test]
fn games_are_neither_merged_nor_split() {
    let alone = "[FEN \"k7/8/8/8/8/8/8/KR6 w - -\"]\n[White \"a\"]\n\n";
    check(&[
        (&format!("\u{feff}{A}\u{feff}{A}\u{1a}"), "c4 e5 | c4 e5"),
        (&A.repeat(2).replace('\n', "\r"), "c4 e5 | c4 e5"),
        (&A.repeat(2).replace('\n', " "), "c4 e5 | c4 e5"),
        (&A.repeat(2).replace('\n', "\n\n  "), "c4 e5 | c4 e5"),
        (&format!("Spring open\n1. Round one\n{A}Round two {{\n{A}The end"), "c4 e5 | c4 e5"),
        (&format!("{alone}{A}"), "<unterminated> | c4 e5"),
        (&format!("{alone}[Site \"b\"]\n[White \"b\"]\n1. c4 *"), "<unterminated> | c4"),
        ("[Event \"a\"]\n; note\n[Round 1]\n[Site \"b]\n% note\n[White \"c\"]\n1. c4 *", "c4"),
        ("1. c4 1-0 1. d4 0-1 {late}\n1. e4 e5\n1. f4 *", "c4 | d4 | e4 e5 <unterminated> | f4"),
        ("1. c4 {see\n[Event \"b\"]\n[Site \"c\"]\n1. d4 1-0} e5 *", "c4 e5"),
        (&format!("1. d4 {{open *\n\n{A}1. e4 {{shut}} *"), "syntax@1 | c4 e5 | e4"),
        (&format!("1. d4 (1. e4 *\n\n{A}"), "d4 <cut_short> | c4 e5"),
        (&format!("1. d4 {{open *\n\n{A}1. e4 e5 }} *"), "syntax@1 | c4 e5 | syntax@8"),
        (&format!("{{ all with 1. c4\nor 1. d4 }}\n{A}"), "c4 e5"),
        (&A.repeat(2).replace('[', "\u{200b}["), "c4 e5 | c4 e5"),
        (&A.repeat(2).replace('\n', "\u{2028}"), "c4 e5 | c4 e5"),
        (&A.repeat(2).replace("]\n[", "] checked\n["), "c4 e5 | c4 e5"),
        (&A.repeat(2).replace("]\n[", "]\n{1. d4\nis next}\n["), "c4 e5 | c4 e5"),
        (&A.repeat(2).replace('[', "> ["), "c4 e5 | c4 e5"),
        (
            "[Event a]\n1. c4\n[Event b]\n1. d4\n[Site “c”]\n1. e4 *",
            "c4 <unterminated> | d4 <unterminated> | e4",
        ),
        ("[White \"a\"]\n\n[Black \"b\"]\n\n[Event \"c\"]\n\n1. c4 *", "c4"),
        ("[pgn][Event \"a\"]\n1. c4 *[/pgn]\n<pre>\n1. d4 *\n</pre>", "c4 | d4"),
        ("A4 paper\n1. nf3 *\n1) E4 *", "Nf3 | e4"),
        (&format!("{A}Game two: 1. d4 d5 *"), "c4 e5 | syntax@6"),
    ]);
}

#[test]
fn games_without_tags_are_neither_merged_nor_hidden() {
    let two = "c4 e5 g3 <unterminated> | d4 d5 h3 <unterminated>";
    let odds = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNB1KBNR w KQkq - 0 1";
    check(&[
        ("1 c4 e5 2 g3\n1 d4 d5 2 h3\n", two),
        ("1) c4 e5 2) g3\n\n1) d4 d5 2) h3\n", two),
        ("1. c4 e5 2. g3 1.d4 d5 2. h3\n", two),
        ("1.\u{a0}c4\u{a0}e5\u{a0}g3\n1.\u{a0}d4\u{a0}d5\u{a0}h3\n", two),
        ("c4 e5 g3\nd4 d5 h3\n", two),
        ("c2c4 e7e5 g2g3\n\nd2d4 d7d5 h2h3\n", two),
        ("c4 e5 g3 1-0 d4 d5 h3 0-1", "c4 e5 g3 | d4 d5 h3"),
        ("c4 e5\nd4 d6\ng3 Nc6 Bg2\nexd4 *", "c4 e5 d4 d6 g3 Nc6 Bg2 exd4"),
        ("1. c4 e5 0 - 1 on time", "c4 e5"),
        ("1. c4 N\n1. … e5 *", "c4 e5"),
        ("1. c4 (1. e4 e5 1-0\n1. d4 0-1\n1. f4 *", "c4 <cut_short> | d4 | f4"),
        ("1. c4 (1. e4 e5\n\n1. d4 *", "c4 <cut_short> <unterminated> | d4"),
        ("1. c4 (\n\n1. e4 e5) (\n1. d4) e5 *", "c4 e5"),
        ("1. c4 {open *\n\n1. d4 {shut} *\n1. f4 *", "syntax@1 | d4 | f4"),
        (
            &format!("{odds}\n\n1. Kd1 *\n{odds}\n1. c4\n{odds}\n1. e4 e5 2. Qh5 *"),
            "Kd1 | c4 <unterminated> | illegal_move@7",
        ),
        (&format!("{odds}\n{A}"), "c4 e5"),
    ]);
    assert_eq!(outline(b"1. c4 \xbd-\xbd\nRound two\n1. d4 *"), "c4 | d4");
}

#[test]
fn a_file_joined_to_a_cut_one_keeps_its_own_tags() {
    let whole = game(A);
    for cut in ["[White \"Ann", "[White ", "[Whi", "[White \"Ann\"]\n1. Kb2 {[%clk 0:0"] {
        let text = format!("[Event \"cut\"]\n[FEN \"k7/8/8/8/8/8/8/KR6 w - -\"]\n{cut}{A}");
        let all: Vec<_> = records(&text).map(|record| record.unwrap().parse()).collect();
        assert_eq!((all.len(), &all[1].as_ref().unwrap().game), (2, &whole), "{cut}");
    }
}

#[test]
fn a_cut_is_seen_behind_an_editors_last_line_end() {
    for moves in ["1. c4 e5 2.", "1. c4 e5 2. N"] {
        assert_eq!(outline(format!("[Result \"1-0\"]\n{moves}\n")), "truncated@2");
    }
}

#[test]
fn utf16_is_known_by_its_mark_in_any_script() {
    for title in ["Партии", "棋谱集"] {
        let text = format!("\u{feff}{title}\r\n[White \"Иванов\"]\r\n1. c4 *\r\n");
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            let wide: Vec<u8> = text.encode_utf16().flat_map(order).collect();
            assert_eq!(game(&wide), game(&text));
        }
    }
    // These bytes are letters too, in a Russian code page.
    assert_eq!(outline(b"1. c4 {\xe8\xe3\xf0\xe0\xff\xfe} e5 *"), "c4 e5");
}

#[test]
fn utf16_that_is_joined_to_other_text_is_named_and_not_skipped() {
    let wide = |text: &str, order: fn(u16) -> [u8; 2]| -> Vec<u8> {
        format!("\u{feff}{text}").encode_utf16().flat_map(order).collect()
    };
    for later in [A, "1. d4 d5 *\n"] {
        let [little, big] = [u16::to_le_bytes, u16::to_be_bytes];
        for joined in [
            [A.as_bytes(), &wide(later, little)].concat(),
            [A.as_bytes(), &wide(later, little)[2..]].concat(),
            [A.as_bytes(), &wide(later, big)].concat(),
            [&wide(A, little), later.as_bytes()].concat(),
            [wide(A, little), wide(later, big)].concat(),
        ] {
            let read = outline(&joined);
            assert!(
                read.starts_with("c4 e5 | t.pgn:6: UTF-16 and other text"),
                "{joined:?}: {read}"
            );
        }
    }
}

#[test]
fn a_game_cut_anywhere_is_truncated() {
    let whole = "[Event \"b\"]\n[Site \"https://lichess.org/abcd1234\"]\n[Variant \"Standard\"]\n\
        [FEN \"k7/8/8/8/8/8/8/4K2R w K - 0 1\"]\n[Result \"0-1\"]\n\n\
        1. O-O { [%clk 0:01:00] } (1. Rh2 Kb8)\n1... Kb7 $1 2. Rf7+ 0-1";
    for cut in 1..whole.len() {
        let read = outline(format!("{A}{}", &whole[..cut]));
        assert!(read.starts_with("c4 e5 | truncated@"), "{:?}: {read}", &whole[..cut]);
    }
}

#[test]
fn a_part_of_a_sites_game_never_takes_its_id() {
    let part = "[Site \"https://lichess.org/abcd1234\"]\n\n1. d4 d5\n";
    assert_eq!(outline(format!("{part}{A}")), "truncated@3 | c4 e5");
}

#[test]
fn each_game_has_its_own_encoding() {
    let text = "[White \"Zoë Šťastná\"]\n\n1. c4 *\n";
    let mut bytes = b"[White \"Zo\xeb \x8a\"]\n\n1.\xa0c4 *\n".to_vec();
    bytes.extend(b"\n[White \"\xd1\xee\xea\xee\xeb\xee\xe2\"]\n\n1. c4 *\n");
    bytes.extend(text.bytes());
    let names: Vec<_> = records(bytes)
        .map(|record| record.unwrap().parse().unwrap().game.players.white.name.unwrap())
        .collect();
    assert_eq!(names, ["Zoë Š", "Соколов", "Zoë Šťastná"]);
    let patched =
        game(b"[White \"Zo\xeb\"]\n\xef\xbb\xbf[Black \"Zo\xc3\xab\"]\n1. c4 \xe2\x99\x9ef6 *");
    assert_eq!((&patched.players.white, patched.moves.len()), (&patched.players.black, 2));
    let unmarked: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
    assert_eq!(game(unmarked), game(text));
}

#[test]
fn zstd_is_read_across_frames_and_up_to_a_cut() {
    let text = A.repeat(3);
    let mut bytes = vec![0x50, 0x2a, 0x4d, 0x18, 0, 0, 0, 0];
    for part in text.as_bytes().chunks(A.len() + 20) {
        let mut encoder = zstd::Encoder::new(&mut bytes, 1).unwrap();
        encoder.window_log(30).unwrap();
        std::io::copy(&mut &part[..], &mut encoder).unwrap();
        encoder.finish().unwrap();
    }
    assert_eq!(outline(&bytes), "c4 e5 | c4 e5 | c4 e5");

    let mut cut = zstd::encode_all(&text.as_bytes()[..A.len() + 33], 1).unwrap();
    cut.extend(&bytes[8..16]);
    assert!(outline(&cut).starts_with("c4 e5 | truncated@9 | t.pgn:9: the file is truncated"));

    let mut damaged = zstd::encode_all(A.as_bytes(), 1).unwrap();
    damaged.extend(b"no frame");
    assert!(outline(&damaged).starts_with("c4 e5 | t.pgn:6: cannot be read past"));
}

#[test]
fn what_is_not_pgn_is_an_error_and_nothing_is_not() {
    assert!(outline("<!doctype html>\n<p>Not found</p>").contains("t.pgn: this is not PGN"));
    assert!(outline("<html><style>\nh4 {top: 0}\n</style>").starts_with("t.pgn: this is not PGN"));
    assert!(outline("id,moves\n1,e2e4").contains("not PGN"));
    assert!(outline("<p>Try 1. e4 instead</p>").contains("not PGN; it looks like a web page"));
    assert_eq!(outline("<p>Try 1. e4 instead</p>\n<pre>\n1. d4 d5 *\n"), "syntax@1 | d4 d5");
    for noise in [&b"\x01\x02\x03\nb4\n\x04\x05\x06"[..], &[0; 5000]] {
        assert!(outline(noise).contains("not PGN; it looks like binary data"), "{noise:?}");
    }
    assert_eq!(outline([&[0; 5000], A.as_bytes()].concat()), "c4 e5");
    assert_eq!(records(" \n").count(), 0);
}

#[test]
fn a_game_past_a_limit_is_rejected_and_the_next_is_read() {
    let long = |n| "x".repeat(n);
    let shuffles = "Nf3 Nf6 Ng1 Ng8 ".repeat(limits::PLIES / 4);
    for game in [
        format!("[Note \"{}\"]\n[White \"a\"]\n1. d4 *", long(limits::TAG_BYTES)),
        format!("[Note \"{}\"]\n[White \"a\"]\n1. d4 *", long(limits::GAME_BYTES)),
        format!(
            "{} 1. d4 *",
            format!("[Note \"{}\"]", long(limits::TAG_SECTION_BYTES / 3)).repeat(3)
        ),
        format!("[black \"{}\"] 1. d4 *", long(limits::NAME_BYTES + 1)),
        format!("{} 1. d4 *", "[Note \"a\"]".repeat(limits::TAGS + 1)),
        format!("1. d4 {{{}}} *", long(limits::COMMENT_BYTES + 1)),
        format!("1. d4 {} *", "(".repeat(limits::NESTING + 1)),
        format!("{shuffles} d4 *"),
    ] {
        assert_eq!(outline(format!("{game}\n{A}")), "too_large@1 | c4 e5");
    }
    assert_eq!(game(format!("{shuffles} *")).moves.len(), limits::PLIES);
}

#[test]
fn a_line_that_never_ends_is_given_up() {
    let mut records = Records::from_reader("t", b"[Event \"".chain(repeat(b'x'))).unwrap();
    let reject = records.next().unwrap().unwrap().parse().unwrap_err();
    assert!(reject.text.len() <= limits::REJECT_BYTES);
    assert!(matches!(records.next(), Some(Err(InputError::NoMoreGames { .. }))));
    assert!(records.next().is_none());
}
