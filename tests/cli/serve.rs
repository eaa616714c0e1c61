//! `serve`, on a loopback port of its own choosing.

mod warm;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use crate::harness::{Folder, assert_has};

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_mins(1);

/// How long to listen for a build that should not happen.
const SILENCE: Duration = Duration::from_millis(700);

/// The time between two tries of something that has no event to wait for.
const PAUSE: Duration = Duration::from_millis(20);

struct Server {
    process: Child,
    lines: Receiver<String>,
    address: String,
}

impl Server {
    fn start(folder: &Folder, arguments: &str) -> Self {
        let mut command = folder.command(&format!("serve --port 0 {arguments}"));
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let stdout = BufReader::new(process.stdout.take().unwrap());
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            stdout.lines().map_while(Result::ok).try_for_each(|l| sender.send(l))
        });
        let mut server = Self { process, lines, address: String::new() };
        server.next_line();
        server.address = server.next_line().split('/').nth(2).unwrap().into();
        assert!(server.address.starts_with("127.0.0.1:"));
        server
    }

    fn next_line(&self) -> String {
        self.lines.recv_timeout(PATIENCE).unwrap()
    }

    /// The whole response to `request`, which is a method and a path, with these headers.
    fn ask(&self, request: &str, headers: &str) -> String {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        write!(stream, "{request} HTTP/1.1\r\nConnection: close\r\n{headers}\r\n\r\n").unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        response
    }

    fn get(&self, path: &str) -> String {
        self.ask(&format!("GET {path}"), &format!("Host: {}", self.address))
    }

    /// Waits for builds until the page at `path` holds `text`.
    fn await_text(&self, path: &str, text: &str) {
        while !self.get(path).contains(text) {
            self.next_line();
        }
    }

    #[track_caller]
    fn assert_idle(&self) {
        assert_eq!(self.lines.recv_timeout(SILENCE).ok(), None);
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

/// Changes sources that a build may be reading. Windows refuses until the read is over, so this
/// tries again, as editors do there. It still fails if the preview never lets go.
#[track_caller]
fn insist(change: impl Fn() -> io::Result<()>) {
    let start = Instant::now();
    while let Err(error) = change() {
        assert!(cfg!(windows) && start.elapsed() < PATIENCE, "{error}");
        thread::sleep(PAUSE);
    }
}

/// Saves as editors do, so that the change is a single event.
#[track_caller]
fn save(folder: &Folder, path: &str, text: &str) {
    folder.write(".draft", text);
    insist(|| fs::rename(folder.path(".draft"), folder.path(path)));
}

#[test]
fn the_language_that_is_being_read_is_built_first() {
    let folder = Folder::new(&[
        ("docs/trifold.toml", "translations = ['de', 'fr']"),
        ("docs/index.md", "# Home\n"),
        ("docs/de/other.svg", "<svg/>"),
        ("docs/fr/index.md", "# Accueil\n"),
    ]);
    let server = Server::start(&folder, "");
    // What is built after the first variant prints nothing to wait for.
    let comes_to_hold = |path: &str, text: &str| {
        let start = Instant::now();
        while !server.get(path).contains(text) {
            assert!(start.elapsed() < PATIENCE, "{path} lacks {text}");
            thread::sleep(PAUSE);
        }
    };
    comes_to_hold("/de/", "<title>Home");
    save(&folder, "docs/index.md", "# Start\n");
    server.next_line();
    assert_has(&server.get("/de/"), "<title>Start");

    save(&folder, "docs/fr/index.md", "# Début\n");
    comes_to_hold("/fr/", "<title>Début");
    save(&folder, "docs/de/index.md", "# Anfang\n");
    comes_to_hold("/de/", "<title>Anfang");
}

#[test]
fn urls_are_answered_as_on_github_pages() {
    let folder = Folder::new(&[
        ("docs/index.md", "# Home\n"),
        ("docs/wet clay.md", "# Wet\n"),
        ("docs/tools/index.md", "# Tools\n"),
        ("docs/cone.svg", "<svg/>"),
    ]);
    let server = Server::start(&folder, "--baseurl /kiln");
    for (path, status, part) in [
        ("/", 302, "Location: /kiln/\r"),
        ("/kiln", 302, "Location: /kiln/\r"),
        ("/kiln/", 200, "<title>Home"),
        ("/kiln/wet%20clay", 200, "<title>Wet"),
        ("/kiln/wet%20clay.html?q=1", 200, "data-news"),
        ("/kiln/tools?q=1", 302, "Location: /kiln/tools/?q=1\r"),
        ("//kiln//tools", 302, "Location: /kiln/tools/\r"),
        ("/kiln/tools/", 200, "<title>Tools"),
        ("/kiln/cone.svg", 200, "Content-Type: image/svg+xml"),
        ("/kiln/wet%20clay/", 404, "data-news"),
        ("/kilnindex.html", 404, "data-news"),
        ("/index.html", 404, "data-news"),
    ] {
        let response = server.get(path);
        assert!(response.starts_with(&format!("HTTP/1.1 {status}")), "{path}: {response}");
        assert_has(&response, part);
    }
    let image = server.get("/kiln/cone.svg");
    let tag = image.lines().find_map(|line| line.strip_prefix("ETag: ")).unwrap();
    assert_has(&server.ask("GET /kiln/cone.svg", &format!("If-None-Match: {tag}")), " 304 ");
    assert!(!folder.has("docs/_site") && !folder.has("docs/.trifold/preview/_site-offline"));
}

#[test]
fn nothing_outside_the_tree_is_served_and_no_other_host_is_answered() {
    let folder = Folder::new(&[("docs/index.md", "# Home\n"), ("secret.txt", "Secret.")]);
    let server = Server::start(&folder, "");
    #[cfg(unix)]
    std::os::unix::fs::symlink(folder.path(""), folder.path("docs/.trifold/preview/_site/link"))
        .unwrap();
    for path in [
        "/../../../../secret.txt",
        "/%2e%2e/%2e%2e/%2e%2e/%2e%2e/secret.txt",
        "/..%2f..%2f..%2f..%2fsecret.txt",
        "/..%5c..%5c..%5c..%5csecret.txt",
        "/../.trifold/manifest",
        "/link/secret.txt",
        "/index.html%00",
        &format!("/{}", folder.path("secret.txt").display()),
    ] {
        assert!(server.get(path).starts_with("HTTP/1.1 404"), "{path}");
    }
    for (host, status) in [
        ("localhost:1", 200),
        ("[::1]:1", 200),
        ("example.org", 403),
        ("localhost.example.org", 403),
    ] {
        assert_has(&server.ask("GET /", &format!("Host: {host}")), &format!("HTTP/1.1 {status}"));
    }
    assert_has(&server.ask("DELETE /", "Host: localhost"), "HTTP/1.1 405");
}

#[test]
fn one_edit_is_one_build_even_with_the_output_inside_the_source() {
    let folder = Folder::new(&[
        ("book.toml", "[book]\nsrc = \".\"\n"),
        ("SUMMARY.md", "- [A](a.md)\n"),
        ("a.md", "# A\n"),
    ]);
    let server = Server::start(&folder, ". --out .");
    for leftover in [".a.md.swp", "a.md~", "#a.md#", "a.md___jb_tmp___"] {
        folder.write(leftover, "");
    }
    folder.run("build .", 0);
    server.assert_idle();

    save(&folder, "a.md", "# A\n\nEdited.\n");
    assert_has(&server.next_line(), "Rebuilt");
    server.assert_idle();
    assert_has(&server.get("/a"), "Edited.");
    assert!(
        !folder.has(".trifold/preview/_site/_site")
            && !folder.read("_site/a.html").contains("Edited.")
    );
}

#[test]
fn all_that_the_build_read_or_missed_is_watched() {
    let folder = Folder::new(&[
        ("Cargo.toml", "package = { name = 'kiln', version = '1.0.0' }"),
        ("src/lib.rs", "First."),
        (
            "docs/index.md",
            "{{#package version}} {{#include ../src/lib.rs}} {{#include ../x/y/z.txt}}",
        ),
    ]);
    let server = Server::start(&folder, "");
    folder.write("src/lib.rs", "Second.");
    server.await_text("/", "Second.");
    folder.write("x/y/z.txt", "Late.");
    server.await_text("/", "Late.");
    save(&folder, "Cargo.toml", "package = { name = 'kiln', version = '2.0.0' }");
    server.await_text("/", "2.0.0");

    folder.write("docs/new/a.md", "# Added\n");
    server.await_text("/new/a", "<title>Added");
    folder.write("docs/new/inner/b.md", "# Inner\n");
    server.await_text("/new/inner/b", "<title>Inner");
    insist(|| fs::rename(folder.path("docs/new"), folder.path("docs/moved")));
    server.await_text("/moved/inner/b", "<title>Inner");
    insist(|| fs::remove_dir_all(folder.path("docs")));
    folder.write("docs/new/a.md", "# Replaced\n");
    server.await_text("/new/a", "<title>Replaced");
    folder.write("docs/new/a.md", "# Still watched\n");
    server.await_text("/new/a", "<title>Still watched");
}

#[test]
fn an_error_is_shown_over_the_last_good_site() {
    let folder = Folder::new(&[("docs/index.md", "# Good\n")]);
    let server = Server::start(&folder, "");
    save(&folder, "docs/trifold.toml", "title = ");
    assert_has(&server.next_line(), "Failed");
    assert_has(&server.get("/"), "<title>Good");
    assert_has(&server.get("/.trifold/news"), "invalid TOML");
    save(&folder, "docs/trifold.toml", "title = 'Mended'");
    server.await_text("/.trifold/news", "\"errors\":\"\"");
    assert_has(&server.get("/"), "Mended");
}

#[test]
fn a_taken_port_is_explained() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    let ending = Folder::new(&[("docs/a.md", "")]).run(&format!("serve --port {port}"), 1);
    assert_has(&ending.stderr, &format!("port {port} is already in use"));
}
