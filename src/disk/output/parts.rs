//! Writes a large file that is made of parts, and copies those that have not changed from the last
//! build's file.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;

use super::manifest::Record;
use super::{Output, Tree};
use crate::base::diagnostic::Result;
use crate::base::digest::{Digest, DigestMap};

/// The key and the length of each part of a file.
type Layout = Vec<(Digest, u64)>;

impl Output {
    /// As [`write_keyed`](Self::write_keyed), with a key for each part of the file. `make` is
    /// called with the position of each part that is new, and appends its text.
    pub fn write_parts(
        &self,
        tree: Tree,
        path: &str,
        keys: &[Digest],
        mut make: impl FnMut(usize, &mut String) -> Result<()>,
    ) -> Result<()> {
        let key = keys.iter().copied().collect::<Digest>().and(self.identity);
        if self.keep(tree, path, key)? {
            self.cache.keep::<Layout>(key);
            return Ok(());
        }
        let name = self.checked_name(tree, path)?;
        let (old, known) = self.old_parts(&name).unzip();
        let (mut layout, mut made) = (Layout::with_capacity(keys.len()), Ok(()));
        let record = self.stage(&name, |file| {
            let (mut splice, mut text) = (Splice::new(old, file), String::new());
            for (index, &key) in keys.iter().enumerate() {
                if let Some(range) = known.as_ref().and_then(|known| known.get(&key)) {
                    layout.push((key, range.end - range.start));
                    splice.copy(range.clone())?;
                    continue;
                }
                text.clear();
                made = make(index, &mut text);
                if made.is_err() {
                    break;
                }
                layout.push((key, text.len() as u64));
                splice.write(text.as_bytes())?;
            }
            splice.finish()
        })?;
        made?;
        self.cache.store(key, &layout);
        self.record(name, Record { key, ..record })
    }

    /// The file that the last build left, and where each of its parts is.
    fn old_parts(&self, name: &str) -> Option<(File, DigestMap<Digest, Range<u64>>)> {
        let record = self.intact(name).filter(|record| record.key != Digest::default())?;
        let layout: Layout = self.cache.load(record.key)?;
        let mut end = 0;
        let place = |(key, length)| {
            end += length;
            (key, end - length..end)
        };
        let places = layout.into_iter().map(place).collect();
        Some((File::open(self.state.as_ref()?.root.join(name)).ok()?, places))
    }
}

/// Writes new bytes and stretches of an old file. Stretches that follow each other take one call,
/// in which the system can copy without a detour through this process.
struct Splice<'a> {
    old: Option<File>,
    new: BufWriter<&'a mut File>,
    /// What has yet to be copied.
    pending: Range<u64>,
}

impl<'a> Splice<'a> {
    fn new(old: Option<File>, new: &'a mut File) -> Self {
        Self { old, new: BufWriter::with_capacity(1 << 18, new), pending: 0..0 }
    }

    fn copy(&mut self, range: Range<u64>) -> io::Result<()> {
        if range.start != self.pending.end {
            self.copy_pending()?;
            self.pending.start = range.start;
        }
        self.pending.end = range.end;
        Ok(())
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.copy_pending()?;
        self.new.write_all(bytes)
    }

    fn finish(mut self) -> io::Result<()> {
        self.copy_pending()?;
        self.new.flush()
    }

    fn copy_pending(&mut self) -> io::Result<()> {
        let Range { start, end } = std::mem::take(&mut self.pending);
        let Some(old) = self.old.as_mut().filter(|_| start < end) else { return Ok(()) };
        self.new.flush()?;
        old.seek(SeekFrom::Start(start))?;
        match io::copy(&mut old.take(end - start), self.new.get_mut())? == end - start {
            true => Ok(()),
            false => Err(io::ErrorKind::UnexpectedEof.into()),
        }
    }
}
