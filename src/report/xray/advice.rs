//! What to work on: where the player differs from players of like rating.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::contrast::{Contrast, FEWEST_GAMES, FEWEST_PEERS, Sample, beyond_chance};
use super::peers::{Peer, class_of, peers};
use super::played::Played;
use super::topic::Occasions;
use super::{TimePressure, Topic};
use crate::filter::GameFilter;
use crate::report::Index;
use crate::report::rate::Estimate;
use crate::words::{count, number};

const MOST_FINDINGS: usize = 3;
/// One rate must be this many times the other. Among thousands of games, a smaller difference can
/// come from the ratings and time controls within a class.
const LEAST_RATIO: f64 = 1.15;

/// A difference that is beyond chance.
#[derive(Debug, Clone)]
pub struct Finding {
    pub topic: Topic,
    pub(super) contrast: Contrast,
}

impl Finding {
    pub fn own(&self) -> Estimate {
        self.contrast.own.per_100()
    }

    pub fn peers(&self) -> Estimate {
        self.contrast.peers.per_100()
    }

    pub fn sentence(&self) -> String {
        let is_small = |rate: Estimate| rate.value.is_some_and(|value| value < 1.0);
        let decimals = if is_small(self.own()) || is_small(self.peers()) { 2 } else { 1 };
        format!(
            "{} {}, against {} for players of like rating. From {} and {}.",
            self.own().text(decimals),
            self.topic.unit(),
            self.peers().text(decimals),
            count(self.contrast.own.games, "game"),
            count(self.contrast.peers.games, "peer"),
        )
    }

    /// How many more occasions than the peers the player has in a game, or how many fewer.
    fn size(&self) -> f64 {
        let gap = (self.contrast.own.amount - self.contrast.expected()).abs();
        // Time trouble lasts for many moves, and most of them are no errors.
        let weight = if self.topic == Topic::TimeTrouble { 0.1 } else { 1.0 };
        weight * gap / self.contrast.own.games as f64
    }
}

#[derive(Debug, Clone, Default)]
pub struct Advice {
    /// In both lists the greatest difference comes first.
    pub weaknesses: Vec<Finding>,
    pub strengths: Vec<Finding>,
    /// The topics that had enough games to be tested.
    pub(super) compared: Vec<Topic>,
    /// The player's games that have a rating, and the different players found to compare them with.
    pub(super) rated_games: u64,
    pub(super) peers: u64,
}

impl Advice {
    pub(super) fn of(
        index: &Index,
        own: &[Played],
        player: &GameFilter,
        time_pressure: TimePressure,
    ) -> Result<Advice> {
        let rated_games = own.iter().filter(|game| game.side.elo.is_some()).count() as u64;
        if rated_games < FEWEST_GAMES {
            return Ok(Advice { rated_games, ..Advice::default() });
        }
        let peers = peers(index, own, player, time_pressure)?;
        let tested = contrasts(own, &peers);
        let chances: Vec<f64> = tested.iter().map(|own| own.contrast.chance).collect();
        let mut found: Vec<&Finding> =
            beyond_chance(&chances).iter().map(|&i| &tested[i]).collect();
        found.sort_by(|a, b| b.size().total_cmp(&a.size()));
        let first = |differs: fn(&Contrast) -> bool| {
            let found = found.iter().filter(|own| differs(&own.contrast));
            found.take(MOST_FINDINGS).map(|&own| own.clone()).collect()
        };
        Ok(Advice {
            weaknesses: first(|it| it.is_higher && it.own.amount >= LEAST_RATIO * it.expected()),
            strengths: first(|it| !it.is_higher && it.expected() >= LEAST_RATIO * it.own.amount),
            compared: tested.iter().map(|own| own.topic).collect(),
            rated_games,
            peers: peers.iter().map(|peer| &peer.person).collect::<BTreeSet<_>>().len() as u64,
        })
    }

    /// What stands in the place of the weaknesses, if there are none.
    pub fn instead(&self) -> Option<String> {
        let text = if self.rated_games < FEWEST_GAMES {
            format!(
                "Too few games to say: a comparison with other players needs {FEWEST_GAMES} games \
                 with a rating, and this report has {}.",
                number(self.rated_games),
            )
        } else if self.peers < FEWEST_PEERS {
            format!(
                "Too few peers to say: a comparison needs {FEWEST_PEERS} other players of like \
                 rating, with games of the same speed and evals, and this dataset has {}.",
                number(self.peers),
            )
        } else if self.compared.is_empty() {
            "Too few games to say: nothing happens often enough in the games that have peers of \
             the same rating, speed, result and evals."
                .to_owned()
        } else {
            "No weakness stands out: in none of the things compared is the player clearly worse than \
             players of like rating. More games may show a small difference."
                .to_owned()
        };
        self.weaknesses.is_empty().then_some(text)
    }

    /// What was compared, if anything was.
    pub fn basis(&self) -> Option<String> {
        let mut text = format!(
            "Compared in {} with {} of like rating, in games of the same speed, result and evals.",
            count(self.compared.len() as u64, "thing"),
            count(self.peers, "player"),
        );
        if !self.compared.iter().any(|topic| topic.needs_lines()) {
            text += " Too few games have lines to compare reasons and motifs.";
        }
        (!self.compared.is_empty()).then_some(text)
    }
}

/// Every topic that can be tested, whether or not the player differs in it.
///
/// Losses are compared with losses and wins with wins. Many players have mostly their losses
/// analysed, and would otherwise seem worse than their opponents in everything.
fn contrasts(own: &[Played], peers: &[Peer]) -> Vec<Finding> {
    let own = own.iter().filter_map(|game| Some((class_of(&game.side)?, Occasions::of(game))));
    let (own, mut classes) = (Vec::from_iter(own), BTreeMap::<&str, Vec<_>>::new());
    for (class, game) in &own {
        classes.entry(class).or_default().push((game, None));
    }
    for Peer { person, class, game } in peers {
        classes.entry(class).or_default().push((game, Some(person.as_str())));
    }
    let test = |topic: Topic| {
        let mut samples = BTreeMap::<_, Vec<Sample>>::new();
        for (class, games) in classes.values().enumerate() {
            for &(played, peer) in games {
                let Some((times, moves)) = topic.count(played) else { continue };
                // Within one speed, time trouble depends greatly on the increment.
                let control = played.time_control.as_ref().filter(|_| topic == Topic::TimeTrouble);
                let (game, times, moves) = (played.game_id.as_str(), times.into(), moves.into());
                samples.entry((class, played.has_won, control)).or_default().push(Sample {
                    game,
                    peer,
                    times,
                    moves,
                });
            }
        }
        Some(Finding { topic, contrast: Contrast::of(samples.values())? })
    };
    Topic::all().filter_map(test).collect()
}
