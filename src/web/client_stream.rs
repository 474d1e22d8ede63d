//! A connection that fails when its client does not read, so that the answer's memory is freed.

use std::io::{self, ErrorKind, IoSlice};
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;
use tokio::time::{Instant, Interval, interval_at};

/// How long, and with how much memory, a server waits for its clients to read.
pub(super) struct WriteLimits {
    timeout: Duration,
    /// Takes the place of `timeout` while more than `most_unsent` bytes are waiting.
    short_timeout: Duration,
    most_unsent: usize,
    /// The bytes that are waiting, on all connections.
    unsent: AtomicUsize,
}

impl WriteLimits {
    pub fn new(timeout: Duration, short_timeout: Duration, most_unsent: usize) -> WriteLimits {
        WriteLimits { timeout, short_timeout, most_unsent, unsent: AtomicUsize::new(0) }
    }

    fn current_timeout(&self) -> Duration {
        if self.unsent.load(Relaxed) > self.most_unsent { self.short_timeout } else { self.timeout }
    }
}

/// A write for which the client has made no room yet.
struct BlockedWrite {
    limits: Arc<WriteLimits>,
    bytes: usize,
    since: Instant,
    checks: Interval,
}

impl BlockedWrite {
    fn new(limits: &Arc<WriteLimits>, bytes: usize) -> BlockedWrite {
        limits.unsent.fetch_add(bytes, Relaxed);
        let since = Instant::now();
        let checks = interval_at(since + limits.short_timeout, limits.short_timeout);
        BlockedWrite { limits: limits.clone(), bytes, since, checks }
    }

    fn poll_timeout(&mut self, context: &mut Context) -> Poll<()> {
        while ready!(self.checks.poll_tick(context)) - self.since < self.limits.current_timeout() {}
        Poll::Ready(())
    }
}

impl Drop for BlockedWrite {
    fn drop(&mut self) {
        self.limits.unsent.fetch_sub(self.bytes, Relaxed);
    }
}

pub(super) struct ClientStream {
    stream: TcpStream,
    limits: Arc<WriteLimits>,
    blocked: Option<BlockedWrite>,
}

impl ClientStream {
    pub fn new(stream: TcpStream, limits: Arc<WriteLimits>) -> ClientStream {
        ClientStream { stream, limits, blocked: None }
    }
}

impl AsyncRead for ClientStream {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        into: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_read(context, into)
    }
}

impl AsyncWrite for ClientStream {
    fn poll_write(
        self: Pin<&mut Self>,
        context: &mut Context,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(context, &[IoSlice::new(bytes)])
    }

    fn poll_write_vectored(
        self: Pin<&mut Self>,
        context: &mut Context,
        parts: &[IoSlice],
    ) -> Poll<io::Result<usize>> {
        let ClientStream { stream, limits, blocked } = self.get_mut();
        if let written @ Poll::Ready(_) = Pin::new(stream).poll_write_vectored(context, parts) {
            *blocked = None;
            return written;
        }
        let bytes = parts.iter().map(|part| part.len()).sum();
        ready!(
            blocked.get_or_insert_with(|| BlockedWrite::new(limits, bytes)).poll_timeout(context)
        );
        Poll::Ready(Err(ErrorKind::TimedOut.into()))
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}

#[cfg(test)]
mod tests {
    use tokio::io::{AsyncReadExt, AsyncWriteExt};
    use tokio::net::TcpListener;

    use super::*;

    const SOON: Duration = Duration::from_millis(10);
    const NEVER: Duration = Duration::from_secs(3600);
    /// More than the system's buffers take.
    const ANSWER_BYTES: usize = 64 << 20;

    async fn connect(limits: &Arc<WriteLimits>) -> (ClientStream, TcpStream) {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let client = TcpStream::connect(listener.local_addr().unwrap()).await.unwrap();
        (ClientStream::new(listener.accept().await.unwrap().0, limits.clone()), client)
    }

    #[tokio::test]
    async fn a_client_that_never_reads_is_dropped_for_its_time_or_for_its_memory() {
        for (timeout, most_unsent) in [(SOON * 3, usize::MAX), (NEVER, 1 << 20)] {
            let limits = Arc::new(WriteLimits::new(timeout, SOON, most_unsent));
            let (mut server, _client) = connect(&limits).await;
            let error = server.write_all(&vec![0; ANSWER_BYTES]).await.unwrap_err();
            assert_eq!(error.kind(), ErrorKind::TimedOut);
            drop(server);
            assert_eq!(limits.unsent.load(Relaxed), 0);
        }
    }

    #[tokio::test]
    async fn a_client_that_reads_late_gets_the_whole_answer() {
        let limits = Arc::new(WriteLimits::new(NEVER, SOON, usize::MAX));
        let (mut server, mut client) = connect(&limits).await;
        tokio::spawn(async move { server.write_all(&vec![0; ANSWER_BYTES]).await });
        tokio::time::sleep(SOON * 5).await;
        assert_eq!(client.read_to_end(&mut Vec::new()).await.unwrap(), ANSWER_BYTES);
    }
}
