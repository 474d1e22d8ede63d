//! One game: its marks, accuracies and cards.

use std::fmt;

use anyhow::Result;
use serde_json::{Value as Json, json};
use shakmaty::{Color, Position};
use strum::IntoEnumIterator;
use thiserror::Error;

use super::Index;
use super::cards::name;
use super::table::table;
use crate::chess::{Game, GameId, Line, Replay};
use crate::marks::Mark;
use crate::store::{GameRows, MoveRow, Row, SideRow, StoredGame};

#[derive(Debug, Error)]
pub enum NotFound {
    #[error("there is no game `{0}` in this dataset; `koga cards blunders` shows ids")]
    Game(GameId),
    #[error("game {game} is not in the run `{run}` yet; `koga analyze` and `koga classify` add it")]
    InRun { game: GameId, run: String },
    #[error("there is no card `{0}` any more")]
    Card(String),
    #[error("game {game} has no ply {ply}; its plies are 1 to {plies}")]
    Ply { game: GameId, ply: usize, plies: usize },
}

#[derive(Debug)]
pub struct GameReview {
    pub stored: StoredGame,
    pub line: Line,
    /// Both sides, every move, and the cards of the default view.
    pub rows: GameRows,
}

impl GameReview {
    pub fn load(index: &Index, id: &GameId) -> Result<GameReview> {
        let (stored, rows) = index.game(id)?.ok_or_else(|| NotFound::Game(id.clone()))?;
        if !rows.cover(&stored.game) {
            return Err(
                NotFound::InRun { game: id.clone(), run: index.run.name.to_string() }.into()
            );
        }
        GameReview::new(stored, rows)
    }

    /// `rows` must cover the game.
    pub fn new(stored: StoredGame, mut rows: GameRows) -> Result<GameReview> {
        rows.cards.retain(|card| card.default_view);
        Ok(GameReview { line: Replay::of(&stored.game)?.line, stored, rows })
    }

    pub fn check_ply(&self, ply: usize) -> Result<(), NotFound> {
        let (game, plies) = (self.stored.game.id.clone(), self.line.len());
        (1..=plies).contains(&ply).then_some(()).ok_or(NotFound::Ply { game, ply, plies })
    }

    /// The analysis whose evals the game uses.
    pub fn analysis(&self) -> &str {
        &self.rows.sides[0].analysis
    }

    fn note_on_cards(&self) -> String {
        match self.rows.sides[0].left_out {
            Some(reason) => format!("No cards: the rules leave this game out ({reason})."),
            None => "The mark ?? goes by the eval alone. A Blunders card needs a concrete reason."
                .to_owned(),
        }
    }

    pub fn json(&self) -> Json {
        let (game, rows) = (&self.stored.game, &self.rows);
        json!({
            "game_id": game.id,
            "white": game.players.white.name,
            "black": game.players.black.name,
            "result": game.result.map(|result| result.to_string()),
            "date": game.date,
            "link": game.link,
            "eval_source": rows.sides[0].eval_source.to_string(),
            "analysis": self.analysis(),
            "sides": rows.sides.iter().map(Row::json).collect::<Json>(),
            "moves": rows.moves.iter().map(Row::json).collect::<Json>(),
            "cards": rows.cards.iter().map(Row::json).collect::<Json>(),
        })
    }

    fn figures(&self) -> String {
        let row = |label: String, cell: &dyn Fn(&SideRow) -> String| {
            [label].into_iter().chain(self.rows.sides.iter().map(cell)).collect::<Vec<_>>()
        };
        let whole = |figure: Option<f64>| {
            figure.map_or("-".to_owned(), |figure| figure.round().to_string())
        };
        let figures = [
            row("Accuracy".into(), &|side| whole(side.accuracy)),
            row("ACPL".into(), &|side| whole(side.acpl)),
        ];
        let marks = Mark::iter().map(|mark| {
            row(format!("{:2} {mark}", mark.symbol()), &|side| side.count(mark).to_string())
        });
        table(&["", "White", "Black"], 1, figures.into_iter().chain(marks))
    }

    /// A score sheet: each move with its mark and the eval after it.
    fn sheet(&self) -> String {
        let mut rows: Vec<Vec<String>> = Vec::new();
        for (i, row) in self.rows.moves.iter().enumerate() {
            if row.color == Color::White || i == 0 {
                rows.push(vec![format!("{}.", self.line.position(i).fullmoves())]);
            }
            if let Some(cells) = rows.last_mut() {
                cells.resize(row.color.fold_wb(1, 3), String::new());
                cells.extend(move_cells(row));
            }
        }
        table(&["", "White", "", "Black", ""], 5, rows)
    }
}

fn move_cells(row: &MoveRow) -> [String; 2] {
    let eval = row.eval_after().map_or(String::new(), |eval| eval.to_string());
    [format!("{} {}", row.san, row.mark.map_or("", Mark::symbol)), format!("{eval:>6}  ")]
}

/// Such as `a (1500) - b (1520), 1-0, blitz, 2025-05-01`.
pub fn headline(game: &Game) -> String {
    let players = Color::ALL.map(|color| {
        let player = &game.players[color];
        let elo = player.elo.map_or(String::new(), |elo| format!(" ({elo})"));
        format!("{}{elo}", name(player.name.as_deref(), color))
    });
    let parts = [
        Some(players.join(" - ")),
        game.result.map(|result| result.to_string()),
        game.speed.map(|speed| speed.to_string()),
        game.date.map(|date| date.to_string()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

impl fmt::Display for GameReview {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let game = &self.stored.game;
        writeln!(f, "{}  {}", game.id, headline(game))?;
        writeln!(f, "Evals: {}, from White's side.\n", self.analysis())?;
        writeln!(f, "{}\n\n{}\n", self.figures(), self.sheet())?;
        for card in &self.rows.cards {
            writeln!(f, "{:8}  {}#{:<3}  {}", card.tab.title(), game.id, card.ply, card.sentence)?;
        }
        f.write_str(&self.note_on_cards())
    }
}
