//! The difference between two runs, as text and as JSON.

use std::collections::BTreeMap;
use std::fmt;

use serde_json::{Map, Value as Json, json};
use strum::IntoEnumIterator;

use super::diff::{CardChange, CardCounts, Diff, Example, TabDiff, motif, rule};
use super::table::table;
use crate::judge::Tab;
use crate::store::{CardRow, Row, Run};
use crate::words::{count, number};

impl Diff<'_> {
    pub fn json(&self) -> Json {
        let run = |run: &Run| {
            let (evals, classifier) = (run.settings.basis.to_string(), run.settings.classifier);
            json!({"run": run.name.to_string(), "evals": evals, "classifier": classifier})
        };
        let rules = self.a.settings.rules.differences(&self.b.settings.rules).into_iter();
        let rules = rules.map(|rule| json!({"key": rule.key, "a": rule.from, "b": rule.to}));
        let marks =
            self.marks.iter().map(|(mark, [a, b])| (mark.to_string(), json!({"a": a, "b": b})));
        let tabs = self.tabs.iter().map(|(tab, diff)| (tab.to_string(), diff.json()));
        json!({
            "a": run(self.a),
            "b": run(self.b),
            "rules": rules.collect::<Json>(),
            "games": self.games,
            "marks": marks.collect::<Map<_, _>>(),
            "tabs": tabs.collect::<Map<_, _>>(),
        })
    }

    /// The first example, and the run in which the move lacks that card.
    pub fn first_example(&self) -> Option<(&CardRow, &Run)> {
        let mut lists = self.tabs.values().flat_map(|tab| &tab.examples);
        lists.find_map(|(&change, examples)| {
            Some((
                &examples.first()?.card,
                if change == CardChange::Lost { self.b } else { self.a },
            ))
        })
    }

    fn games_text(&self) -> String {
        let games = &self.games;
        let mut text = format!("Compared on the {} that both cover.", count(games.common, "game"));
        let aside = [(games.only_a, self.a), (games.only_b, self.b)].into_iter();
        let aside: Vec<_> = aside
            .filter(|(only, _)| *only > 0)
            .map(|(only, run)| format!("{} only in {}", number(only), run.name))
            .collect();
        if !aside.is_empty() {
            text += &format!(" Left aside: {}.", aside.join(", "));
        }
        if games.other_evals > 0 {
            text += &format!("\nThe evals differ in {}.", count(games.other_evals, "game"));
        }
        text
    }

    fn settings_text(&self) -> String {
        let (a, b) = (&self.a.settings, &self.b.settings);
        let row = |key: &str, a: &dyn ToString, b: &dyn ToString| {
            vec![key.to_owned(), a.to_string(), b.to_string()]
        };
        let rules = a.rules.differences(&b.rules);
        let mut rows: Vec<_> = rules.iter().map(|r| row(&r.key, &r.from, &r.to)).collect();
        rows.extend((a.basis != b.basis).then(|| row("evals", &a.basis, &b.basis)));
        let versions = || row("classifier version", &a.classifier, &b.classifier);
        rows.extend((a.classifier != b.classifier).then(versions));
        let same = rules.is_empty().then(|| "The rules are the same.".to_owned());
        let listed = (!rows.is_empty()).then(|| self.table("setting", &[], 3, rows));
        same.into_iter().chain(listed).collect::<Vec<_>>().join("\n")
    }

    fn marks_text(&self) -> Option<String> {
        let changed = self.marks.iter().filter(|(_, [a, b])| a != b);
        let rows: Vec<_> =
            changed.map(|(mark, [a, b])| vec![mark.to_string(), number(*a), number(*b)]).collect();
        (!rows.is_empty()).then(|| self.table("mark", &[], 1, rows))
    }

    fn tab_text(&self, tab: Tab, diff: &TabDiff) -> Vec<String> {
        let (title, all) = (tab.title(), &diff.all);
        if !all.has_change() {
            return vec![format!(
                "{title} tab: {}; none gained, lost or moved.",
                count(all.a, "card")
            )];
        }
        let [gained, lost, moved] = [all.gained, all.lost, all.moved_in].map(number);
        let summary = format!(
            "{title} tab: {} to {}; {gained} gained, {lost} lost, {moved} moved to another rule \
             or motif.",
            number(all.a),
            count(all.b, "card"),
        );
        let tables =
            [self.counts_text("rule", &diff.by_rule), self.counts_text("motif", &diff.by_motif)];
        let examples = diff.examples.iter().filter(|(_, examples)| !examples.is_empty());
        let examples = examples.map(|(change, examples)| {
            let (shown, total) = (number(examples.len() as u64), number(diff.total(*change)));
            let heading = format!("Cards {change}, the costliest {shown} of {total}:");
            examples.iter().fold(heading, |text, example| format!("{text}\n{example}"))
        });
        [summary].into_iter().chain(tables.into_iter().flatten()).chain(examples).collect()
    }

    /// The headings under which anything changed.
    fn counts_text(&self, what: &str, headings: &BTreeMap<&str, CardCounts>) -> Option<String> {
        let changed = headings.iter().filter(|(_, counts)| counts.has_change());
        let rows = changed.map(|(heading, c)| {
            let numbers = [c.a, c.b, c.gained, c.lost, c.moved_in, c.moved_out].map(number);
            [heading.to_string()].into_iter().chain(numbers).collect()
        });
        let (rows, more) = (rows.collect::<Vec<_>>(), ["gained", "lost", "moved in", "moved out"]);
        (!rows.is_empty()).then(|| self.table(what, &more, 1, rows))
    }

    /// A table whose second and third columns are the two runs.
    fn table(&self, what: &str, more: &[&str], texts: usize, rows: Vec<Vec<String>>) -> String {
        let (a, b) = (self.a.name.to_string(), self.b.name.to_string());
        table(&[&[what, &a, &b], more].concat(), texts, rows)
    }
}

impl fmt::Display for Diff<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts = vec![self.games_text(), self.settings_text()];
        parts.extend(self.marks_text());
        if self.games.common > 0 {
            parts.extend(self.tabs.iter().flat_map(|(&tab, diff)| self.tab_text(tab, diff)));
        }
        f.write_str(&parts.join("\n\n"))
    }
}

impl TabDiff {
    fn json(&self) -> Json {
        let mut json = json!({
            "a": self.all.a,
            "b": self.all.b,
            "by_rule": self.by_rule,
            "by_motif": self.by_motif,
        });
        for change in CardChange::iter() {
            let examples = self.examples.get(&change).into_iter().flatten().map(Example::json);
            json["examples"][change.to_string()] = examples.collect();
            json[change.to_string()] = self.total(change).into();
        }
        json
    }
}

impl Example {
    fn json(&self) -> Json {
        let mut json = self.card.json();
        if let Some(was) = &self.was {
            json["was"] = was.json();
        }
        json
    }
}

impl fmt::Display for Example {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let filing = |card: &CardRow| match card.motif {
            Some(_) => format!("{} {}", rule(card), motif(card)),
            None => rule(card).to_owned(),
        };
        let card = &self.card;
        write!(f, "  {}#{}  {}", card.game_id, card.ply, filing(card))?;
        self.was.as_ref().map_or(Ok(()), |was| write!(f, ", was {}", filing(was)))?;
        write!(f, "; win chance {:.0}% to {:.0}%", card.win_before, card.win_after)?;
        write!(f, "\n    {}", card.sentence)
    }
}
