//! What the engine's lines say about a drop: material, mates and motifs.

use shakmaty::{Color, Move, Position};

use super::{DropSize, Situation, TabRules};
use crate::chess::{Ending, Line, Score, count_pieces};
use crate::tactics::{self, Kind, Motif, Origin, Payoff, Setting};

/// Material is in points. A count is `None` where the line that it needs is missing.
#[derive(Debug, Clone)]
pub struct Facts {
    pub mover: Color,
    pub size: DropSize,
    pub before: Score,
    pub after: Score,
    /// The material that makes a concrete reason on this board.
    pub enough: i32,
    /// The opponent's move before this one.
    pub previous: Option<Move>,
    /// The engine's line before the move.
    pub best: Line,
    /// The played move, then the engine's line after it.
    pub played: Line,
    /// The engine's line after the move; failing that, the game's next move.
    pub reply: Line,
    /// Whether the opponent went on with the first move of `reply`.
    pub reply_played: bool,
    /// What the mover wins over the best line's window.
    pub best_gain: Option<i32>,
    /// `best_gain`, less what the played move wins in as many plies.
    pub missed: Option<i32>,
    /// What the mover loses over the first `lost_plies` of `played`.
    pub lost: Option<i32>,
    pub lost_plies: usize,
    /// What the opponent wins over the reply line's window.
    pub reply_gain: Option<i32>,
    /// T1: the motifs of the best move, the played move and the reply, each with its leader first.
    pub best_motifs: Vec<Motif>,
    /// These only serve to rule out `best_motifs` (T4), and are not looked for without any.
    pub played_motifs: Vec<Motif>,
    pub reply_motifs: Vec<Motif>,
}

impl Facts {
    pub(super) fn read(
        situation: &Situation,
        (before, after): (Score, Score),
        size: DropSize,
        rules: &TabRules,
    ) -> Facts {
        let Situation { game, index, .. } = *situation;
        let (mover, window) = (situation.position().turn(), rules.window_plies);
        let previous = index.checked_sub(1).map(|i| game.moves()[i]);
        let next = game.moves().get(index + 1).copied();

        let best = Line::legal_prefix(situation.position().clone(), situation.best);
        let mut played = Line::at(situation.position().clone());
        played.push(situation.played());
        played.extend(situation.reply);
        let mut reply = Line::legal_prefix(played.position(1).clone(), situation.reply);

        // A move that ends the game needs no line after it.
        let reply_known = !reply.is_empty() || Ending::at(game, index + 1).is_some();
        let mut reply_mate = mated_in(after);
        if let (false, Some(next)) = (reply_known, next) {
            reply.push(next);
            reply_mate = situation.after_next.and_then(mated_in).map(|moves| moves + 1);
        }

        let best_gain = (!best.is_empty()).then(|| settled_gain(&best, mover, window));
        let played_gain =
            if reply_known { settled_gain(&played, mover, window) } else { played.gain(mover, 1) };
        let lost_plies = played.read_on(1 + window, rules.read_on_plies);
        let in_endgame = count_pieces(situation.position().board()) <= rules.endgame_pieces;
        let motifs = |line: &Line, previous: Option<Move>, mate_in: Option<u32>| {
            named(line, Setting { previous, mate_in, window, origin: Origin::Engine }, rules)
        };
        let best_motifs = motifs(&best, previous, mating_in(before));
        let played_motifs =
            if best_motifs.is_empty() { Vec::new() } else { motifs(&played, previous, None) };
        Facts {
            mover,
            size,
            before,
            after,
            enough: if in_endgame { rules.enough_points_in_endgame } else { rules.enough_points },
            previous,
            reply_played: next.is_some() && reply.moves().first().copied() == next,
            best_gain,
            missed: best_gain.map(|gain| (gain - played_gain.max(0)).max(0)),
            lost: reply_known.then(|| loss(&played, mover, lost_plies)),
            lost_plies,
            reply_gain: reply_known.then(|| settled_gain(&reply, !mover, window)),
            best_motifs,
            played_motifs,
            reply_motifs: motifs(&reply, Some(situation.played()), reply_mate),
            best,
            played,
            reply,
        }
    }

