//! Moves are read right or rejected, never dropped.

use super::reading::{check, outline, parse};

#[test]
fn every_spelling_of_a_move_is_read() {
    for text in [
        "1.d4 e5 2.dxe5 Nc6 3.Nf3 *",
        "1 d4 e5 2 de5 Nc6 3 Nf3*",
        "1. d2-d4 e7–e5 2. d4:e5 Nb8-c6 3. Ng1-f3 *",
        "d2d4 e7e5 d4e5 b8c6 g1f3 *",
        "1. d4 1… e5 2. d×e5 ♞c6 3. ♘f3 *",
        "1.\u{a0}d4\u{a0}e5 2.\u{2009}dxe5\u{200b} Nc6 3. Nf3 *",
        "1. d4, e5?! 2. dxe5± Nc6N 3. Nf3+- $18 *",
        "1. d4 e5 (=) 2. dxe5 +/- Nc6 N 3. Nxf3!$1 *",
        "1. d4 e5 2. dxe5 Sc6 3. Sf3 *",
        "1. d4 e5 2. dxe5 Cc6 3. Cf3 *",
        "1. d4 e5 2. dxe5 Кc6 3. Кf3 *",
        "1. d4 е5 2. dхе5 Кс6 3. Кf3 *",
        "1. d4 e5 2. dxe5 nc6 3. nf3 *",
        "1. D4 E5 2. DXE5 NC6 3. NF3 *",
        "1. d4 e5 2. de Nc6 3. Nf3 *",
        "1. d4 e5 2. dxe! Sc6 3. Sf3 *",
        "1) d4 e5 2) d:e Nc6 3)Nf3 *",
        "1: d4 e5 2- de: Nc6 3. Nf3 and White won on time 1 - 0",
        "1.d4,e5,2.dxe5,Nc6,3.Nf3 0 - 1",
        "1. d4 e5 2. dxe5 Nc6 3. Nf3 0,5-0,5",
        "1. d4 e5 2. dxe5 Nc6 3. Nf3 1-0.",
        "1. d4 e5 2. dxe5 Nc6 3. Nf3 1 : 0",
        "1. d4 e5 2. dxe5 Nc6 3. Nf3 1−0",
        "1. d4 e5 [#] 2. dxe5 Nc6\n  % 3. h4\n3. Nf3 *",
        "1. Pd4 Pe5 2. Pdxe5 Nc6 3. Nf3 *",
        "1. d4 e5\n\n2. dxe5\r\n\r\n{a\n\n[b]} Nc6 ; c5 {\n% h4\n3. Nf3 *",
        "1. d4 {a {b} h5 c} e5 (1... d5 what (1... f5 1-0) :-{x}\n\n) 2. dxe5 {:-{} Nc6 3. Nf3 *",
        "1. d4 e5 2. dxe5 Nc6 3. Nf3 Black resigns 1-0 (on time)",
    ] {
        assert_eq!(outline(text), "d4 e5 dxe5 Nc6 Nf3", "{text}");
    }
}

#[test]
fn special_moves_are_read_in_every_spelling() {
    let from = |fen, word| outline(format!("[FEN \"{fen}\"]\n1. {word} *"));
    for word in ["b8=N", "b8N", "b8n", "b8(N)", "b8/N", "b8-N", "b7b8n", "b7-b8=♘!"] {
        assert_eq!(from("8/1P6/8/8/8/8/p7/2K4k w - -", word), "b8=N", "{word}");
    }
    for word in
        ["O-O-O", "0-0-0", "o-o-o", "OOO", "0–0–0!", "O - O - O", "0 - 0 - 0!", "e1c1", "Ke1-c1"]
    {
        assert_eq!(from("7k/8/8/8/8/8/8/R3K3 w Q -", word), "O-O-O", "{word}");
    }
    for word in [
        "bxc6",
        "bxc6e.p.",
        "bxc6 e.p.",
        "bxc6ep",
        "bc6 ep",
        "b5c6",
        "bc E.P.",
        "bxc",
        "bxc6 en passant",
    ] {
        assert_eq!(from("7k/8/8/1Pp5/8/8/8/K7 w - c6", word), "bxc6", "{word}");
    }
}

