//! The report, from a run's rows.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::chances::Chances;
use super::clock::ClockEffect;
use super::comparison::Comparison;
use super::conversion::Conversion;
use super::evals::EvalsUsed;
use super::figures::{Cards, Figures};
use super::habits::{Habits, NAMED, SETTLED_GAMES};
use super::openings::{OpeningRow, openings, score};
use super::own_game::OwnGame;
use super::played::{Counting, Played, Tactic};
use super::repeated_errors::repeated_errors;
use super::turning_points::turning_points;
use super::{Habit, HabitCards, ListedMove, MoveList, RepeatedError, Slice, TimePressure, Trend};
use crate::filter::GameFilter;
use crate::report::rate::{Estimate, Rate};
use crate::report::{CardFilter, Index, Wanted};
use crate::store::{Analyses, RunName, SideRow, StoredGame};
use crate::tactics::Kind;
use crate::words::{count, number};

/// With fewer games than this, the report lists each game's turning points.
const FEW_GAMES: u64 = 10;

/// Rows of the report, in order.
pub type Rows = Vec<(Slice, Figures)>;

#[derive(Debug, Clone, Copy, Default)]
pub struct MotifCards {
    pub missed: Cards,
    pub allowed: Cards,
}

#[derive(Debug, Clone)]
pub struct XRay {
    pub player: String,
    pub time_pressure: TimePressure,
    pub(super) run: RunName,
    pub(super) filter: GameFilter,
    /// All of them, the costliest first.
    pub habits: Vec<HabitCards>,
    pub comparison: Comparison,
    pub turning_points: Option<MoveList>,
    pub trend: Trend,
    pub repeated_errors: Vec<RepeatedError>,
    pub openings: Vec<OpeningRow>,
    pub conversion: Conversion,
    pub clock: ClockEffect,
    pub chances: Chances,
    pub big_mistakes: BTreeMap<Slice, MoveList>,
    pub evals: EvalsUsed,
    /// The newest first.
    pub(super) games: Vec<OwnGame>,
    /// The games that R1 leaves out, and those that the run lacks.
    pub(super) left_out: u64,
    pub(super) waiting: u64,
}

impl XRay {
    /// `filter` chooses the games, and has all the names of `player`.
    pub fn of(
        index: &Index,
        player: &str,
        filter: &GameFilter,
        time_pressure: TimePressure,
    ) -> Result<XRay> {
        let xray = XRay::alone(index, player, filter, time_pressure)?;
        let played = Vec::from_iter(xray.played());
        Ok(XRay { comparison: Comparison::of(index, &played, filter, time_pressure)?, ..xray })
    }

    /// A player's report without the comparison with peers.
    pub(super) fn alone(
        index: &Index,
        player: &str,
        filter: &GameFilter,
        time_pressure: TimePressure,
    ) -> Result<XRay> {
        let counting = Counting { rules: &index.run.settings.rules.tabs, time_pressure };
        let (mut games, mut habits) = (Vec::new(), Habits::default());
        let (mut left_out, mut waiting) = (0, 0);
        index.each_game(filter, Wanted::Cards, |StoredGame { game, .. }, rows| {
            if game.never_began() {
                return Ok(());
            }
            if !rows.cover(&game) {
                waiting += 1;
            } else if rows.sides[0].left_out.is_some() {
                left_out += 1;
            } else {
                let is_own =
                    |side: &&SideRow| filter.has_player(game.site(), side.player.as_deref());
                let own = Vec::from_iter(rows.sides.iter().filter(is_own));
                habits.add(counting.blunders(&own, &rows));
                games.extend(OwnGame::of(game, &own, &rows, counting));
            }
            Ok(())
        })?;
        games.sort_by_key(|game| Reverse(game.start()));
        let habits = habits.ranked();
        let is_early = (games.len() as u64) < FEW_GAMES || habits.len() < NAMED;
        Ok(XRay {
            player: player.to_owned(),
            run: index.run.name.clone(),
            filter: filter.clone(),
            comparison: Comparison::default(),
            turning_points: is_early.then(|| turning_points(&games)),
            trend: Trend::of(&games),
            repeated_errors: repeated_errors(&games, &index.run.settings.rules.marks),
            openings: openings(&games),
            conversion: Conversion::of(&games),
            clock: ClockEffect::of(&games),
            chances: Chances::of(&games),
            big_mistakes: big_mistakes(&games),
            evals: EvalsUsed::of(
                games.iter().map(|game| &game.played),
                &Analyses(&index.dataset).all()?,
            ),
            time_pressure,
            habits,
            games,
            left_out,
            waiting,
        })
    }

