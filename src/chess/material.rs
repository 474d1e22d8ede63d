//! The material that the lines around a move win and lose. The rules decide by this count, and
//! `analyze` uses it to know which lines to search further.

use shakmaty::{Color, Move, Position};

use super::{Line, exchange_gain, material_won};

/// How much of a line is counted.
#[derive(Debug, Clone, Copy)]
pub struct Window {
    pub plies: usize,
    /// A loss is followed through captures and checks for at most this many more plies.
    pub read_on: usize,
}

impl Window {
    /// The plies of `line` that are counted.
    pub fn counted(self, line: &Line) -> usize {
        line.read_on(self.plies, self.read_on)
    }

    /// What the side that starts `line` has won at the end of the count.
    pub fn gain(self, line: &Line) -> i32 {
        lasting_gain(line, line.start().turn(), self.counted(line))
    }

    /// Whether `line` runs out before a quiet move or the limit ends the count.
    pub fn outruns(self, line: &Line) -> bool {
        self.counted(line) == line.len() && line.len() < self.plies + self.read_on
    }
}

/// In points. A count is `None` where the line that it needs is missing.
#[derive(Debug, Clone, Copy)]
pub struct Material {
    /// What the mover wins over the best line's window.
    pub best_gain: Option<i32>,
    /// `best_gain`, less what the played move wins in as many plies.
    pub missed: Option<i32>,
    /// What the mover loses over the first `lost_plies` of the played line.
    pub lost: Option<i32>,
    pub lost_plies: usize,
    /// What the opponent wins over the reply line's window, beyond what the played move took.
    pub reply_gain: Option<i32>,
}

impl Material {
    /// `played` is the played move and then the reply line, if `has_reply` says that there is one.
    /// `previous` is the opponent's move before it.
    pub fn count(
        previous: Option<Move>,
        best: &Line,
        (played, has_reply): (&Line, bool),
        window: Window,
    ) -> Material {
        let mover = played.start().turn();
        let best_gain = (!best.is_empty()).then(|| shown_gain(best, mover, window.plies));
        let played_gain = if has_reply {
            played.gain(mover, window.plies) + pending(played, mover, window.plies)
        } else {
            played.gain(mover, 1)
        };
        let lost_plies = played.read_on(1 + window.plies, window.read_on);
        let taken_back = taken_back(previous, played);
        let reply_gain = shown_gain(played, !mover, 1 + window.plies) + played.gain(mover, 1);
        Material {
            best_gain,
            missed: best_gain.map(|gain| (gain - played_gain.max(0)).max(0)),
            lost: has_reply.then(|| lasting_gain(played, !mover, lost_plies).max(0)),
            lost_plies,
            reply_gain: has_reply.then_some(reply_gain - taken_back),
        }
    }
}

/// What `side` wins in `plies`, less what can be taken back if the line stops there.
fn lasting_gain(line: &Line, side: Color, plies: usize) -> i32 {
    line.gain(side, plies) + pending(line, side, plies + 1).min(0)
}

/// What `side` wins in `plies`. Lichess's lines can stop in the middle of an exchange. The captures
/// still to come can then cancel a gain or a loss, but they make no gain that the line does not show.
pub fn shown_gain(line: &Line, side: Color, plies: usize) -> i32 {
    let shown = line.gain(side, plies);
    (shown + pending(line, side, plies)).min(shown.max(0))
}

/// What `side` gets from the captures still to come on the square of the last move, if the line has
/// fewer than `plies` moves.
fn pending(line: &Line, side: Color, plies: usize) -> i32 {
    let last = line.moves().last().filter(|m| line.len() < plies && !m.is_castle());
    let gain = last.map_or(0, |m| exchange_gain(line.end(), m.to()));
    if line.end().turn() == side { gain } else { -gain }
}

/// What the played move took, and the opponent must win back before it has gained anything. A
/// recapture only ends a trade, unless the opponent goes on with that trade.
fn taken_back(previous: Option<Move>, played: &Line) -> i32 {
    let first = played.moves()[0];
    let on_the_square = |m: &Move| m.to() == first.to();
    let goes_on = played.moves().get(1).is_some_and(on_the_square);
    let lost_before = previous.filter(|m| on_the_square(m) && !goes_on).map_or(0, material_won);
    (material_won(first) - lost_before).max(0)
}
