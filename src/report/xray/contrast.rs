//! Whether a player does something more or less often than peers do, beyond chance.
//!
//! This is Mantel and Haenszel's test over classes of like games, with a variance that allows for
//! errors coming in bunches: within a game, and within one peer's games.

use std::collections::{BTreeMap, BTreeSet};

use crate::report::rate::{Rate, two_tails};

/// A comparison needs so many of the player's games, and so many different peers.
pub const FEWEST_GAMES: u64 = 20;
const FEWEST_PEERS: u64 = 20;
/// A class with fewer games of peers is left out.
const FEWEST_IN_CLASS: usize = 5;
/// A thing is too rare to test when each side expects fewer separate occasions of it.
const FEWEST_EXPECTED: f64 = 5.0;
/// The chance that any of a report's differences is a false one.
const FALSE_ALARM: f64 = 0.05;

/// How often something happened in one side's moves of a game.
#[derive(Debug, Clone, Copy)]
pub struct Sample<'a> {
    pub game: &'a str,
    /// `None` for the player.
    pub peer: Option<&'a str>,
    pub times: f64,
    pub moves: f64,
}

#[derive(Debug, Clone)]
pub struct Contrast {
    pub own: Rate,
    /// Weighted to have the player's mix of classes. Its unit is a peer, and not a game.
    pub peers: Rate,
    /// The chance of so large a difference, either way, if there were none.
    pub chance: f64,
    /// Whether the test found the player's rate the higher one.
    pub is_higher: bool,
}

/// The sums of one class.
struct Class<'a> {
    samples: &'a [Sample<'a>],
    own_moves: f64,
    peer_moves: f64,
    /// Of the player and the peers together.
    rate: f64,
}

impl<'a> Class<'a> {
    fn of(samples: &'a [Sample<'a>]) -> Option<Class<'a>> {
        let (peers, own): (Vec<&Sample>, _) =
            samples.iter().partition(|sample| sample.peer.is_some());
        let [own_moves, peer_moves] =
            [&own, &peers].map(|side| side.iter().map(|sample| sample.moves).sum::<f64>());
        let rate =
            samples.iter().map(|sample| sample.times).sum::<f64>() / (own_moves + peer_moves);
        (!own.is_empty() && peers.len() >= FEWEST_IN_CLASS).then_some(Class {
            samples,
            own_moves,
            peer_moves,
            rate,
        })
    }

    /// What one occasion adds to the player's excess over the class's rate.
    fn weight(&self, sample: &Sample) -> f64 {
        let other_side = if sample.peer.is_none() { self.peer_moves } else { -self.own_moves };
        other_side / (self.own_moves + self.peer_moves)
    }
}

impl Contrast {
    /// `None` where there are too few games, peers or occasions to tell.
    pub fn of<'a>(classes: impl IntoIterator<Item = &'a Vec<Sample<'a>>>) -> Option<Contrast> {
        let classes: Vec<Class> =
            classes.into_iter().filter_map(|class| Class::of(class)).collect();
        let (own, peers) = rates(&classes);
        if own.games < FEWEST_GAMES || peers.games < FEWEST_PEERS {
            return None;
        }
        let bunching = bunching(&classes);
        let expected = |moves: fn(&Class) -> f64| -> f64 {
            classes.iter().map(|class| class.rate * moves(class)).sum()
        };
        let fewest = expected(|class| class.own_moves).min(expected(|class| class.peer_moves));
        if fewest < FEWEST_EXPECTED * bunching {
            return None;
        }
        let (excess, variance) = excess(&classes, bunching);
        let freedom = (own.games.min(peers.games) - 1) as f64;
        let chance = two_tails(excess * excess / variance, freedom);
        Some(Contrast { own, peers, chance, is_higher: excess > 0.0 })
    }

    /// The occasions that the player would have had at the peers' rate.
    pub fn expected(&self) -> f64 {
        self.own.base * self.peers.amount / self.peers.base
    }
}

fn rates(classes: &[Class]) -> (Rate, Rate) {
    let (mut own, mut peers) = (Rate::default(), Rate::default());
    let total = |moves: fn(&Class) -> f64| classes.iter().map(moves).sum::<f64>();
    let peer_moves_for_each_own = total(|class| class.peer_moves) / total(|class| class.own_moves);
    let mut by_peer = BTreeMap::<&str, (f64, f64)>::new();
    for class in classes {
        let weight = peer_moves_for_each_own * class.own_moves / class.peer_moves;
        for sample in class.samples {
            if let Some(peer) = sample.peer {
                let (times, moves) = by_peer.entry(peer).or_default();
                (*times, *moves) = (*times + weight * sample.times, *moves + weight * sample.moves);
            } else {
                own.add(sample.times, sample.moves);
            }
        }
    }
    by_peer.into_values().for_each(|(times, moves)| peers.add(times, moves));
    (own, peers)
}

