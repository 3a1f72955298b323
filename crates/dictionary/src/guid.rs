//! Ids that follow from the words, so that a second export updates the entries of the first.

use hashbrown::HashSet;
use lexmap_core::vocabulary::fold;
use uuid::{Builder, Uuid};

fn of_parts(parts: &[&[u8]]) -> Uuid {
    let mut bytes = [0; 16];
    blake3::Hasher::new_derive_key("lexmap entry")
        .update(&parts.join(&0xFF))
        .finalize_xof()
        .fill(&mut bytes);
    Builder::from_custom_bytes(bytes).into_uuid()
}

/// It takes no account of the languages, so that `convert` gives the ids that `induce` does.
pub(crate) fn entry_guid(headword: &str) -> Uuid {
    of_parts(&[fold(headword).as_bytes()])
}

/// The ids that a file has so far, none of which may come twice.
#[derive(Default)]
pub(crate) struct Guids(HashSet<Uuid>);

impl Guids {
    /// `given` is the id that the entry came with, if any.
    pub fn entry(&mut self, headword: &str, given: &str) -> Uuid {
        let own = [given.parse().ok(), Some(entry_guid(headword))]
            .into_iter()
            .flatten()
            .find(|id| self.0.insert(*id));
        own.unwrap_or_else(|| self.unused(&[b"", headword.as_bytes()]))
    }

    pub fn sense(&mut self, entry: Uuid, translation: &str) -> Uuid {
        self.unused(&[entry.as_bytes(), fold(translation).as_bytes()])
    }

    fn unused(&mut self, parts: &[&[u8]]) -> Uuid {
        let mut id = of_parts(parts);
        while !self.0.insert(id) {
            id = of_parts(&[id.as_bytes()]);
        }
        id
    }
}
