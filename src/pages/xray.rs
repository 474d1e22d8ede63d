//! The X-ray report as a page.

use askama::Template;
use strum::IntoEnumIterator;

use super::chart::{Trend, bar};
use super::links::PlayerHeading;
use super::options::SPEEDS;
use super::tab::motif_name;
use super::{Options, Page, PageLocation};
use crate::report::Figures;
use crate::report::{Slice, TimePressure, XRay};
use crate::tactics::Kind;
use crate::words::{heading, tenths};

/// The options that say which games are meant. Every link from the report keeps them.
const SPAN: [&str; 3] = ["speed", "since", "until"];

#[derive(Template)]
#[template(path = "xray.html")]
struct XRayView<'a> {
    site: PageLocation<'a>,
    xray: &'a XRay,
    options: &'a Options,
}

pub fn xray_page(site: PageLocation, xray: &XRay, options: &Options) -> askama::Result<Page> {
    Page::new(format!("X-ray of {}", xray.player), &XRayView { site, xray, options })
}

fn blunder_rate(own: &Figures) -> f64 {
    own.per_100_moves(own.blunders).unwrap_or_default()
}

impl XRayView<'_> {
    fn heading(&self) -> PlayerHeading<'_> {
        PlayerHeading { site: self.site, name: &self.xray.player, current: "xray" }
    }

    fn link(&self, page: &str, more: impl IntoIterator<Item = (&'static str, String)>) -> String {
        let options: Vec<_> = self.options.among(&SPAN).into_iter().chain(more).collect();
        self.site.player(page, &self.xray.player, &options)
    }

    fn overall(&self) -> [String; 6] {
        self.xray.overall().cells()
    }

    fn switched(&self, to: &TimePressure) -> String {
        let is_default = *to == TimePressure::default();
        self.link("xray", (!is_default).then(|| ("time_pressure", to.to_string())))
    }

    fn drilldown(&self, slice: &Slice) -> String {
        let is_calm = self.xray.drilldown(*slice).time_trouble == Some(false);
        let clock = is_calm.then(|| ("clock", "calm".to_owned()));
        self.link("blunders", [("slice", slice.to_string())].into_iter().chain(clock))
    }

    fn tactics(&self, motif: &Kind, kind: &str) -> String {
        self.link("tactics", [("motif", motif.to_string()), ("kind", kind.to_owned())])
    }

    fn trends(&self) -> Vec<Trend> {
        let [.., (_, months)] = self.xray.tables();
        let trend = |title, figure: fn(&Figures) -> Option<f64>, step| {
            let point = |(slice, own): &(Slice, Figures)| match *slice {
                Slice::Month(month) => Some((month, figure(own)?)),
                _ => None,
            };
            Trend::new(title, &months.iter().filter_map(point).collect::<Vec<_>>(), step)
        };
        let blunders = trend("Blunders per 100 moves", |own| Some(blunder_rate(own)), 2.0);
        trend("Move accuracy", Figures::accuracy, 5.0).into_iter().chain(blunders).collect()
    }

    fn accuracy_bar(own: &Figures) -> String {
        bar("good", own.accuracy().unwrap_or_default(), 100.0)
    }

    fn blunders_bar(own: &Figures, rows: &[(Slice, Figures)]) -> String {
        let most = rows.iter().map(|(_, row)| blunder_rate(row)).fold(0.0, f64::max);
        bar("bad", blunder_rate(own), most)
    }

    fn reason_bar(&self, blunders: &u64) -> String {
        let most = self.xray.reasons().first().map_or(0, |&(_, most)| most);
        bar("bad", *blunders as f64, most as f64)
    }

    fn motif_bar(&self, cards: &u64) -> String {
        let most = self.xray.motifs().iter().map(|(_, own)| own.missed.max(own.allowed)).max();
        bar("plain", *cards as f64, most.unwrap_or_default() as f64)
    }
}