/// How many times more the games vary than they would if the moves were independent; at least 1.
fn bunching(classes: &[Class]) -> f64 {
    let (mut squares, mut expected) = (0.0, 0.0);
    for class in classes {
        let count = class.samples.len() as f64;
        for sample in class.samples {
            squares += (sample.times - class.rate * sample.moves).powi(2) * count / (count - 1.0);
            expected += class.rate * sample.moves;
        }
    }
    (squares / expected).max(1.0)
}

/// The player's occasions above the classes' rates, and the variance of that number. It is the
/// greatest of three: by game, since a peer may be the player's opponent; by peer; and by the
/// bunching of all games, since a few quiet games show none of their own.
fn excess(classes: &[Class], bunching: f64) -> (f64, f64) {
    let (mut by_game, mut by_peer) = (BTreeMap::<_, f64>::new(), BTreeMap::<_, f64>::new());
    let mut by_bunching = 0.0;
    for class in classes {
        for sample in class.samples {
            let (weight, expected) = (class.weight(sample), class.rate * sample.moves);
            let part = weight * (sample.times - expected);
            *by_game.entry(sample.game).or_default() += part;
            *by_peer.entry(sample.peer.ok_or(sample.game)).or_default() += part;
            by_bunching += weight * weight * expected * bunching;
        }
    }
    let squares = [by_game.values().map(|x| x * x).sum(), by_peer.values().map(|x| x * x).sum()];
    (by_game.values().sum(), squares.into_iter().fold(by_bunching, f64::max))
}

/// The indexes of the `chances` that are too small for luck among so many, by Holm's method.
pub fn beyond_chance(chances: &[f64]) -> BTreeSet<usize> {
    let mut order: Vec<usize> = (0..chances.len()).collect();
    order.sort_by(|&a, &b| chances[a].total_cmp(&chances[b]));
    let passes = |&(rank, index): &(usize, usize)| {
        chances[index] * (chances.len() - rank) as f64 <= FALSE_ALARM
    };
    order.into_iter().enumerate().take_while(passes).map(|(_, index)| index).collect()
}

#[cfg(test)]
mod tests {
    use std::sync::LazyLock;

    use super::*;
    use crate::report::rate::testing::Dice;

    static NAMES: LazyLock<Vec<String>> =
        LazyLock::new(|| (0..1000).map(|number| number.to_string()).collect());

    /// So many games of the player and of peers, each with its chance of an error in a move.
    fn class(dice: &mut Dice, first: usize, sides: [(usize, f64); 2]) -> Vec<Sample<'static>> {
        let [(own_games, own_chance), (peer_games, peer_chance)] = sides;
        let sample = |number: usize| {
            let (game, is_own) = (NAMES[first + number].as_str(), number < own_games);
            let (times, moves) = dice.game(if is_own { own_chance } else { peer_chance });
            Sample { game, peer: (!is_own).then_some(game), times, moves }
        };
        (0..own_games + peer_games).map(sample).collect()
    }

    /// Of 400 players, those who seem to differ from their peers.
    fn alarms(classes: &[[(usize, f64); 2]]) -> usize {
        let mut dice = Dice(0);
        let differs = |_: &u32| {
            let made = classes.iter().enumerate();
            let made: Vec<_> = made.map(|(i, sides)| class(&mut dice, 300 * i, *sides)).collect();
            Contrast::of(&made).is_some_and(|contrast| contrast.chance < 0.05)
        };
        (0..400).filter(differs).count()
    }

    #[test]
    fn a_player_like_the_peers_seldom_seems_to_differ_and_a_worse_one_mostly_does() {
        assert!((4..=24).contains(&alarms(&[[(30, 0.05), (60, 0.05)]])));
        assert!(alarms(&[[(60, 0.1), (90, 0.05)]]) > 300);
    }

    #[test]
    fn another_mix_of_classes_is_no_difference() {
        assert!(alarms(&[[(40, 0.1), (10, 0.1)], [(10, 0.02), (40, 0.02)]]) <= 24);
    }

    #[test]
    fn few_games_few_peers_and_rare_things_are_not_tested() {
        let is_tested = |sides| Contrast::of([&class(&mut Dice(0), 0, sides)]).is_some();
        assert!(is_tested([(20, 0.1), (20, 0.1)]));
        assert!(!is_tested([(19, 0.1), (99, 0.1)]) && !is_tested([(99, 0.1), (19, 0.1)]));
        assert!(!is_tested([(30, 0.001), (30, 0.001)]) && !is_tested([(30, 0.0), (30, 0.0)]));
    }

    #[test]
    fn the_more_is_compared_the_more_a_difference_must_stand_out() {
        assert_eq!(beyond_chance(&[0.04]), [0].into());
        assert_eq!(beyond_chance(&[0.04, 0.5]), [].into());
        assert_eq!(beyond_chance(&[0.9, 0.024, 0.01]), [1, 2].into());
    }
}
