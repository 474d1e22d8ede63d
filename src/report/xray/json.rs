//! The report as JSON.

use serde_json::{Value as Json, json};

use super::chances::{Chances, Taken};
use super::comparison::Finding;
use super::evals::{Change, Used};
use super::figures::Cards;
use super::openings::OpeningRow;
use super::own_game::Outcome;
use super::{Figures, HabitCards, ListedMove, MoveList, RepeatedError, Slice, XRay};
use crate::report::rate::{Estimate, Rate};

/// Sets `key` to the figure, and `KEY_interval` to its interval.
fn put(json: &mut Json, key: &str, estimate: Estimate) {
    json[key] = json!(estimate.value);
    json[format!("{key}_interval")] = json!(estimate.interval);
}

/// Sets `key` to the cards of all games, `KEY_per_100` to their rate and `KEY_floor` to its floor.
fn put_cards(json: &mut Json, key: &str, cards: Cards) {
    json[key] = cards.total().into();
    put(json, &format!("{key}_per_100"), cards.rate());
    put(json, &format!("{key}_floor"), cards.floor());
}

fn row(name: &str, figures: &Figures) -> Json {
    let part = |blunders: Rate, big_mistakes: Rate| {
        json!({
            "games": blunders.games, "moves": blunders.base as u64,
            "blunders": blunders.amount as u64, "big_mistakes": big_mistakes.amount as u64,
        })
    };
    let mut json = json!({
        "name": name,
        "games": figures.games(),
        "moves": figures.moves(),
        "evals": figures.evals,
        "with_lines": part(figures.blunders.with_lines, figures.big_mistakes.with_lines),
        "without_lines": part(figures.blunders.without_lines, figures.big_mistakes.without_lines),
        "big_mistakes": figures.big_mistakes.total(),
    });
    put(&mut json, "accuracy", figures.accuracy());
    put(&mut json, "undecided_accuracy", figures.undecided_accuracy());
    put_cards(&mut json, "blunders", figures.blunders);
    put(&mut json, "big_mistakes_per_100", figures.big_mistakes.rate());
    json
}

fn analysis(used: &Used) -> Json {
    let mut json = row(&used.name, &used.figures);
    json["source"] = used.source.to_string().into();
    json["engine"] = json!(used.engine);
    json["has_lines"] = used.has_lines.into();
    json
}

fn finding(finding: &Finding) -> Json {
    let mut json = json!({
        "name": finding.topic.name(),
        "title": finding.topic.title(),
        "sentence": finding.sentence(),
        "games": finding.contrast.own.games,
        "peers": finding.contrast.peers.games,
        "p_value": finding.contrast.chance,
    });
    put(&mut json, "per_100", finding.own());
    put(&mut json, "peers_per_100", finding.peers());
    json
}

fn chances(all: &Chances) -> Json {
    let part = |mut json: Json, verb: &str, taken: &Taken| {
        (json[verb], json["of"]) = (taken.taken().into(), taken.of().into());
        put(&mut json, "percent", taken.percent());
        json
    };
    let motifs =
        all.by_motif.iter().map(|(kind, taken)| part(json!({"name": kind}), "found", taken));
    json!({
        "games": all.games,
        "games_left_out": all.games_left_out,
        "tactics": part(json!({}), "found", &all.tactics),
        "by_motif": motifs.collect::<Json>(),
        "opponent_blunders": part(json!({}), "punished", &all.blunders),
    })
}

fn opening(row: &OpeningRow) -> Json {
    let [won, drawn, lost] = [Outcome::Won, Outcome::Drawn, Outcome::Lost]
        .map(|outcome| row.outcomes.iter().filter(|&&other| other == outcome).count());
    json!({
        "name": row.name, "color": row.color.to_string(), "games": row.games.count(),
        "won": won, "drawn": drawn, "lost": lost,
        "score": row.score(), "win_after_opening": row.win_after_opening(),
    })
}

impl XRay {
    pub fn list_json(&self, list: &MoveList, limit: usize) -> Json {
        json!({"name": list.key, "total": list.count(), "moves": self.moves_json(list, limit)})
    }

    fn moves_json(&self, list: &MoveList, limit: usize) -> Json {
        self.listed(list, 0..limit).iter().map(ListedMove::json).collect()
    }

    /// It has the keys of a finding, which are null where the habit was not compared with peers.
    fn habit_json(&self, cards: &HabitCards) -> Json {
        let habit = &cards.habit;
        let tested = self.comparison.tested.iter().find(|finding| finding.is_about(habit));
        let mut json = json!({
            "name": habit.name(),
            "title": habit.title(),
            "sentence": format!("{} {}", cards.sentence(self.game_count()), cards.cost_in_words()),
            "tip": habit.tip(),
            "remark": self.comparison.remark(habit),
            "cause": habit.cause,
            "punished": habit.punished,
            "cards": cards.cards,
            "cost": cards.cost(),
            "example": cards.example.id(),
            "games": tested.map_or(self.game_count(), |finding| finding.contrast.own.games),
            "peers": tested.map_or(0, |finding| finding.contrast.peers.games),
            "p_value": tested.map(|finding| finding.contrast.chance),
        });
        let rate = tested.map_or_else(|| self.cards_of_habit(habit).rate(), Finding::own);
        put(&mut json, "per_100", rate);
        put(&mut json, "peers_per_100", tested.map(Finding::peers).unwrap_or_default());
        json
    }

