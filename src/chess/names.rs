//! When two names are the same player's.

use std::collections::HashSet;

/// A name without what varies between files: case, spacing, and "Surname, Name" for "Name Surname".
pub fn name_key(name: &str) -> String {
    let (last, first) = name.split_once(',').unwrap_or(("", name));
    let words: Vec<&str> = first.split_whitespace().chain(last.split_whitespace()).collect();
    words.join(" ").to_lowercase()
}

/// Some players, under all of their names.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct NameSet(HashSet<String>);

impl NameSet {
    pub fn contains(&self, name: Option<&str>) -> bool {
        name.is_some_and(|name| self.0.contains(&name_key(name)))
    }
}

impl<S: AsRef<str>> FromIterator<S> for NameSet {
    fn from_iter<I: IntoIterator<Item = S>>(names: I) -> NameSet {
        NameSet(names.into_iter().map(|name| name_key(name.as_ref())).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_spacing_and_order_do_not_matter() {
        let names: NameSet = ["Réti, Richard"].into_iter().collect();
        for same in ["RÉTI,RICHARD", "richard  réti", " Richard Réti "] {
            assert!(names.contains(Some(same)), "{same}");
        }
        assert!(!names.contains(Some("Réti")) && !names.contains(None));
    }
}
