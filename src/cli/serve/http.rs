//! Answers browsers: with files of the tree, pages with the reload script added, and news.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::net::{IpAddr, SocketAddr, TcpListener};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;

use tiny_http::{Header, Method, Request, Response, ResponseBox};

use super::files::{self, Answer};
use super::news::{Bulletin, News};
use super::range::{self, Portion};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::digest::Digest;
use crate::base::{escape, url};
use crate::disk::input::{Bounds, Input};

/// Where a browser waits for the next build. No site can have a file there.
const NEWS: &str = "/.trifold/news";

/// Says whether the path after the `?` leads anywhere. Asking for the page itself would log an error.
const SERVES: &str = "/.trifold/news/serves";

/// A port that is held but not yet answered on.
pub struct Port {
    listener: TcpListener,
    host: String,
    pub address: SocketAddr,
}

impl Port {
    pub fn take(host: &str, port: u16) -> Result<Self> {
        let bound = TcpListener::bind((host, port)).and_then(without_delay).and_then(|listener| {
            Ok(Self { address: listener.local_addr()?, host: host.into(), listener })
        });
        bound.map_err(|error| match error.kind() {
            io::ErrorKind::AddrInUse => Diagnostic::error(format!("port {port} is already in use"))
                .hint("stop what is using it, or choose another with `--port N` (0 takes any)"),
            _ => Diagnostic::error(format!("cannot listen on {host}, port {port}: {error}"))
                .hint("check `--host` and `--port`"),
        })
    }

    /// Serves the real folder `tree` for as long as the process lives.
    pub fn serve(self, tree: PathBuf, news: Arc<News>) -> Result<()> {
        let listener = tiny_http::Server::from_listener(self.listener, None)
            .map_err(|error| Diagnostic::error(format!("cannot start the server: {error}")))?;
        let private_name = self.address.ip().is_loopback().then_some(self.host);
        let server = Arc::new(Server { tree, news, private_name });
        thread::spawn(move || {
            for request in listener.incoming_requests() {
                let server = server.clone();
                // A request that no thread can be had for is dropped, which answers it with 500.
                _ = thread::Builder::new().spawn(move || {
                    let response = server.answer(&request);
                    // The browser may have moved on.
                    _ = request.respond(response.with_chunked_threshold(usize::MAX));
                });
            }
        });
        Ok(())
    }
}

/// Connections inherit this option. Without it, each response can stall for 40 ms.
fn without_delay(listener: TcpListener) -> io::Result<TcpListener> {
    #[cfg(unix)]
    let listener = {
        use std::os::fd::OwnedFd;
        let socket = std::net::TcpStream::from(OwnedFd::from(listener));
        socket.set_nodelay(true)?;
        OwnedFd::from(socket).into()
    };
    Ok(listener)
}

struct Server {
    tree: PathBuf,
    news: Arc<News>,
    /// What `--host` said, if only this machine is served.
    private_name: Option<String>,
}

impl Server {
    fn answer(&self, request: &Request) -> ResponseBox {
        if !header(request, "Host").is_none_or(|host| self.answers_to(host)) {
            return text(403, "This preview answers only to localhost. See `--host`.");
        }
        if !matches!(request.method(), Method::Get | Method::Head) {
            return with(text(405, "This preview only serves files."), "Allow", "GET, HEAD");
        }
        let parts = url::split(request.url());
        if parts.path == NEWS {
            let bulletin = self.news.after(parts.query.trim_start_matches('?'));
            return data(200, "application/json", escape::script_json(&bulletin).into());
        }
        // Taken before any file is read, so that a page is never older than it believes.
        let bulletin = self.news.latest();
        if parts.path == SERVES {
            let answer = self.look_up(parts.query.trim_start_matches('?'), &bulletin);
            return data(200, "application/json", (answer != Answer::Missing).to_string().into());
        }
        let found = match self.look_up(request.url(), &bulletin) {
            Answer::File(file) => self.file(&file, request, &bulletin).ok(),
            Answer::Redirect(to) => Some(with(text(302, ""), "Location", &to)),
            Answer::Missing => None,
        };
        found.unwrap_or_else(|| {
            let own = files::file(&self.tree, "404.html").and_then(|f| self.input().bytes(&f).ok());
            let plain = || include_bytes!("../../../templates/serve/missing.html").into();
            page(404, own.unwrap_or_else(plain), &bulletin)
        })
    }

