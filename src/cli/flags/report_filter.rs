//! The flags that narrow a report by speed and date.

use chrono::NaiveDate;

use crate::chess::Speed;
use crate::cli::flags;
use crate::filter::GameFilter;

#[derive(Debug, clap::Args)]
#[group(id = "span")]
pub struct ReportFilterFlags {
    /// Only games of these speeds
    #[arg(long, value_delimiter = ',', value_parser = flags::one_of::<Speed>())]
    speed: Vec<Speed>,
    /// Only games of this day or later
    #[arg(long, value_name = "DATE", value_parser = flags::date)]
    since: Option<NaiveDate>,
    /// Only games of this day or earlier
    #[arg(long, value_name = "DATE", value_parser = flags::date)]
    until: Option<NaiveDate>,
}

impl From<ReportFilterFlags> for GameFilter {
    fn from(ReportFilterFlags { speed, since, until }: ReportFilterFlags) -> GameFilter {
        GameFilter { speeds: speed, since, until, ..GameFilter::default() }
    }
}
