//! A request that failed, as a page that says why.

use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Response};

use crate::pages::{BadOption, Page};
use crate::report::{NotFound, UnknownPlayer};
use crate::stages::note;
use crate::store::StoreError;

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
        let is_missing = error.is::<NotFound>()
            || error.is::<UnknownPlayer>()
            || matches!(error.downcast_ref(), Some(StoreError::NoDataset(_)));
        let status = if is_missing {
            StatusCode::NOT_FOUND
        } else if error.is::<BadOption>() {
            StatusCode::BAD_REQUEST
        } else {
            note(&format!("koga: {error:#}"));
            StatusCode::INTERNAL_SERVER_ERROR
        };
        Problem::new(status, format!("{error:#}"))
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