    /// A file of the tree, or else the new address of a page that was there.
    fn look_up(&self, request: &str, bulletin: &Bulletin) -> Answer {
        match files::look_up(&self.tree, &bulletin.base, request) {
            Answer::Missing => {
                let moved = self.news.moves().follow(url::split(request).path);
                moved.map_or(Answer::Missing, Answer::Redirect)
            }
            found => found,
        }
    }

    /// Another site can point a name of its own at this machine, and would then be let read it.
    fn answers_to(&self, host: &str) -> bool {
        let Some(own) = &self.private_name else { return true };
        let name = match host.strip_prefix('[') {
            Some(bracketed) => bracketed.split(']').next(),
            None => host.split(':').next(),
        };
        let name = name.unwrap_or_default().to_ascii_lowercase();
        name.parse::<IpAddr>().is_ok()
            || name.rsplit('.').next() == Some("localhost")
            || name.eq_ignore_ascii_case(own)
    }

    fn file(&self, file: &Path, request: &Request, bulletin: &Bulletin) -> Result<ResponseBox> {
        let (input, media_type) = (self.input(), files::media_type(file));
        if media_type.starts_with("text/html") {
            *self.news.reading() = url::between(&self.tree, file);
            return Ok(page(200, input.bytes(file)?, bulletin));
        }
        let tag = format!("\"{:x}\"", Digest::of(&input.stamp(file)?).0);
        let response = if header(request, "If-None-Match") == Some(&tag) {
            respond(304, media_type, Box::new(io::empty()), Some(0))
        } else {
            let is_same = header(request, "If-Range").is_none_or(|known| known == tag);
            let range = header(request, "Range").filter(|_| is_same).unwrap_or_default();
            portion_of(input.open(file)?, range, media_type)
                .unwrap_or_else(|error| text(500, &format!("The file cannot be read: {error}")))
        };
        Ok(with(with(response, "ETag", &tag), "Accept-Ranges", "bytes"))
    }

    fn input(&self) -> Input {
        Input::new(Bounds { allowed: vec![self.tree.clone()], ..Bounds::default() })
    }
}

/// As much of a file as the `range` header asks for.
fn portion_of(mut file: File, range: &str, media_type: &str) -> io::Result<ResponseBox> {
    let length = file.metadata()?.len();
    Ok(match range::portion(range, length) {
        Portion::Whole => respond(200, media_type, Box::new(file), length.try_into().ok()),
        Portion::Nothing => with(text(416, ""), "Content-Range", &format!("bytes */{length}")),
        Portion::Part(Range { start, end }) => {
            file.seek(SeekFrom::Start(start))?;
            let body = Box::new(file.take(end - start));
            let response = respond(206, media_type, body, (end - start).try_into().ok());
            with(response, "Content-Range", &format!("bytes {start}-{}/{length}", end - 1))
        }
    })
}

/// A page, with the script that keeps it current.
fn page(status: u16, mut html: Vec<u8>, bulletin: &Bulletin) -> ResponseBox {
    let script = format!(
        "<script data-news=\"{NEWS}\" data-status=\"{status}\" data-bulletin=\"{}\">\n\
         (() => {{\n{}{}}})()</script>",
        escape::html(&escape::script_json(bulletin)),
        include_str!("../../../templates/serve/place.js"),
        include_str!("../../../templates/serve/reload.js"),
    );
    let end = memchr::memmem::rfind(&html, b"</body>").unwrap_or(html.len());
    html.splice(end..end, script.into_bytes());
    data(status, "text/html; charset=utf-8", html)
}

fn text(status: u16, message: &str) -> ResponseBox {
    data(status, "text/plain; charset=utf-8", message.into())
}

fn data(status: u16, media_type: &str, bytes: Vec<u8>) -> ResponseBox {
    let length = bytes.len();
    respond(status, media_type, Box::new(io::Cursor::new(bytes)), Some(length))
}

fn respond(
    status: u16,
    media_type: &str,
    body: Box<dyn Read + Send>,
    length: Option<usize>,
) -> ResponseBox {
    let response = Response::new(status.into(), Vec::new(), body, length, None);
    with(with(response, "Content-Type", media_type), "Cache-Control", "no-cache")
}

fn with(response: ResponseBox, name: &str, value: &str) -> ResponseBox {
    Header::from_bytes(name, value).into_iter().fold(response, Response::with_header)
}

fn header<'a>(request: &'a Request, name: &'static str) -> Option<&'a str> {
    let found = request.headers().iter().find(|header| header.field.equiv(name))?;
    Some(found.value.as_str())
}
