//! A judged game as the rows of a run.

use std::hash::{Hash, Hasher};

use compact_str::{CompactString, ToCompactString};
use serde::Serialize;
use shakmaty::fen::Fen;
use shakmaty::uci::UciMove;
use shakmaty::{Color, EnPassantMode};
use xxhash_rust::xxh3::xxh3_64;

use crate::chess::{Eval, Game, GameEvals, Line, ReplayError, Score, Source};
use crate::judge::{Card, Judge, Rules, Verdict, chances, is_punished};
use crate::marks::Accuracy;
use crate::store::{CardRow, ChanceRow, GameRows, JsonText, MoveRow, SideRow, analysis_has_lines};
use crate::tabs::{Facts, Reason, Scope};
use crate::tactics::Motif;

/// A hash of all that a game's rows are made from, besides the run's own settings.
pub(super) fn fingerprint(game: &Game, evals: &GameEvals, dismissed: &[i32]) -> i64 {
    let mut bytes = Gathered(Vec::with_capacity(1024 + 128 * game.moves.len()));
    (game, evals).hash(&mut bytes);
    dismissed.iter().for_each(|ply| ply.hash(&mut bytes));
    bytes.finish().cast_signed()
}

/// Hashes all that is written at once, which is quicker than a few bytes at a time.
struct Gathered(Vec<u8>);

impl Hasher for Gathered {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        xxh3_64(&self.0)
    }
}

pub fn of_game(game: &Game, evals: &GameEvals, rules: &Rules) -> Result<GameRows, ReplayError> {
    with_dismissals(game, evals, rules, &[])
}

/// A move at one of the `dismissed` plies keeps its mark, rule and reason, but is on no tab.
pub(super) fn with_dismissals(
    game: &Game,
    evals: &GameEvals,
    rules: &Rules,
    dismissed: &[i32],
) -> Result<GameRows, ReplayError> {
    let (judge, fingerprint) =
        (Judge::of(game, evals, rules)?, fingerprint(game, evals, dismissed));
    let judged = Judged { game, evals, rules, judge, fingerprint };
    let mut rows = GameRows { moves: Vec::with_capacity(game.moves.len()), ..GameRows::default() };
    let verdicts: Vec<_> = judged.judge.verdicts().collect();
    for verdict in &verdicts {
        let mut row = judged.move_row(verdict);
        if dismissed.contains(&row.ply) {
            (row.blunders_tab, row.tactics_tab) = (false, false);
            (row.motif, row.punished) = (None, false);
        } else if let Some(facts) = &verdict.decision.facts {
            let cards = verdict.cards.iter();
            rows.cards.extend(cards.map(|card| judged.card_row(card, verdict, facts, &row)));
        }
        rows.moves.push(row);
    }
    let accuracy = judged.judge.accuracy();
    rows.sides = Color::ALL.map(|side| judged.side_row(side, accuracy[side], &rows.moves)).into();
    if judged.has_chances() {
        rows.chances = judged.chance_rows(&verdicts, dismissed);
        for pair in verdicts.windows(2) {
            if rows.moves[pair[0].ply - 1].blunders_tab {
                rows.moves[pair[1].ply - 1].punishes = is_punished(&pair[0], &pair[1], &rules.tabs);
            }
        }
        for side in &mut rows.sides {
            let own = rows.moves.iter().filter(|row| row.color == side.color);
            let punished = Vec::from_iter(own.filter_map(|row| row.punishes));
            side.opponent_blunders = Some(punished.len() as i32);
            side.blunders_punished = Some(punished.iter().filter(|&&is| is).count() as i32);
        }
    }
    Ok(game.removed_side().into_iter().fold(rows, GameRows::without_player))
}

/// The column `motifs`.
#[derive(Serialize)]
struct LineMotifs<'a> {
    best: &'a [Motif],
    reply: &'a [Motif],
}

struct Judged<'a> {
    game: &'a Game,
    evals: &'a GameEvals,
    rules: &'a Rules,
    judge: Judge<'a>,
    fingerprint: i64,
}

