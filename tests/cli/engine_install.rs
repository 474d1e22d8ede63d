//! `koga engine install`, against a stand-in for GitHub on loopback that serves the real engine.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::Command;
use std::sync::{Arc, Mutex};

use flate2::write::GzEncoder;
use serde_json::{Value, json};

use crate::support::{
    Output, QUICK, Reply, SHORT_GAMES, Sandbox, python, serve, stockfish, wait_until,
};

const RELEASES: &str = "/repos/official-stockfish/Stockfish/releases";
const ENGINE: &str = "stockfish/stockfish-for-this-processor";
/// The builds of a release from 19 on. Every system that koga runs on finds one.
const UNIVERSAL: &[&str] = &[
    "stockfish-windows-x86-64-universal.zip",
    "stockfish-linux-x86-64-universal.tar.gz",
    "stockfish-linux-arm64-universal.tar.gz",
    "stockfish-macos-universal.tar.gz",
];
/// Builds of release 17.1, one for each system.
const OLDER: &[&str] = &[
    "stockfish-ubuntu-x86-64.tar",
    "stockfish-android-armv8.tar",
    "stockfish-macos-x86-64.tar",
    "stockfish-macos-m1-apple-silicon.tar",
];

/// A tar file laid out like a release. Its files cannot be executed, as in some releases.
fn tar(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for (path, bytes) in [("stockfish/src/Makefile", &b"all:"[..])].iter().chain(files) {
        let mut header = tar::Header::new_gnu();
        // `set_path` would refuse a path that leads out of the archive.
        header.as_old_mut().name[..path.len()].copy_from_slice(path.as_bytes());
        header.set_size(bytes.len() as u64);
        header.set_mode(0o644);
        header.set_cksum();
        tar.append(&header, *bytes).unwrap();
    }
    tar.into_inner().unwrap()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut gzip = GzEncoder::new(Vec::new(), Default::default());
    gzip.write_all(bytes).unwrap();
    gzip.finish().unwrap()
}

