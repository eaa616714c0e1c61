//! Divides the passages of a group into runs, and writes a file with the text of each run.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::content::{Content, Member, Passage};
use super::groups::GROUP_IDS;
use super::postings::{self, LEVELS, MARK};
use super::script::{Scripts, push_json};
use crate::base::diagnostic::Result;
use crate::base::digest::Digest;
use crate::base::url::{self, Route};
use crate::site::{Edition, Site};

/// A run ends with the page that fills it this far, or else when it is a quarter fuller. Each
/// result loads one, and each costs a build about as much as a page.
const RUN_BYTES: usize = 20 << 10;

/// Every passage repeats its heading and its fragment, so these are the most that it keeps.
const LABEL_BYTES: usize = 512;

/// How the passages of one group are divided among files.
#[derive(Serialize, Deserialize)]
pub struct Runs {
    /// For each file, the passages that it has of each member, by its position in the group.
    files: Vec<Vec<(usize, Range<usize>)>>,
    /// For each member, its id in the group and then a level for the length of each passage. A
    /// mark stands before each passage that starts a file.
    pub outline: String,
    /// Changes when passages move between files.
    pub digest: Digest,
}

impl Runs {
    pub fn new(contents: &[Content]) -> Self {
        let (mut files, mut outline) = (Vec::<Vec<(usize, Range<usize>)>>::new(), Vec::new());
        let mut size = usize::MAX;
        for (member, content) in contents.iter().enumerate() {
            postings::push_number(&mut outline, content.id % GROUP_IDS);
            for (number, passage) in content.passages.iter().enumerate() {
                if size >= if number == 0 { RUN_BYTES } else { RUN_BYTES / 4 * 5 } {
                    files.push(Vec::new());
                    outline.push(MARK);
                    size = 0;
                }
                let (heading, fragment) = labels(passage);
                size += passage.text.len() + heading.len() + fragment.len() + 32;
                let length = (passage.text.len().isqrt() * 3 / 8).min(LEVELS - 1);
                outline.push(postings::level(length));
                let last = files.len() - 1;
                match files[last].last_mut() {
                    Some((_, numbers)) if number > 0 => numbers.end += 1,
                    _ => files[last].push((member, number..number + 1)),
                }
            }
        }
        let ids: Vec<_> = contents.iter().map(|content| content.id).collect();
        let digest = Digest::of(&(&files, ids));
        Self { files, outline: postings::into_text(outline), digest }
    }

    /// Writes each file, unless the `keys` of its members are the same as before.
    pub fn write(
        &self,
        site: &Site,
        members: &[Member],
        keys: &[Digest],
        scripts: &Scripts,
    ) -> Result<()> {
        let settings = &site.settings;
        let addresses = Digest::of(&(&settings.url, &settings.baseurl, &settings.offline_exclude));
        for file in &self.files {
            let (first, last) = (&file[0], &file[file.len() - 1]);
            let key = Digest::of(&(addresses, first.1.start, last.1.end, &keys[first.0..=last.0]));
            let name = format!("p{}-{}", members[first.0].id, first.1.start);
            scripts.write_keyed(&name, key, &|json| {
                json.reserve(RUN_BYTES * 2);
                for (index, (member, numbers)) in file.iter().enumerate() {
                    json.push(if index == 0 { b'[' } else { b',' });
                    push_member(json, site, &members[*member], numbers.clone());
                }
                json.push(b']');
            })?;
        }
        Ok(())
    }
}

/// Appends `[id, first number, caption, online URL, offline URL, [[heading, fragment, text], …]]`.
fn push_member(json: &mut Vec<u8>, site: &Site, member: &Member, numbers: Range<usize>) {
    let (content, root) = (member.content(site), Route::from_file("index.html"));
    let url = |edition| site.linker(edition, &root).url(&member.target(site));
    let passages = content.passages[numbers.clone()].iter().map(|passage| {
        let (heading, fragment) = labels(passage);
        (heading, url::encode_fragment(fragment), passage.text.trim())
    });
    let (caption, passages) = (shortened(content.caption), Vec::from_iter(passages));
    let (online, offline) = (url(Edition::Online), url(Edition::Offline));
    push_json(json, &(member.id, numbers.start, caption, online, offline, passages));
}

/// The heading and the fragment that a file holds of a passage.
fn labels<'a>(passage: &Passage<'a>) -> (&'a str, &'a str) {
    let is_too_long = passage.continues && passage.fragment.len() > LABEL_BYTES;
    (shortened(passage.heading), if is_too_long { "" } else { passage.fragment })
}

fn shortened(label: &str) -> &str {
    &label[..label.floor_char_boundary(LABEL_BYTES)]
}
