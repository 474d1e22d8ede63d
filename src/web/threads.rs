//! The threads on which requests read files, so that reading holds up no other request.
//!
//! A request waits for a thread inside its own future, which is dropped when its client leaves. So
//! no work is begun for a client that has gone.

use tokio::sync::Semaphore;
use tokio::task::{JoinError, spawn_blocking};

pub(super) static PAGES: Threads = Threads::new(4);
/// `/health` and `/metrics` wait neither for pages nor for each other.
pub(super) static HEALTH: Threads = Threads::new(1);
pub(super) static METRICS: Threads = Threads::new(1);

/// A limit on how much work of one kind is done at one time.
pub(super) struct Threads(Semaphore);

impl Threads {
    const fn new(count: usize) -> Threads {
        Threads(Semaphore::const_new(count))
    }

    pub async fn run<T: Send + 'static>(
        &'static self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, JoinError> {
        let turn = self.0.acquire().await;
        // The thread keeps the turn, because work that has begun goes on without its request.
        spawn_blocking(move || {
            let _turn = turn;
            work()
        })
        .await
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicUsize;
    use std::sync::atomic::Ordering::Relaxed;

    use axum::Router;
    use axum::routing::get;
    use tokio::io::{AsyncReadExt, AsyncWriteExt};
    use tokio::net::TcpStream;

    use super::*;
    use crate::web::connections::tests::start;

    async fn ask(address: std::net::SocketAddr, path: &str) -> TcpStream {
        let mut client = TcpStream::connect(address).await.unwrap();
        let request = format!("GET {path} HTTP/1.1\r\nConnection: close\r\n\r\n");
        client.write_all(request.as_bytes()).await.unwrap();
        client
    }

    async fn answer(mut client: TcpStream) -> String {
        let mut answer = String::new();
        client.read_to_string(&mut answer).await.unwrap();
        answer
    }

    #[tokio::test]
    async fn health_passes_the_waiting_pages_and_none_is_made_for_a_client_that_left() {
        static MADE: AtomicUsize = AtomicUsize::new(0);
        let page = async || PAGES.run(|| MADE.fetch_add(1, Relaxed).to_string()).await.unwrap();
        let health = async || HEALTH.run(|| "well").await.unwrap();
        let address =
            start(Router::new().route("/", get(page)).route("/health", get(health))).await;

        let busy = PAGES.0.acquire_many(4).await.unwrap();
        let (mut leaving, staying) = (ask(address, "/").await, ask(address, "/").await);
        assert!(answer(ask(address, "/health").await).await.ends_with("well"));
        leaving.shutdown().await.unwrap();
        assert_eq!(answer(leaving).await, "");
        drop(busy);
        assert!(answer(staying).await.ends_with("\r\n0"));
        assert_eq!(MADE.load(Relaxed), 1);
    }
}