impl Judged<'_> {
    fn move_row(&self, verdict: &Verdict) -> MoveRow {
        let (ply, decision) = (verdict.ply, &verdict.decision);
        let (facts, tactic) = (decision.facts.as_deref(), decision.shown_tactic());
        let after = self.judge.eval(ply);
        MoveRow {
            game_id: self.game.id.clone(),
            ply: ply as i32,
            color: verdict.mover,
            san: self.judge.line().san(ply - 1),
            eval_source: self.evals.source,
            analysis: self.evals.analysis.clone(),
            cp_after: after.and_then(Eval::cp),
            mate_after: after.and_then(Eval::mate),
            best_move: self.judge.best_line(ply).first().copied(),
            win_before: verdict.before.map(Score::win_percent),
            win_after: verdict.after.map(Score::win_percent),
            mark: verdict.mark,
            drop_size: facts.map(|facts| facts.size),
            rule: decision.rule,
            reason: decision.reason,
            lost: facts.and_then(|facts| facts.material.lost),
            missed: facts.and_then(|facts| facts.material.missed),
            unsearched: self.judge.is_unsearched(verdict),
            blunders_tab: decision.blunders_tab,
            tactics_tab: tactic.is_some(),
            motif: tactic.map(|listing| listing.motif.kind),
            punished: tactic.is_some_and(|listing| listing.punished),
            clock: verdict.seconds_left,
            phase: verdict.phase,
            tablebase_after: after.and_then(Eval::tablebase),
            punishes: None,
        }
    }

    fn card_row(&self, card: &Card, verdict: &Verdict, facts: &Facts, row: &MoveRow) -> CardRow {
        let (game, ply, motif) = (self.game, verdict.ply, card.motif.as_ref());
        let before = self.judge.eval(ply - 1);
        let (win_before, win_after) = (facts.before.win_percent(), facts.after.win_percent());
        let first_san = |line: &Line| (!line.is_empty()).then(|| line.san(0).to_compact_string());
        let uci = |line: &Line| -> Option<Vec<UciMove>> {
            let moves = line.moves().iter().map(|m| m.to_uci(game.variant.castling_mode()));
            (!line.is_empty()).then(|| moves.collect())
        };
        CardRow {
            tab: card.tab,
            game_id: game.id.clone(),
            ply: row.ply,
            color: row.color,
            player: game.players[row.color].name.clone(),
            opponent: game.players[!row.color].name.clone(),
            elo: game.players[row.color].elo,
            date: game.date,
            time: game.time,
            speed: game.speed,
            variant: game.variant,
            phase: row.phase,
            fen: Fen::from_position(facts.best.start(), EnPassantMode::Legal).to_string(),
            played_move: game.moves[ply - 1],
            san: row.san.to_compact_string(),
            best_move: row.best_move,
            best_san: first_san(&facts.best),
            best_line: uci(&facts.best),
            reply_line: uci(&facts.reply),
            reply_san: first_san(&facts.reply),
            reply_played: facts.reply_played,
            eval_source: row.eval_source,
            analysis: row.analysis.clone(),
            cp_before: before.and_then(Eval::cp),
            mate_before: before.and_then(Eval::mate),
            cp_after: row.cp_after,
            mate_after: row.mate_after,
            win_before,
            win_after,
            cost: win_before - win_after,
            mark: row.mark,
            rule: row.rule,
            reason: row.reason,
            lost: row.lost,
            missed: row.missed,
            punished: card.punished,
            motif: motif.map(|motif| motif.kind),
            mate_pattern: motif.and_then(|motif| motif.pattern).map(CompactString::from),
            motif_depth: motif.map(|motif| motif.depth as i32),
            motif_actor: motif.map(|motif| motif.actor.to_compact_string()),
            motif_targets: motif.map(|motif| motif.target_squares().join(" ").into()),
            motif_pays_at: motif.and_then(Motif::pays_at).map(|ply| ply as i32),
            pawn_target: motif.is_some_and(|motif| motif.needs_pawn),
            motifs: JsonText::of(&LineMotifs {
                best: &facts.best_motifs,
                reply: &facts.reply_motifs,
            }),
            default_view: card.shown,
            confirmed: Some(card.confirmed),
            clock: row.clock,
            time_trouble: row.clock.is_some_and(|left| self.rules.tabs.is_time_trouble(left)),
            cause: card.cause.map(CompactString::from),
            points: card.points,
            other_moves: Some(self.judge.other_moves(ply).to_vec())
                .filter(|moves| !moves.is_empty()),
            sentence: card.sentence.to_string(),
            link: game.link_at(ply, row.color),
            tablebase_before: before.and_then(Eval::tablebase),
            tablebase_after: row.tablebase_after,
            card_id: None,
            site: game.site(),
            why: Some(card.sentence.why.clone()),
            better: card.sentence.better.clone(),
            minor: Some(card.minor),
        }
        .with_id()
    }

    /// Other evals have lines only around errors, and so would show only the chances that were missed.
    fn has_chances(&self) -> bool {
        self.evals.source == Source::Koga && self.left_out().is_none()
    }

    fn chance_rows(&self, verdicts: &[Verdict], dismissed: &[i32]) -> Vec<ChanceRow> {
        let all = chances(&self.judge, verdicts, &self.rules.tabs).into_iter();
        let rows = all.map(|chance| ChanceRow {
            game_id: self.game.id.clone(),
            ply: chance.ply as i32,
            color: chance.mover,
            motif: chance.tactic.motif.kind,
            points: chance.tactic.points,
            found: chance.found,
            player: self.game.players[chance.mover].name.clone(),
            elo: self.game.players[chance.mover].elo,
            clock: self.game.seconds_left(chance.ply),
            analysis: self.evals.analysis.clone(),
        });
        rows.filter(|row| !dismissed.contains(&row.ply)).collect()
    }

    fn side_row(&self, color: Color, accuracy: Accuracy, moves: &[MoveRow]) -> SideRow {
        let mut side = SideRow {
            game_id: self.game.id.clone(),
            color,
            player: self.game.players[color].name.clone(),
            elo: self.game.players[color].elo,
            date: self.game.date,
            speed: self.game.speed,
            eval_source: self.evals.source,
            analysis: self.evals.analysis.clone(),
            left_out: self.left_out(),
            assumed: self.judge.scope() == Scope::Assumed,
            accuracy: accuracy.percent,
            acpl: accuracy.acpl,
            moves: 0,
            best: 0,
            excellent: 0,
            good: 0,
            inaccuracy: 0,
            mistake: 0,
            blunder: 0,
            book: 0,
            forced: 0,
            blunders_cards: 0,
            tactics_cards: 0,
            big_mistakes: 0,
            no_line: 0,
            unsearched: 0,
            fingerprint: self.fingerprint,
            has_lines: Some(analysis_has_lines(&self.evals.analysis)),
            has_chances: Some(self.has_chances()),
            opponent_blunders: None,
            blunders_punished: None,
        };
        moves.iter().skip_while(|row| row.color != color).step_by(2).for_each(|row| side.add(row));
        side
    }

    fn left_out(&self) -> Option<Reason> {
        if let Scope::LeftOut(reason) = self.judge.scope() { Some(reason) } else { None }
    }
}
