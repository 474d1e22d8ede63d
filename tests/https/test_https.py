"""A whole download over HTTPS, from a stand-in for Lichess on loopback with a test authority."""

import json
import os
import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
import trustme

ROOT = Path(__file__).resolve().parents[2]
KOGA = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve() / "debug" / "koga"
GAMES = 300


class Lichess(BaseHTTPRequestHandler):
    def do_GET(self):
        game = {"createdAt": 1735689600000, "status": "mate", "moves": "f3 e5 g4 Qh4#"}
        lines = (json.dumps({"id": f"game{number:04}", **game}) for number in range(GAMES))
        body = "\n".join(lines).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


@pytest.fixture
def fetch(tmp_path):
    """Fetches from a server whose certificate is for `name`, with these settings."""

    def run(name, is_trusted, **settings):
        authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        authority.issue_cert(name).configure_cert(context)
        (authority if is_trusted else trustme.CA()).cert_pem.write_to_path(tmp_path / "store.pem")
        with HTTPServer(("127.0.0.1", 0), Lichess) as server:
            server.socket = context.wrap_socket(server.socket, server_side=True)
            threading.Thread(target=server.serve_forever, daemon=True).start()
            address = f"https://127.0.0.1:{server.server_port}"
            command = [KOGA, "fetch", "lichess", "ann", "--base-url", address]
            env = {"SSL_CERT_FILE": str(tmp_path / "store.pem"), **settings}
            done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
            server.shutdown()
        return done.returncode, done.stdout + done.stderr

    return run


@pytest.mark.skipif(os.uname().sysname != "Linux", reason="only Linux reads SSL_CERT_FILE")
def test_an_authority_in_the_systems_store_is_trusted(fetch):
    code, said = fetch("127.0.0.1", True)
    assert (code, f"{GAMES} new games" in said) == (0, True), said


def test_a_proxy_that_cannot_be_used_stops_the_fetch(fetch):
    code, said = fetch("127.0.0.1", True, ALL_PROXY="socks5://127.0.0.1:1")
    assert (code, "games" in said) == (2, False), said
    assert "ALL_PROXY names a SOCKS proxy" in said


@pytest.mark.parametrize(("name", "is_trusted"), [("127.0.0.1", False), ("other.test", True)])
def test_any_other_certificate_is_refused(fetch, name, is_trusted):
    code, said = fetch(name, is_trusted)
    assert (code, "certificate" in said, "0 new games" in said) == (1, True, True), said
