//! Whether the operator should look: the last night failed, is overdue, or left the backlog growing.

use chrono::{DateTime, Utc};
use serde::{Serialize, Serializer};
use strum::{EnumIter, IntoStaticStr};

use super::history::minute;
use crate::store::{NightOutcome, NightRow, Row};
use crate::words::{count, number, span};

#[derive(Debug, Serialize)]
pub struct Health {
    #[serde(serialize_with = "row_as_json")]
    pub last_night: Option<NightRow>,
    pub problems: Vec<NightProblem>,
}

#[derive(Debug, Serialize)]
pub struct NightProblem {
    pub kind: ProblemKind,
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, EnumIter, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ProblemKind {
    Failed,
    Overdue,
    BacklogGrowing,
}

impl Health {
    /// `nights` has the oldest first.
    pub fn of(nights: &[NightRow], now: DateTime<Utc>) -> Health {
        let found = [
            (ProblemKind::Failed, failure(nights)),
            (ProblemKind::Overdue, delay(nights, now)),
            (ProblemKind::BacklogGrowing, growth(nights)),
        ];
        let problems =
            found.into_iter().filter_map(|(kind, text)| Some(NightProblem { kind, text: text? }));
        Health { last_night: nights.last().cloned(), problems: problems.collect() }
    }
}

/// A failure stands until a later night has ended well, and not merely begun.
fn failure(nights: &[NightRow]) -> Option<String> {
    let last = nights.iter().rfind(|night| night.outcome != NightOutcome::Running)?;
    let what = match last.outcome {
        NightOutcome::Ok | NightOutcome::Running => return None,
        NightOutcome::Failed => "failed".to_owned(),
        other => format!("was {other}"),
    };
    let why = last.error.as_ref().map(|error| format!(": {}", error.replace('\n', "; ")));
    Some(format!("night {} {what}{}", last.night, why.unwrap_or_default()))
}

fn delay(nights: &[NightRow], now: DateTime<Utc>) -> Option<String> {
    let last = nights.iter().rfind(|night| night.outcome != NightOutcome::Skipped)?;
    let late = span((now - last.overdue_at).to_std().ok()?);
    let state = if last.outcome == NightOutcome::Running { " and is still running" } else { "" };
    let (night, started) = (last.night, minute(last.started));
    Some(format!("a night is overdue by {late}; night {night} began at {started} UTC{state}"))
}

/// The ends of two nights are compared, so that games which came in by day count too.
fn growth(nights: &[NightRow]) -> Option<String> {
    let mut counts = nights.iter().rev().filter_map(|own| Some((own.night, own.games_waiting?)));
    let ((night, after), (_, before)) = counts.next().zip(counts.next())?;
    (after > before).then(|| {
        let (before, after) = (number(before), count(after, "game"));
        format!("night {night} left the backlog growing, from {before} to {after}")
    })
}

fn row_as_json<S: Serializer>(night: &Option<NightRow>, to: S) -> Result<S::Ok, S::Error> {
    night.as_ref().map(Row::json).serialize(to)
}

#[cfg(test)]
mod tests {
    use chrono::TimeDelta;

    use super::*;
    use ProblemKind::*;

    /// Each word is a night's outcome, perhaps with `:WAITING`. They begin a day apart, and are
    /// looked at so many hours after the last began.
    fn problems(nights: &str, hours: i64) -> Vec<ProblemKind> {
        let night = |(word, day): (&str, i64)| {
            let (outcome, waiting) = word.split_once(':').unwrap_or((word, ""));
            let started = DateTime::UNIX_EPOCH + TimeDelta::days(day);
            NightRow {
                started,
                overdue_at: started + TimeDelta::hours(26),
                outcome: outcome.parse().unwrap(),
                games_waiting: waiting.parse().ok(),
                ..NightRow::default()
            }
        };
        let nights: Vec<NightRow> = nights.split(' ').zip(0..).map(night).collect();
        let now = nights.last().unwrap().started + TimeDelta::hours(hours);
        Health::of(&nights, now).problems.iter().map(|problem| problem.kind).collect()
    }

    #[test]
    fn the_operator_is_called_for_a_failure_a_delay_or_growth() {
        let cases: [(&str, i64, &[ProblemKind]); 11] = [
            ("ok:900", 25, &[]),
            ("ok:900", 27, &[Overdue]),
            ("failed:5 ok:5", 8, &[]),
            ("ok:5 ok:9 ok:8", 8, &[]),
            ("ok:5 failed:6", 27, &[Failed, Overdue, BacklogGrowing]),
            ("ok:5 interrupted", 8, &[Failed]),
            ("ok:5 killed ok:6", 8, &[BacklogGrowing]),
            ("ok:5 running", 1, &[]),
            ("killed running", 1, &[Failed]),
            ("running skipped", 1, &[Failed]),
            ("running skipped", 3, &[Failed, Overdue]),
        ];
        for (nights, hours, expected) in cases {
            assert_eq!(problems(nights, hours), expected, "{nights} after {hours} hours");
        }
    }
}
