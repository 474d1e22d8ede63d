//! The options that an engine offers in its handshake.
//!
//! An engine answers an unknown option with a line of text at most, and ignores a value that is out
//! of range, so both are checked here. vampirc-uci panics on a range too large for its numbers.

use super::error::printable;

#[derive(Debug, Clone, PartialEq)]
pub struct OfferedOption {
    pub name: String,
    values: Values,
}

#[derive(Debug, Clone, PartialEq)]
enum Values {
    Boolean,
    Range(i128, i128),
    OneOf(Vec<String>),
    /// The option is an action, which takes no value.
    Button,
    Any,
}

impl OfferedOption {
    /// Reads a line such as `option name Hash type spin default 16 min 1 max 1024`.
    pub fn read(line: &str) -> Option<OfferedOption> {
        let line = line.split_ascii_whitespace().collect::<Vec<_>>().join(" ");
        let (name, rest) = line.strip_prefix("option name ")?.split_once(" type ")?;
        let number = |key: &str| rest.split_once(key)?.1.split(' ').next()?.parse().ok();
        let values = match (rest.split(' ').next()?, number(" min "), number(" max ")) {
            ("check", ..) => Values::Boolean,
            ("spin", Some(least), Some(most)) => Values::Range(least, most),
            ("combo", ..) => Values::OneOf(rest.split(" var ").skip(1).map(printable).collect()),
            ("button", ..) => Values::Button,
            _ => Values::Any,
        };
        Some(OfferedOption { name: printable(name), values })
    }

    /// Says what the option takes, if `value` is not that.
    pub fn check(&self, value: &str) -> Result<(), String> {
        let (fits, takes) = match &self.values {
            Values::Boolean => (matches!(value, "true" | "false"), "true or false".to_owned()),
            Values::Range(least, most) => (
                value.parse().is_ok_and(|number: i128| (*least..=*most).contains(&number)),
                format!("a whole number from {least} to {most}"),
            ),
            Values::OneOf(words) => (
                words.iter().any(|word| word.eq_ignore_ascii_case(value)),
                format!("one of {}", words.join(", ")),
            ),
            Values::Button => (false, "no value, as it is a button".to_owned()),
            Values::Any => (true, String::new()),
        };
        if fits { Ok(()) } else { Err(takes) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_checked_against_the_type_of_its_option() {
        let cases = [
            ("check default true", "false", "no", "true or false"),
            ("spin default 0 min -5 max 20", "-5", "21", "a whole number from -5 to 20"),
            ("combo default A var A var Very B", "very b", "B", "one of A, Very B"),
        ];
        for (rest, good, bad, takes) in cases {
            let option =
                OfferedOption::read(&format!("option name  My Option type {rest}")).unwrap();
            assert_eq!((&*option.name, option.check(good)), ("My Option", Ok(())));
            assert_eq!(option.check(bad), Err(takes.to_owned()));
        }
    }

    #[test]
    fn a_range_too_large_to_read_allows_any_value() {
        let line = format!("option name Hash type spin min 1 max {}", "9".repeat(50));
        assert_eq!(OfferedOption::read(&line).unwrap().check("7"), Ok(()));
        assert_eq!(OfferedOption::read("info depth 300"), None);
    }
}
