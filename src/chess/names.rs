//! When two spellings are the same name, and which names are alike.

use unicode_normalization::UnicodeNormalization;

/// How alike two names must be, by Jaro and Winkler's measure, for one to be suggested.
const NEAR: f64 = 0.8;
const SUGGESTIONS: usize = 5;
/// A longer name gets no suggestions, since each comparison takes time in proportion to its length.
const LONGEST_COMPARED: usize = 100;

/// A name without what varies between files: case, spacing, and "Surname, Name" for "Name Surname".
pub fn name_key(name: &str) -> String {
    let (last, first) = name.split_once(',').unwrap_or(("", name));
    let words: Vec<&str> = first.split(',').chain([last]).flat_map(str::split_whitespace).collect();
    let key = words.join(" ").to_lowercase();
    // An accent can be typed on its letter or after it.
    if key.is_ascii() { key } else { key.nfc().collect() }
}

/// The few players who have a name like `name`, the nearest first. Each comes with all its names.
pub fn near_names<'a, T, N: IntoIterator<Item = &'a str>>(
    name: &str,
    players: impl Iterator<Item = (T, N)>,
) -> Vec<T> {
    let key = name_key(name);
    if key.chars().count() > LONGEST_COMPARED {
        return Vec::new();
    }
    let likeness = |own: String| {
        let words = own.split(' ').map(|word| strsim::jaro_winkler(word, &key));
        let within = if key.len() > 2 && own.contains(&key) { NEAR } else { 0.0 };
        words.fold(strsim::jaro_winkler(&own, &key).max(within), f64::max)
    };
    let nearest = |names: N| names.into_iter().map(name_key).map(likeness).fold(0.0, f64::max);
    let scored = players.map(|(player, names)| (nearest(names), player));
    let mut near: Vec<_> = scored.filter(|&(likeness, _)| likeness >= NEAR).collect();
    near.sort_by(|a, b| b.0.total_cmp(&a.0));
    near.into_iter().take(SUGGESTIONS).map(|(_, player)| player).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_overlong_name_is_compared_with_nobody() {
        for (length, suggested) in [(LONGEST_COMPARED, 1), (LONGEST_COMPARED + 1, 0)] {
            let name = "é".repeat(length);
            assert_eq!(near_names(&name, [((), [&name[2..]])].into_iter()).len(), suggested);
        }
    }
}
