//! The preview keeps what it has made, and still gives what a clean build would.

#[path = "../../support/edits.rs"]
mod edits;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use self::edits::{Author, FORMATS};
use super::{PATIENCE, Server};
use crate::harness::Folder;

fn files(root: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let (mut files, mut open) = (BTreeMap::new(), vec![root.to_owned()]);
    while let Some(path) = open.pop() {
        match fs::read_dir(&path) {
            Ok(entries) => open.extend(entries.flatten().map(|entry| entry.path())),
            Err(_) => {
                let name = path.strip_prefix(root).unwrap().to_owned();
                files.extend(fs::read(&path).map(|bytes| (name, bytes)));
            }
        }
    }
    files
}

#[test]
fn random_edits_give_the_same_bytes_as_a_clean_build() {
    let steps = std::env::var("EDITS").map_or(25, |count| count.parse().unwrap());
    for (format, seed) in FORMATS.into_iter().zip(1..) {
        let folder = Folder::new(&[]);
        let mut author = Author::new(folder.path("docs"), format, seed);
        let server = Server::start(&folder, "--out live");
        for step in 0..steps {
            println!("{format}, step {step}: {}", author.edit());
            let mut clean = folder.command(&format!("build --no-offline --no-pdf --out {step}"));
            clean.output().unwrap();
            let wanted = files(&folder.path(&format!("{step}/_site")));
            // After a fatal error the last output stays, and a clean build has none.
            while !wanted.is_empty() {
                let served = files(&folder.path("live/.trifold/preview/_site"));
                let names = served.keys().chain(wanted.keys());
                let stale: Vec<_> = names.filter(|&n| served.get(n) != wanted.get(n)).collect();
                if stale.is_empty() {
                    break;
                }
                assert!(server.lines.recv_timeout(PATIENCE).is_ok(), "stale: {stale:?}");
            }
        }
    }
}
