//! `/api/members`, which starts a new member's job and tells how far it has got.

use axum::Json as JsonBody;
use axum::extract::{Path, Request, State};
use axum::http::StatusCode;
use axum::http::header::{LOCATION, RETRY_AFTER};
use axum::response::{IntoResponse, Response};
use serde::Deserialize;

use super::routes::failure;
use crate::ingest::sites::Account;
use crate::web::app::AppState;
use crate::web::members::{MOST_GAMES, USUAL_GAMES};
use crate::web::upload;

const OFF: &str = "this server takes no new members; start it with --token-file";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NewMember {
    account: String,
    limit: Option<usize>,
}

pub(super) async fn submit(State(app): AppState, request: Request) -> Response {
    let Some(jobs) = &app.members else { return failure(StatusCode::FORBIDDEN, OFF) };
    let (account, limit) = match upload::text_in(request).await.map(|text| read(&text)) {
        Ok(Ok(asked)) => asked,
        Ok(Err(why)) => return failure(StatusCode::BAD_REQUEST, &why),
        Err(problem) => return failure(problem.status, &problem.text),
    };
    let Some(job) = jobs.submit(&account, limit) else {
        let full =
            failure(StatusCode::TOO_MANY_REQUESTS, "too many members are waiting; ask again later");
        return ([(RETRY_AFTER, "60")], full).into_response();
    };
    let address = [(LOCATION, format!("/api/members/{}", job.account))];
    (StatusCode::ACCEPTED, address, JsonBody(job)).into_response()
}

pub(super) async fn job(State(app): AppState, Path(account): Path<String>) -> Response {
    let Some(jobs) = &app.members else { return failure(StatusCode::FORBIDDEN, OFF) };
    match Account::parse(&account).and_then(|account| jobs.find(&account)) {
        Some(job) => JsonBody(job).into_response(),
        None => failure(StatusCode::NOT_FOUND, "the server knows no job for this account"),
    }
}

fn read(body: &str) -> Result<(Account, usize), String> {
    let NewMember { account, limit } = serde_json::from_str(body).map_err(|error| {
        format!(r#"send JSON such as {{"account": "lichess:NAME", "limit": 20}}: {error}"#)
    })?;
    let account =
        Account::parse(&account).ok_or("give `account` as lichess:NAME or chesscom:NAME")?;
    account.handle().map_err(|error| format!("`account`: {error}"))?;
    match limit.unwrap_or(USUAL_GAMES) {
        limit @ 1..=MOST_GAMES => Ok((account, limit)),
        _ => Err(format!("`limit` must be from 1 to {MOST_GAMES}")),
    }
}
