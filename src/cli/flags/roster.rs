//! The membership file that `--players` names.

use std::path::Path;

use crate::cli::context::Usage;
use crate::cli::flags;
use crate::ingest::sites::Site;

const MAX_BYTES: u64 = 16 << 20;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Member {
    /// The site, if the line names one.
    pub site: Option<Site>,
    pub name: String,
}

/// One name a line, as `NAME`, `lichess:NAME` or `chesscom:NAME`. `#` starts a comment.
pub fn read(path: &Path) -> Result<Vec<Member>, Usage> {
    let members = parse(&flags::read_text(path, MAX_BYTES)?);
    if members.is_empty() {
        return Err(Usage(format!("{}: it names no player; give one name a line", path.display())));
    }
    Ok(members)
}

fn parse(text: &str) -> Vec<Member> {
    let lines = text.split(['\n', '\r']).filter_map(|line| line.split('#').next());
    lines.map(str::trim).filter(|line| !line.is_empty()).map(member).collect()
}

fn member(line: &str) -> Member {
    let of_site = line.split_once(':').and_then(|(site, name)| {
        Some((site.trim().replace('.', "").to_lowercase().parse().ok()?, name.trim()))
    });
    Member {
        site: of_site.map(|(site, _)| site),
        name: of_site.map_or(line, |(_, name)| name).to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_a_name_with_or_without_its_site() {
        let members = parse("# the club\r\n\r\nRéti, Richard\r\nChess.com: b # new\r\nlichess:c");
        let read: Vec<_> = members.iter().map(|member| (member.site, &*member.name)).collect();
        assert_eq!(
            read,
            [(None, "Réti, Richard"), (Some(Site::Chesscom), "b"), (Some(Site::Lichess), "c")]
        );
    }
}