    fn repeated_error_json(&self, error: &RepeatedError) -> Json {
        let better = error.better.as_ref();
        json!({
            "fen": error.fen(),
            "move": error.uci.to_string(),
            "san": error.san(),
            "title": error.title(),
            "times": error.errors.count(),
            "played": error.played.count(),
            "better": better.map(|(uci, _)| uci.to_string()),
            "better_san": better.map(|(_, line)| line.numbered_san(0)),
            "cost": error.cost,
            "moves": self.moves_json(&error.errors, usize::MAX),
        })
    }

    /// The answers to the report's questions but the first.
    fn put_answers(&self, json: &mut Json) {
        let (conversion, clock) = (&self.conversion, &self.clock);
        json["trend"] = json!(self.trend);
        json["trend"]["sentence"] =
            format!("{} {}", self.trend.verdict(), self.trend.sentence()).into();
        json["openings"] = self.openings.iter().map(opening).collect();
        json["repeated_errors"] =
            self.repeated_errors.iter().map(|error| self.repeated_error_json(error)).collect();
        json["conversion"] = json!({
            "winning_games": conversion.winning.count(),
            "won": conversion.won.count(),
            "losing_games": conversion.losing.count(),
            "saved": conversion.saved.count(),
            "lost_wins": self.moves_json(&conversion.lost_wins, usize::MAX),
        });
        let rows = clock.rows.iter().map(|row| {
            let name = row.band.to_string();
            let mut json =
                json!({"name": name, "moves": row.moves(), "mistakes": row.mistakes.count()});
            put(&mut json, "mistakes_per_100", row.rate.per_100());
            json
        });
        json["clock"] = json!({
            "sentence": clock.sentence(),
            "speed": clock.speed,
            "rows": rows.collect::<Json>(),
            "lost_on_time": clock.lost_on_time.count(),
        });
    }

    pub fn json(&self) -> Json {
        let named = |name: String, cards: &[(&str, Cards)]| {
            let mut json = json!({"name": name});
            cards.iter().for_each(|&(key, cards)| put_cards(&mut json, key, cards));
            json
        };
        let reasons = self.reasons().into_iter();
        let reasons =
            reasons.map(|(slice, cards)| named(slice.to_string(), &[("blunders", cards)]));
        let motifs = self.motifs().into_iter().map(|(kind, cards)| {
            named(kind.to_string(), &[("missed", cards.missed), ("allowed", cards.allowed)])
        });
        let big_mistakes = self.big_mistakes.get(&Slice::All);
        let big_mistakes =
            big_mistakes.into_iter().flat_map(|list| self.listed(list, 0..usize::MAX));
        let comparison = &self.comparison;
        let mut json = json!({
            "player": self.player,
            "time_pressure": self.time_pressure.to_string(),
            "work_on": self.work_on().iter().map(|cards| self.habit_json(cards)).collect::<Json>(),
            "caution": self.caution(),
            "habits": self.habits.iter().map(|cards| self.habit_json(cards)).collect::<Json>(),
            "turning_points": self.turning_points.as_ref().map(|list| self.moves_json(list, usize::MAX)),
            "weaknesses": comparison.weaknesses.iter().map(finding).collect::<Json>(),
            "strengths": comparison.strengths.iter().map(finding).collect::<Json>(),
            "comparison": {
                "topics": comparison.tested.iter().map(|finding| finding.topic.name()).collect::<Json>(),
                "peers": comparison.peers,
                "note": self.caution().filter(|_| self.habits.is_empty()),
            },
            "games": self.game_count(),
            "games_without_lines": self.games_without_lines(),
            "left_out": self.left_out,
            "waiting": self.waiting,
            "time_trouble_moves": self.sum(|game| game.time_trouble_moves),
            "no_line": self.sum(|game| game.no_line),
            "overall": row(&Slice::All.to_string(), &self.overall()),
            "by_analysis": self.evals.0.iter().map(analysis).collect::<Json>(),
            "big_mistakes": big_mistakes.map(|listed| listed.address()).collect::<Json>(),
            "reasons": reasons.collect::<Json>(),
            "motifs": motifs.collect::<Json>(),
            "chances": chances(&self.chances),
        });
        self.put_answers(&mut json);
        put(&mut json, "game_accuracy", self.game_accuracy());
        for (name, rows) in self.tables() {
            let marked = |((slice, figures), change): (&(Slice, Figures), Option<Change>)| {
                let mut json = row(&slice.to_string(), figures);
                json["evals_change"] = json!(change.map(<&str>::from));
                json
            };
            json[format!("by_{name}")] =
                rows.iter().zip(self.evals.changes(&rows)).map(marked).collect();
        }
        json
    }
}
