//! A coach's students side by side, and the habits that they share.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use anyhow::Result;
use serde_json::{Value as Json, json};

use super::conversion::share;
use super::habits::SETTLED_GAMES;
use super::{Direction, Habit, TimePressure, Trend, XRay};
use crate::filter::GameFilter;
use crate::report::table::table_with_notes;
use crate::report::{Index, UnknownPlayer};
use crate::words::number;

#[derive(Debug, Default)]
pub struct Student {
    pub name: String,
    /// Whether the dataset has any game of this name.
    pub is_known: bool,
    pub games: u64,
    pub fully_analysed: u64,
    pub accuracy: Option<f64>,
    pub trend: Trend,
    /// The games with a winning position that were won, and all such games.
    pub conversion: [u64; 2],
    /// The habits to work on, each with its number of cards.
    pub habits: Vec<(Habit, u64)>,
}

impl Student {
    fn of(xray: XRay) -> Student {
        let habits = xray.work_on().iter().map(|found| (found.habit.clone(), found.cards));
        Student {
            is_known: true,
            games: xray.game_count(),
            fully_analysed: xray.game_count() - xray.games_without_lines(),
            accuracy: xray.game_accuracy().value,
            conversion: [xray.conversion.won.count(), xray.conversion.winning.count()],
            habits: habits.collect(),
            trend: xray.trend,
            name: xray.player,
        }
    }

    pub fn trend_in_words(&self) -> &'static str {
        match self.trend.direction {
            _ if self.trend.points.is_empty() => "too early",
            Direction::Better => "improving",
            Direction::Worse => "slipping",
            Direction::Unclear => "no clear change",
        }
    }

    pub fn conversion_in_words(&self) -> String {
        match self.conversion {
            [_, 0] => "-".to_owned(),
            [won, winning] => format!("{won} of {winning} ({})", share(won, winning)),
        }
    }

    /// What stands in the place of the habits, if there are none.
    pub fn instead(&self) -> Option<&'static str> {
        self.habits.is_empty().then_some(match self.games {
            _ if !self.is_known => "no game has this name",
            0 => "no analysed game counts",
            _ => "no cards yet",
        })
    }
}

#[derive(Debug)]
pub struct Group {
    pub students: Vec<Student>,
    pub time_pressure: TimePressure,
}

impl Group {
    /// `span` chooses speeds and dates. Two names of one player give one row.
    pub fn of(
        index: &Index,
        names: &[String],
        span: &GameFilter,
        time_pressure: TimePressure,
    ) -> Result<Group> {
        let (mut students, mut seen) = (Vec::new(), Vec::new());
        for name in names {
            let player = match index.player(name) {
                Err(error) if error.is::<UnknownPlayer>() => {
                    students.push(Student { name: name.clone(), ..Student::default() });
                    continue;
                }
                found => found?,
            };
            if !seen.contains(&player.names) {
                seen.push(player.names.clone());
                let filter = GameFilter { players: Some(player.names), ..span.clone() };
                students.push(Student::of(XRay::alone(
                    index,
                    &player.name,
                    &filter,
                    time_pressure,
                )?));
            }
        }
        Ok(Group { students, time_pressure })
    }

    /// Each habit that two students or more should work on, with those students and their numbers
    /// of cards. The most widely shared comes first.
    pub fn shared(&self) -> Vec<(&Habit, Vec<(&Student, u64)>)> {
        let mut all = BTreeMap::<_, Vec<_>>::new();
        for student in &self.students {
            for (habit, cards) in &student.habits {
                all.entry(habit).or_default().push((student, *cards));
            }
        }
        let mut shared = Vec::from_iter(all.into_iter().filter(|(_, students)| students.len() > 1));
        shared.sort_by_key(|(_, students)| {
            Reverse((students.len(), students.iter().map(|it| it.1).sum::<u64>()))
        });
        shared
    }

    /// A warning, if some students have too few games for their habits to be sure.
    pub fn caution(&self) -> Option<String> {
        let is_early =
            |student: &&Student| student.games > 0 && student.fully_analysed < SETTLED_GAMES;
        let early = self.students.iter().filter(is_early).count();
        (early > 0).then(|| {
            format!(
                "Habits can still change for a student with under {SETTLED_GAMES} fully analysed \
                 games, and that is {early} of these {}.",
                self.students.len(),
            )
        })
    }

    pub fn json(&self) -> Json {
        let habit_json = |habit: &Habit| json!({"name": habit.name(), "title": habit.title(), "cause": habit.cause, "punished": habit.punished});
        let row = |student: &Student| {
            let work_on = student.habits.iter().map(|(habit, cards)| {
                let mut json = habit_json(habit);
                json["cards"] = json!(cards);
                json
            });
            json!({
                "player": student.name,
                "known": student.is_known,
                "games": student.games,
                "games_without_lines": student.games - student.fully_analysed,
                "game_accuracy": student.accuracy,
                "trend": student.trend,
                "conversion": {"won": student.conversion[0], "winning_games": student.conversion[1]},
                "work_on": work_on.collect::<Json>(),
            })
        };
        let shared = self.shared().into_iter().map(|(habit, students)| {
            let mut json = habit_json(habit);
            json["players"] = students.iter().map(|(student, _)| student.name.clone()).collect();
            json
        });
        json!({
            "time_pressure": self.time_pressure.to_string(),
            "players": self.students.iter().map(row).collect::<Json>(),
            "shared": shared.collect::<Json>(),
        })
    }
}

impl fmt::Display for Group {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |student: &Student| {
            let habits = Vec::from_iter(student.habits.iter().map(|(habit, _)| habit.title()));
            vec![
                student.name.clone(),
                number(student.games),
                student.accuracy.map_or("-".to_owned(), |accuracy| format!("{accuracy:.0}")),
                student.trend_in_words().to_owned(),
                student.conversion_in_words(),
                student.instead().map_or_else(|| habits.join("; "), str::to_owned),
            ]
        };
        let header = ["Student", "Games", "Accuracy", "Trend", "Won when winning", "To work on"];
        writeln!(f, "{}\n", table_with_notes(&header, self.students.iter().map(row).collect()))?;
        let shared = self.shared();
        f.write_str(if shared.is_empty() {
            "No two students share a habit."
        } else {
            "Habits that they share"
        })?;
        for (habit, students) in shared {
            let names = Vec::from_iter(students.iter().map(|(student, _)| student.name.as_str()));
            let kind = if habit.punished { "punished" } else { "missed" };
            write!(
                f,
                "\n  {} (--cause {} --{kind}): {}",
                habit.title(),
                habit.cause,
                names.join("; ")
            )?;
        }
        self.caution().map_or(Ok(()), |caution| write!(f, "\n\n{caution}"))
    }
}