#[test]
fn a_word_that_fits_two_moves_is_settled_by_the_rest_of_the_game() {
    let (typed, read) =
        ("1. e4 e5 2. nf3 nc6 3. bb5 d6 4. o-o bd7 5. bxc6", "e4 e5 Nf3 Nc6 Bb5 d6 O-O Bd7 Bxc6");
    let doubled = "[FEN \"k7/8/3p4/4P3/3p4/4P3/8/K7 w - -\"]";
    check(&[
        (&format!("{typed} bxc6 6. d3 bxe4 *"), &format!("{read} Bxc6 d3 Bxe4")),
        (&format!("{typed} bxc6 6. d3 bg4 *"), &format!("{read} bxc6 d3 Bg4")),
        (&format!("{typed} Bxc6 *"), &format!("{read} Bxc6")),
        (&format!("{typed}\nbxc6\n6. d3 *"), "illegal_move@2"),
        (&format!("{typed}\nbxc6\n6. d3 bh1 *"), "illegal_move@3"),
        ("1. e4 e5 2. bc4 Nf6 3. b4 *", "e4 e5 Bc4 Nf6 b4"),
        (&format!("{doubled} 1. ed d3 *"), "exd6 d3"),
        (&format!("{doubled} 1. ed Kb8 *"), "illegal_move@1"),
        ("[FEN \"3r3k/4P3/8/8/8/8/8/K7 w - -\"] 1. edN *", "exd8=N"),
        ("[FEN \"3r3k/4P3/8/8/8/8/8/K7 w - -\"] 1. ed *", "illegal_move@1"),
    ]);
}

#[test]
fn a_foreign_game_is_rejected_at_its_own_mistake() {
    let reject = parse("1. e4 e5 2. Sf3 Sc6\n3. Lb6 *").unwrap_err();
    assert_eq!(reject.to_string(), "t.pgn:2: move 3. Lb6 is illegal here");
}

#[test]
fn what_has_no_one_reading_is_rejected_at_its_line() {
    check(&[
        ("1. e4 e5\n2. Ke3 Nc6 *", "illegal_move@2"),
        ("1. e4 d5\r2. d5 *", "illegal_move@2"),
        ("1. e4 e5\r\n2. Nf3Nc6 *", "syntax@2"),
        ("1. e4 e5 2. N f3 *", "syntax@1"),
        ("1. e4 e5 2. ♘ f3 *", "syntax@1"),
        ("1. e4 e5 2. ?f3 *", "syntax@1"),
        ("1. e4 e5 2. Zf3 Zc6 *", "syntax@1"),
        // Pawns in English, knights in Dutch.
        ("1. Pf3 Pc6 *", "syntax@1"),
        ("[Event \"a\"]\n1. 5254 5755 *", "syntax@2"),
        ("1. e4 {open e5 2. Nf3 {shut} d5 *", "syntax@1"),
        ("1. e4 1... c5) e5 *", "syntax@1"),
        ("1. e4 e5 1-0\n2. Nf3 1-0", "syntax@2"),
        ("1. e4 e5 2. N@f3 *", "syntax@1"),
    ]);
}

#[test]
fn a_reject_names_the_move_and_keeps_the_text() {
    let text = "[White \"a\"]\n\n1. e4 e5\n2. Nf3 Nf3?? *";
    let reject = parse(format!("\n{text}\n\n")).unwrap_err();
    assert_eq!(reject.to_string(), "t.pgn:5: move 2... Nf3 is illegal here");
    assert_eq!(reject.text, text);
    assert!(parse("1. e4 e5 2. Nc3 a6 3. Ne2 *").unwrap_err().reason.contains("ambiguous"));
    let bare = parse("[FEN \"8/1P6/8/8/8/8/8/K6k w - -\"] 1. b8 *").unwrap_err();
    assert!(bare.reason.contains("promotes"), "{bare}");
}

#[test]
fn a_game_that_is_kept_in_part_is_flagged() {
    check(&[
        ("1. c4 -- 2. d4 *", "c4 <cut_short>"),
        ("1. c4 Pass 2. d4 *", "c4 <cut_short>"),
        ("1. c4 c5 2. Z0 d5 *", "c4 c5 <cut_short>"),
        ("1. c4 (1. d4 -- 2. e4) c5 *", "c4 c5"),
        ("1. c4 c5 (1... e5 2. g3 *", "c4 c5 <cut_short>"),
        ("1. c4 c5", "c4 c5 <unterminated>"),
        ("[Result \"0-1\"] 1. c4 1-0", "c4 <result_conflict>"),
        (
            "1. e3 a6 2. Ke2 a5 3. Kf3 a4 4. Ke4 1-0",
            "e3 a6 Ke2 a5 Kf3 a4 Ke4 <possible_board_signal>",
        ),
        ("1. e3 a6 2. Ke2 a5 3. Kf3 a4 4. Ke4 0-1", "e3 a6 Ke2 a5 Kf3 a4 Ke4"),
    ]);
}

#[test]
fn a_double_forfeit_is_not_castling() {
    let ready = "[FEN \"k7/8/8/8/8/8/8/4K2R w K -\"]";
    check(&[
        ("[Event \"a\"]\n\n0-0\n", ""),
        ("[Event \"a\"]\n\n{absent} 0–0\n", ""),
        ("[Event \"a\"]\n\n+/-", ""),
        (&format!("{ready}[Result \"0-0\"] 1. Rh2 Kb8 0-0"), "Rh2 Kb8"),
        (&format!("{ready} 1. 0-0 0-1"), "O-O"),
    ]);
}
