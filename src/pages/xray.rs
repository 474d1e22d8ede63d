//! The X-ray report as a page, and the lists that its counts lead to.

use anyhow::Result;
use askama::Template;
use strum::IntoEnumIterator;

use super::chart::TrendChart;
use super::frame::{Frame, Note};
use super::links::PlayerHeading;
use super::options::SPEEDS;
use super::pager::Pager;
use super::tab::motif_name;
use super::{Options, Page, PageLocation};
use crate::chess::Line;
use crate::report::{
    Habit, HabitCards, ListedMove, MoveList, RepeatedError, Slice, TimePressure, XRay,
    card_position, is_puzzle,
};
use crate::tactics::Kind;
use crate::words::{count, heading, number, whole_percent};

/// The options that say which games are meant. Every link from the report keeps them.
const SPAN: [&str; 3] = ["speed", "since", "until"];
/// So many entries of a list stand in the report itself.
const SHOWN: usize = 3;
const OPENINGS_SHOWN: usize = 6;
const TURNING_POINTS_SHOWN: usize = 20;
const MOVES_A_PAGE: usize = 100;
/// A row of fewer games is set in italics.
const THIN_GAMES: u64 = 15;

/// The links from one player's report. They keep its choice of games and of time pressure.
#[derive(Clone, Copy)]
pub(super) struct ReportLinks<'a> {
    pub site: PageLocation<'a>,
    pub player: &'a str,
    pub time_pressure: TimePressure,
    pub options: &'a Options,
}

impl ReportLinks<'_> {
    pub fn to(&self, page: &str, more: &[(&'static str, &str)]) -> String {
        let mut options = self.options.among(&SPAN);
        if self.time_pressure != TimePressure::default() {
            options.push(("time_pressure", self.time_pressure.to_string()));
        }
        options.extend(more.iter().map(|&(name, value)| (name, value.to_owned())));
        self.site.player(page, self.player, &options)
    }

    /// To the Blunders cards that the report counts, on their tab or in Practice.
    fn blunders(&self, page: &str, more: &[(&'static str, &str)]) -> String {
        let calm = (self.time_pressure == TimePressure::Excluded).then_some(("clock", "calm"));
        self.to(page, &Vec::from_iter(more.iter().copied().chain(calm)))
    }

    pub fn habit(&self, page: &str, habit: &Habit) -> String {
        let kind = if habit.punished { "punished" } else { "missed" };
        self.blunders(page, &[("cause", &habit.cause), ("kind", kind)])
    }

    pub fn report(&self) -> String {
        self.to("xray", &[])
    }

    pub fn list(&self, list: &MoveList) -> String {
        self.to("xray", &[("list", &list.key)])
    }

    fn row(&self, slice: &Slice) -> String {
        self.blunders("blunders", &[("slice", &slice.to_string())])
    }

    fn tactics(&self, motif: &Kind, kind: &str) -> String {
        self.to("tactics", &[("motif", motif.into()), ("kind", kind)])
    }

    fn switched(&self, to: &TimePressure) -> String {
        ReportLinks { time_pressure: *to, ..*self }.report()
    }

    fn heading(&self) -> PlayerHeading<'_> {
        PlayerHeading { site: self.site, name: self.player, current: "xray" }
    }
}

#[derive(Template)]
#[template(path = "xray.html")]
struct XRayView<'a> {
    xray: &'a XRay,
    links: ReportLinks<'a>,
    options: &'a Options,
    /// The board of each habit to work on.
    examples: Vec<Frame>,
}

#[derive(Template)]
#[template(path = "move_list.html")]
struct MovesView<'a> {
    site: PageLocation<'a>,
    moves: Vec<ListedMove<'a>>,
}

#[derive(Template)]
#[template(path = "xray_list.html")]
struct ListView<'a> {
    links: ReportLinks<'a>,
    list: &'a MoveList,
    moves: MovesView<'a>,
    pager: Pager,
}

