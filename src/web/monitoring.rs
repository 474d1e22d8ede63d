//! `/health` and `/metrics`, for programs that watch the server and its nights.

use anyhow::Result;
use axum::extract::State;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use chrono::Utc;
use serde_json::json;

use super::app::{App, AppState};
use super::guard::Caller;
use super::threads::{HEALTH, METRICS, Threads};
use crate::report::{self, Health};
use crate::store::{Dataset, History, Runs};

const PROMETHEUS_TEXT: &str = "text/plain; version=0.0.4; charset=utf-8";

pub(super) async fn health(app: AppState, Extension(caller): Extension<Caller>) -> Response {
    let health = read(&HEALTH, app, |app, dataset| {
        Runs(dataset).open_if_listed(&app.run)?;
        Ok(json!(Health::of(&History(dataset).nights()?, Utc::now())))
    });
    let mut answer = health.await.unwrap_or_else(|error| {
        let problem = json!({"kind": "unreadable", "text": format!("{error:#}")});
        json!({"last_night": null, "problems": [problem]})
    });
    let is_healthy = answer["problems"] == json!([]);
    if caller.lacks_token {
        // The texts can name members and files.
        let problems = answer["problems"].as_array().into_iter().flatten();
        let kinds = Vec::from_iter(problems.map(|own| json!({"kind": own["kind"]})));
        answer = json!({"problems": kinds});
    }
    answer["healthy"] = is_healthy.into();
    let status = if is_healthy { StatusCode::OK } else { StatusCode::SERVICE_UNAVAILABLE };
    (status, Json(answer)).into_response()
}

pub(super) async fn metrics(app: AppState) -> Response {
    match read(&METRICS, app, |app, dataset| report::metrics(dataset, &app.run)).await {
        Ok(text) => ([(CONTENT_TYPE, PROMETHEUS_TEXT)], text).into_response(),
        Err(error) => (StatusCode::SERVICE_UNAVAILABLE, format!("{error:#}\n")).into_response(),
    }
}

async fn read<T: Send + 'static>(
    threads: &'static Threads,
    State(app): AppState,
    question: fn(&App, &Dataset) -> Result<T>,
) -> Result<T> {
    threads.run(move || question(&app, &Dataset::open(&app.dataset)?)).await?
}
