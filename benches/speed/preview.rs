//! A running `trifold serve`, on a loopback port of its own choosing.

use std::io::{BufRead, BufReader, Lines, Read, Write};
use std::net::TcpStream;
use std::process::{Child, ChildStdout, Command, Stdio};

use crate::TRIFOLD;
use crate::sites::Sites;

pub struct Preview {
    process: Child,
    /// It prints one after each build.
    lines: Lines<BufReader<ChildStdout>>,
    address: String,
}

impl Preview {
    pub fn start(sites: &Sites) -> Self {
        let mut command = Command::new(TRIFOLD);
        command
            .args(["serve", "--port", "0", "--out"])
            .args(["out", "docs"].map(|f| sites.path(f)));
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut lines = BufReader::new(process.stdout.take().unwrap()).lines();
        let address = lines.nth(1).unwrap().unwrap().split('/').nth(2).unwrap().into();
        Self { process, lines, address }
    }

    /// Waits until the home page is served with `text` in it.
    pub fn await_text(&mut self, text: &str) {
        let mut page = String::new();
        while !page.contains(text) {
            self.lines.next().unwrap().unwrap();
            let mut stream = TcpStream::connect(&self.address).unwrap();
            stream.write_all(b"GET / HTTP/1.0\r\nHost: localhost\r\n\r\n").unwrap();
            stream.read_to_string(&mut page).unwrap();
        }
    }
}

impl Drop for Preview {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
