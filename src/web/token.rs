//! The secret that a request must show.

use aws_lc_rs::constant_time::verify_slices_are_equal;
use aws_lc_rs::digest::{Digest, SHA256, digest};
use axum::http::HeaderMap;
use axum::http::header::AUTHORIZATION;

/// Only a digest is kept, so the token cannot be printed, and its length does not show in the time
/// that a comparison takes.
pub struct Token(Digest);

impl Token {
    /// Reads the text of a token file. The error never quotes it.
    pub fn new(text: &str) -> Result<Token, &'static str> {
        match text.trim() {
            "" => Err(
                "the file is empty; put a token in it, such as the output of `openssl rand -hex 32`",
            ),
            word if word.bytes().all(|byte| byte.is_ascii_graphic()) => {
                Ok(Token(digest(&SHA256, word.as_bytes())))
            }
            _ => Err("a token is one word of ASCII, and the file must hold nothing else"),
        }
    }

    pub(super) fn is_in(&self, headers: &HeaderMap) -> bool {
        let given =
            headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
        given.is_some_and(|(scheme, word)| {
            let word = digest(&SHA256, word.trim().as_bytes());
            scheme.eq_ignore_ascii_case("bearer")
                && verify_slices_are_equal(word.as_ref(), self.0.as_ref()).is_ok()
        })
    }
}
