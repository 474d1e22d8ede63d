//! A request that failed, as a page that says why.

use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Response};

use crate::pages::{BadOption, Page};
use crate::report::{AmbiguousPlayer, NotFound, UnknownPlayer};
use crate::stages::note;
use crate::store::StoreError;
use crate::words::for_a_page;

pub(super) type PageResult = Result<Html<String>, Problem>;

#[derive(Debug)]
pub(super) struct Problem {
    pub status: StatusCode,
    pub text: String,
}

impl Problem {
    pub fn new(status: StatusCode, text: impl Into<String>) -> Problem {
        Problem { status, text: text.into() }
    }
}

impl<E: Into<anyhow::Error>> From<E> for Problem {
    fn from(error: E) -> Problem {
        let error: anyhow::Error = error.into();
        // A message about the dataset has the server's paths in it, so only the log gets it.
        if matches!(error.downcast_ref(), Some(StoreError::NoDataset(_))) {
            Problem::new(StatusCode::NOT_FOUND, "There are no games on this server yet.")
        } else if error.is::<NotFound>() || error.is::<UnknownPlayer>() {
            Problem::new(StatusCode::NOT_FOUND, for_a_page(&error.to_string()))
        } else if error.is::<BadOption>() || error.is::<AmbiguousPlayer>() {
            Problem::new(StatusCode::BAD_REQUEST, for_a_page(&error.to_string()))
        } else {
            note(&format!("koga: {error:#}"));
            let text = "The server could not read its games. Its log says why.";
            Problem::new(StatusCode::INTERNAL_SERVER_ERROR, text)
        }
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let title = self.status.canonical_reason().unwrap_or_default();
        match Page::notice(title, &self.text).and_then(|page| page.served("")) {
            Ok(page) => (self.status, Html(page)).into_response(),
            Err(_) => (self.status, self.text).into_response(),
        }
    }
}
