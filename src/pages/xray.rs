//! The X-ray report as a page.

use askama::Template;
use strum::IntoEnumIterator;

use super::chart::{TrendChart, band};
use super::links::PlayerHeading;
use super::options::SPEEDS;
use super::tab::motif_name;
use super::{Options, Page, PageLocation};
use crate::report::{Cards, Estimate, Figures, Slice, Taken, TimePressure, Topic, Trend, XRay};
use crate::tactics::Kind;
use crate::words::{count, heading, number};

/// The options that say which games are meant. Every link from the report keeps them.
const SPAN: [&str; 3] = ["speed", "since", "until"];

#[derive(Template)]
#[template(path = "xray.html")]
struct XRayView<'a> {
    site: PageLocation<'a>,
    xray: &'a XRay,
    options: &'a Options,
}

pub fn xray_page(site: PageLocation, mut xray: XRay, options: &Options) -> askama::Result<Page> {
    xray.evals.label_for_players();
    Page::new(format!("X-ray of {}", xray.player), &XRayView { site, xray: &xray, options })
}

/// A figure over its interval, with a band that draws both.
#[derive(Template)]
#[template(path = "figure.html")]
struct FigureCell {
    figure: Estimate,
    decimals: usize,
    band: String,
    /// Whether it stands on too few games to be read as more than a count.
    is_thin: bool,
}

/// What the bands of a column draw.
#[derive(Clone, Copy)]
enum Bands {
    None,
    Accuracy,
    Rate,
    Percent,
}

impl FigureCell {
    /// Each figure comes with its number of games. The bands share one scale, and a figure from a
    /// handful of games gets none.
    fn column(
        figures: impl Iterator<Item = (Estimate, u64)> + Clone,
        bands: Bands,
        decimals: usize,
    ) -> Vec<FigureCell> {
        let drawn = figures.clone().filter(|(_, games)| *games >= Trend::GAMES);
        let ends = drawn.flat_map(|(figure, _)| figure.interval).flatten();
        let scale = match bands {
            Bands::None => None,
            Bands::Accuracy => Some(("good", [ends.fold(75.0, f64::min), 100.0])),
            Bands::Percent => Some(("good", [0.0, 100.0])),
            Bands::Rate => Some(("bad", [0.0, ends.fold(f64::MIN_POSITIVE, f64::max)])),
        };
        let cell = |(figure, games): (Estimate, u64)| {
            let is_thin = games < Trend::GAMES;
            let band = scale.filter(|_| !is_thin).map(|(kind, scale)| band(kind, figure, scale));
            FigureCell { figure, decimals, band: band.unwrap_or_default(), is_thin }
        };
        figures.map(cell).collect()
    }
}

impl XRayView<'_> {
    fn heading(&self) -> PlayerHeading<'_> {
        PlayerHeading { site: self.site, name: &self.xray.player, current: "xray" }
    }

    fn link(&self, page: &str, more: impl IntoIterator<Item = (&'static str, String)>) -> String {
        let options: Vec<_> = self.options.among(&SPAN).into_iter().chain(more).collect();
        self.site.player(page, &self.xray.player, &options)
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

    /// The number of cards that show a topic, and a link to them.
    fn cards_of(&self, topic: &Topic) -> Option<(String, String)> {
        let motif = |kind: Kind| self.xray.motifs().into_iter().find(|(own, _)| *own == kind);
        let blunders = |slice: Slice, cards: Cards| (cards, self.drilldown(&slice));
        let (cards, link) = match *topic {
            Topic::Errors(phase) => {
                let [(_, rows), ..] = self.xray.tables();
                let (slice, own) = rows.into_iter().find(|row| row.0 == Slice::Phase(phase))?;
                blunders(slice, own.blunders)
            }
            Topic::Reason(reason) => {
                let mut rows = self.xray.reasons().into_iter();
                let (slice, cards) = rows.find(|row| row.0 == Slice::Reason(reason))?;
                blunders(slice, cards)
            }
            Topic::Missed(kind) => (motif(kind)?.1.missed, self.tactics(&kind, "missed")),
            Topic::Allowed(kind) => (motif(kind)?.1.allowed, self.tactics(&kind, "punished")),
            Topic::TimeTrouble => return None,
        };
        (cards.total() > 0).then(|| (count(cards.total(), "card"), link))
    }

    fn trends(&self) -> [TrendChart; 2] {
        let accuracy = Trend::of(self.xray, Figures::accuracy);
        let blunders = Trend::of(self.xray, |own| own.blunders.rate());
        let left_out = match self.xray.games_without_lines() {
            0 => String::new(),
            games => format!(" It leaves out {} without lines.", count(games, "game")),
        };
        [
            TrendChart::new("Move accuracy", &accuracy, 2.0, accuracy.note()),
            TrendChart::new("Blunders per 100 moves", &blunders, 2.0, blunders.note() + &left_out),
        ]
    }

    fn accuracies(rows: &[(Slice, Figures)]) -> Vec<FigureCell> {
        let figures = rows.iter().map(|(_, own)| (own.accuracy(), own.games()));
        FigureCell::column(figures, Bands::Accuracy, 1)
    }

    /// The rates and the floors of some cards.
    fn rates(cards: impl Iterator<Item = Cards> + Clone, decimals: usize) -> [Vec<FigureCell>; 2] {
        let rates = cards.clone().map(|own| (own.rate(), own.games_with_lines()));
        let floors = cards.map(|own| (own.floor(), own.games_without_lines()));
        [
            FigureCell::column(rates, Bands::Rate, decimals),
            FigureCell::column(floors, Bands::None, decimals),
        ]
    }

    /// The rates of blunders, their floors, and the rates of big mistakes.
    fn card_rates(rows: &[(Slice, Figures)]) -> [Vec<FigureCell>; 3] {
        let [rates, floors] = XRayView::rates(rows.iter().map(|(_, own)| own.blunders), 1);
        let big = rows.iter().map(|(_, own)| own.big_mistakes);
        let big = big.map(|own| (own.rate(), own.games_with_lines()));
        [rates, floors, FigureCell::column(big, Bands::None, 1)]
    }

    fn chance_rows(&self) -> Vec<((String, Taken), FigureCell)> {
        let chances = self.xray.chances();
        let motifs = chances.by_motif.iter().map(|(kind, own)| (motif_name(kind), *own));
        let mut rows = vec![
            ("Opponents' blunders punished".to_owned(), chances.blunders),
            ("All tactics found".to_owned(), chances.tactics),
        ];
        rows.extend(motifs);
        let figures = rows.iter().map(|(_, own)| (own.percent(), own.games()));
        let cells = FigureCell::column(figures, Bands::Percent, 0);
        rows.into_iter().zip(cells).collect()
    }

    fn reason_rates(&self) -> [Vec<FigureCell>; 2] {
        XRayView::rates(self.xray.reasons().iter().map(|(_, cards)| *cards), 2)
    }

    /// Each motif has two cells: missed, and then allowed.
    fn motif_rates(&self) -> [Vec<FigureCell>; 2] {
        XRayView::rates(self.xray.motifs().iter().flat_map(|(_, own)| [own.missed, own.allowed]), 2)
    }
}
