//! The header, footer, styles and scripts around every page.

use askama::Template;

/// The files share one scope, in this order.
pub const SCRIPT: &str = concat!(
    include_str!("assets/dom.js"),
    include_str!("assets/board.js"),
    include_str!("assets/answer.js"),
    include_str!("assets/game.js"),
    include_str!("assets/variation.js"),
    include_str!("assets/explore.js"),
    include_str!("assets/card.js"),
    include_str!("assets/notation.js"),
    include_str!("assets/try.js"),
    include_str!("assets/drag.js"),
    include_str!("assets/filter.js"),
    include_str!("assets/tab.js"),
    include_str!("assets/games.js"),
    include_str!("assets/links.js"),
    include_str!("assets/progress.js"),
    include_str!("assets/practice.js"),
    include_str!("assets/table.js"),
    include_str!("assets/pages.js"),
);

pub const STYLE: &str = concat!(
    include_str!("assets/base.css"),
    include_str!("assets/board.css"),
    include_str!("assets/game.css"),
    include_str!("assets/cards.css"),
    include_str!("assets/xray.css"),
);

pub(super) const PIECES: &str = include_str!("../../data/pieces.svg");

#[derive(Debug, Clone)]
pub struct Page {
    pub title: String,
    /// HTML that is already escaped.
    pub body: String,
}

#[derive(Template)]
#[template(path = "layout.html")]
struct Layout<'a> {
    page: &'a Page,
    /// Which games the pages cover.
    coverage: &'a str,
    /// In a single file, every page under its address.
    file: Option<&'a [(String, Page)]>,
}

#[derive(Template)]
#[template(path = "notice.html")]
struct Notice<'a> {
    title: &'a str,
    text: &'a str,
}

impl Page {
    pub fn new(title: impl Into<String>, body: &impl Template) -> askama::Result<Page> {
        Ok(Page { title: title.into(), body: body.render()? })
    }

    pub fn notice(title: &str, text: &str) -> askama::Result<Page> {
        Page::new(title, &Notice { title, text })
    }

    /// The whole document, as a server sends it.
    pub fn served(&self, coverage: &str) -> askama::Result<String> {
        Layout { page: self, coverage, file: None }.render()
    }

    /// A self-contained document with all the pages, which opens on the first.
    pub(super) fn file(pages: &[(String, Page)], coverage: &str) -> askama::Result<Option<String>> {
        pages
            .first()
            .map(|(_, page)| Layout { page, coverage, file: Some(pages) }.render())
            .transpose()
    }
}