    pub fn is_enough(&self, points: Option<i32>) -> bool {
        points.is_some_and(|points| points >= self.enough)
    }

    pub fn walked_into_mate(&self, rules: &TabRules) -> bool {
        mated_in(self.after).is_some_and(|moves| moves <= rules.walked_into_mate_moves)
    }

    pub fn missed_mate(&self, rules: &TabRules) -> bool {
        mating_in(self.before).is_some_and(|moves| moves <= rules.missed_mate_moves)
    }

    /// Stalemate on the board, or in the reply line as far as it is read for `lost`.
    pub fn allows_stalemate(&self) -> bool {
        self.played.position(self.lost_plies).is_stalemate()
    }

    pub fn best_recaptures(&self) -> bool {
        takes_back(self.previous, self.best.moves().first().copied())
    }

    /// The motifs that explain the best line, apart from a hanging piece.
    pub fn best_tactics(&self) -> impl Iterator<Item = &Motif> {
        self.best_motifs
            .iter()
            .filter(|motif| motif.kind != Kind::HangingPiece && motif.explains_line())
    }

    /// Whether the best move takes a man that was there for the taking, and no tactic adds to it.
    pub fn best_only_takes_hanging(&self, rules: &TabRules) -> bool {
        self.best_motifs.iter().any(|motif| motif.kind == Kind::HangingPiece)
            && self.best_tactics().all(|motif| rules.switched_off.contains(&motif.kind))
    }

    /// The move captures and is taken back, or offers a man whose capture the mover takes back.
    pub fn starts_trade(&self) -> bool {
        let played = self.played.moves()[0];
        let (reply, then) =
            (self.reply.moves().first().copied(), self.reply.moves().get(1).copied());
        let takes_moved_man = reply.is_some_and(|m| m.is_capture() && m.to() == played.to());
        takes_moved_man && (played.is_capture() || takes_back(reply, then))
    }
}

fn takes_back(capture: Option<Move>, answer: Option<Move>) -> bool {
    capture.zip(answer).is_some_and(|(a, b)| a.is_capture() && b.is_capture() && a.to() == b.to())
}

fn mating_in(score: Score) -> Option<u32> {
    if let Score::Mating(moves) = score { Some(moves) } else { None }
}

fn mated_in(score: Score) -> Option<u32> {
    if let Score::Mated(moves) = score { Some(moves) } else { None }
}

/// What `side` wins in the window. Lichess's lines can stop after a single capture, so a line
/// that is too short has its last exchange played out.
fn settled_gain(line: &Line, side: Color, window: usize) -> i32 {
    line.gain(side, window) + if line.len() < window { last_exchange(line, side) } else { 0 }
}

/// What the mover loses in `plies`, less what can be taken back where the line stops there.
fn loss(line: &Line, mover: Color, plies: usize) -> i32 {
    let taken_back = if plies == line.len() { last_exchange(line, mover).max(0) } else { 0 };
    (-line.gain(mover, plies) - taken_back).max(0)
}

/// What `side` gets from the captures still to come on the square of the line's last move.
fn last_exchange(line: &Line, side: Color) -> i32 {
    let Some(last) = line.moves().last().filter(|m| !m.is_castle()) else { return 0 };
    let gain = tactics::exchange_gain(line.end(), last.to());
    if line.end().turn() == side { gain } else { -gain }
}

fn named(line: &Line, setting: Setting, rules: &TabRules) -> Vec<Motif> {
    if line.is_empty() {
        return Vec::new();
    }
    let mut motifs = tactics::find(line, setting);
    for motif in &mut motifs {
        if let (Kind::Checkmate, Payoff::Mates { ply }) = (motif.kind, motif.payoff) {
            let moves = ply.div_ceil(2) as u32;
            motif.depth = if moves <= rules.shallow_mate_moves { 1 } else { moves };
        }
    }
    motifs
}
