//! Gives a game its id, by which two copies of it are known to be one game.

use super::pgn::TagSection;
use crate::chess::{Game, GameId, GameOrigin, HASHED_TAGS, hashed_id};

pub fn origin_of(tags: &TagSection) -> GameOrigin {
    GameOrigin::of_tags(|name| tags.get(name))
}

/// An export writes this tag when importing the game again would give it another id. The value is
/// the true id, a space, and that other id. If the game is edited, the second no longer matches
/// and the tag is ignored.
pub const ID_TAG: &str = "KogaId";

/// A game's id: its site's, or else a hash of its tags and moves, unless an [`ID_TAG`] overrides it.
pub fn game_id(tags: &TagSection, site_id: Option<GameId>, game: &Game) -> GameId {
    let is_id = |id: &str| {
        (1..=40).contains(&id.len()) && id.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'-')
    };
    let own = site_id.unwrap_or_else(|| {
        hashed_id(HASHED_TAGS.map(|name| tags.get(name).unwrap_or_default()), game)
    });
    match tags.get(ID_TAG).and_then(|value| value.split_once(' ')) {
        Some((exported, check)) if own == check && is_id(exported) => exported.into(),
        _ => own,
    }
}

/// The id that importing `game` would give it, if it had this tag section.
pub fn id_with_tags(section: &str, game: &Game) -> Option<GameId> {
    let (tags, _) = TagSection::read(section).ok()?;
    Some(game_id(&tags, origin_of(&tags).id, game))
}
