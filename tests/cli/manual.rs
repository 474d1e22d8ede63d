//! Completions and man pages.

use std::fs;
use std::process::Command;

use crate::support::{Output, Sandbox};

#[test]
fn bash_completes_a_flag() {
    let sandbox = Sandbox::new();
    let script = sandbox.koga("completions bash").stdout
        + "COMP_WORDS=(koga analyze --sha); COMP_CWORD=2; _koga koga --sha analyze; echo $COMPREPLY";
    sandbox.write("complete", script);
    Output::of(Command::new("bash").arg(sandbox.path("complete"))).exits(0).prints("--shard");
}

#[test]
fn every_command_has_a_man_page_with_its_flags() {
    let sandbox = Sandbox::new();
    sandbox.koga("man").prints(".TH koga 1").prints("koga\\-serve(1)");
    sandbox.koga("man --output man/man1");
    let page = fs::read_to_string(sandbox.path("man/man1/koga-cards.1")).unwrap();
    assert!(page.contains("confirmed") && page.contains("Example"), "{page}");
}
