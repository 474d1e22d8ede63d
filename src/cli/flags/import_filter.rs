//! The flags by which `import` and `run` choose among an input's games.

use std::fmt::Display;

use chrono::NaiveDate;

use crate::chess::Speed;
use crate::cli::context::Usage;
use crate::cli::flags;
use crate::filter::{GameFilter, Sample};

#[derive(Debug, clap::Args)]
#[group(id = "selection")]
#[command(next_help_heading = "Choosing games")]
pub struct ImportFilterFlags {
    /// Import only games of these speeds
    #[arg(long, value_delimiter = ',', value_parser = flags::one_of::<Speed>())]
    speed: Vec<Speed>,
    /// Import only games that are known to be rated
    #[arg(long, conflicts_with = "casual")]
    rated: bool,
    /// Import only games that are known to be casual
    #[arg(long)]
    casual: bool,
    /// Import only games in which both players have this rating or more
    #[arg(long, value_name = "ELO")]
    min_elo: Option<u16>,
    /// Import only games in which both players have this rating or less
    #[arg(long, value_name = "ELO")]
    max_elo: Option<u16>,
    /// Import only games of this day or later
    #[arg(long, value_name = "DATE", value_parser = flags::date)]
    since: Option<NaiveDate>,
    /// Import only games of this day or earlier
    #[arg(long, value_name = "DATE", value_parser = flags::date)]
    until: Option<NaiveDate>,
    /// Import only games that come with evals
    #[arg(long, conflicts_with = "without_evals")]
    with_evals: bool,
    /// Import only games that come without evals
    #[arg(long)]
    without_evals: bool,
    /// Import a random share of the games, such as 2% or 0.02
    #[arg(long, value_name = "SHARE", value_parser = share)]
    sample: Option<f64>,
    /// The sample's seed; the same seed draws the same games
    #[arg(long, value_name = "N", default_value_t = 0, requires = "sample")]
    seed: u64,
    /// Stop reading after this many chosen games, new or not
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub limit: Option<u64>,
}

impl ImportFilterFlags {
    /// The filter without the players and `--judged`, which are flags of `analyze` too.
    pub fn filter(&self) -> Result<GameFilter, Usage> {
        check_order(("--min-elo", self.min_elo), ("--max-elo", self.max_elo))?;
        check_order(("--since", self.since), ("--until", self.until))?;
        let elo = self.min_elo.map_or(0, i32::from)..=self.max_elo.map_or(i32::MAX, i32::from);
        Ok(GameFilter {
            speeds: self.speed.clone(),
            rated: (self.rated || self.casual).then_some(self.rated),
            elo: self.min_elo.or(self.max_elo).map(|_| elo),
            since: self.since,
            until: self.until,
            has_evals: (self.with_evals || self.without_evals).then_some(self.with_evals),
            sample: self.sample.map(|share| Sample { share, seed: self.seed }),
            ..GameFilter::default()
        })
    }
}

/// Refuses a lower bound that is above its upper bound.
fn check_order<T: Ord + Display>(
    (low_flag, low): (&str, Option<T>),
    (high_flag, high): (&str, Option<T>),
) -> Result<(), Usage> {
    match low.zip(high) {
        Some((low, high)) if low > high => {
            Err(Usage(format!("no game can meet both {low_flag} {low} and {high_flag} {high}")))
        }
        _ => Ok(()),
    }
}

fn share(text: &str) -> Result<f64, String> {
    let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |percent| (percent, 100.0));
    let share = number.trim().parse::<f64>().ok().map(|number| number / whole);
    share.filter(|&share| share > 0.0 && share <= 1.0).ok_or_else(|| {
        "give a share of the games, such as 2% or 0.02; --limit takes a number of games".to_owned()
    })
}
