//! Dividing a long list into pages.

use std::ops::Range;

use askama::Template;

use super::{BadOption, Options, PageLocation};

/// The part of a list that a page shows, with links to the rest. A file shows it all.
#[derive(Template)]
#[template(path = "pager.html")]
pub(super) struct Pager {
    pub range: Range<usize>,
    total: usize,
    previous: Option<String>,
    next: Option<String>,
}

impl Pager {
    pub fn new(
        site: PageLocation,
        (page, player): (&str, &str),
        options: &Options,
        total: usize,
        size: usize,
    ) -> Result<Pager, BadOption> {
        let size = if site == PageLocation::File { total.max(1) } else { size };
        let last = total.div_ceil(size).max(1);
        let own = options.read::<usize>("page")?.clamp(1, last);
        let link = |number: usize| {
            let mut options = options.without(&["player", "page"]);
            options.push(("page", number.to_string()));
            site.player(page, player, &options)
        };
        Ok(Pager {
            range: (own - 1) * size..total.min(own * size),
            total,
            previous: (own > 1).then(|| link(own - 1)),
            next: (own < last).then(|| link(own + 1)),
        })
    }
}
