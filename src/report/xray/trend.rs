//! Am I improving? Accuracy and rating over time, in games that are alike.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use serde::Serialize;

use super::Slice;
use super::own_game::OwnGame;
use crate::chess::{Source, Speed};
use crate::report::rate::{mean, two_tails};
use crate::words::{count, number};

/// A point of the chart has at least so many games.
const GAMES_A_POINT: usize = 20;
const MOST_POINTS: usize = 5;
/// The chances that accuracy, and that the rating, seems to move when it does not.
const FALSE_ALARMS: [f64; 2] = [0.03, 0.005];
/// A rating wanders by itself, so a smaller change says nothing.
const LEAST_RATING_CHANGE: f64 = 100.0;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    Better,
    Worse,
    #[default]
    Unclear,
}

/// A game's day, its accuracy in undecided positions, its whole accuracy, and the player's rating.
#[derive(Debug, Clone, Copy)]
struct Sample {
    date: NaiveDate,
    accuracy: f64,
    game_accuracy: Option<f64>,
    rating: Option<f64>,
}

/// Games that follow each other.
#[derive(Debug, Clone, Serialize)]
pub struct TrendPoint {
    pub from: NaiveDate,
    pub to: NaiveDate,
    pub games: usize,
    /// In undecided positions.
    pub accuracy: f64,
    /// In all positions.
    pub game_accuracy: Option<f64>,
    /// The median, which a new account's first ratings move little.
    pub rating: Option<f64>,
}

#[derive(Debug, Clone, Default, Serialize)]
pub struct Trend {
    pub direction: Direction,
    pub accuracy_direction: Direction,
    pub rating_direction: Direction,
    pub speed: Option<Speed>,
    pub games: usize,
    /// Empty if there are too few games.
    pub points: Vec<TrendPoint>,
}

impl Trend {
    /// From the largest set of games with one speed, one site and one engine's scores.
    pub(super) fn of(games: &[OwnGame]) -> Trend {
        let mut alike = BTreeMap::<_, Vec<_>>::new();
        for game in games {
            let side = game.side();
            let Some((date, accuracy)) = side.date.zip(game.undecided_accuracy) else { continue };
            // Lines that are added to Lichess's scores leave those as they are.
            let scores = (side.eval_source != Source::Lichess).then_some(&side.analysis);
            let rating = side.elo.map(f64::from);
            let game_accuracy = game.played.accuracies.first().copied();
            let sample = Sample { date, accuracy, game_accuracy, rating };
            let kind = (side.speed, side.game_id.site(), scores);
            alike.entry(kind).or_default().push(((game.start(), &side.game_id), sample));
        }
        let Some(((speed, ..), mut games)) = alike.into_iter().max_by_key(|group| group.1.len())
        else {
            return Trend::default();
        };
        games.sort_by_key(|&(order, _)| order);
        Trend {
            speed,
            ..Trend::through(&Vec::from_iter(games.into_iter().map(|(_, sample)| sample)))
        }
    }

    /// `games` are in the order of play.
    fn through(games: &[Sample]) -> Trend {
        let parts = (games.len() / GAMES_A_POINT).min(MOST_POINTS);
        let part = |i: usize| &games[i * games.len() / parts..(i + 1) * games.len() / parts];
        let points = Vec::from_iter((0..parts).filter_map(|i| TrendPoint::of(part(i))));
        let unclear = Trend { games: games.len(), ..Trend::default() };
        let [first, .., last] = &points[..] else { return unclear };
        if first.from == last.to {
            return unclear;
        }
        let accuracies = Vec::from_iter(games.iter().map(|game| game.accuracy));
        let accuracy = direction(&accuracies, last.accuracy - first.accuracy, FALSE_ALARMS[0]);
        let ratings = Vec::from_iter(games.iter().filter_map(|game| game.rating));
        let rating = match last.rating.zip(first.rating).map(|(now, then)| now - then) {
            Some(change) if change.abs() >= LEAST_RATING_CHANGE => {
                direction(&ratings, change, FALSE_ALARMS[1])
            }
            _ => Direction::Unclear,
        };
        let direction = match (accuracy, rating) {
            (Direction::Unclear, only) | (only, Direction::Unclear) => only,
            _ if accuracy == rating => accuracy,
            _ => Direction::Unclear,
        };
        Trend {
            direction,
            accuracy_direction: accuracy,
            rating_direction: rating,
            points,
            ..unclear
        }
    }

