//! The report's five answers as text.

use anyhow::Result;
use shakmaty::Position;

use super::{HabitCards, MoveList, TimePressure, XRay};
use crate::report::card_position;
use crate::report::diagram;
use crate::report::table::{table, table_with_notes};
use crate::words::{count, number, quoted, whole_percent};

/// The terminal shows so many entries of a list, so that the report stays within 70 lines.
const SHOWN: usize = 3;
const OPENINGS_SHOWN: usize = 5;

/// Turns the words after `koga` into a command that the user can type.
pub type Command<'a> = &'a dyn Fn(&str) -> String;

impl XRay {
    pub fn text(&self, command: Command) -> Result<String> {
        let mut head = format!("X-ray of {}: {}", self.player, self.scope());
        let analyze = command(&format!("analyze {}", self.player_flag()));
        let remedy = format!("To add them: `{analyze}`, then `{}`.", command("classify"));
        match self.analysis_note() {
            Some(note) => head += &format!("\n{note} {remedy}"),
            None if self.waiting > 0 => head += &format!("\n{remedy}"),
            None if self.games.is_empty() && self.left_out == 0 => {
                head += " No game of this player passes the filters.";
            }
            None => {}
        }
        if self.games.is_empty() {
            return Ok(head);
        }
        let answers = [
            ("What should I work on?", self.habit_lines(command)?),
            ("Am I improving?", self.trend_lines()),
            ("Where do my openings go wrong?", self.opening_lines()),
            ("Do I win won games?", self.conversion_lines()),
            ("What does the clock do to me?", self.clock_lines()),
        ];
        let answer = |(question, lines): (&str, Vec<String>)| {
            format!("\n\n{question}\n  {}", lines.join("\n").replace('\n', "\n  "))
        };
        Ok(head + &answers.map(answer).concat())
    }

    /// A whole list, or its first `limit` entries.
    pub fn list_text(&self, list: &MoveList, limit: usize) -> String {
        let mut lines = vec![format!("{}: {}.", list.title, number(list.count()))];
        lines.extend(self.first_of(list, limit, "--limit 0"));
        lines.join("\n")
    }

    fn first_of(&self, list: &MoveList, shown: usize, flag: &str) -> Vec<String> {
        let mut lines =
            Vec::from_iter(self.listed(list, 0..shown).iter().map(|listed| format!("  {listed}")));
        if let more @ 1.. = list.count() - lines.len() as u64 {
            lines.push(format!("  and {} more ({flag})", number(more)));
        }
        lines
    }

    fn some_of(&self, list: &MoveList, shown: usize) -> Vec<String> {
        self.first_of(list, shown, &format!("--drilldown {}", quoted(&list.key)))
    }

    fn habit_lines(&self, command: Command) -> Result<Vec<String>> {
        let mut lines = Vec::from_iter(self.caution());
        for (cards, place) in self.work_on().iter().zip(1..) {
            let (habit, sentence) = (&cards.habit, cards.sentence(self.game_count()));
            let remark = self.comparison.remark(habit).map(|text| format!(" {text}"));
            lines.extend([
                format!("{place}. {}. {sentence}{}", habit.title(), remark.unwrap_or_default()),
                format!("   {}", habit.tip()),
                format!("   Board {place}: {}", cards.example.sentence),
                format!("   {}", command(&self.cards_command(cards))),
            ]);
        }
        if !self.habits.is_empty() {
            lines.push(boards(self.work_on())?);
        }
        lines.extend(self.comparison.other_remarks(self.work_on()).into_iter().take(2));
        if let Some(list) = self.turning_points.as_ref().filter(|list| list.count() > 0) {
            lines.push("Turning points, with your chance to win:".to_owned());
            lines.extend(self.some_of(list, if self.habits.is_empty() { 12 } else { 4 }));
        }
        Ok(lines)
    }

    fn player_flag(&self) -> String {
        let joint = if self.player.starts_with('-') { '=' } else { ' ' };
        format!("--player{joint}{}", quoted(&self.player))
    }

    /// The words after `koga` that list just the habit's cards.
    fn cards_command(&self, HabitCards { habit, .. }: &HabitCards) -> String {
        let speeds = Vec::from_iter(self.filter.speeds.iter().map(ToString::to_string));
        let flags = [
            Some(format!("{} --cause {}", self.player_flag(), habit.cause)),
            Some(if habit.punished { "--punished" } else { "--missed" }.to_owned()),
            (self.time_pressure == TimePressure::Excluded).then(|| "--no-time-trouble".to_owned()),
            (!speeds.is_empty()).then(|| format!("--speed {}", speeds.join(","))),
            self.filter.since.map(|day| format!("--since {day}")),
            self.filter.until.map(|day| format!("--until {day}")),
            (!self.run.is_default()).then(|| format!("--run {}", quoted(&self.run.to_string()))),
        ];
        format!("cards blunders {}", Vec::from_iter(flags.into_iter().flatten()).join(" "))
    }

