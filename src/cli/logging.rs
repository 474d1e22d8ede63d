//! The log that `-v` and `-vv` write to standard error.

use tracing::Level;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Every command")]
pub struct Verbosity {
    /// Log what koga does, with timestamps; -vv adds all that it says to the engine and hears back
    #[arg(short, long, global = true, action = clap::ArgAction::Count)]
    verbose: u8,
}

impl Verbosity {
    pub fn start_logging(&self) {
        let level = match self.verbose {
            0 => return,
            1 => Level::INFO,
            _ => Level::DEBUG,
        };
        let log = tracing_subscriber::fmt().with_max_level(level).with_target(false);
        // A closed pipe must not make the logger complain on the same pipe.
        log.with_writer(std::io::stderr).log_internal_errors(false).init();
        tracing::info!("koga {}", env!("CARGO_PKG_VERSION"));
    }
}
