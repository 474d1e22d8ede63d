//! An empty value is a mistake in every flag: it is what a script's unset variable becomes.

use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{ArgMatches, Command};

/// The command and the flag of the one exception. A consumer with no cards has the empty cursor.
const CURSOR: (&str, &str) = ("changes", "since");

pub fn refuse_empty_values(command: &Command, matches: &ArgMatches) -> Result<(), clap::Error> {
    for argument in command.get_arguments() {
        let id = argument.get_id().as_str();
        let mut values = matches.try_get_raw(id).into_iter().flatten().flatten();
        if values.any(|value| value.as_encoded_bytes().trim_ascii().is_empty())
            && matches.value_source(id) == Some(ValueSource::CommandLine)
            && (command.get_name(), id) != CURSOR
        {
            let name = argument.get_long().map_or(format!("<{id}>"), |long| format!("--{long}"));
            let message = format!("the value of '{name}' is empty; give one, or leave it out\n");
            return Err(clap::Error::raw(ErrorKind::InvalidValue, message));
        }
    }
    let inner = matches.subcommand();
    let inner = inner.and_then(|(name, own)| Some((command.find_subcommand(name)?, own)));
    inner.map_or(Ok(()), |(command, matches)| refuse_empty_values(command, matches))
}
