//! A file system with a fault, and a look at every file of a folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::{Output, Sandbox};

impl Sandbox {
    /// Runs koga under one of the faults that `disk.c` lists.
    #[cfg(target_os = "linux")]
    pub fn with_disk_fault(&self, fault: &str, at: u32, args: &str) -> Output {
        let library = self.path("disk.so");
        if !library.exists() {
            let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/support/disk.c");
            let mut compiler = std::process::Command::new("cc");
            Output::of(compiler.args(["-shared", "-fPIC", source, "-ldl", "-o"]).arg(&library))
                .exits(0);
        }
        let mut koga = self.command(args);
        koga.env("LD_PRELOAD", library).env("DISK_FAULT", fault);
        Output::of(koga.env("DISK_FAULT_AT", at.to_string()))
    }

    /// The ids of the games that the logs of `analyze` hold.
    pub fn logged_games(&self) -> Vec<String> {
        let logs = self.tree("koga-data/work/logs").into_iter();
        let logs = logs.filter(|(path, _)| path.extension().is_some_and(|end| end == "log"));
        let text = String::from_utf8(logs.flat_map(|(_, bytes)| bytes).collect()).unwrap();
        let records = text.split_inclusive('\n').filter(|line| line.ends_with('\n'));
        records.map(|record| record.split('"').nth(1).unwrap().to_owned()).collect()
    }

    /// Every file and folder below `folder`, with its bytes.
    pub fn tree(&self, folder: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        fn list(folder: &Path) -> Vec<PathBuf> {
            let entries =
                fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
            entries.flat_map(|path| [list(&path), vec![path]].concat()).collect()
        }
        let top = self.path(folder);
        let entry = |path: PathBuf| {
            (path.strip_prefix(&top).unwrap().to_owned(), fs::read(&path).unwrap_or_default())
        };
        list(&top).into_iter().map(entry).collect()
    }
}
