//! The pieces that change hands along a line.

use shakmaty::{ByRole, Move, Role, Square};

use crate::chess::{material_won, points};

/// What one side gains.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Gains {
    pub taken: ByRole<usize>,
    /// The pieces that its pawns have become, if they are still on the board.
    pub promoted: ByRole<usize>,
}

/// What a side and its opponent gain, with even trades cancelled.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct MaterialWon {
    pub own: Gains,
    pub given: Gains,
    /// The net gain.
    pub points: i32,
    /// The plies of the line that it takes to win this.
    pub plies: usize,
    /// Whether the defender has a choice, and its other sound moves lose as much or more.
    pub is_least: bool,
}

impl MaterialWon {
    /// What the side that makes the first of `moves` wins. `before` is the opponent's move before
    /// them, if what that took counts against the gain.
    pub fn by(before: Option<Move>, moves: &[Move]) -> MaterialWon {
        let (mut own, mut given, mut net) = (Gains::default(), Gains::default(), 0);
        let mut new_pieces: Vec<Square> = Vec::new();
        let turns = moves.iter().zip([true, false].into_iter().cycle());
        let mut all = before.iter().map(|m| (m, false)).chain(turns).peekable();
        let takes_minor = |m: &Move| {
            matches!(m.capture(), Some(Role::Knight | Role::Bishop)) && !m.is_promotion()
        };
        while let Some((m, is_own)) = all.next() {
            // A trade of a knight and a bishop goes first, so that the piece named is the one that is won.
            let is_trade = |(next, _): &(&Move, bool)| {
                takes_minor(m) && takes_minor(next) && next.to() == m.to()
            };
            if new_pieces.is_empty() && all.next_if(is_trade).is_some() {
                continue;
            }
            let (mover, other) =
                if is_own { (&mut own, &mut given) } else { (&mut given, &mut own) };
            net += if is_own { material_won(*m) } else { -material_won(*m) };
            match m.capture() {
                // A new piece that is taken has cost its side a pawn.
                Some(role) if new_pieces.contains(&m.to()) => {
                    other.promoted[role] = other.promoted[role].saturating_sub(1);
                    mover.taken.pawn += 1;
                }
                Some(role) => mover.taken[role] += 1,
                None => {}
            }
            m.promotion().into_iter().for_each(|role| mover.promoted[role] += 1);
            let is_new =
                m.is_promotion() || m.from().is_some_and(|from| new_pieces.contains(&from));
            new_pieces.retain(|&square| square != m.to() && Some(square) != m.from());
            new_pieces.extend(is_new.then_some(m.to()));
        }
        let minors = [(Role::Knight, Role::Bishop), (Role::Bishop, Role::Knight)];
        for (ours, theirs) in Role::ALL.map(|role| (role, role)).into_iter().chain(minors) {
            for (one, other) in
                [(&mut own.taken, &mut given.taken), (&mut own.promoted, &mut given.promoted)]
            {
                let even = one[ours].min(other[theirs]);
                one[ours] -= even;
                other[theirs] -= even;
            }
        }
        let last = moves.iter().rposition(|&m| material_won(m) > 0);
        MaterialWon { own, given, points: net, plies: last.map_or(0, |i| i + 1), is_least: false }
    }

    /// Whether a piece of this kind, or of its value, is among those that are taken.
    pub fn includes(&self, role: Role) -> bool {
        self.besides(role).is_some()
    }

    /// The value of the greatest piece that is taken or made.
    pub fn main_points(&self) -> Option<i32> {
        let is_gained = |&role: &Role| self.own.taken[role] + self.own.promoted[role] > 0;
        Role::ALL.into_iter().rfind(is_gained).map(points)
    }

    /// The rest, if a piece of this kind, or of its value, is among those that are taken.
    pub fn besides(&self, role: Role) -> Option<MaterialWon> {
        let (mut rest, mut kinds) = (self.clone(), [role].into_iter().chain(Role::ALL));
        rest.own.taken
            [kinds.find(|&own| points(own) == points(role) && self.own.taken[own] > 0)?] -= 1;
        rest.points -= points(role);
        Some(rest)
    }

    /// The same trade, as the other side sees it.
    pub fn for_opponent(&self) -> MaterialWon {
        MaterialWon { own: self.given, given: self.own, points: -self.points, ..*self }
    }
}
