//! Which positions of a game to search, and how hard.
