//! Tells a member's closed account from a site that refuses koga, though both answer 404.

use std::collections::BTreeMap;

use crate::ingest::sites::FetchError;
use crate::stages::fetch::Fetched;

/// A site that knows none of its last users, this many or more, is taken to refuse the requests.
const UNKNOWN_IN_A_ROW: usize = 3;

pub fn is_closed(user: &Fetched) -> bool {
    user.error == Some(FetchError::UnknownUser)
}

/// An error for each site that seems to refuse koga. `users` are in the order of the requests.
pub fn refusals(users: &[Fetched]) -> Vec<String> {
    let mut by_site: BTreeMap<String, Vec<bool>> = BTreeMap::new();
    // A user who was not asked for, or got no answer, shows nothing.
    for user in users.iter().filter(|user| user.error.is_none() || is_closed(user)) {
        by_site.entry(user.account.site.to_string()).or_default().push(is_closed(user));
    }
    let refusal = |(site, closed): (String, Vec<bool>)| {
        let last = closed.iter().rev().take_while(|&&closed| closed).count();
        (last >= UNKNOWN_IN_A_ROW || (last > 1 && last == closed.len())).then(|| {
            format!(
                "{site} answered 404 for the last {last} users in a row, so it may be refusing \
                 koga's User-Agent; try another contact, or take closed accounts off the list"
            )
        })
    };
    by_site.into_iter().filter_map(refusal).collect()
}
