//! Accepts connections, and closes those on which no request arrives or no answer is read.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;

use super::client_stream::{ClientStream, WriteLimits};

/// While clients have left more than this unread, one that pauses for `SHORT_TIMEOUT` is dropped.
const MOST_UNSENT_BYTES: usize = 32 << 20;
const SHORT_TIMEOUT: Duration = Duration::from_secs(1);

/// `timeout` is the time that a client has to send all of a request's headers, from when it
/// connects or gets its last answer, and the time for which it may pause in reading one.
/// An upload's body has a timeout of its own.
pub(super) async fn serve(
    mut listener: TcpListener,
    router: Router,
    timeout: Duration,
) -> Infallible {
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(timeout);
    let limits = Arc::new(WriteLimits::new(timeout, SHORT_TIMEOUT, MOST_UNSENT_BYTES));
    loop {
        // This form of `accept` waits and tries again after an error, such as too many open files.
        let (stream, _) = Listener::accept(&mut listener).await;
        let stream = ClientStream::new(stream, limits.clone());
        let service = TowerToHyperService::new(router.clone());
        tokio::spawn(http.serve_connection(TokioIo::new(stream), service));
    }
}

#[cfg(test)]
pub(super) mod tests {
    use std::net::SocketAddr;

    use axum::routing::get;
    use tokio::io::{AsyncReadExt, AsyncWriteExt};
    use tokio::net::TcpStream;

    use super::*;

    const TIMEOUT: Duration = Duration::from_millis(200);

    pub async fn start(router: Router) -> SocketAddr {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = listener.local_addr().unwrap();
        tokio::spawn(serve(listener, router, 100 * TIMEOUT));
        address
    }

    /// All that a server sends after `request`, until it closes the connection.
    async fn answer_to(request: &str) -> String {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let mut client = TcpStream::connect(listener.local_addr().unwrap()).await.unwrap();
        client.write_all(request.as_bytes()).await.unwrap();
        let slow = get(async || {
            tokio::time::sleep(2 * TIMEOUT).await;
            "a slow page"
        });
        tokio::spawn(serve(listener, Router::new().route("/", slow), TIMEOUT));
        let mut answer = String::new();
        let closed = tokio::time::timeout(100 * TIMEOUT, client.read_to_string(&mut answer));
        closed.await.expect("the connection stays open").unwrap();
        answer
    }

    #[tokio::test]
    async fn a_silent_or_half_sent_request_is_closed() {
        for request in ["", "GET / HTTP/1.1\r\nHost: local"] {
            assert_eq!(answer_to(request).await, "");
        }
    }

    #[tokio::test]
    async fn a_slow_page_is_sent_and_then_the_idle_connection_is_closed() {
        for unsent_body in ["", "Content-Length: 9\r\n"] {
            let request = format!("GET / HTTP/1.1\r\nHost: localhost\r\n{unsent_body}\r\n");
            assert!(answer_to(&request).await.ends_with("a slow page"));
        }
    }
}
