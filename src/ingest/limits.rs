//! The most that an input may hold. Each limit is far above anything real.

/// Bytes in one game, with its tags, comments and variations.
pub const GAME_BYTES: usize = 4 << 20;
/// Bytes in the value of one tag.
pub const TAG_BYTES: usize = 64 << 10;
/// Bytes in the names and values of all of a game's tags.
pub const TAG_SECTION_BYTES: usize = 128 << 10;
/// Bytes in a player's name, which every card repeats.
pub const NAME_BYTES: usize = 1 << 10;
/// Tags in one game.
pub const TAGS: usize = 1_000;
/// Bytes in one comment.
pub const COMMENT_BYTES: usize = 1 << 20;
/// Plies in one game. The seventy-five-move rule ends every game before 17,700.
pub const PLIES: usize = 20_000;
/// Variations inside one another.
pub const NESTING: usize = 256;
/// Consecutive bytes that belong to no readable game, after which the rest of an input is not read.
pub const GAP_BYTES: usize = 32 << 20;
/// The base-2 logarithm of a zstd window: 2 GiB, which `zstd --long=31` writes. The decoder fills
/// only as much of it as the file unpacks to.
pub const ZSTD_WINDOW_LOG: u32 = if usize::BITS < 64 { 30 } else { 31 };
/// The memory that an xz file may ask for. `xz -9` asks for 65 MiB.
#[cfg(feature = "cli")]
pub const XZ_MEMORY_BYTES: u64 = 2 << 30;
/// Containers inside one another.
pub const CONTAINERS: usize = 4;
/// Unpacked bytes for each packed byte. Real games reach about 10.
const UNPACK_RATIO: u64 = 500;
/// Bytes that an input may unpack to beyond that ratio.
const UNPACK_FREE_BYTES: u64 = 128 << 20;
/// Games, archived files and members that an input may hold beyond one for each of its bytes.
pub const UNPACK_FREE_GAMES: u64 = 100_000;
/// Bytes in a Parquet file's footer.
pub const PARQUET_FOOTER_BYTES: usize = 64 << 20;
/// Bytes of Parquet from a pipe or a container, which go to a temporary file.
pub const SPOOL_BYTES: u64 = 4 << 30;
/// Bytes of a rejected game's text that are kept.
pub const REJECT_BYTES: usize = 64 << 10;

/// The most that `packed` bytes of an input may unpack to.
pub fn most_unpacked_bytes(packed: u64) -> u64 {
    packed.saturating_mul(UNPACK_RATIO).saturating_add(UNPACK_FREE_BYTES)
}
