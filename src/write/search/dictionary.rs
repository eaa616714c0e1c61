//! Numbers terms in the order in which they first appear.
//!
//! Every word of a site passes through here, often in a build script. A general hash map would
//! allocate for each term, and is many times slower when it is not optimised.

use std::hash::BuildHasher;

/// A term's position in its [`Dictionary`].
pub type TermId = usize;

/// A set of terms.
pub struct Dictionary {
    /// All the terms, end to end.
    text: Vec<u8>,
    /// Where each term starts in `text`, and then where the last one ends.
    starts: Vec<usize>,
    /// An open-addressed table, whose length is a power of two and which is at most half full.
    slots: Vec<Slot>,
    /// Random, so that no site can be written to make its words collide.
    seed: u64,
}

#[derive(Clone, Copy)]
struct Slot {
    /// The bytes of a short term, under its length. Of a longer one it is a hash, with [`LONG`] set.
    key: u64,
    id: u32,
}

const EMPTY: Slot = Slot { key: 0, id: u32::MAX };

/// Most words have no more bytes than this, and are found without a look at their text.
const SHORT: usize = 7;
const LONG: u64 = 1 << 63;

const ODD: u64 = 0x9E37_79B9_7F4A_7C15;

impl Default for Dictionary {
    fn default() -> Self {
        let seed = foldhash::fast::RandomState::default().hash_one(0);
        Self { text: Vec::new(), starts: vec![0], slots: vec![EMPTY; 4096], seed }
    }
}

impl Dictionary {
    fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn term(&self, id: TermId) -> &[u8] {
        &self.text[self.starts[id]..self.starts[id + 1]]
    }

    /// The number of `term`. A new term gets the next one.
    pub fn intern(&mut self, term: &[u8]) -> TermId {
        let (mut key, mut rest, is_short) = (term.len() as u64, term, term.len() <= SHORT);
        if is_short {
            while let [first, others @ ..] = rest {
                (key, rest) = (key << 8 | *first as u64, others);
            }
        } else {
            key = self.seed;
            while let [first, others @ ..] = rest {
                (key, rest) = ((key ^ *first as u64).wrapping_mul(ODD), others);
            }
            key |= LONG;
        }

        let slots = self.slots.as_slice();
        let mut at = self.home(key, slots.len());
        while slots[at].id != EMPTY.id {
            if slots[at].key == key && (is_short || self.term(slots[at].id as TermId) == term) {
                return slots[at].id as TermId;
            }
            at = (at + 1) & (slots.len() - 1);
        }
        let id = self.len();
        self.slots[at] = Slot { key, id: id as u32 };
        self.text.extend_from_slice(term);
        self.starts.push(self.text.len());
        if self.len() * 2 > self.slots.len() {
            self.grow();
        }
        id
    }

    /// Where the search for `key` starts in a table of this `length`.
    fn home(&self, key: u64, length: usize) -> usize {
        ((key ^ self.seed).wrapping_mul(ODD) >> (64 - length.trailing_zeros())) as usize
    }

    fn grow(&mut self) {
        let mut slots = vec![EMPTY; self.slots.len() * 2];
        for slot in self.slots.iter().filter(|slot| slot.id != EMPTY.id) {
            let mut at = self.home(slot.key, slots.len());
            while slots[at].id != EMPTY.id {
                at = (at + 1) & (slots.len() - 1);
            }
            slots[at] = *slot;
        }
        self.slots = slots;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terms_keep_their_numbers_as_it_grows() {
        let mut dictionary = Dictionary::default();
        for id in (0..5000).chain(0..5000) {
            let term = id.to_string().repeat(1 + id % 3);
            let term = format!("{}{term}", id % 3);
            assert_eq!(dictionary.intern(term.as_bytes()), id);
            assert_eq!(dictionary.term(id), term.as_bytes());
        }
    }
}
