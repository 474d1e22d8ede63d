//! What a card would name in a line, if the line were the engine's and the player had missed it.

use serde::Serialize;
use shakmaty::{Move, Position};

use super::facts::named;
use super::tactics_tab::{first_listed, is_listable, passes};
use super::{TabRules, Trace};
use crate::chess::{Line, shown_gain};
use crate::tactics::{Kind, Motif, Setting};

#[derive(Debug, Clone, Serialize)]
pub struct CardMotifs {
    /// The motif that would lead the card: the Tactics tab's choice, or else a hanging piece, which
    /// only the Blunders tab names.
    pub leader: Option<Motif>,
    /// The motifs that explain the line, apart from those that the rules switch off.
    pub motifs: Vec<Motif>,
}

impl CardMotifs {
    /// `previous` led to the line's start. The line is taken to be forced, and the move that was
    /// played instead to win nothing.
    pub fn of(previous: Move, line: &Line, rules: &TabRules) -> CardMotifs {
        let mates = line.len() % 2 == 1 && line.end().is_checkmate();
        let (mate_in, window) = (mates.then(|| line.len().div_ceil(2) as u32), rules.window_plies);
        let mut motifs = named(line, Setting { previous: Some(previous), mate_in, window }, rules);
        motifs.retain(|motif| motif.explains_line() && !rules.switched_off.contains(&motif.kind));

        let gain = Some(shown_gain(line, line.start().turn(), window));
        let tactic = first_listed(&motifs, rules, |motif| {
            is_listable(motif, line, "best", rules, &mut Trace::off())
                && passes(motif, line, gain, rules.tactic_floor_points, rules)
        });
        let hanging = || motifs.iter().find(|motif| motif.kind == Kind::HangingPiece);
        CardMotifs { leader: tactic.or_else(hanging).cloned(), motifs }
    }
}
