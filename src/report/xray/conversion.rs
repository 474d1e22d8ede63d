//! Do I win won games? And do I save lost ones?

use super::MoveList;
use super::own_game::{LOSING, Outcome, OwnGame, OwnMove, WINNING};
use crate::words::{count, number};

/// At this chance to win or less, a win is gone.
const WIN_GONE: f64 = 60.0;

/// Of the finished games. Each list has one move for each game.
#[derive(Debug, Clone)]
pub struct Conversion {
    pub winning: MoveList,
    pub won: MoveList,
    /// The games that were winning and not won, each at the move that threw the win away.
    pub lost_wins: MoveList,
    pub losing: MoveList,
    pub saved: MoveList,
}

impl Conversion {
    pub(super) fn of(games: &[OwnGame]) -> Conversion {
        let mut all = Conversion {
            winning: MoveList::new("winning", "Games in which you reached a winning position"),
            won: MoveList::new("won", "Winning positions that you won"),
            lost_wins: MoveList::new("lost_wins", "Wins that got away"),
            losing: MoveList::new("losing", "Games in which you reached a losing position"),
            saved: MoveList::new("saved", "Losing positions that you drew or won"),
        };
        for (index, game) in games.iter().enumerate() {
            let Some(outcome) = game.outcome else { continue };
            let moves = Vec::from_iter(game.moves_of_side());
            if let Some(first) = moves.iter().find(|played| played.win_before >= WINNING) {
                all.winning.add(index, first.ply);
                match outcome {
                    Outcome::Won => all.won.add(index, first.ply),
                    _ => match throw(&moves) {
                        Some(played) => all.lost_wins.add(index, played.ply),
                        None => all.lost_wins.add_end(index, moves.last().copied()),
                    },
                }
            }
            if let Some(first) = moves.iter().find(|played| played.win_before <= LOSING) {
                all.losing.add(index, first.ply);
                if outcome != Outcome::Lost {
                    all.saved.add(index, first.ply);
                }
            }
        }
        all
    }

    pub fn sentence(&self) -> String {
        let (winning, won) = (self.winning.count(), self.won.count());
        if winning == 0 {
            return "You have not reached a winning position in a finished game yet.".to_owned();
        }
        format!(
            "You reached a winning position in {}, and won {} of them ({}).",
            count(winning, "game"),
            number(won),
            self.share_won(),
        )
    }

    pub fn share_won(&self) -> String {
        share(self.won.count(), self.winning.count())
    }

    pub fn saves(&self) -> Option<String> {
        let (losing, saved) = (self.losing.count(), self.saved.count());
        let games = count(losing, "game");
        (losing > 0).then(|| {
            format!(
                "You were losing in {games}, and saved {} ({}).",
                number(saved),
                share(saved, losing)
            )
        })
    }

    pub(super) fn lists(&self) -> [&MoveList; 5] {
        [&self.winning, &self.won, &self.lost_wins, &self.losing, &self.saved]
    }
}

/// Such as `60%`.
pub fn share(part: u64, whole: u64) -> String {
    format!("{:.0}%", 100.0 * part as f64 / whole.max(1) as f64)
}

/// The costliest move from the last winning position until the win is gone. There is none in a game
/// that ended while it was winning, as on time.
fn throw<'a>(moves: &[&'a OwnMove]) -> Option<&'a OwnMove> {
    let last = moves.iter().rposition(|played| played.win_before >= WINNING)?;
    let is_kept = |played: &&OwnMove| played.win_after >= WINNING;
    if moves[last..].iter().all(is_kept) {
        return None;
    }
    let slipping = moves[last..].iter().take_while(|played| played.win_before > WIN_GONE);
    slipping.max_by(|a, b| a.cost().total_cmp(&b.cost())).copied()
}
