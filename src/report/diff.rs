//! Two runs compared, card by card, on the games that both cover.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::iter::Peekable;

use anyhow::{Result, ensure};
use serde::Serialize;
use strum::IntoEnumIterator;

use super::chosen::ChosenSides;
use crate::chess::{GameId, NameSet};
use crate::judge::Tab;
use crate::marks::Mark;
use crate::store::{Batch, CardRow, Dataset, Run, SideRow, StoreError};

/// From run `a` to run `b`: a card that only `b` has is gained.
#[derive(Debug)]
pub struct Diff<'a> {
    pub(super) a: &'a Run,
    pub(super) b: &'a Run,
    pub(super) games: GameCounts,
    /// The moves with each mark, in `a` and in `b`.
    pub(super) marks: BTreeMap<Mark, [u64; 2]>,
    pub(super) tabs: BTreeMap<Tab, TabDiff>,
}

#[derive(Debug, Default, Serialize)]
pub(super) struct GameCounts {
    pub common: u64,
    pub only_a: u64,
    pub only_b: u64,
    /// Common games that were judged from other evals, or from another copy of the game.
    pub other_evals: u64,
}

#[derive(Debug, Default)]
pub(super) struct TabDiff {
    pub all: CardCounts,
    pub by_rule: BTreeMap<&'static str, CardCounts>,
    pub by_motif: BTreeMap<&'static str, CardCounts>,
    /// The costliest few of each kind of change, the costliest first.
    pub examples: BTreeMap<CardChange, Vec<Example>>,
}

/// Always, `b` = `a` + `gained` - `lost` + `moved_in` - `moved_out`.
#[derive(Debug, Default, Serialize)]
pub(super) struct CardCounts {
    pub a: u64,
    pub b: u64,
    pub gained: u64,
    pub lost: u64,
    /// Cards that both runs have, but under different headings.
    pub moved_in: u64,
    pub moved_out: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::Display, strum::EnumIter)]
#[strum(serialize_all = "snake_case")]
pub(super) enum CardChange {
    Gained,
    Lost,
    /// On the tab in both runs, with another rule or motif.
    Moved,
}

#[derive(Debug)]
pub(super) struct Example {
    pub card: CardRow,
    /// For a moved card, the card in run `a`.
    pub was: Option<CardRow>,
}

/// The common games of a batch, each with its place in the batch's files.
type Places = HashMap<GameId, usize>;

/// The key by which a card is matched between runs. A batch's cards are stored in this order.
type Key = (usize, i32, Tab);

impl<'a> Diff<'a> {
    /// Holds one batch's game ids in memory, and `examples` cards of each kind. With `players`, only
    /// their games count, and in those only their own moves.
    pub fn between(
        dataset: &Dataset,
        [a, b]: [&'a Run; 2],
        players: Option<&NameSet>,
        examples: usize,
    ) -> Result<Diff<'a>> {
        let mut diff = Diff {
            a,
            b,
            games: GameCounts::default(),
            marks: Mark::iter().map(|mark| (mark, [0, 0])).collect(),
            tabs: Tab::iter().map(|tab| (tab, TabDiff::default())).collect(),
        };
        for batch in batches_of([a, b])? {
            let chosen = ChosenSides::of(dataset, batch, players)?;
            let places = diff.compare_games(batch, &chosen)?;
            diff.compare_cards(batch, (&places, &chosen), examples)?;
        }
        Ok(diff)
    }

    fn compare_games(&mut self, batch: Batch, chosen: &ChosenSides) -> Result<Places, StoreError> {
        let mut of_a = HashMap::new();
        for side in self.a.sides(batch)? {
            let side = side?;
            if chosen.has_game(&side.game_id) {
                of_a.insert((side.game_id.clone(), side.color), side);
            }
        }
        let mut places = Places::new();
        for b in self.b.sides(batch)? {
            let b = b?;
            let a = of_a.remove(&(b.game_id.clone(), b.color));
            if let Some(a) = a.as_ref().filter(|a| chosen.has_side(&a.game_id, a.color)) {
                self.count_marks([a, &b]);
            }
            // What holds for the whole game is on both of its rows.
            match a {
                _ if b.color.is_black() || !chosen.has_game(&b.game_id) => {}
                None => self.games.only_b += 1,
                Some(a) => {
                    self.games.common += 1;
                    self.games.other_evals += u64::from(a.fingerprint != b.fingerprint);
                    places.insert(b.game_id, places.len());
                }
            }
        }
        self.games.only_a += of_a.keys().filter(|(_, color)| color.is_white()).count() as u64;
        Ok(places)
    }

    fn count_marks(&mut self, sides: [&SideRow; 2]) {
        for (&mark, counts) in &mut self.marks {
            for (count, side) in counts.iter_mut().zip(sides) {
                *count += u64::from(side.count(mark).unsigned_abs());
            }
        }
    }

