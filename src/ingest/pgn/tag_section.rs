//! All the tags of a game, with their values cleaned.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use super::prose::after_tag;
use super::tag::{after_blanks, bare_fen, tag_at};
use crate::ingest::limits;
use crate::ingest::reject::{GameFault, RejectKind, excerpt};

/// What stands for `"` in text from a word processor or a script.
const OTHER_QUOTES: [char; 6] = ['\'', '‘', '’', '“', '”', '„'];

/// A game's tags, in the file's order.
#[derive(Debug)]
pub struct TagSection<'a>(Vec<(&'a str, Cow<'a, str>)>);

impl<'a> TagSection<'a> {
    /// The tags at the start of a game, and the place where its moves begin.
    pub fn read(game: &'a str) -> Result<(TagSection<'a>, usize), GameFault> {
        let (mut tags, mut bytes) = (Vec::with_capacity(24), 0);
        let mut at = after_blanks(game.as_bytes(), 0);
        if let Some(length) = bare_fen(&game.as_bytes()[at..]) {
            tags.push(("FEN", plain(game[at..at + length].trim())));
            at = after_blanks(game.as_bytes(), at + length);
        }
        while let Some(tag) = tag_at(game.as_bytes(), at) {
            let name = &game[tag.name];
            bytes += name.len() + tag.value.len();
            check_limits(name, tag.value.len(), tags.len() + 1, bytes)
                .map_err(|reason| GameFault::new(RejectKind::TooLarge, at, reason))?;
            let quoted = game[..tag.value.start].ends_with('"');
            let value = game[tag.value].trim_ascii();
            tags.push((name, plain(if quoted { value } else { unquote(value) })));
            at = after_tag(game.as_bytes(), tag.end);
        }
        Ok((TagSection(tags), at))
    }

    /// The first value of the tag that is neither empty nor `?`. The name's letter case does not
    /// matter.
    pub fn get(&self, name: &str) -> Option<&str> {
        let says = |&(key, value): &(&str, &str)| {
            key.eq_ignore_ascii_case(name) && !matches!(value, "" | "?")
        };
        self.iter().find(says).map(|(_, value)| value)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (*name, value.as_ref()))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }
}

/// `count` and `section_bytes` are those of the game's tags up to and including this one.
fn check_limits(
    name: &str,
    value_bytes: usize,
    count: usize,
    section_bytes: usize,
) -> Result<(), String> {
    let is_player = || name.eq_ignore_ascii_case("White") || name.eq_ignore_ascii_case("Black");
    Err(if value_bytes > limits::NAME_BYTES && is_player() {
        format!("the name in the tag {name} is longer than {} KiB", limits::NAME_BYTES >> 10)
    } else if name.len() + value_bytes > limits::TAG_BYTES {
        format!("the tag {} is longer than {} KiB", excerpt(name), limits::TAG_BYTES >> 10)
    } else if count > limits::TAGS {
        format!("the game has more than {} tags", limits::TAGS)
    } else if section_bytes > limits::TAG_SECTION_BYTES {
        format!("the game's tags are longer than {} KiB together", limits::TAG_SECTION_BYTES >> 10)
    } else {
        return Ok(());
    })
}

fn unquote(value: &str) -> &str {
    let is_quote = |c| c == '"' || OTHER_QUOTES.contains(&c);
    value.strip_prefix(is_quote).and_then(|rest| rest.strip_suffix(is_quote)).unwrap_or(value)
}

/// Removes a value's escapes, and normalises its spaces and accents, so that a name is spelled the
/// same from every file.
fn plain(value: &str) -> Cow<'_, str> {
    if value.bytes().fold(true, |plain, b| plain & matches!(b, b' '..=b'~') & (b != b'\\')) {
        return value.into();
    }
    let mut plain = String::with_capacity(value.len());
    let mut chars = value.nfc().peekable();
    while let Some(c) = chars.next() {
        let second =
            chars.next_if(|&next| matches!((c, next), ('\\', '\\' | '"' | '\'') | ('\r', '\n')));
        plain.push(match second.unwrap_or(c) {
            '\n' | '\r' | '\u{a0}' | '\u{202f}' => ' ',
            c => c,
        });
    }
    plain.trim_ascii().to_owned().into()
}
