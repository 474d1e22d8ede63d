//! One rule changed from the command line.

use std::str::FromStr;

use toml::Value;

use super::{Change, Rules, RulesError};

impl Change {
    /// Reads a value as it is typed in a shell: a list needs neither brackets nor quotes.
    fn new(key: &str, text: &str) -> Result<Change, RulesError> {
        let (text, defaults) = (text.trim(), Rules::default());
        let value = if defaults.entry(key)?.1.is_array() {
            let words = text.split(|c: char| c.is_whitespace() || "[],\"'".contains(c));
            words.filter(|word| !word.is_empty()).collect::<Vec<_>>().into()
        } else {
            let number = || text.parse().map(Value::Float);
            text.parse::<Value>().or_else(|_| number()).unwrap_or_else(|_| text.into())
        };
        let change = Change { key: key.to_owned(), value };
        defaults.with_unchecked(&change)?;
        Ok(change)
    }
}

impl FromStr for Change {
    type Err = RulesError;

    fn from_str(text: &str) -> Result<Change, RulesError> {
        let malformed = || RulesError("give KEY=VALUE, such as big_drop=25".to_owned());
        let (key, value) = text.split_once('=').ok_or_else(malformed)?;
        Change::new(key.trim(), value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn set(changes: &[&str]) -> Result<Rules, RulesError> {
        Rules::default()
            .with(&changes.iter().map(|text| text.parse()).collect::<Result<Vec<_>, _>>()?)
    }

    #[test]
    fn a_change_is_read_as_it_is_typed() {
        let cases: [(&[&str], &str); 8] = [
            (&["big_drop=25"], "big_drop = 25.0"),
            (&["tabs.saved_share = .25"], "saved_share = 0.25"),
            (&["rated_only=false"], "rated_only = false"),
            (&["speeds=rapid,blitz"], "speeds = ['blitz', 'rapid']"),
            (&["speeds=[\"rapid\", blitz]"], "speeds = ['blitz', 'rapid']"),
            (&["switched_off="], "switched_off = []"),
            (&["mistake=20", "blunder=30"], "blunder = 30\nmistake = 20"),
            (&["big_drop=1", "big_drop=2"], "big_drop = 2"),
        ];
        for (changes, file) in cases {
            let rules = set(changes).unwrap();
            assert_eq!(rules, Rules::from_toml(file).unwrap(), "{changes:?}");
            assert_ne!(rules, Rules::default());
        }
    }

    #[test]
    fn every_key_takes_its_own_value_back() {
        for (key, value) in Rules::default().entries() {
            let (_, name) = key.split_once('.').unwrap();
            assert_eq!(set(&[&format!("{name}={value}")]).unwrap(), Rules::default(), "{key}");
        }
    }

    #[test]
    fn a_bad_change_is_named() {
        let cases = [
            ("big_drop", "give KEY=VALUE"),
            ("time_trouble=5", "the nearest is `tabs.time_trouble_seconds`"),
            ("foo=1", "unknown key `foo`; the keys are better_cp, minor_cost, "),
            ("big_drop=", "`big_drop = \"\"`: must be a number"),
            ("window_plies=2.5", "`window_plies = 2.5`: must be a whole number"),
            ("rated_only=no", "must be true or false"),
            ("speeds=blits", "`speeds = [\"blits\"]`: unknown variant `blits`"),
            ("big_drop=25\nsmall_drop_cp=1", "must be a number"),
            ("mistake=40", "must rise"),
        ];
        for (text, complaint) in cases {
            let error = set(&[text]).unwrap_err().to_string();
            assert!(error.contains(complaint), "{text}: {error}");
        }
    }
}
