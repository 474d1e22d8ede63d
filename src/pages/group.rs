//! A coach's group: a row for each student.

use anyhow::Result;
use askama::Template;

use super::options::SPEEDS;
use super::xray::ReportLinks;
use super::{Options, Page, PageLocation};
use crate::report::{Group, Index, TimePressure};
use crate::user_input::player_names;
use crate::words::{count, number};

/// Each student takes as long as an X-ray report.
const MOST_STUDENTS: usize = 100;

#[derive(Template)]
#[template(path = "group.html")]
struct GroupView<'a> {
    group: Group,
    options: &'a Options,
    is_too_large: bool,
}

impl GroupView<'_> {
    fn links<'a>(&'a self, player: &'a str) -> ReportLinks<'a> {
        let time_pressure = self.group.time_pressure;
        ReportLinks { site: PageLocation::Served, player, time_pressure, options: self.options }
    }
}

/// The option `players` has a name on each line.
pub fn group_page(index: &Index, options: &Options) -> Result<Page> {
    let names =
        Vec::from_iter(player_names(options.get("players")).iter().map(ToString::to_string));
    let is_too_large = names.len() > MOST_STUDENTS;
    let names = if is_too_large { &[] } else { &names[..] };
    let group = Group::of(index, names, &options.game_filter()?, options.read("time_pressure")?)?;
    Ok(Page::new("A group", &GroupView { group, options, is_too_large })?)
}