fn links<'a>(site: PageLocation<'a>, xray: &'a XRay, options: &'a Options) -> ReportLinks<'a> {
    ReportLinks { site, player: &xray.player, time_pressure: xray.time_pressure, options }
}

/// The report, or the list that the option `list` names.
pub fn xray_page(site: PageLocation, xray: &XRay, options: &Options) -> Result<Page> {
    let links = links(site, xray, options);
    if let key @ [_, ..] = options.get("list").as_bytes() {
        let gone = || Page::notice("Nothing to list", "No move of these games is in that list.");
        let list = xray.lists().find(|list| list.key.as_bytes() == key);
        return list.map_or_else(|| Ok(gone()?), |list| list_page(links, xray, list));
    }
    let examples = xray.work_on().iter().map(example).collect::<Result<_>>()?;
    Ok(Page::new(
        format!("X-ray of {}", xray.player),
        &XRayView { xray, links, options, examples },
    )?)
}

/// The report and each of its lists, under their addresses in a single file.
pub(super) fn xray_pages_of_file(xray: &XRay) -> Result<Vec<(String, Page)>> {
    let none = Options::default();
    let links = links(PageLocation::File, xray, &none);
    let address = |link: String| link.trim_start_matches('#').to_owned();
    let mut pages = vec![(address(links.report()), xray_page(PageLocation::File, xray, &none)?)];
    for list in xray.lists().filter(|list| list.count() > 0) {
        pages.push((address(links.list(list)), list_page(links, xray, list)?));
    }
    Ok(pages)
}

fn list_page(links: ReportLinks, xray: &XRay, list: &MoveList) -> Result<Page> {
    let ReportLinks { site, player, options, .. } = links;
    let pager = Pager::new(site, ("xray", player), options, list.count() as usize, MOVES_A_PAGE)?;
    let moves = MovesView { site, moves: xray.listed(list, pager.range.clone()) };
    Ok(Page::new(&list.title, &ListView { links, list, moves, pager })?)
}

fn example(HabitCards { example: card, .. }: &HabitCards) -> Result<Frame> {
    let start = card_position(card)?;
    let reply = card.reply_line.iter().flatten().take(card.punished.into()).copied();
    let moves = Vec::from_iter([card.played_move].into_iter().chain(reply));
    let played = Line::legal_prefix(start.clone(), &moves);
    let best = Line::legal_prefix(start, card.best_move.as_slice());
    let arrows = ["played", "reply"].into_iter().zip(played.moves());
    let arrows = arrows.chain(["best"].into_iter().zip(best.moves()));
    Ok(Frame::after(&played, 0).with(arrows.map(|(kind, &own)| Note::Arrow(kind, own))))
}

fn error_frame(error: &RepeatedError) -> Frame {
    let before = error.line.len() - 1;
    let better = error.better.iter().map(|(_, line)| Note::Arrow("best", line.moves()[0]));
    let played = Note::Arrow("played", error.line.moves()[before]);
    Frame::after(&error.line, before).with(better.chain([played]))
}

impl XRayView<'_> {
    /// The length of a list, as a link to it.
    fn counted(&self, list: &MoveList) -> CountLink {
        CountLink { count: list.count(), link: self.links.list(list) }
    }

    fn big_mistakes(&self, slice: &Slice) -> CountLink {
        self.xray.big_mistakes.get(slice).map(|list| self.counted(list)).unwrap_or_default()
    }

    fn first_of(&self, list: &MoveList, shown: usize) -> MovesView<'_> {
        MovesView { site: self.links.site, moves: self.xray.listed(list, 0..shown) }
    }
}

/// A number that leads to what it counts, unless that is nothing.
#[derive(Template, Default)]
#[template(
    ext = "html",
    source = r#"{% if count > 0 %}<a class="count" href="{{ link }}">{{ self::number(*count) }}</a>{% else %}0{% endif %}"#
)]
struct CountLink {
    count: u64,
    link: String,
}

fn cards(count: u64, link: String) -> CountLink {
    CountLink { count, link }
}