    pub fn work_on(&self) -> &[HabitCards] {
        &self.habits[..self.habits.len().min(NAMED)]
    }

    /// Says that there are no habits to name, or that they rest on few games.
    pub fn caution(&self) -> Option<String> {
        let games = count(self.game_count(), "game");
        let full = self.game_count() - self.games_without_lines();
        if self.habits.is_empty() {
            Some(format!("No blunder in {games} has a card, so no habit stands out."))
        } else if self.game_count() < SETTLED_GAMES {
            Some(format!(
                "This is a first look, from {games}. It takes about {SETTLED_GAMES} to know your habits."
            ))
        } else {
            (full < SETTLED_GAMES).then(|| {
                format!("These can still change. It takes about {SETTLED_GAMES} fully analysed games to be sure.")
            })
        }
    }

    /// Which games and moves the figures cover.
    pub fn scope(&self) -> String {
        let mut text = format!("{} counted", count(self.game_count(), "game"));
        let speeds = Vec::from_iter(self.filter.speeds.iter().map(ToString::to_string));
        text.extend((!speeds.is_empty()).then(|| format!(", only {}", speeds.join(" and "))));
        text.extend(self.filter.since.map(|day| format!(", since {day}")));
        text.extend(self.filter.until.map(|day| format!(", until {day}")));
        if self.left_out > 0 {
            text +=
                &format!("; {} left out for speed, variant or being casual", number(self.left_out));
        }
        if self.waiting > 0 {
            text += &format!("; {} still to come", number(self.waiting));
        }
        text += ".";
        if let moves @ 1.. = self.sum(|game| game.time_trouble_moves) {
            let verb = match self.time_pressure {
                TimePressure::Excluded => "leave out",
                TimePressure::Included => "include",
            };
            let moves = count(moves, "move");
            text += &format!(" Accuracy and blunders {verb} {moves} made in time trouble.");
        }
        text
    }

    /// How many games lack some of their cards.
    pub fn analysis_note(&self) -> Option<String> {
        let games = Some(self.games_without_lines()).filter(|&games| games > 0)?;
        let (verb, whose) = if games == 1 { ("is", "its") } else { ("are", "their") };
        let games = count(games, "game");
        Some(format!(
            "{games} {verb} not fully analysed, so some of {whose} blunders have no card yet."
        ))
    }

    /// The share of all finished games' points, in percent. Many players have mostly their losses
    /// analysed, so an opening's score means little without it.
    pub fn score(&self) -> Option<f64> {
        score(self.games.iter().filter_map(|game| game.outcome))
    }

    pub fn game_count(&self) -> u64 {
        self.games.len() as u64
    }

    pub(super) fn games_without_lines(&self) -> u64 {
        self.sum(|game| (!game.side.has_lines()).into())
    }

    /// The mean of the games' accuracies, from the moves that count.
    pub fn game_accuracy(&self) -> Estimate {
        let mut mean = Rate::default();
        for Played { accuracies, .. } in self.played() {
            mean.add(accuracies.iter().sum::<f64>() / 100.0, accuracies.len() as f64);
        }
        mean.percent()
    }

    pub fn overall(&self) -> Figures {
        let row = self.rows(|slice| *slice == Slice::All).pop();
        row.map(|(_, figures)| figures).unwrap_or_default()
    }

