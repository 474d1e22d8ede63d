//! Finds names in free text, such as a message, a tag or the name of a file.
//!
//! A name's *spelling* is its words run together in lower case, so that `Lee, Ann` and `lee_ann`
//! are alike.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

const IN_PLACE_OF_A_NAME: &str = "(removed)";

/// A spelling for each of the name's words to come first, and the number of those words.
pub fn spellings(name: &str) -> (Vec<String>, usize) {
    let words = words(name);
    let from = |first| spelling(name, words[first..].iter().chain(&words[..first]));
    ((0..words.len()).map(from).collect(), words.len())
}

/// Replaces each run of up to `most_words` words whose spelling `is_name`. Returns whether any was.
pub fn scrub(text: &mut String, most_words: usize, is_name: impl Fn(&str) -> bool) -> bool {
    let composed: String = text.nfc().collect();
    let words = words(&composed);
    let (mut scrubbed, mut copied, mut rest) = (String::new(), 0, &words[..]);
    while let Some(first) = rest.first() {
        let mut lengths = (1..=most_words.min(rest.len())).rev();
        let length = lengths.find(|&length| is_name(&spelling(&composed, &rest[..length])));
        if let Some(length) = length {
            scrubbed.extend([&composed[copied..first.start], IN_PLACE_OF_A_NAME]);
            copied = rest[length - 1].end;
        }
        rest = &rest[length.unwrap_or(1)..];
    }
    if copied > 0 {
        *text = scrubbed + &composed[copied..];
    }
    copied > 0
}

/// The text with a space before each capital and around each number.
pub fn spaced_out(text: &str) -> String {
    let (mut spaced, mut last) = (String::new(), ' ');
    for next in text.chars() {
        if last.is_numeric() != next.is_numeric() || (last.is_lowercase() && next.is_uppercase()) {
            spaced.push(' ');
        }
        spaced.push(next);
        last = next;
    }
    spaced
}

fn words(text: &str) -> Vec<Range<usize>> {
    let mut words: Vec<Range<usize>> = Vec::new();
    for (at, letter) in text.match_indices(char::is_alphanumeric) {
        match words.last_mut() {
            Some(word) if word.end == at => word.end += letter.len(),
            _ => words.push(at..at + letter.len()),
        }
    }
    words
}

fn spelling<'a>(text: &str, words: impl IntoIterator<Item = &'a Range<usize>>) -> String {
    words.into_iter().map(|word| text[word.clone()].to_lowercase()).collect()
}
