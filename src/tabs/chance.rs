//! Whether a position holds a tactic that the Tactics tab would list, whatever was played there.

use shakmaty::uci::UciMove;
use shakmaty::{Chess, Move, Position};

use super::facts::{line_or_mate, mating_in, named};
use super::tactics_tab::{is_listable, is_unreadable, passes};
use super::{TabRules, Trace};
use crate::chess::{Score, exchange_gain, has_one_move, material_won, shown_gain};
use crate::tactics::{Kind, Motif, Setting};

/// A tactic that starts with the engine's move.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct BestTactic {
    pub motif: Motif,
    /// What its line wins within the window. `None` for a mate, and where the line is too short.
    pub points: Option<i32>,
}

impl BestTactic {
    /// `best` and `score` are the engine's in `position`, which `previous` led to.
    pub fn find(
        (position, previous): (&Chess, Option<Move>),
        (best, score): (&[UciMove], Score),
        rules: &TabRules,
    ) -> Option<BestTactic> {
        if score.is_at_most(-rules.already_lost_cp) {
            return None;
        }
        let (mate_in, window) = (mating_in(score), rules.window_plies);
        // The window rules out most positions, so the rest of the line is played only after that.
        let (first, rest) =
            best.split_at(if mate_in.is_some() { best.len() } else { window.min(best.len()) });
        let mut line = line_or_mate(position, first, mate_in);
        // T8 takes off what the played move wins. Here the recapture, if there is one, stands for it.
        let recapture = previous.filter(|m| m.is_capture());
        let recapture =
            recapture.map_or(0, |m| exchange_gain(position, m.to()).min(material_won(m)));
        let gain = shown_gain(&line, position.turn(), window) - recapture;
        let floor = rules.tactic_floor_points;
        let can_pass = mate_in.is_some() || gain >= floor || is_unreadable(&line, rules);
        if !can_pass || has_one_move(position) {
            return None;
        }
        if line.len() == first.len() {
            line.extend(rest);
        }
        let setting = Setting { previous, mate_in, window };
        let motif = named(&line, setting, rules).into_iter().find(|motif| {
            motif.depth <= rules.shown_depth
                && is_listable(motif, &line, "best", rules, &mut Trace::off())
                && passes(motif, &line, Some(gain), floor, rules)
        })?;
        let points = Some(gain).filter(|&gain| gain > 0 && motif.kind != Kind::Checkmate);
        Some(BestTactic { motif, points })
    }
}