    fn trend_lines(&self) -> Vec<String> {
        let trend = &self.trend;
        let mut lines = vec![format!("{} {}", trend.verdict(), trend.sentence())];
        if !trend.points.is_empty() {
            let row = |name: &str, figures: Vec<Option<f64>>| {
                let cells =
                    figures.iter().map(|figure| figure.map_or("-".into(), |it| format!("{it:.0}")));
                Vec::from_iter([name.to_owned()].into_iter().chain(cells))
            };
            let labels = trend.labels();
            let header = Vec::from_iter(
                ["From"].into_iter().chain(labels.iter().map(|[from, _]| from.as_str())),
            );
            let whole = row(
                "  in whole games",
                trend.points.iter().map(|point| point.game_accuracy).collect(),
            );
            let accuracy =
                row("Accuracy", trend.points.iter().map(|point| Some(point.accuracy)).collect());
            let rating = row("Rating", trend.points.iter().map(|point| point.rating).collect());
            lines.extend([table(&header, 1, [accuracy, whole, rating]), trend.basis()]);
        }
        lines
    }

    fn opening_lines(&self) -> Vec<String> {
        let errors = self.repeated_errors.iter().take(2);
        let errors = errors
            .map(|error| format!("{}. {} {}", error.title(), error.sentence(), error.advice()));
        let mut lines = Vec::from_iter(errors.map(|line| line.trim_end().to_owned()));
        if lines.is_empty() {
            lines.push("You have not made the same error twice in one position.".to_owned());
        }
        if !self.openings.is_empty() {
            let shown = if self.turning_points.is_some() { SHOWN } else { OPENINGS_SHOWN };
            lines.push(self.openings_table(shown));
        }
        lines
    }

    pub(super) fn openings_table(&self, shown: usize) -> String {
        let rows = self.openings.iter().take(shown).map(|row| {
            let [score, win] = [row.score(), row.win_after_opening()].map(whole_percent);
            vec![row.name.clone(), row.side(), number(row.games.count()), score, win]
        });
        let all = ["All games".to_owned(), String::new(), number(self.game_count())];
        let rows = rows.chain([all.into_iter().chain([whole_percent(self.score())]).collect()]);
        table(&["Opening", "With", "Games", "Score", "Chance to win after it"], 2, rows)
    }

    fn conversion_lines(&self) -> Vec<String> {
        let conversion = &self.conversion;
        let mut lines = vec![conversion.sentence()];
        lines.extend(conversion.saves());
        if conversion.lost_wins.count() > 0 {
            lines.push("Where a win got away, with your chance to win:".to_owned());
            lines.extend(self.some_of(&conversion.lost_wins, 2));
        }
        lines
    }

    fn clock_lines(&self) -> Vec<String> {
        let clock = &self.clock;
        let mut lines = vec![clock.sentence()];
        if let games @ 1.. = clock.lost_on_time.count() {
            lines[0] += &format!(" You lost {} on time.", count(games, "game"));
        }
        let rows = clock.rows.iter().map(|row| {
            let rate = row.rate_text();
            vec![
                row.band.label(),
                number(row.moves()),
                number(row.mistakes.count()),
                rate,
                row.mistakes.key.clone(),
            ]
        });
        if !clock.rows.is_empty() {
            lines.extend([
                table_with_notes(
                    &["Time left", "Moves", "Mistakes", "In 100", "--drilldown"],
                    rows.collect(),
                ),
                clock.basis(),
            ]);
        }
        lines
    }
}

/// The habits' examples, side by side.
fn boards(habits: &[HabitCards]) -> Result<String> {
    let mut rows = vec![String::new(); 10];
    for (HabitCards { example: card, .. }, place) in habits.iter().zip(1..) {
        let position = card_position(card)?;
        let side = card.color.fold_wb("White", "Black");
        let board =
            format!("Board {place}, {side} to move\n{}", diagram(position.board(), card.color));
        rows.iter_mut().zip(board.lines()).for_each(|(row, line)| *row += &format!("{line:<26}"));
    }
    Ok(Vec::from_iter(rows.iter().map(|row| row.trim_end())).join("\n"))
}
