//! The game in a request: a form's file or text, or the whole body.

use std::time::Duration;

use axum::body::Bytes;
use axum::extract::{FromRequest, Multipart, Request};
use axum::http::StatusCode;
use axum::http::header::{CONTENT_LENGTH, CONTENT_TYPE};

use super::problem::Problem;
use super::threads::PAGES;
use crate::chess::Game;
use crate::ingest::{decode_text, single_game};
use crate::words::for_a_page;

pub(super) const MAX_BYTES: usize = 256 << 10;
/// The longest game on record has 538.
pub(super) const MAX_PLIES: usize = 600;
const UPLOAD_TIMEOUT: Duration = Duration::from_secs(30);

pub(super) async fn text_in(request: Request) -> Result<String, Problem> {
    let late = |_| Problem::new(StatusCode::REQUEST_TIMEOUT, "The upload took too long.");
    let bytes = tokio::time::timeout(UPLOAD_TIMEOUT, bytes_in(request)).await.map_err(late)??;
    let text = decode_text(&bytes).map_err(|error| unusable(error.to_string()))?;
    if text.bytes().any(|byte| byte < b'\t') {
        return Err(unusable("The upload holds no text. Give one game as plain PGN.".to_owned()));
    }
    Ok(text)
}

pub(super) async fn game_in(text: String) -> Result<Game, Problem> {
    let read = PAGES.run(move || {
        // An upload is never cut short, and a pasted game often lacks its result and its line end.
        let with = |end: &str| single_game("PGN", format!("{text}{end}").into_bytes());
        let with_result = || with("\n*\n").ok().filter(|own| !own.game.moves.is_empty());
        with("\n").or_else(|why| with_result().ok_or(why))
    });
    let game = read.await?.map_err(|why| unusable(for_a_page(&in_words(&why))))?.game;
    match game.moves.len() {
        0 => Err(unusable("The game has no moves.".to_owned())),
        1..=MAX_PLIES => Ok(game),
        plies => Err(unusable(format!(
            "The game has {plies} plies; a review takes {MAX_PLIES} at most."
        ))),
    }
}

/// `PGN:2: cause` as `line 2: cause`.
fn in_words(message: &str) -> String {
    match message.strip_prefix("PGN:") {
        Some(cause) if cause.starts_with(' ') => cause.trim_start().to_owned(),
        Some(place) => format!("line {place}"),
        None => message.to_owned(),
    }
}

fn unusable(why: String) -> Problem {
    Problem::new(StatusCode::BAD_REQUEST, why)
}

async fn bytes_in(request: Request) -> Result<Bytes, Problem> {
    let headers = request.headers();
    let header = |name| headers.get(name).and_then(|value| value.to_str().ok());
    if header(CONTENT_LENGTH).and_then(|length| length.parse().ok()) > Some(MAX_BYTES as u64) {
        return Err(refusal(StatusCode::PAYLOAD_TOO_LARGE, String::new()));
    }
    if !header(CONTENT_TYPE).is_some_and(|kind| kind.starts_with("multipart/form-data")) {
        return Bytes::from_request(request, &())
            .await
            .map_err(|e| refusal(e.status(), e.body_text()));
    }
    let form = Multipart::from_request(request, &()).await;
    let (mut form, mut given) = (form.map_err(|e| refusal(e.status(), e.body_text()))?, Vec::new());
    while let Some(field) =
        form.next_field().await.map_err(|e| refusal(e.status(), e.body_text()))?
    {
        given.push(field.bytes().await.map_err(|e| refusal(e.status(), e.body_text()))?);
    }
    given.retain(|bytes| !bytes.trim_ascii().is_empty());
    if given.len() > 1 {
        return Err(Problem::new(
            StatusCode::BAD_REQUEST,
            "Paste a game or choose a file, not both.",
        ));
    }
    Ok(given.pop().unwrap_or_default())
}

fn refusal(status: StatusCode, why: String) -> Problem {
    let too_large = || format!("An upload may have {} KiB at most.", MAX_BYTES >> 10);
    Problem::new(status, if status == StatusCode::PAYLOAD_TOO_LARGE { too_large() } else { why })
}
