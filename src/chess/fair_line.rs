//! The fair line: each side plays the sound move that leaves it the most material.
//!
//! Once a game is decided, an engine gives pieces away on both sides and puts off taking what cannot
//! run, since its score hardly changes. Material that is counted along its own line means little.

use shakmaty::Position;

use super::{Evidence, Line, Margin, Window, move_gain};

/// The least that the capture of a piece wins, in points.
pub const PIECE_FOR_A_PAWN: i32 = 2;

/// What makes a line fair.
#[derive(Debug, Clone, Copy)]
pub struct FairPlay {
    pub window: Window,
    /// For the side that starts the line, and whose gain a card would name.
    pub attack: Margin,
    /// For the other side. A wider margin gives it the benefit of the doubt.
    pub defence: Margin,
}

impl FairPlay {
    /// The margin for the move at `index` of a line.
    pub fn margin(&self, index: usize) -> Margin {
        if index.is_multiple_of(2) { self.attack } else { self.defence }
    }

    /// The minimax of material over the sound moves in `evidence`, after the first `index` moves of
    /// `line`. Where nothing was tried, or nothing does better, `line` stands.
    pub fn line(&self, evidence: &Evidence, line: &Line, index: usize) -> Line {
        if index > self.window.counted(line) || !evidence.goes_beyond(&line.moves()[..index]) {
            return line.clone();
        }
        let (path, own, margin) =
            (&line.moves()[..index], line.moves().get(index).copied(), self.margin(index));
        // A line's first two moves come from a deeper search than any probe.
        let stands = own.filter(|&own| index < 2 || !evidence.refutes(path, own, margin));
        let kept = stands.map(|own| match evidence.of(path, own) {
            Some(trial) if self.window.outruns(line) && trial.line.len() > line.len() => {
                &trial.line
            }
            _ => line,
        });
        let others = evidence.sound_after(path, margin).filter(|trial| Some(trial.tried()) != own);
        let choices = kept.into_iter().chain(others.map(|trial| &trial.line));
        let lines = choices.map(|choice| self.line(evidence, choice, index + 1));
        let better = |best: Line, next: Line| {
            if self.worth(&next, index) > self.worth(&best, index) { next } else { best }
        };
        lines.reduce(better).unwrap_or_else(|| line.clone())
    }

    /// How the side that moves at `index` likes a line. Of two with the same material, the simpler
    /// one shows it within the window, and takes first. A piece that can simply be taken is the
    /// plainer fact than a detour for one more pawn, so those two count as the same.
    fn worth(&self, line: &Line, index: usize) -> (i32, i32, i32) {
        let (gain, first) = (self.window.gain(line), line.start().turn());
        let outside_the_window = (gain - line.gain(first, self.window.plies)).abs();
        let taken = move_gain(line.position(index), line.moves()[index]).max(0);
        let takes_a_piece = index == 0 && gain.min(taken) >= PIECE_FOR_A_PAWN;
        let own = if index.is_multiple_of(2) { gain } else { -gain };
        (own + i32::from(takes_a_piece), -outside_the_window, taken)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use shakmaty::{CastlingMode, Chess};

    use super::*;
    use crate::chess::testing::{line, position, seeded, uci};
    use crate::chess::{Eval, Probe};

    const MARGIN: Margin = Margin { cp: 50, share: 0.1 };
    const FAIR: FairPlay =
        FairPlay { window: Window { plies: 4, read_on: 12 }, attack: MARGIN, defence: MARGIN };
    /// White can take the knight, and Black's rook can give itself away on a2.
    const LOOSE: &str = "r5k1/5ppp/8/3n4/8/7P/P4PP1/R2R2K1 w - - 0 1";

    /// Each probe is the length of its path, White's score, and all its moves.
    fn fair(engine: &str, probes: &[(usize, i32, &str)]) -> String {
        let probe = |&(plies, cp, moves): &(usize, i32, &str)| {
            let mut path = uci(&line(LOOSE, moves));
            Probe { line: path.split_off(plies), path, eval: Eval::Cp(cp), depth: None, nodes: 1 }
        };
        let evidence = Evidence::new(&position(LOOSE), &Vec::from_iter(probes.iter().map(probe)));
        FAIR.line(&evidence, &line(LOOSE, engine), 0).notation(2)
    }

    #[test]
    fn the_defender_keeps_what_a_sound_move_keeps() {
        let junk = "Rxd5 Rxa2 Rxa2 h6 Kh2";
        let with = |cp| fair(junk, &[(2, 900, junk), (2, cp, "Rxd5 h6 Kh2 Kh7 g3")]);
        assert_eq!(with(1_000), "1.Rxd5 h6");
        assert_eq!(with(1_100), "1.Rxd5 Rxa2");
    }

    #[test]
    fn the_winner_takes_what_it_can_and_takes_it_first() {
        for engine in ["Kh2 Nf6 g3 h6 Kg2", "Kh2 h6 Rxd5 Kh7 g3"] {
            let with = |cp| fair(engine, &[(1, 900, engine), (1, cp, "Rxd5 h6 Kh2 Kh7 g3")]);
            assert_eq!(with(800), "1.Rxd5 h6");
            assert!(with(700).starts_with("1.Kh2"));
        }
    }

    #[test]
    fn a_loose_piece_is_taken_at_once_unless_a_detour_wins_over_a_pawn_more() {
        let with = |plain| {
            let detour = "Kh2 h6 Rxd5 Kh7 g3";
            fair(detour, &[(1, 900, detour), (1, 900, plain)])
        };
        assert_eq!(with("Rxd5 Rxa2 Rb1 h6 Kh2"), "1.Rxd5 Rxa2");
        assert_eq!(with("Rxd5 Rxa2 Rb1 Rxf2 Kh2"), "1.Kh2 h6");
    }

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn no_sound_move_does_better_than_the_fair_line(
            walks in prop::collection::vec(prop::collection::vec(0..3_usize, 8), 1..12),
        ) {
            let start: Chess = position("r1bqk2r/ppp2ppp/2np1n2/2b1p1B1/2BPP3/2N2N2/PPP2PPP/R2QK2R w KQkq - 0 1");
            let walk = |choices: &Vec<usize>| {
                let mut line = Line::at(start.clone());
                for &choice in choices {
                    let mut moves = line.end().legal_moves();
                    moves.sort_by_key(|m| !m.is_capture());
                    moves.get(choice).into_iter().for_each(|&m| line.push(m));
                }
                line
            };
            let lines: Vec<Line> = walks.iter().map(walk).collect();
            let mut probes: Vec<Probe> = Vec::new();
            for (own, plies) in lines.iter().flat_map(|own| (1..=own.len().min(3)).map(move |n| (own, n))) {
                let mut path: Vec<_> = own.moves().iter().map(|m| m.to_uci(CastlingMode::Standard)).collect();
                let line = path.split_off(plies);
                if probes.iter().all(|probe| probe.path != path) {
                    probes.push(Probe { path, line, eval: Eval::Cp(0), depth: None, nodes: 1 });
                }
            }
            let evidence = Evidence::new(&start, &probes);
            let fair = FAIR.line(&evidence, &lines[0], 0);
            for index in 0..2 {
                for trial in evidence.sound_after(&fair.moves()[..index], MARGIN) {
                    let other = FAIR.line(&evidence, &trial.line, index + 1);
                    prop_assert!(FAIR.worth(&other, index).0 <= FAIR.worth(&fair, index).0);
                }
            }
        }
    }
}
