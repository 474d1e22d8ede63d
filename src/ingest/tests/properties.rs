//! What holds for any game and any bytes.

use proptest::collection::vec;
use proptest::prelude::*;
use shakmaty::san::SanPlus;
use shakmaty::uci::UciMove;
use shakmaty::{CastlingMode, Chess, Move, Position, Role};

use super::reading::records;
use crate::chess::Replay;
use crate::chess::testing::seeded;

/// A legal game and its text. Each pair chooses a move and a way to write it.
fn write(choices: &[(u8, u8)]) -> (Vec<UciMove>, String) {
    let mut text = String::from("[Event \"é \\\"x\\\"\"]\n[White \"a\"]\n\n");
    let (mut position, mut moves) = (Chess::new(), Vec::new());
    for &(pick, style) in choices {
        let legal = position.legal_moves();
        let Some(&m) = legal.get(usize::from(pick) % legal.len().max(1)) else { break };
        if position.turn().is_white() {
            text += &format!("{}.{}", position.fullmoves(), ["", " "][usize::from(pick % 2)]);
        }
        let uci = m.to_uci(CastlingMode::Standard);
        let san = SanPlus::from_move_and_play_unchecked(&mut position, m).to_string();
        text += &match style % 7 {
            0 => uci.to_string(),
            1 => san.replace('O', "0").replace('x', ":").replace('=', ""),
            2 => san.replace('N', "♘").replace('Q', "♛") + "!?±",
            _ => san,
        };
        let after =
            [" ", "\n", "\n\n", "\u{a0}", " $2 ", "{ 1-0\n[a \"b\"] } ", " (1. e4 *) ", ";{\n"];
        text += after[usize::from(style / 32)];
        moves.push(uci);
    }
    (moves, text + "1/2-1/2\n")
}

