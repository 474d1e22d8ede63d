//! An HTTP server on loopback that can break off in the middle of an answer.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;

#[derive(Debug, Clone)]
pub struct Request {
    /// The path with its query.
    pub target: String,
    /// By their names in lower case.
    pub headers: HashMap<String, String>,
}

impl Request {
    pub fn path(&self) -> &str {
        self.target.split('?').next().unwrap()
    }

    pub fn parameter(&self, name: &str) -> Option<&str> {
        let mut pairs = self.target.split(['?', '&']).filter_map(|pair| pair.split_once('='));
        pairs.find(|pair| pair.0 == name).map(|pair| pair.1)
    }
}

#[derive(Debug, Clone, Copy)]
enum End {
    Whole,
    Cut,
    Stalled,
}

#[derive(Debug, Clone)]
pub struct Reply {
    pub status: u16,
    headers: Vec<String>,
    pub body: Vec<u8>,
    end: End,
}

impl Reply {
    pub fn new(status: u16, body: impl Into<Vec<u8>>) -> Reply {
        Reply { status, headers: Vec::new(), body: body.into(), end: End::Whole }
    }

    pub fn with(mut self, name: &str, value: &str) -> Reply {
        self.headers.push(format!("{name}: {value}\r\n"));
        self
    }

    /// The connection drops after this many bytes of the body.
    pub fn cut(mut self, bytes: usize) -> Reply {
        self.body.truncate(bytes);
        Reply { end: End::Cut, ..self }
    }

    /// The connection stays open after the body, and silent.
    pub fn stalled(self) -> Reply {
        Reply { end: End::Stalled, ..self }
    }

    fn send(&self, mut stream: &TcpStream) -> io::Result<()> {
        let (status, headers) = (self.status, self.headers.concat());
        write!(stream, "HTTP/1.1 {status} Mock\r\nconnection: close\r\n{headers}")?;
        if status == 304 {
            return write!(stream, "\r\n");
        }
        write!(stream, "transfer-encoding: chunked\r\n\r\n")?;
        for chunk in self.body.chunks(1000) {
            stream.write_all(
                &[format!("{:x}\r\n", chunk.len()).as_bytes(), chunk, b"\r\n"].concat(),
            )?;
        }
        match self.end {
            End::Whole => write!(stream, "0\r\n\r\n"),
            End::Cut => Ok(()),
            End::Stalled => io::copy(&mut stream, &mut io::sink()).map(drop),
        }
    }
}

/// Serves until the tests end. Returns the server's address.
pub fn serve(answer: impl Fn(Request) -> Reply + Send + Sync + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (address, answer) = (listener.local_addr().unwrap(), Arc::new(answer));
    thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let answer = Arc::clone(&answer);
            thread::spawn(move || read(&stream).map(|request| answer(request).send(&stream)));
        }
    });
    format!("http://{address}")
}

fn read(stream: &TcpStream) -> Option<Request> {
    let mut lines = BufReader::new(stream).lines().map_while(Result::ok);
    let target = lines.next()?.strip_prefix("GET ")?.split(' ').next()?.to_owned();
    let header = |line: String| {
        line.split_once(": ").map(|(name, value)| (name.to_lowercase(), value.to_owned()))
    };
    Some(Request { target, headers: lines.map_while(header).collect() })
}
