//! Two runs scored against the same votes, on the games that both cover.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::Result;
use serde::Serialize;

use super::file::{Address, Votes, VotesError};
use crate::chess::{GameId, NameSet};
use crate::report::chosen::ChosenSides;
use crate::report::diff::{batches_of, plies_by_game, rule};
use crate::report::rate::{Estimate, Rate};
use crate::store::{CardRow, Dataset, Run};

pub struct VoteScores<'a> {
    pub(super) runs: [&'a Run; 2],
    pub(super) scored: Vec<VotedCard>,
    pub(super) left_out: LeftOut,
}

/// The voted cards that are not scored.
#[derive(Debug, Default, Serialize)]
pub(super) struct LeftOut {
    pub tied: u64,
    /// `only_a`, `only_b` and `neither` count the cards of games that only one run covers, or
    /// neither.
    pub only_a: u64,
    pub only_b: u64,
    pub neither: u64,
    pub other_players: u64,
}

pub(super) struct VotedCard {
    pub address: Address,
    pub is_approved: bool,
    /// How many voters said yes, and how many no.
    pub ballots: [usize; 2],
    /// The card that each run's tab shows.
    pub cards: [Option<CardRow>; 2],
}

/// How often something holds among some voted cards.
pub(super) struct Share {
    pub part: u64,
    pub whole: u64,
    pub percent: Estimate,
}

impl<'a> VoteScores<'a> {
    /// With `players`, only the votes on their own moves count.
    pub fn of(
        dataset: &Dataset,
        runs: [&'a Run; 2],
        votes: &Votes,
        players: Option<&NameSet>,
    ) -> Result<VoteScores<'a>> {
        let mut scores = VoteScores { runs, scored: Vec::new(), left_out: LeftOut::default() };
        let voted_games: HashSet<&GameId> = votes.cards.keys().map(|own| &own.0).collect();
        let mut found = 0;
        for batch in batches_of(runs)? {
            let plies = [plies_by_game(runs[0], batch)?, plies_by_game(runs[1], batch)?];
            let is_here = |id: &GameId| plies.iter().any(|games| games.contains_key(id));
            let here: HashSet<GameId> =
                voted_games.iter().copied().filter(|id| is_here(id)).cloned().collect();
            if here.is_empty() {
                continue;
            }
            let chosen = ChosenSides::of(dataset, batch, players)?;
            let mut shown = [HashMap::new(), HashMap::new()];
            for (shown, run) in shown.iter_mut().zip(runs) {
                for card in run.cards_of(batch, &here)? {
                    let card = card?;
                    let address = (card.game_id.clone(), card.ply, card.tab);
                    shown.extend(card.default_view.then_some((address, card)));
                }
            }
            let mut movers = HashMap::new();
            for row in runs[0].moves_of(batch, &here)? {
                let row = row?;
                movers.insert((row.game_id, row.ply), row.color);
            }
            for (address, ballots) in votes.cards.iter().filter(|(own, _)| here.contains(&own.0)) {
                let (game, ply, _) = address;
                let lengths = plies.each_ref().map(|games| games.get(game).copied());
                if let Some(last) = lengths.into_iter().flatten().max().filter(|last| ply > last) {
                    let why = format!("game {game} has no ply {ply}; it ends at ply {last}");
                    return Err(VotesError::Line(ballots.first_line(), why).into());
                }
                found += 1;
                let mover = movers.get(&(game.clone(), *ply));
                let covers = lengths.map(|last| last.is_some_and(|last| *ply <= last));
                match (covers, ballots.is_approved()) {
                    ([_, false], _) => scores.left_out.only_a += 1,
                    ([false, _], _) => scores.left_out.only_b += 1,
                    _ if mover.is_some_and(|&side| !chosen.has_side(game, side)) => {
                        scores.left_out.other_players += 1;
                    }
                    (_, None) => scores.left_out.tied += 1,
                    (_, Some(is_approved)) => scores.scored.push(VotedCard {
                        address: address.clone(),
                        is_approved,
                        ballots: ballots.counts(),
                        cards: shown.each_mut().map(|cards| cards.remove(address)),
                    }),
                }
            }
        }
        scores.left_out.neither = (votes.cards.len() as u64).saturating_sub(found);
        Ok(scores)
    }

    /// Of the run's voted cards, those that are approved.
    pub(super) fn precision(&self, run: usize, rule: Option<&str>) -> Share {
        self.share(|own| own.has(run) && own.is_under(run, rule), |own| own.is_approved)
    }

    /// Of the approved cards, those that the run has.
    pub(super) fn recall(&self, run: usize, rule: Option<&str>) -> Share {
        self.share(|own| own.is_approved && own.is_under(run, rule), |own| own.has(run))
    }

    /// Of the voted cards that only one run has, those on which the voters side with this run.
    pub(super) fn wins(&self, run: usize) -> Share {
        self.share(|own| own.has(0) != own.has(1), |own| own.has(run) == own.is_approved)
    }

    /// The votes on one game are not independent, so the interval goes by games.
    fn share(
        &self,
        counts: impl Fn(&VotedCard) -> bool,
        holds: impl Fn(&VotedCard) -> bool,
    ) -> Share {
        let mut games = BTreeMap::<&GameId, [f64; 2]>::new();
        for card in self.scored.iter().filter(|card| counts(card)) {
            let [part, whole] = games.entry(&card.address.0).or_default();
            *part += f64::from(holds(card));
            *whole += 1.0;
        }
        let mut rate = Rate::default();
        games.into_values().for_each(|[part, whole]| rate.add(part, whole));
        Share { part: rate.amount as u64, whole: rate.base as u64, percent: rate.per_100() }
    }
}

impl VotedCard {
    pub fn has(&self, run: usize) -> bool {
        self.cards[run].is_some()
    }

    /// The run's card, or else the other run's.
    pub fn card(&self, run: usize) -> Option<&CardRow> {
        self.cards[run].as_ref().or(self.cards[1 - run].as_ref())
    }

    pub fn rule(&self, run: usize) -> &'static str {
        self.card(run).map_or("none", rule)
    }

    fn is_under(&self, run: usize, rule: Option<&str>) -> bool {
        rule.is_none_or(|rule| self.rule(run) == rule)
    }
}
