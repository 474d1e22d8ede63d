//! A reader for `info` and `bestmove` lines.
//!
//! vampirc-uci cannot read these: it loses whatever follows a key that it does not know, wraps
//! mates at 127, panics at depth 256 and takes `bestmove (none)` for an unknown command.

use std::str::FromStr;

use shakmaty::uci::UciMove;

/// A score from the side to move.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TurnScore {
    Cp(i32),
    Mate(i32),
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Info {
    pub depth: Option<u16>,
    pub multipv: Option<u32>,
    pub nodes: Option<u64>,
    pub score: Option<TurnScore>,
    /// Whether the score is only a lower or an upper bound.
    pub bound: bool,
    /// The line, up to its first null move.
    pub pv: Vec<UciMove>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Output {
    Info(Info),
    /// The search is over. `None` when the engine names no move.
    BestMove(Option<UciMove>),
    Other,
}

impl Output {
    pub fn read(line: &str) -> Output {
        let mut words = line.split_ascii_whitespace();
        match words.next() {
            Some("info") => Output::Info(read_info(words)),
            Some("bestmove") => Output::BestMove(words.next().and_then(real_move)),
            _ => Output::Other,
        }
    }
}

/// Keys come in any order, and no value looks like a key, so unknown words are passed over singly.
fn read_info<'a>(words: impl Iterator<Item = &'a str>) -> Info {
    let mut words = words.peekable();
    let mut info = Info::default();
    while let Some(word) = words.next() {
        match word {
            "string" => break,
            "depth" => info.depth = number(words.next()),
            "multipv" => info.multipv = number(words.next()),
            "nodes" => info.nodes = number(words.next()),
            "lowerbound" | "upperbound" => info.bound = true,
            "score" => {
                info.score = match (words.next(), number(words.next())) {
                    (Some("cp"), Some(cp)) => Some(TurnScore::Cp(cp)),
                    (Some("mate"), Some(moves)) => Some(TurnScore::Mate(moves)),
                    _ => None,
                }
            }
            "pv" => {
                while let Some(m) = words.peek().copied().and_then(real_move) {
                    info.pv.push(m);
                    words.next();
                }
            }
            _ => {}
        }
    }
    info
}

fn number<T: FromStr>(word: Option<&str>) -> Option<T> {
    word?.parse().ok()
}

fn real_move(word: &str) -> Option<UciMove> {
    word.parse().ok().filter(|m| matches!(m, UciMove::Normal { from, to, .. } if from != to))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::chess::testing::seeded;

    fn info(line: &str) -> Info {
        match Output::read(line) {
            Output::Info(info) => info,
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn bounds_are_seen_on_either_side_of_other_keys() {
        assert!(info("info score cp 7 wdl 1 998 1 lowerbound pv a2a3").bound);
        assert!(info("info score cp 7 upperbound wdl 1 998 1 pv a2a3").bound);
        assert!(!info("info score cp 7 wdl 1 998 1 pv a2a3").bound);
    }

    #[test]
    fn free_text_and_broken_numbers_give_no_score() {
        assert_eq!(info("info string depth 3 score cp 9 pv a2a3"), Info::default());
        assert_eq!(info("info score cp 99999999999 pv a2a3").score, None);
        assert_eq!(info("info score cp").score, None);
        assert_eq!(info("info score cp +8").score, Some(TurnScore::Cp(8)));
    }

    #[test]
    fn a_line_stops_at_a_null_move() {
        assert_eq!(info("info pv g1f3 0000 b1c3").pv, ["g1f3".parse().unwrap()]);
        assert_eq!(info("info pv").pv, []);
    }

    #[test]
    fn every_bestmove_ends_the_search() {
        for none in ["bestmove (none)", "bestmove 0000", "bestmove a1a1", "bestmove"] {
            assert_eq!(Output::read(none), Output::BestMove(None));
        }
        let promotion = Output::BestMove("b2b1n".parse().ok());
        assert_eq!(Output::read("bestmove b2b1n ponder (none)\r"), promotion);
        assert_eq!(Output::read("No such option: Speed"), Output::Other);
    }

    proptest! {
        #![proptest_config(seeded(256))]

        #[test]
        fn keys_are_read_at_any_size_in_any_order(
            (depth, nodes, mate) in any::<(u16, u64, i32)>(),
            order in Just([0, 1, 2, 3, 4, 5]).prop_shuffle(),
        ) {
            let parts = [
                format!("depth {depth}"),
                format!("nodes {nodes}"),
                format!("score mate {mate}"),
                "pv c2c4 c7c5".to_owned(),
                "wdl 10 980 10".to_owned(),
                "movesleft 12".to_owned(),
            ];
            let read = info(&format!("info {}", order.map(|i| parts[i].as_str()).join(" ")));
            prop_assert_eq!(
                (read.depth, read.nodes, read.score, read.pv.len()),
                (Some(depth), Some(nodes), Some(TurnScore::Mate(mate)), 2)
            );
        }
    }
}
