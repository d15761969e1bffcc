//! The server of `loopscope view`. It runs code for whoever asks, so it answers only the user's own browser.

use std::collections::VecDeque;
use std::io::Read;
use std::net::Ipv4Addr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use loopscope::threads::THREAD_STACK;
use loopscope::viewer::{self, Editor};
use tiny_http::{Header, Method, Request, Response};

use super::Usage;

const MAX_REQUEST: u64 = 32 << 20;
/// One more interrupts the oldest, or a few tries at a program that leaks would fill the memory together.
const MOST_RUNS: usize = 2;
const TEXT: &str = "text/plain; charset=utf-8";

pub struct Server {
    listener: tiny_http::Server,
    port: u16,
    /// The only path that is served. Its token keeps out other users of the machine, and other pages in the browser.
    path: String,
}

impl Server {
    pub fn listen(port: u16) -> Usage<Server> {
        let listener = tiny_http::Server::http((Ipv4Addr::LOCALHOST, port))
            .map_err(|error| format!("cannot listen on port {port}: {error}; try another --port"))?;
        let port = listener.server_addr().to_ip().map_or(port, |address| address.port());
        let mut token = [0; 16];
        getrandom::fill(&mut token).map_err(|error| format!("cannot make a random token: {error}"))?;
        Ok(Server { listener, port, path: format!("/?token={:032x}", u128::from_le_bytes(token)) })
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}{}", self.port, self.path)
    }

    /// Each run has a thread, so that an endless loop does not hold up the edit that fixes it.
    pub fn serve(&self, editor: &Editor) {
        let mut interrupts = VecDeque::<Arc<AtomicBool>>::new();
        thread::scope(|scope| {
            for mut request in self.listener.incoming_requests() {
                if !self.is_allowed(&request) {
                    respond(request, 403, TEXT, "Open the whole address that `loopscope view` printed.".into());
                } else if *request.method() != Method::Post {
                    respond(request, 200, "text/html; charset=utf-8", viewer::editor_page().into());
                } else {
                    // A run that has ended has dropped its own handle.
                    interrupts.retain(|interrupt| Arc::strong_count(interrupt) > 1);
                    if interrupts.len() == MOST_RUNS {
                        interrupts.pop_front().inspect(|oldest| oldest.store(true, Ordering::Relaxed));
                    }
                    let mut editor = editor.clone();
                    interrupts.push_back(editor.settings.limits.interrupt.insert(Arc::default()).clone());
                    let run = move || match read_body(&mut request).and_then(|body| editor.answer(&body, Vec::new())) {
                        Ok(answer) => respond(request, 200, TEXT, answer),
                        Err(problem) => respond(request, 400, TEXT, problem.into()),
                    };
                    if let Err(error) = thread::Builder::new().stack_size(THREAD_STACK).spawn_scoped(scope, run) {
                        eprintln!("error: cannot start a run: {error}");
                    }
                }
            }
        });
    }

    /// A site can point its own name at 127.0.0.1, but the browser still sends that name as the `Host`.
    fn is_allowed(&self, request: &Request) -> bool {
        let host = request.headers().iter().find(|header| header.field.equiv("Host")).map(|host| host.value.as_str());
        // Any port will do, since a tunnel may change it.
        let name = host.map(|host| host.rsplit_once(':').map_or(host, |(name, _)| name));
        matches!(name, Some("127.0.0.1" | "localhost")) && constant_time_eq(request.url(), &self.path)
    }
}

/// The time that it takes does not tell how much of a guess was right.
fn constant_time_eq(guess: &str, secret: &str) -> bool {
    let difference = guess.bytes().zip(secret.bytes()).fold(0, |bits, (one, other)| bits | (one ^ other));
    guess.len() == secret.len() && difference == 0
}

fn read_body(request: &mut Request) -> Result<Vec<u8>, String> {
    let mut body = Vec::new();
    match request.as_reader().take(MAX_REQUEST).read_to_end(&mut body) {
        Ok(length) if (length as u64) < MAX_REQUEST => Ok(body),
        Ok(_) => Err(format!("the editor takes programs of up to {} MiB", MAX_REQUEST >> 20)),
        Err(error) => Err(error.to_string()),
    }
}

fn respond(request: Request, status: u16, media_type: &str, body: Vec<u8>) {
    let mut response = Response::from_data(body).with_status_code(status);
    let fixed = [("Cache-Control", "no-store"), ("X-Content-Type-Options", "nosniff"), ("X-Frame-Options", "DENY")];
    for (name, value) in fixed.into_iter().chain([("Content-Type", media_type)]) {
        response.add_header(Header::from_bytes(name, value).expect("our headers are ASCII"));
    }
    // The tab may have been closed.
    request.respond(response).ok();
}
