//! A running `koga serve`, and requests to it.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command};

use serde_json::Value;
use ureq::http::Request;

use super::{Output, wait_until};

pub struct Server {
    koga: Option<Child>,
    url: String,
    /// The header `Authorization` of every request.
    pub authorization: Option<String>,
}

impl Server {
    /// `serve` is the command without its port.
    pub fn start(mut serve: Command) -> Server {
        let mut koga = serve.arg("--port=0").spawn().unwrap();
        let line = BufReader::new(koga.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        let url = line.split(' ').nth(2).unwrap().trim_end_matches('/').to_owned();
        Server { koga: Some(koga), url, authorization: None }
    }

    /// The status of the answer, and its JSON or else null.
    pub fn get(&self, path: &str) -> (u16, Value) {
        self.ask("GET", path, "")
    }

    pub fn post(&self, path: &str, body: impl ToString) -> (u16, Value) {
        self.ask("POST", path, &body.to_string())
    }

    /// Waits until an account's job has ended, and returns it.
    pub fn ended_job(&self, account: &str) -> Value {
        let job = || self.get(&format!("/api/members/{account}")).1;
        wait_until("the job ends", || job()["result"].is_string());
        job()
    }

    pub fn stop(mut self) -> Output {
        let koga = self.koga.take().unwrap();
        Output::of(Command::new("kill").arg(koga.id().to_string())).exits(0);
        koga.wait_with_output().unwrap().into()
    }

    fn ask(&self, method: &str, path: &str, body: &str) -> (u16, Value) {
        let mut request = Request::builder().method(method).uri(format!("{}{path}", self.url));
        if let Some(value) = &self.authorization {
            request = request.header("authorization", value);
        }
        let agent = ureq::Agent::config_builder()
            .proxy(None)
            .http_status_as_error(false)
            .build()
            .new_agent();
        let mut answer = match body {
            "" => agent.run(request.body(()).unwrap()).unwrap(),
            body => agent.run(request.body(body).unwrap()).unwrap(),
        };
        let text = answer.body_mut().read_to_string().unwrap();
        (answer.status().as_u16(), serde_json::from_str(&text).unwrap_or_default())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if let Some(mut koga) = self.koga.take() {
            koga.kill().unwrap();
            koga.wait().unwrap();
        }
    }
}
