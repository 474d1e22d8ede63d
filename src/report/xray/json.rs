//! The report as JSON.

use serde_json::{Value as Json, json};

use super::advice::Finding;
use super::chances::Chances;
use super::evals::{Change, Used};
use super::figures::Cards;
use super::{Figures, Slice, Taken, XRay};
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

fn row(name: &str, own: &Figures) -> Json {
    let part = |blunders: Rate, big_mistakes: Rate| {
        json!({
            "games": blunders.games, "moves": blunders.base as u64,
            "blunders": blunders.amount as u64, "big_mistakes": big_mistakes.amount as u64,
        })
    };
    let mut json = json!({
        "name": name,
        "games": own.games(),
        "moves": own.moves(),
        "evals": own.evals,
        "with_lines": part(own.blunders.with_lines, own.big_mistakes.with_lines),
        "without_lines": part(own.blunders.without_lines, own.big_mistakes.without_lines),
        "big_mistakes": own.big_mistakes.total(),
    });
    put(&mut json, "accuracy", own.accuracy());
    put_cards(&mut json, "blunders", own.blunders);
    put(&mut json, "big_mistakes_per_100", own.big_mistakes.rate());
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
    let part = |mut json: Json, verb: &str, own: &Taken| {
        (json[verb], json["of"]) = (own.taken().into(), own.of().into());
        put(&mut json, "percent", own.percent());
        json
    };
    let motifs = all.by_motif.iter().map(|(kind, own)| part(json!({"name": kind}), "found", own));
    json!({
        "games": all.games,
        "games_left_out": all.games_left_out,
        "tactics": part(json!({}), "found", &all.tactics),
        "by_motif": motifs.collect::<Json>(),
        "opponent_blunders": part(json!({}), "punished", &all.blunders),
    })
}

impl XRay {
    pub fn json(&self) -> Json {
        let named = |name: String, cards: &[(&str, Cards)]| {
            let mut json = json!({"name": name});
            cards.iter().for_each(|&(key, cards)| put_cards(&mut json, key, cards));
            json
        };
        let reasons = self.reasons().into_iter();
        let reasons = reasons.map(|(slice, own)| named(slice.to_string(), &[("blunders", own)]));
        let motifs = self.motifs().into_iter().map(|(kind, own)| {
            named(kind.to_string(), &[("missed", own.missed), ("allowed", own.allowed)])
        });
        let big_mistakes = self.big_mistakes().into_iter().map(|(row, _)| row);
        let advice = &self.advice;
        let mut json = json!({
            "player": self.player,
            "time_pressure": self.time_pressure.to_string(),
            "work_on": advice.weaknesses.iter().map(finding).collect::<Json>(),
            "strengths": advice.strengths.iter().map(finding).collect::<Json>(),
            "comparison": {
                "topics": advice.compared.iter().map(|topic| topic.name()).collect::<Json>(),
                "peers": advice.peers,
                "note": advice.instead(),
            },
            "games": self.games.counted.len(),
            "games_without_lines": self.games_without_lines(),
            "left_out": self.games.left_out,
            "waiting": self.games.waiting,
            "time_trouble_moves": self.games.sum(|game| game.time_trouble_moves),
            "no_line": self.games.sum(|game| game.no_line),
            "overall": row(&Slice::All.to_string(), &self.overall()),
            "by_analysis": self.evals.0.iter().map(analysis).collect::<Json>(),
            "big_mistakes": big_mistakes.map(|row| format!("{}#{}", row.game_id, row.ply)).collect::<Json>(),
            "reasons": reasons.collect::<Json>(),
            "motifs": motifs.collect::<Json>(),
            "chances": chances(&self.chances()),
        });
        put(&mut json, "game_accuracy", self.game_accuracy());
        for (name, rows) in self.tables() {
            let marked = |((slice, own), change): (&(Slice, Figures), Option<Change>)| {
                let mut json = row(&slice.to_string(), own);
                json["evals_change"] = json!(change.map(<&str>::from));
                json
            };
            json[format!("by_{name}")] =
                rows.iter().zip(self.evals.changes(&rows)).map(marked).collect();
        }
        json
    }
}