/// A small program that is the real engine under another name.
fn engine_named(name: &str) -> Vec<u8> {
    let rename = format!(r#"case $line in "id name"*) line="id name {name}";; esac"#);
    let real = stockfish();
    let relay = format!(r#"while read -r line; do {rename}; echo "$line"; done"#);
    format!("#!/bin/sh\n'{}' | {relay}\n", real.display()).into()
}

fn archive_of(name: &str) -> Vec<u8> {
    gzip(&tar(&[(ENGINE, &engine_named(name))]))
}

/// The digest by another implementation than koga's.
fn sha256(bytes: &[u8]) -> String {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    let code =
        "import hashlib, sys; print(hashlib.sha256(open(sys.argv[1], 'rb').read()).hexdigest())";
    Output::of(python().args(["-c", code]).arg(file.path())).exits(0).stdout.trim().to_owned()
}

/// One release, whose builds are all the same archive.
struct Release {
    /// The API's path for it, after `RELEASES`.
    path: &'static str,
    builds: &'static [&'static str],
    size: usize,
    digest: Value,
    download: Reply,
}

impl Release {
    fn of(archive: &[u8]) -> Release {
        Release {
            path: "/latest",
            builds: UNIVERSAL,
            size: archive.len(),
            digest: json!(format!("sha256:{}", sha256(archive))),
            download: Reply::new(200, archive),
        }
    }

    /// Returns the API's address. As on GitHub, a download is redirected to another server.
    fn serve(self) -> String {
        let Release { path, builds, size, digest, download } = self;
        let storage = serve(move |_| download.clone());
        serve(move |request| {
            if !request.headers["user-agent"].starts_with("koga/") {
                return Reply::new(403, "");
            } else if request.path().starts_with("/download/") {
                return Reply::new(302, "").with("location", &format!("{storage}/signed?for=1"));
            } else if request.path() != format!("{RELEASES}{path}") {
                return Reply::new(404, r#"{"message": "Not Found"}"#);
            }
            let assets = builds.iter().map(|name| {
                let url = format!("http://{}/download/{name}", request.headers["host"]);
                json!({"name": name, "size": size, "digest": digest, "browser_download_url": url})
            });
            let release = json!({"tag_name": "sf_99", "assets": assets.collect::<Vec<_>>()});
            Reply::new(200, release.to_string())
        })
    }
}

/// koga in the sandbox, with no engine named.
fn command(sandbox: &Sandbox, args: &str) -> Command {
    let mut command = sandbox.command(args);
    command.env_remove("KOGA_ENGINE");
    command
}

fn install(sandbox: &Sandbox, api: &str, flags: &str) -> Output {
    Output::of(command(sandbox, &format!("engine install {flags}")).env("KOGA_GITHUB_URL", api))
}

/// Installs an archive that is given as a file. The API must get no request.
fn install_file(sandbox: &Sandbox, archive: &[u8], flags: &str) -> Output {
    let requests = Arc::new(Mutex::new(0));
    let counter = Arc::clone(&requests);
    let api = serve(move |_| {
        *counter.lock().unwrap() += 1;
        Reply::new(500, "")
    });
    sandbox.write("given", archive);
    let output = install(sandbox, &api, &format!("--archive given {flags}"));
    assert_eq!(*requests.lock().unwrap(), 0);
    output
}

fn installed(sandbox: &Sandbox) -> PathBuf {
    sandbox.data_home().join("koga/stockfish")
}

fn with_old_engine() -> Sandbox {
    let sandbox = Sandbox::new();
    install_file(&sandbox, &archive_of("Old"), "").exits(0);
    sandbox
}

#[track_caller]
fn assert_only_the_old_engine(sandbox: &Sandbox) {
    let folder = fs::read_dir(sandbox.data_home().join("koga")).unwrap();
    assert_eq!(folder.map(|file| file.unwrap().path()).collect::<Vec<_>>(), [installed(sandbox)]);
    assert_eq!(fs::read(installed(sandbox)).unwrap(), engine_named("Old"));
}

#[test]
fn the_latest_release_is_installed_byte_for_byte() {
    let (sandbox, engine) = (Sandbox::new(), fs::read(stockfish()).unwrap());
    let archive = tar(&[(ENGINE, &engine), ("stockfish/README.md", b"Stockfish")]);
    let release = Release { builds: OLDER, ..Release::of(&archive) };
    let digest = release.digest.as_str().unwrap().replace("sha256:", "");
    let result = install(&sandbox, &release.serve(), "--json").exits(0).json();
    assert!(result["name"].as_str().unwrap().starts_with("Stockfish"), "{result}");
    assert_eq!((&result["sha256"], &result["verified"]), (&json!(digest), &json!(true)));
    assert_eq!(result["path"], json!(installed(&sandbox)));
    assert!(fs::read(installed(&sandbox)).unwrap() == engine);
}

#[test]
fn a_new_engine_replaces_the_old_and_is_used_unless_another_is_named() {
    let sandbox = with_old_engine();
    let api = Release::of(&archive_of("New")).serve();
    install(&sandbox, &api, "").exits(0).prints("Installed New as ");
    sandbox.write("games.pgn", &*SHORT_GAMES);
    Output::of(&mut command(&sandbox, &format!("run games.pgn {QUICK}"))).exits(0);
    assert_eq!(sandbox.sql("select distinct engine from evals"), [json!({"engine": "New"})]);

    let mut again = sandbox.command(&format!("engine install --base-url {api}"));
    Output::of(again.env("KOGA_ENGINE", stockfish())).exits(0).warns("KOGA_ENGINE names another");
}

#[test]
fn an_older_release_has_no_digest_and_koga_says_so() {
    let (sandbox, archive) = (with_old_engine(), tar(&[(ENGINE, &engine_named("New"))]));
    let (path, digest) = ("/tags/sf_17.1", Value::Null);
    let api = Release { path, digest, builds: OLDER, ..Release::of(&archive) }.serve();
    install(&sandbox, &api, "--release 12").exits(1).warns("no release `sf_12`");
    install(&sandbox, &api, &format!("--release 17.1 --sha256 {}", sha256(b"")))
        .exits(1)
        .warns("--sha256 gives e3b0c442");
    assert_only_the_old_engine(&sandbox);
    let output = install(&sandbox, &api, "--release 17.1 --json").exits(0).warns("no digest");
    assert_eq!(output.warns(&sha256(&archive)).json()["verified"], false);
}

#[test]
fn a_failed_download_leaves_the_old_engine_and_nothing_else() {
    let (sandbox, archive) = (with_old_engine(), archive_of("New"));
    let (sound, whole) = (Release::of(&archive).digest, || Reply::new(200, &archive[..]));
    let wrong = json!(format!("sha256:{}", "0".repeat(64)));
    for (builds, digest, download, message) in [
        (UNIVERSAL, &wrong, whole(), "GitHub gives 0000"),
        (UNIVERSAL, &json!("sha256:short"), whole(), "digest is malformed"),
        (UNIVERSAL, &sound, whole().cut(100), "the download broke off"),
        (UNIVERSAL, &Value::Null, Reply::new(200, &archive[..100]), "has 100 bytes"),
        (UNIVERSAL, &Value::Null, Reply::new(200, archive.repeat(2)), "and should have"),
        (UNIVERSAL, &sound, Reply::new(503, "busy"), "503 Service Unavailable"),
        (UNIVERSAL, &sound, Reply::new(302, "").with("location", "/again"), "redirects"),
        (&UNIVERSAL[..1], &sound, whole(), "sf_99 has no build for"),
    ] {
        let (size, digest) = (archive.len(), digest.clone());
        let api = Release { path: "/latest", builds, size, digest, download }.serve();
        install(&sandbox, &api, "").exits(1).warns(message);
        assert_only_the_old_engine(&sandbox);
    }
}

#[test]
fn a_bad_archive_leaves_the_old_engine_and_nothing_else() {
    let (sandbox, engine) = (with_old_engine(), engine_named("New"));
    let (sound, outside) = (tar(&[(ENGINE, &engine)]), sandbox.path("stockfish"));
    let mut wrong_checksum = gzip(&sound);
    *wrong_checksum.iter_mut().nth_back(6).unwrap() ^= 1;
    for (archive, message) in [
        (tar(&[]), "holds no engine"),
        (tar(&[(ENGINE, &engine), ("stockfish/stockfish-2", &engine)]), "more than one engine"),
        (tar(&[(ENGINE, &engine), ("../../stockfish", b"")]), "leads out of the archive"),
        (tar(&[(outside.to_str().unwrap(), &engine)]), "leads out of the archive"),
        (sound[..1550].to_vec(), "ends in the middle of the engine"),
        (wrong_checksum, "cannot be unpacked"),
        ("<html>Not found</html>".repeat(50).into(), "cannot be unpacked"),
        (b"\x7fELF\x02\x01".repeat(200), "file: it is damaged, or is another kind of file"),
        (tar(&[(ENGINE, b"\x7fELF for another processor")]), "does not run here"),
        (tar(&[(ENGINE, b"#!/bin/sh\nkill -ILL $$\n")]), "package manager, or build it"),
        (
            tar(&[(ENGINE, b"#!/bin/sh\necho 'version GLIBC_2.34 not found' >&2; exit 1\n")]),
            "need a newer glibc than this system has. Install Stockfish with",
        ),
    ] {
        install_file(&sandbox, &archive, "").exits(1).warns(message);
        assert_only_the_old_engine(&sandbox);
        assert!(!outside.exists());
    }
}

#[test]
fn a_given_archive_is_checked_against_the_given_digest() {
    let (sandbox, archive) = (with_old_engine(), archive_of("New"));
    install_file(&sandbox, &archive, "--sha256 abc").exits(2).warns("64 hexadecimal digits");
    install_file(&sandbox, &archive, &format!("--sha256 {}", "f".repeat(64))).exits(1);
    assert_only_the_old_engine(&sandbox);
    let flags = format!("--json --sha256 {}", sha256(&archive));
    let result = install_file(&sandbox, &archive, &flags).exits(0).json();
    assert_eq!((&result["name"], &result["verified"]), (&json!("New"), &json!(true)));
}

#[test]
fn a_rate_limit_says_when_to_try_again() {
    let used_up = Reply::new(403, "").with("x-ratelimit-remaining", "0");
    let in_two_and_a_half_hours = (chrono::Utc::now().timestamp() + 9000).to_string();
    for (reply, message) in [
        (used_up.with("x-ratelimit-reset", &in_two_and_a_half_hours), "try again in 2h "),
        (Reply::new(429, "").with("retry-after", "90"), "try again in 1m 30s"),
        (Reply::new(403, "").with("x-ratelimit-remaining", "59"), "403 Forbidden"),
        (Reply::new(200, "<html>Log in</html>"), "the answer is not a release"),
    ] {
        let api = serve(move |_| reply.clone());
        install(&Sandbox::new(), &api, "").exits(1).warns(message).warns("--archive");
    }
}

#[test]
fn a_signal_during_the_trial_leaves_the_old_engine_and_nothing_else() {
    let (sandbox, api) = (with_old_engine(), serve(|_| Reply::new(500, "")));
    let script = format!(
        "#!/bin/sh\ntouch started\nuntil [ -e go ]; do sleep 0.05; done\nexec '{}'\n",
        stockfish().display()
    );
    sandbox.write("given", tar(&[(ENGINE, script.as_bytes())]));
    let args = format!("engine install --archive given --base-url {api}");
    let koga = command(&sandbox, &args).spawn().unwrap();
    wait_until("the engine is tried", || sandbox.path("started").exists());
    let pid = rustix::process::Pid::from_child(&koga);
    rustix::process::kill_process(pid, rustix::process::Signal::TERM).unwrap();
    sandbox.write("go", "");
    Output::from(koga.wait_with_output().unwrap()).exits(130).warns("no engine was installed");
    assert_only_the_old_engine(&sandbox);
}
