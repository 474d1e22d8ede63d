//! Where the player differs from players of like rating.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::contrast::{Contrast, FEWEST_GAMES, Sample, beyond_chance};
use super::peers::{Peer, class_of, peers};
use super::played::Played;
use super::topic::{Occasions, Topic};
use super::{Habit, HabitCards, TimePressure};
use crate::filter::GameFilter;
use crate::report::Index;
use crate::report::rate::Estimate;

const MOST_FINDINGS: usize = 3;
/// One rate must be this many times the other. Among thousands of games, a smaller difference can
/// come from the ratings and time controls within a class.
const LEAST_RATIO: f64 = 1.15;

/// The player's rate of something, beside the peers'.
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
        let often = if self.contrast.is_higher { "more often" } else { "less often" };
        format!("You {} {often} than players of your rating.", self.topic.deed())
    }

    pub(super) fn is_about(&self, habit: &Habit) -> bool {
        matches!(&self.topic, Topic::Habit(about) if about == habit)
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
pub struct Comparison {
    /// The differences that are beyond chance. In both lists the greatest comes first.
    pub weaknesses: Vec<Finding>,
    pub strengths: Vec<Finding>,
    /// Every topic that had enough games to be tested.
    pub(super) tested: Vec<Finding>,
    /// The different players who were found to compare with.
    pub(super) peers: u64,
}

impl Comparison {
    pub(super) fn of(
        index: &Index,
        own: &[&Played],
        player: &GameFilter,
        time_pressure: TimePressure,
    ) -> Result<Comparison> {
        if (own.iter().filter(|game| game.side.elo.is_some()).count() as u64) < FEWEST_GAMES {
            return Ok(Comparison::default());
        }
        let peers = peers(index, own, player, time_pressure)?;
        let tested = contrasts(own, &peers);
        let chances: Vec<f64> = tested.iter().map(|finding| finding.contrast.chance).collect();
        let mut found: Vec<&Finding> =
            beyond_chance(&chances).iter().map(|&i| &tested[i]).collect();
        found.sort_by(|a, b| b.size().total_cmp(&a.size()));
        let first = |differs: fn(&Contrast) -> bool| {
            let found = found.iter().filter(|finding| differs(&finding.contrast));
            found.take(MOST_FINDINGS).map(|&finding| finding.clone()).collect()
        };
        Ok(Comparison {
            weaknesses: first(|it| it.is_higher && it.own.amount >= LEAST_RATIO * it.expected()),
            strengths: first(|it| !it.is_higher && it.expected() >= LEAST_RATIO * it.own.amount),
            peers: peers.iter().map(|peer| &peer.person).collect::<BTreeSet<_>>().len() as u64,
            tested,
        })
    }

    /// For a habit that the player has clearly more or less often than peers.
    pub fn remark(&self, habit: &Habit) -> Option<&'static str> {
        let is_in = |findings: &[Finding]| findings.iter().any(|finding| finding.is_about(habit));
        let more = is_in(&self.weaknesses).then_some("Players of your rating do it less often.");
        more.or(is_in(&self.strengths).then_some("Players of your rating do it even more often."))
    }

    /// A sentence for each clear difference that is none of `habits`.
    pub fn other_remarks(&self, habits: &[HabitCards]) -> Vec<String> {
        let all = self.weaknesses.iter().chain(&self.strengths);
        let others =
            all.filter(|finding| !habits.iter().any(|named| finding.is_about(&named.habit)));
        others.map(Finding::sentence).collect()
    }
}

/// Every topic that can be tested, whether or not the player differs in it.
///
/// Losses are compared with losses and wins with wins. Many players have mostly their losses
/// analysed, and would otherwise seem worse than their opponents in everything.
fn contrasts(own: &[&Played], peers: &[Peer]) -> Vec<Finding> {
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
    let games = classes.values().flatten().map(|&(game, _)| game);
    Topic::all_in(games).into_iter().filter_map(test).collect()
}
