//! Two runs' scores against votes, as text and as JSON.

use std::collections::BTreeSet;
use std::fmt;

use serde_json::{Map, Value as Json, json};

use super::score::{Share, VoteScores, VotedCard};
use crate::report::table::table;
use crate::store::card_id;
use crate::words::{count, number};

/// The most cards that the text gives in one list. The JSON has all.
const LISTED: usize = 20;

impl VoteScores<'_> {
    /// Which votes were scored.
    pub fn json(&self) -> Json {
        let [neither, one, both] = self.counts_by_runs();
        json!({
            "scored": self.scored.len(),
            "approved": self.scored.iter().filter(|own| own.is_approved).count(),
            "in_both": both,
            "in_one": one,
            "in_neither": neither,
            "left_out": self.left_out,
        })
    }

    /// The scores of the first run or the second.
    pub fn json_of(&self, run: usize) -> Json {
        let figures = |rule: Option<&str>| {
            let mut json = Map::new();
            self.precision(run, rule).write("precision", &mut json);
            self.recall(run, rule).write("recall", &mut json);
            json
        };
        let mut json = figures(None);
        self.wins(run).write("wins", &mut json);
        let by_rule = self.rules().into_iter().map(|rule| (rule, figures(Some(rule))));
        json.insert("by_rule".to_owned(), by_rule.collect());
        for (key, is_approved) in [("approved_lost", true), ("rejected_kept", false)] {
            let cards = self.misjudged(run, is_approved).map(|own| {
                let [yes, no] = own.ballots;
                json!({
                    "card_id": own.id(),
                    "yes": yes,
                    "no": no,
                    "rule": own.rule(run),
                    "in_other_run": own.has(1 - run),
                    "link": own.card(run).and_then(|card| card.link.as_ref()),
                })
            });
            json.insert(key.to_owned(), cards.collect());
        }
        json.into()
    }

    /// The scored cards that neither run has, that one has, and that both have.
    fn counts_by_runs(&self) -> [u64; 3] {
        let runs_with = |own: &VotedCard| own.cards.iter().flatten().count();
        [0, 1, 2].map(|runs| self.scored.iter().filter(|own| runs_with(own) == runs).count() as u64)
    }

    fn rules(&self) -> BTreeSet<&'static str> {
        let counted = self.scored.iter().filter(|own| own.is_approved || own.card(0).is_some());
        counted.flat_map(|own| [own.rule(0), own.rule(1)]).collect()
    }

    /// The approved cards that a run lacks, or the rejected ones that it has.
    fn misjudged(&self, run: usize, is_approved: bool) -> impl Iterator<Item = &VotedCard> {
        let all = self.scored.iter();
        all.filter(move |own| own.is_approved == is_approved && own.has(run) != is_approved)
    }

    fn opening(&self) -> String {
        let [neither, one, both] = self.counts_by_runs().map(number);
        let mut text = format!(
            "Votes on {}: {both} in both runs, {one} in one, {neither} in neither.",
            count(self.scored.len() as u64, "card"),
        );
        let ([a, b], left) = (self.runs.map(|run| &run.name), &self.left_out);
        let reasons = [
            (left.tied, "with a tied vote".to_owned()),
            (left.only_a, format!("of games that {b} lacks")),
            (left.only_b, format!("of games that {a} lacks")),
            (left.neither, "of games that both runs lack".to_owned()),
            (left.other_players, "of other players".to_owned()),
        ];
        let reasons = reasons.iter().filter(|(cards, _)| *cards > 0);
        let reasons: Vec<_> = reasons.map(|(n, why)| format!("{} {why}", number(*n))).collect();
        if !reasons.is_empty() {
            text += &format!(" Not scored for either run: {}.", reasons.join(", "));
        }
        text
    }

    fn figures(&self) -> String {
        let (wins, [a, b]) = ([0, 1].map(|run| self.wins(run)), self.runs.map(|run| &run.name));
        let mut text = match self.counts_by_runs() {
            [_, (1..), 0] => {
                "No vote is on a card that both runs have. So these figures compare the \
                runs, and are not their overall precision or recall."
                    .to_owned()
            }
            _ => "These figures are of the voted cards. They hold for a whole run only if those \
                were drawn at random."
                .to_owned(),
        };
        let rules = [None].into_iter().chain(self.rules().into_iter().map(Some));
        let rows = rules.flat_map(|rule| {
            [0, 1].map(|run| {
                let (precision, recall) = (self.precision(run, rule), self.recall(run, rule));
                let (rule, run) =
                    (rule.unwrap_or("all").to_owned(), self.runs[run].name.to_string());
                vec![rule, run, precision.to_string(), recall.to_string()]
            })
        });
        let header = ["rule", "run", "precision (95% interval)", "recall (95% interval)"];
        text += &format!("\n\n{}", table(&header, 4, rows));
        if wins[1].whole > 0 {
            let verdict = match wins[1].percent.interval {
                Some([low, _]) if low > 50.0 => format!("That favours {b}."),
                Some([_, high]) if high < 50.0 => format!("That favours {a}."),
                _ => "That could be chance.".to_owned(),
            };
            text +=
                &format!("\n\nWhere the runs differ, the voters side with {b} on {}. ", wins[1]);
            text += &verdict;
        }
        text
    }

    fn list(&self, run: usize, is_approved: bool) -> Option<String> {
        let (name, cards) =
            (&self.runs[run].name, Vec::from_iter(self.misjudged(run, is_approved)));
        let mut text = match is_approved {
            true => format!("Approved cards that {name} lacks:"),
            false => format!("Rejected cards that {name} has:"),
        };
        for own in cards.iter().take(LISTED) {
            let ([yes, no], card) = (own.ballots, own.card(run));
            let link = card.and_then(|card| card.link.as_deref()).unwrap_or_default();
            text += format!("\n  {}  {}  {yes} yes, {no} no  {link}", own.id(), own.rule(run))
                .trim_end();
        }
        if cards.len() > LISTED {
            text += &format!("\n  and {} more in --json", number((cards.len() - LISTED) as u64));
        }
        (!cards.is_empty()).then_some(text)
    }
}

impl fmt::Display for VoteScores<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts = vec![self.opening()];
        parts.extend((!self.scored.is_empty()).then(|| self.figures()));
        parts.extend(
            [0, 1].iter().flat_map(|&run| [true, false].map(|own| self.list(run, own))).flatten(),
        );
        f.write_str(&parts.join("\n\n"))
    }
}

impl VotedCard {
    fn id(&self) -> String {
        let (game, ply, tab) = &self.address;
        card_id(game, *ply, *tab).into()
    }
}

impl Share {
    /// As a number from 0 to 1, with its interval and its two counts.
    fn write(&self, name: &str, json: &mut Map<String, Json>) {
        let value = (self.whole > 0).then(|| self.part as f64 / self.whole as f64);
        let interval = self.percent.interval.map(|ends| ends.map(|end| end / 100.0));
        json.insert(name.to_owned(), json!(value));
        json.insert(format!("{name}_interval"), json!(interval));
        json.insert(format!("{name}_counts"), json!([self.part, self.whole]));
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.whole == 0 {
            return f.write_str("-");
        }
        let (part, whole, percent) = (number(self.part), number(self.whole), &self.percent);
        write!(f, "{part} of {whole}, {}% ({})", percent.figure(0), percent.range(0))
    }
}
