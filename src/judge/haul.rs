//! The material that changes hands along a line, in a player's words.

use shakmaty::{ByColor, ByRole, Color, Position, Role};

use crate::chess::Line;
use crate::tactics::role_name;

/// What one side takes and gives over some plies, with even trades cancelled.
pub(super) struct Haul {
    taken: ByRole<usize>,
    given: ByRole<usize>,
    promotes: bool,
    /// The net gain in points.
    pub points: i32,
    /// The plies that it takes to reach that gain.
    pub plies: usize,
}

impl Haul {
    pub fn of(line: &Line, side: Color, plies: usize) -> Haul {
        let (plies, points) = (plies.min(line.len()), line.gain(side, plies));
        // Even trades that come after the dust has settled are no part of the story.
        let is_settled = |&i: &usize| line.gain(side, i) == points && line.read_on(i, 1) == i;
        let plies = (1..plies).find(is_settled).unwrap_or(plies);

        let mut captured = ByColor::<ByRole<usize>>::default();
        let (mut promotes, mut last) = (false, 0);
        for (i, m) in line.moves().iter().enumerate().take(plies) {
            if let Some(role) = m.capture() {
                captured[line.position(i).turn()][role] += 1;
            }
            promotes |= m.is_promotion();
            if m.is_capture() || m.is_promotion() {
                last = i + 1;
            }
        }
        let (mut taken, mut given) = (captured[side], captured[!side]);
        let minors = [(Role::Knight, Role::Bishop), (Role::Bishop, Role::Knight)];
        for (ours, theirs) in Role::ALL.map(|role| (role, role)).into_iter().chain(minors) {
            let even = taken[ours].min(given[theirs]);
            taken[ours] -= even;
            given[theirs] -= even;
        }
        Haul { taken, given, promotes, points, plies: last }
    }

    /// Such as "a rook for a knight". `counted` is what the rules made of the line: where the
    /// captures alone do not add up to it, the men cannot be named.
    pub fn text(&self, counted: i32) -> String {
        match (list(self.taken), list(self.given)) {
            (Some(taken), given) if self.points == counted && !self.promotes => {
                given.map_or(taken.clone(), |given| format!("{taken} for {given}"))
            }
            _ if counted == 1 => "a point of material".to_owned(),
            _ => format!("{counted} points of material"),
        }
    }
}

fn list(men: ByRole<usize>) -> Option<String> {
    let name = |role: Role| match (men[role], role_name(role)) {
        (0, _) => None,
        (1, "queen") => Some("the queen".to_owned()),
        (1, name) => Some(format!("a {name}")),
        (2, name) => Some(format!("two {name}s")),
        (3, name) => Some(format!("three {name}s")),
        (count, name) => Some(format!("{count} {name}s")),
    };
    let mut names: Vec<String> = Role::ALL.into_iter().rev().filter_map(name).collect();
    let last = names.pop()?;
    Some(if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::{START, line};

    fn text(fen: &str, moves: &str, side: Color) -> String {
        let line = line(fen, moves);
        let haul = Haul::of(&line, side, line.len());
        haul.text(haul.points)
    }

    #[test]
    fn even_trades_cancel() {
        assert_eq!(text(START, "e4 e5 Nf3 Nc6 Bb5 a6 Bxc6 dxc6 Nxe5", Color::White), "a pawn");
        assert_eq!(
            text(START, "e4 e5 Qh5 Nc6 Qxe5+ Nxe5 Bc4 Nxc4", Color::Black),
            "the queen and a bishop for a pawn",
        );
    }

    #[test]
    fn later_even_trades_are_left_out() {
        let line = line(START, "e4 e5 Nf3 d5 Nxe5 a6 exd5 Qxd5");
        assert_eq!(Haul::of(&line, Color::White, 8).plies, 5);
    }

    #[test]
    fn a_promotion_is_counted_in_points() {
        assert_eq!(
            text("7k/P7/8/8/8/8/8/K7 w - - 0 1", "a8=Q+", Color::White),
            "8 points of material"
        );
    }
}
