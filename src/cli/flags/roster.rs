//! The membership file that `--players` names.

use std::path::Path;

use crate::chess::PlayerName;
use crate::cli::context::Usage;
use crate::cli::flags;

const MAX_BYTES: u64 = 16 << 20;

/// One name a line, as `NAME`, `lichess:NAME` or `chesscom:NAME`. `#` starts a comment.
pub fn read(path: &Path) -> Result<Vec<PlayerName>, Usage> {
    let members = parse(&flags::read_text(path, MAX_BYTES)?);
    if members.is_empty() {
        return Err(Usage(format!("{}: it names no player; give one name a line", path.display())));
    }
    Ok(members)
}

fn parse(text: &str) -> Vec<PlayerName> {
    let lines = text.split(['\n', '\r']).filter_map(|line| line.split('#').next());
    lines.map(str::trim).filter(|line| !line.is_empty()).map(PlayerName::from).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Site;

    #[test]
    fn a_line_is_a_name_with_or_without_its_site() {
        let members = parse("# the club\r\n\r\nRéti, Richard\r\nChess.com: b # new\r\nlichess:c");
        let read: Vec<_> = members.iter().map(|member| (member.site(), member.name())).collect();
        assert_eq!(
            read,
            [(None, "Réti, Richard"), (Some(Site::Chesscom), "b"), (Some(Site::Lichess), "c")]
        );
    }
}
