# shellcheck shell=sh
# Installs what the other scripts need. They read this file; it is not run by itself.

have() {
    command -v "$1" >/dev/null 2>&1
}

fail() {
    echo "$0: $*" >&2
    exit 1
}

as_root() {
    if [ "$(id -u)" -eq 0 ]; then
        "$@"
    elif have sudo; then
        sudo "$@"
    else
        fail "there is no sudo here; run this as root, then try again: $*"
    fi
}

# install_package APT_NAME HOMEBREW_NAME
install_package() {
    if have apt-get; then
        echo "Installing $1 with apt." >&2
        # One unreachable source fails the update, but need not stop the install.
        [ -n "${apt_is_updated:-}" ] || as_root apt-get update -qq </dev/null >&2 || true
        apt_is_updated=yes
        as_root env DEBIAN_FRONTEND=noninteractive \
            apt-get install -y -qq --no-install-recommends "$1" </dev/null >&2
    elif have brew; then
        echo "Installing $2 with Homebrew." >&2
        brew install "$2" </dev/null >&2
    else
        fail "found neither apt nor Homebrew; install $2 yourself, then try again"
    fi
}

need_rust() {
    have cargo || fail "cargo is missing; install Rust from https://rustup.rs, then try again"
    have cc || install_package build-essential gcc
}

# Prints the path of a program, or fails. Debian puts Stockfish in /usr/games, which is often not on
# PATH. koga looks there too.
find_program() {
    command -v "$1" || command -v "/usr/games/$1"
}

need_stockfish() {
    find_program stockfish >/dev/null || install_package stockfish stockfish
}

# Prints the absolute path of a program, given its name on PATH or any path to it.
absolute_program() {
    program=$(find_program "$1") || fail "there is no program $1"
    echo "$(cd "$(dirname "$program")" && pwd)/$(basename "$program")"
}

digest_of() {
    if have sha256sum; then sha256sum; else shasum -a 256; fi <"$1" | cut -d ' ' -f 1
}

need_python() {
    python3 -c 'import ensurepip, venv' 2>/dev/null || install_package python3-venv python
}

# need_release_tools ROOT
need_release_tools() {
    "$1/scripts/python" -m pip install --quiet --disable-pip-version-check \
        -r "$1/scripts/release-requirements.txt" >&2
}

need_npm() {
    have npm || install_package npm node
}

need_shellcheck() {
    have shellcheck || install_package shellcheck shellcheck
}

# Prints the path of the first of these programs that is there, or fails.
first_program() {
    for name in "$@"; do
        [ -n "$name" ] && command -v "$name" && return
    done
    return 1
}

# Sets KOGA_CHROMIUM to an installed Chromium or Chrome, unless it is set. Homebrew has no Chromium.
# Debian's build without a window takes half the time of the whole browser, so it comes first.
need_chromium() {
    [ -z "${KOGA_CHROMIUM:-}" ] || have "$KOGA_CHROMIUM" || fail "KOGA_CHROMIUM: there is no $KOGA_CHROMIUM"
    if [ -z "${KOGA_CHROMIUM:-}" ] && [ -f /etc/debian_version ] && ! have chromium-headless-shell; then
        install_package chromium-headless-shell chromium || true
    fi
    set -- "${KOGA_CHROMIUM:-}" chromium-headless-shell chromium chromium-browser google-chrome google-chrome-stable
    for folder in /Applications "${HOME:-}/Applications"; do
        for app in Chromium 'Google Chrome'; do
            set -- "$@" "$folder/$app.app/Contents/MacOS/$app"
        done
    done
    if ! first_program "$@" >/dev/null && have apt-get; then
        install_package chromium chromium
    fi
    KOGA_CHROMIUM=$(first_program "$@") ||
        fail "found neither Chromium nor Chrome; install one, or name it in KOGA_CHROMIUM"
    export KOGA_CHROMIUM
}

# Sets KOGA_FIREFOX likewise. Where there is no Firefox and none can be installed, its tests are skipped.
need_firefox() {
    set -- "${KOGA_FIREFOX:-}" firefox-esr firefox /Applications/Firefox.app/Contents/MacOS/firefox
    if ! first_program "$@" >/dev/null && [ -f /etc/debian_version ]; then
        install_package firefox-esr firefox || true
    fi
    KOGA_FIREFOX=$(first_program "$@") || true
    export KOGA_FIREFOX
}

# Prints the name of a Python that can run Snakemake, or fails.
recent_python() {
    for python in python3 python3.14 python3.13 python3.12 python3.11; do
        if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$python"
            return
        fi
    done
    return 1
}

need_recent_python() {
    need_python
    recent_python >/dev/null || fail "Snakemake needs Python 3.11 or later; install it, then try again"
}

need_slurm() {
    have apt-get || fail "this needs Debian's or Ubuntu's packages of Slurm"
    # PROGRAM:PACKAGE
    for pair in munged:munge slurmctld:slurmctld slurmd:slurmd sbatch:slurm-client ip:iproute2; do
        have "${pair%:*}" || have "/usr/sbin/${pair%:*}" || install_package "${pair#*:}" "${pair#*:}"
    done
}
