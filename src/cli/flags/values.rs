//! Readers for the values of flags.

use std::path::Path;
use std::str::FromStr;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use strum::IntoEnumIterator;

use crate::cli::context::Usage;
use crate::ingest::read_text_file;

/// One of an enumeration's names, which `--help` lists.
pub fn one_of<T>() -> impl TypedValueParser<Value = T>
where
    T: IntoEnumIterator + Into<&'static str> + FromStr + Clone + Send + Sync + 'static,
    T::Err: std::error::Error + Send + Sync,
{
    PossibleValuesParser::new(T::iter().map(Into::into)).try_map(|name| name.parse::<T>())
}

/// Such as `6h`, `1h 30m`, or a number of seconds. At most a century.
pub fn duration(text: &str) -> Result<Duration, String> {
    let time = match text.parse::<f64>() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(text).ok(),
    };
    let time = time.filter(|time| time.as_secs() < 100 * 365 * 86_400);
    time.ok_or_else(|| "give a time such as 90s, 45m or 6h".to_owned())
}

/// The text of a small file that a flag names.
pub fn read_text(path: &Path, max_bytes: u64) -> Result<String, Usage> {
    read_text_file(path, max_bytes).map_err(|error| Usage(format!("{}: {error}", path.display())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_is_read_as_people_type_it() {
        assert_eq!(duration("1h 30m"), Ok(Duration::from_secs(5400)));
        assert_eq!(duration("2.5"), Ok(Duration::from_millis(2500)));
        assert!(duration("-1").is_err() && duration("1e18").is_err() && duration("soon").is_err());
    }
}