    /// The rows by phase, by clock and by month.
    pub fn tables(&self) -> [(&'static str, Rows); 3] {
        [
            ("phase", self.rows(|slice| matches!(slice, Slice::Phase(_)))),
            ("clock", self.rows(|slice| matches!(slice, Slice::ClockBand(_)))),
            ("month", self.rows(|slice| matches!(slice, Slice::Month(_) | Slice::NoDate))),
        ]
    }

    fn rows(&self, wanted: fn(&Slice) -> bool) -> Rows {
        let mut rows = BTreeMap::<Slice, Figures>::new();
        for game in self.played() {
            for (slice, counts) in game.slices.iter().filter(|(slice, _)| wanted(slice)) {
                rows.entry(*slice).or_default().add(game, *counts);
            }
        }
        rows.into_iter().collect()
    }

    /// The Blunders cards by the rules' reason, the commonest first.
    pub(super) fn reasons(&self) -> Vec<(Slice, Cards)> {
        let slices = self.played().flat_map(|game| game.slices.keys().copied());
        let seen: BTreeSet<_> = slices.filter(|slice| matches!(slice, Slice::Reason(_))).collect();
        let cards = |reason| {
            self.cards(|game| (game.counts(reason).blunders, game.counts(Slice::All).moves))
        };
        let mut reasons: Vec<_> = seen.into_iter().map(|reason| (reason, cards(reason))).collect();
        reasons.sort_by_key(|(_, cards)| Reverse(cards.total()));
        reasons
    }

    /// The Tactics tab in numbers, the commonest first. Time pressure does not change them.
    pub fn motifs(&self) -> Vec<(Kind, MotifCards)> {
        let tactics = self.played().flat_map(|game| game.tactics.keys());
        let seen: BTreeSet<Kind> =
            tactics.map(|&(Tactic::Missed(kind) | Tactic::Allowed(kind))| kind).collect();
        let cards = |tactic| self.cards(|game| (game.cards_of(tactic), game.all_moves));
        let both = |kind| MotifCards {
            missed: cards(Tactic::Missed(kind)),
            allowed: cards(Tactic::Allowed(kind)),
        };
        let mut motifs: Vec<_> = seen.into_iter().map(|kind| (kind, both(kind))).collect();
        motifs.sort_by_key(|(_, cards)| Reverse(cards.missed.total() + cards.allowed.total()));
        motifs
    }

    pub(super) fn cards_of_habit(&self, habit: &Habit) -> Cards {
        let of_game = |game: &Played| game.habits.get(habit).copied().unwrap_or_default();
        self.cards(|game| (of_game(game), game.counts(Slice::All).moves))
    }

    fn drilldown(&self, slice: Slice) -> CardFilter {
        CardFilter {
            games: self.filter.clone(),
            time_trouble: (self.time_pressure == TimePressure::Excluded).then_some(false),
            slice: Some(slice),
            ..CardFilter::default()
        }
    }

    /// The Blunders cards behind the row of this name, if it is a row of cards.
    pub fn cards_of_row(&self, name: &str) -> Option<CardFilter> {
        let Some(HabitCards { habit, .. }) =
            self.habits.iter().find(|cards| cards.habit.row() == name)
        else {
            return name.parse().ok().map(|slice| self.drilldown(slice));
        };
        let (causes, punished) = (vec![habit.cause.to_string()], Some(habit.punished));
        Some(CardFilter { causes, punished, ..self.drilldown(Slice::All) })
    }

    /// The list behind each count that is not of cards.
    pub fn lists(&self) -> impl Iterator<Item = &MoveList> {
        let repeated = self.repeated_errors.iter().flat_map(|error| [&error.played, &error.errors]);
        (self.turning_points.iter().chain(repeated))
            .chain(self.openings.iter().map(|row| &row.games))
            .chain(self.conversion.lists())
            .chain(self.clock.rows.iter().map(|row| &row.mistakes))
            .chain([&self.clock.lost_on_time])
            .chain(self.chances.rows().flat_map(|taken| [&taken.found, &taken.missed]))
            .chain(self.big_mistakes.values())
    }

    /// The entries of one of the report's lists, the newest game first.
    pub fn listed(&self, list: &MoveList, part: std::ops::Range<usize>) -> Vec<ListedMove<'_>> {
        let places = list.places.iter().take(part.end).skip(part.start);
        places.map(|&place| ListedMove::of(&self.games, place)).collect()
    }

    pub(super) fn sum(&self, count: impl Fn(&Played) -> u32) -> u64 {
        self.played().map(|game| u64::from(count(game))).sum()
    }

    fn played(&self) -> impl Iterator<Item = &Played> {
        self.games.iter().map(|game| &game.played)
    }

    /// `count` gives a game's cards, and the moves that they are among.
    fn cards(&self, count: impl Fn(&Played) -> (u32, u32)) -> Cards {
        let mut all = Cards::default();
        for game in self.played() {
            let (cards, moves) = count(game);
            all.add(game, cards, moves);
        }
        all
    }
}

/// Lists the player's big mistakes for each slice of the report, such as the endgame. A slice
/// without any gets no list.
fn big_mistakes(games: &[OwnGame]) -> BTreeMap<Slice, MoveList> {
    let mut lists = BTreeMap::new();
    for (index, game) in games.iter().enumerate() {
        for played in game.moves.iter().filter(|played| played.is_big_mistake) {
            for slice in played.slices(game.side().date) {
                let title = || format!("Big mistakes: {}", slice.label());
                let new = || MoveList::new(format!("big_mistakes_{slice}"), title());
                lists.entry(slice).or_insert_with(new).add(index, played.ply);
            }
        }
    }
    lists
}