    fn compare_cards(
        &mut self,
        batch: Batch,
        among: (&Places, &ChosenSides),
        examples: usize,
    ) -> Result<()> {
        let (mut a, mut b) = (shown(self.a, batch, among)?, shown(self.b, batch, among)?);
        while let Some(key) = [next_key(&mut a)?, next_key(&mut b)?].into_iter().flatten().min() {
            let [a, b] = [&mut a, &mut b].map(|cards| {
                let next = cards.next_if(|card| card.as_ref().is_ok_and(|card| card.0 == key));
                next.and_then(Result::ok).map(|(_, card)| card)
            });
            self.tabs.entry(key.2).or_default().add(a, b, examples);
        }
        Ok(())
    }
}

/// The batches that either run has.
pub(super) fn batches_of([a, b]: [&Run; 2]) -> Result<BTreeSet<Batch>> {
    Ok(whole_batches(a)?.into_iter().chain(whole_batches(b)?).collect())
}

/// The games of a batch that a run covers, each with its number of plies.
pub(super) fn plies_by_game(run: &Run, batch: Batch) -> Result<HashMap<GameId, i32>> {
    let mut plies = HashMap::new();
    for side in run.sides(batch)? {
        let side = side?;
        *plies.entry(side.game_id).or_default() += side.moves;
    }
    Ok(plies)
}

/// A run's batches. A batch that lacks a file is an error, since it would look like one with no
/// cards.
fn whole_batches(run: &Run) -> Result<Vec<Batch>> {
    let (batches, name) = (run.batches()?, &run.name);
    ensure!(
        run.is_fully_written()?,
        "the run `{name}` is half written; unless its shards are still running, `koga classify --name {name}` completes it"
    );
    Ok(batches)
}

type Keyed = Result<(Key, CardRow), StoreError>;

/// The cards of the common games that the tabs show by default.
fn shown(
    run: &Run,
    batch: Batch,
    (places, chosen): (&Places, &ChosenSides),
) -> Result<Peekable<impl Iterator<Item = Keyed>>, StoreError> {
    let keyed = |card: CardRow| {
        let is_shown = card.default_view && chosen.has_side(&card.game_id, card.color);
        let place = *places.get(&card.game_id).filter(|_| is_shown)?;
        Some(((place, card.ply, card.tab), card))
    };
    Ok(run.cards(batch)?.filter_map(move |card| card.map(keyed).transpose()).peekable())
}

fn next_key(cards: &mut Peekable<impl Iterator<Item = Keyed>>) -> Result<Option<Key>, StoreError> {
    cards.next_if(Result::is_err).transpose()?;
    Ok(cards.peek().and_then(|card| Some(card.as_ref().ok()?.0)))
}

pub(super) fn rule(card: &CardRow) -> &'static str {
    card.rule.map_or("none", Into::into)
}

pub(super) fn motif(card: &CardRow) -> &'static str {
    card.motif.map_or("none", Into::into)
}

impl TabDiff {
    /// Counts one move's card, as each run has it.
    fn add(&mut self, a: Option<CardRow>, b: Option<CardRow>, examples: usize) {
        let (old, new) = (a.as_ref(), b.as_ref());
        self.all.add(a.is_some(), b.is_some(), false);
        file(&mut self.by_rule, old.map(rule), new.map(rule));
        file(&mut self.by_motif, old.map(motif), new.map(motif));
        let (change, card, was) = match (a, b) {
            (None, Some(b)) => (CardChange::Gained, b, None),
            (Some(a), None) => (CardChange::Lost, a, None),
            (Some(a), Some(b)) if (a.rule, a.motif) != (b.rule, b.motif) => {
                self.all.moved_in += 1;
                self.all.moved_out += 1;
                (CardChange::Moved, b, Some(a))
            }
            _ => return,
        };
        let kept = self.examples.entry(change).or_default();
        let place = kept.partition_point(|other| other.card.cost >= card.cost);
        kept.insert(place, Example { card, was });
        kept.truncate(examples);
    }

    pub fn total(&self, change: CardChange) -> u64 {
        match change {
            CardChange::Gained => self.all.gained,
            CardChange::Lost => self.all.lost,
            CardChange::Moved => self.all.moved_in,
        }
    }
}

/// Counts a card under its heading in each run that has it.
fn file(
    headings: &mut BTreeMap<&'static str, CardCounts>,
    a: Option<&'static str>,
    b: Option<&'static str>,
) {
    for heading in a.into_iter().chain(b.filter(|_| a != b)) {
        let (in_a, in_b) = (a == Some(heading), b == Some(heading));
        headings.entry(heading).or_default().add(in_a, in_b, a.is_some() && b.is_some());
    }
}

impl CardCounts {
    /// Counts a card by the runs that have it under this heading, and by whether both have it at all.
    fn add(&mut self, in_a: bool, in_b: bool, on_both_tabs: bool) {
        self.a += u64::from(in_a);
        self.b += u64::from(in_b);
        match (in_a, in_b, on_both_tabs) {
            (false, true, false) => self.gained += 1,
            (true, false, false) => self.lost += 1,
            (false, true, true) => self.moved_in += 1,
            (true, false, true) => self.moved_out += 1,
            _ => {}
        }
    }

    pub fn has_change(&self) -> bool {
        self.gained + self.lost + self.moved_in + self.moved_out > 0
    }
}