/// A whole game's way of writing: piece letters and case.
#[derive(Debug, Clone, Copy)]
enum Hand {
    /// For king, queen, rook, bishop and knight.
    Letters([&'static str; 5]),
    Lower,
    Upper,
    /// Both squares of every move.
    Long,
    /// Pawns' captures by their files alone.
    Files,
}

const HANDS: &[Hand] = &[
    Hand::Letters(["K", "D", "T", "L", "S"]),
    Hand::Letters(["K", "D", "T", "L", "P"]),
    Hand::Letters(["R", "D", "T", "F", "C"]),
    Hand::Letters(["R", "D", "T", "A", "C"]),
    Hand::Letters(["K", "H", "W", "G", "S"]),
    Hand::Letters(["K", "V", "B", "F", "H"]),
    Hand::Letters(["Кр", "Ф", "Л", "С", "К"]),
    Hand::Letters(["♔", "♕", "♖", "♗", "♘"]),
    Hand::Lower,
    Hand::Upper,
    Hand::Long,
    Hand::Files,
];

impl Hand {
    fn write(self, m: Move, san: String) -> String {
        let from = m.from().unwrap();
        match self {
            Hand::Letters(letters) => {
                let own = |c: char| "KQRBN".find(c).map_or(c.to_string(), |n| letters[n].into());
                san.chars().map(own).collect()
            }
            Hand::Lower => san.to_lowercase(),
            Hand::Upper => san.to_uppercase(),
            Hand::Long if !m.is_castle() => {
                let promotion: String = m.promotion().map(Role::upper_char).into_iter().collect();
                let sign = if m.is_capture() { 'x' } else { '-' };
                format!("{}{from}{sign}{}{promotion}", m.role().upper_char(), m.to())
            }
            Hand::Files if m.role() == Role::Pawn && m.is_capture() => {
                format!("{}{}{}", from.file(), m.to().file(), &san[4..])
            }
            Hand::Long | Hand::Files => san,
        }
    }
}

/// A legal game in one hand. It opens with a knight and a bishop, which show the language.
fn write_in(hand: Hand, picks: &[u8]) -> (Vec<UciMove>, String) {
    let mut opening = ["e2e4", "e7e5", "g1f3", "f8e7"].into_iter();
    let (mut position, mut moves, mut text) = (Chess::new(), Vec::new(), String::new());
    for &pick in picks {
        let legal = position.legal_moves();
        let set = opening.next().map(|uci| uci.parse::<UciMove>().unwrap().to_move(&position));
        let picked = legal.get(usize::from(pick) % legal.len().max(1)).copied();
        let Some(m) = set.map(Result::unwrap).or(picked) else { break };
        if position.turn().is_white() {
            text += &format!("{}. ", position.fullmoves());
        }
        let san = SanPlus::from_move_and_play_unchecked(&mut position, m).to_string();
        text += &(hand.write(m, san) + " ");
        moves.push(m.to_uci(CastlingMode::Standard));
    }
    (moves, text + "*\n")
}

#[rustfmt::skip]
const SCRAPS: &[&[u8]] = &[
    b"[Event \"a\"]", b"[FEN \"k7/8/8/8/8/8/8/KR6 w - -\"]", b"[Site ", b"\"", b"[", b"]", b"\\", b"{",
    b"}", b"(", b")", b" ", b" ", b"\n", b"\n", b"\r", b";", b"%", b"$", b"1.", b"2", b"e4", b"e5",
    b"Sf3", b"0-0", b"--", b"1-0", b"*", b"\xc2\xbd", b"\xef\xbb\xbf", b"\xc2\xa0", b"\xe9", b"\0",
    b"\xff\xfe", b"e\x004\0 \0", b"{[%eval 1]}", b"{[%clk 0:01]}", b"{e4 was best.}",
    b"[Event a]", b"[White \"a\"]", b"prose\n",
];

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn legal_games_read_back_wherever_the_buffer_ends(
        games in vec(vec(any::<(u8, u8)>(), 0..120), 1..4),
        line_end in prop::sample::select(&["\n", "\r\n", "\r"][..]),
        wide in any::<bool>(),
        chunk in 1..300_usize,
    ) {
        let (mut bytes, mut played) = (Vec::new(), Vec::new());
        for choices in &games {
            let (moves, text) = write(choices);
            let text = format!("\u{feff}{}", text.replace('\n', line_end));
            match wide {
                true => bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes)),
                false => bytes.extend(text.bytes()),
            }
            played.push(moves);
        }
        let read = records(bytes).in_chunks_of(chunk).map(|r| r.unwrap().parse().unwrap().game);
        let (moves, flags): (Vec<_>, Vec<_>) = read.map(|game| (game.moves, game.flags)).unzip();
        prop_assert_eq!(moves, played);
        prop_assert!(flags.concat().iter().all(|&flag| flag == crate::chess::Flag::PossibleBoardSignal));
    }

    #[test]
    fn a_game_in_any_hand_reads_back_unless_it_can_be_two_games(
        picks in vec(any::<u8>(), 4..160),
        hand in prop::sample::select(HANDS),
        chunk in 1..300_usize,
    ) {
        let (moves, text) = write_in(hand, &picks);
        let read: Vec<_> = records(&text).in_chunks_of(chunk).map(|r| r.unwrap().parse()).collect();
        match (&read[..], hand) {
            ([Ok(parsed)], _) => prop_assert_eq!(&parsed.game.moves, &moves, "{}", text),
            ([Err(reject)], Hand::Lower | Hand::Upper | Hand::Files) => {
                prop_assert!(reject.reason.contains("ambiguous"), "{reject}: {text}");
            }
            _ => prop_assert!(false, "{read:?}"),
        }
    }

    #[test]
    fn any_bytes_give_legal_games_and_the_same_ones_wherever_the_buffer_ends(
        scraps in vec(prop::sample::select(SCRAPS), 0..300),
        chunk in 1..40_usize,
    ) {
        let read = |chunk| -> Vec<_> {
            let records = records(scraps.concat()).in_chunks_of(chunk);
            records.map(|r| r.map(|r| r.parse()).map_err(|error| error.to_string())).collect()
        };
        let whole = read(1 << 16);
        for parsed in whole.iter().flatten().flatten() {
            prop_assert!(Replay::of(&parsed.game).is_ok());
        }
        prop_assert_eq!(read(chunk), whole);
    }
}
