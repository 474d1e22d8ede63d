//! Answers about the moves that players try out. They have an engine of their own, so that none
//! waits behind a review.

use std::num::NonZeroU64;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use serde_json::json;
use shakmaty::fen::Fen;
use shakmaty::san::SanPlus;
use shakmaty::{EnPassantMode, Move};
use tokio::sync::{Mutex, Semaphore};

use super::app::AppState;
use super::upload::MAX_PLIES;
use crate::analysis::{KnownPositions, Worker};
use crate::chess::{Ending, Game, Line, Variant, start_position};
use crate::judge::{Grade, Guess, Judge, Remark, Rules, Stored};
use crate::pages::{Answer, legal_moves};
use crate::stages::note;

/// So many moves may be waiting for the engine or under search. Each takes about a second at most.
const MOST_WAITING: usize = 8;

pub(super) struct Guesser {
    engine: Mutex<(Worker, KnownPositions)>,
    places: Semaphore,
}

impl Guesser {
    pub fn new(worker: Worker, nodes: NonZeroU64) -> Guesser {
        let engine = Mutex::new((worker, KnownPositions::new(nodes)));
        Guesser { engine, places: Semaphore::new(MOST_WAITING) }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Question {
    fen: String,
    #[serde(default)]
    variant: Variant,
    /// In short notation, from `fen` on. The last is the one to judge.
    moves: Vec<String>,
    /// The best move that is stored for its position, and the win% that the game's move lost there.
    best: Option<String>,
    cost: Option<f64>,
    /// The mover's stored win% in that position, for a server with no engine.
    win: Option<f64>,
}

type Refusal = (StatusCode, String);

fn bad(why: impl Into<String>) -> Refusal {
    (StatusCode::BAD_REQUEST, why.into())
}

impl Question {
    fn line(&self) -> Result<Line, Refusal> {
        if self.moves.len() > 2 * MAX_PLIES {
            return Err(bad(format!("A line may have {} plies at most.", 2 * MAX_PLIES)));
        }
        let start = start_position(&self.fen, self.variant);
        let mut line = Line::at(start.ok_or_else(|| bad("`fen` is no legal position."))?);
        for text in &self.moves {
            let number = line.len() + 1;
            let m = move_at(&line, line.len(), text);
            line.push(m.ok_or_else(|| bad(format!("Move {number} of `moves` is not legal.")))?);
        }
        Ok(line)
    }
}

fn move_at(line: &Line, index: usize, text: &str) -> Option<Move> {
    text.parse::<SanPlus>().ok()?.san.to_move(line.position(index)).ok()
}

fn respond(answer: Result<impl serde::Serialize, Refusal>) -> Response {
    match answer {
        Ok(answer) => Json(answer).into_response(),
        Err((status, why)) => (status, Json(json!({"error": why}))).into_response(),
    }
}

/// The legal moves after a line.
pub(super) async fn moves(Json(question): Json<Question>) -> Response {
    respond(question.line().map(|line| legal_moves(&line)))
}

pub(super) async fn guess(State(app): AppState, Json(question): Json<Question>) -> Response {
    respond(answer(app.guesser.as_ref(), question).await)
}

async fn answer(guesser: Option<&Guesser>, question: Question) -> Result<Answer, Refusal> {
    let mut line = question.line()?;
    let mut index =
        line.len().checked_sub(1).ok_or_else(|| bad("`moves` has no move to judge."))?;
    match Ending::at(&line, index) {
        // Nobody has claimed the draw, so the game goes on afresh.
        Some(Ending::Repetition) => (line, index) = (line.part(index, index + 1), 0),
        Some(_) => return Err(bad("The game was drawn before that move.")),
        None => {}
    }
    let best = |text| move_at(&line, index, text).ok_or_else(|| bad("`best` is not a legal move."));
    let best = question.best.as_deref().map(best).transpose()?;
    let Some(Guesser { engine, places }) = guesser else {
        let (position, m) = (line.position(index), line.moves()[index]);
        let stored =
            best.zip(question.win).map(|(best, win)| Stored::of_best_move(position, best, win));
        return Ok(Answer::from(match best == Some(m) {
            true => Guess::plain(Grade::Right, Remark::Best, &line.part(index, index + 1)),
            false => Guess::by_board(position, m, stored),
        }));
    };
    let busy =
        |_| (StatusCode::TOO_MANY_REQUESTS, "The engine is busy. Try again in a moment.".into());
    let failed = |error: &dyn std::fmt::Display| {
        note(&format!("koga: a move could not be checked: {error}"));
        (StatusCode::SERVICE_UNAVAILABLE, "The chess engine stopped working.".to_owned())
    };
    let castling = question.variant.castling_mode();
    let game = Game {
        start_fen: Some(Fen::from_position(line.start(), EnPassantMode::Legal).to_string()),
        variant: question.variant,
        moves: line.moves().iter().map(|m| m.to_uci(castling)).collect(),
        ..Game::default()
    };
    let evals = {
        let _place = places.try_acquire().map_err(busy)?;
        let (worker, known) = &mut *engine.lock().await;
        worker.search_last_move(&game, best, known).await.map_err(|error| failed(&error))?
    };
    let rules = Rules::default().for_guesses();
    let judge = Judge::new(&game, &evals, &rules).map_err(|error| failed(&error))?;
    let judged = Guess::by_engine(&judge, &rules, question.cost).zip(judge.eval(line.len()));
    let (guess, eval) = judged.ok_or_else(|| failed(&"it gave no score"))?;
    let next = Line::legal_prefix(line.end().clone(), judge.engine_line(line.len()));
    Ok(Answer::from(guess).with_standing(eval, &next))
}
