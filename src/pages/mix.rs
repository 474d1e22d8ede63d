//! How the mix has moved, for the site's operator.

use askama::Template;

use super::Page;
use super::chart::MixChart;
use crate::report::Movement;
use crate::words::{number, percent};

#[derive(Template)]
#[template(path = "mix.html")]
struct MixView<'a> {
    movement: &'a Movement,
    chart: Option<MixChart>,
}

pub fn mix_page(movement: &Movement) -> askama::Result<Page> {
    Page::new("The mix", &MixView { movement, chart: MixChart::new(&movement.nights) })
}