    /// The answer in a few words.
    pub fn verdict(&self) -> &'static str {
        match self.direction {
            _ if self.points.is_empty() => "Too early to say.",
            Direction::Better => "Yes.",
            Direction::Worse => "No, you are slipping.",
            Direction::Unclear => "No clear change.",
        }
    }

    /// What follows the verdict.
    pub fn sentence(&self) -> String {
        let [first, .., last] = &self.points[..] else {
            return format!(
                "It takes {} dated games of one speed, analysed in the same way and not all on one day, and you have {}.",
                2 * GAMES_A_POINT,
                number(self.games as u64),
            );
        };
        let measures = [
            ("rating", self.rating_direction, first.rating.zip(last.rating)),
            ("accuracy", self.accuracy_direction, Some((first.accuracy, last.accuracy))),
        ];
        let (mut clear, mut unclear) = (Vec::new(), Vec::new());
        for (what, direction, ends) in measures {
            let Some((then, now)) = ends else { continue };
            let span = format!("from {then:.0} to {now:.0}");
            match direction {
                Direction::Better => clear.push(format!("your {what} rose {span}")),
                Direction::Worse => clear.push(format!("your {what} fell {span}")),
                Direction::Unclear => unclear.push(format!("your {what} ({span})")),
            }
        }
        if !unclear.is_empty() {
            clear.push(format!("{} moved too little to be sure", unclear.join(" and ")));
        }
        let both = clear.join(", and ");
        let speed = self.speed.map_or(String::new(), |speed| format!(" in {speed}"));
        format!("Since {}{speed}, {both}.", Slice::Month(first.from).label())
    }

    /// The first and the last month of each point, or its days where two points start in one month.
    pub fn labels(&self) -> Vec<[String; 2]> {
        let named = |form| {
            let ends =
                |point: &TrendPoint| [point.from, point.to].map(|day| day.format(form).to_string());
            Vec::from_iter(self.points.iter().map(ends))
        };
        let months = named("%b %Y");
        if months.windows(2).all(|pair| pair[0][0] != pair[1][0]) {
            months
        } else {
            named("%-d %b")
        }
    }

    /// Which games and moves the chart counts.
    pub fn basis(&self) -> String {
        let noun = self.speed.map_or("game".to_owned(), |speed| format!("{speed} game"));
        let games = count(self.games as u64, &noun);
        format!(
            "From {games} that were analysed in the same way. The answer goes by your rating, and by \
             your accuracy, out of 100, while neither side was winning."
        )
    }
}

impl TrendPoint {
    fn of(games: &[Sample]) -> Option<TrendPoint> {
        let mut ratings = Vec::from_iter(games.iter().filter_map(|game| game.rating));
        ratings.sort_by(f64::total_cmp);
        Some(TrendPoint {
            from: games.first()?.date,
            to: games.last()?.date,
            games: games.len(),
            accuracy: mean(games.iter().map(|game| game.accuracy))?,
            game_accuracy: mean(games.iter().filter_map(|game| game.game_accuracy)),
            rating: ratings.get(ratings.len() / 2).copied(),
        })
    }
}

/// Whether a straight line through `values` slopes beyond chance, the way that `change` goes.
fn direction(values: &[f64], change: f64, false_alarm: f64) -> Direction {
    let (count, middle) = (values.len() as f64, mean(values.iter().copied()).unwrap_or_default());
    let (mut products, mut place_squares, mut value_squares) = (0.0, 0.0, 0.0);
    for (place, value) in values.iter().enumerate() {
        let (place, value) = (place as f64 - (count - 1.0) / 2.0, value - middle);
        products += place * value;
        place_squares += place * place;
        value_squares += value * value;
    }
    if values.len() < 2 * GAMES_A_POINT || products * change <= 0.0 || change.abs() < 1e-6 {
        return Direction::Unclear;
    }
    let explained = (products * products / (place_squares * value_squares)).min(1.0);
    match two_tails((count - 2.0) * explained / (1.0 - explained), count - 2.0) {
        chance if chance > false_alarm => Direction::Unclear,
        _ if change > 0.0 => Direction::Better,
        _ => Direction::Worse,
    }
}

#[cfg(test)]
mod tests {
    use chrono::Days;

    use super::*;
    use crate::report::rate::testing::Dice;

    /// Of 400 players whose accuracy and rating gain so much in 100 games, those called better and worse.
    fn verdicts(accuracy_gain: f64, rating_gain: f64) -> [usize; 2] {
        let mut dice = Dice(0);
        let mut player = || {
            let game = |number: u32| {
                let ((errors, moves), done) = (dice.game(0.1), f64::from(number) / 100.0);
                Sample {
                    date: NaiveDate::default() + Days::new(number.into()),
                    accuracy: 80.0 - 100.0 * errors / moves + accuracy_gain * done,
                    game_accuracy: None,
                    rating: Some(1300.0 + 10.0 * dice.game(0.1).1 + rating_gain * done),
                }
            };
            Trend::through(&Vec::from_iter((0..100).map(game))).direction
        };
        let all = Vec::from_iter((0..400).map(|_| player()));
        [Direction::Better, Direction::Worse]
            .map(|direction| all.iter().filter(|&&it| it == direction).count())
    }

    #[test]
    fn a_steady_player_seldom_gets_a_direction() {
        assert!((1..=20).contains(&verdicts(0.0, 0.0).iter().sum::<usize>()));
    }

    #[test]
    fn accuracy_or_rating_gives_the_direction_unless_they_disagree() {
        assert!(verdicts(15.0, 0.0)[0] > 360 && verdicts(-15.0, 0.0)[1] > 360);
        assert!(verdicts(0.0, 400.0)[0] > 360);
        assert_eq!(verdicts(-40.0, 600.0), [0, 0]);
    }
}
