//! What people have written about each pair, once later notes have had their effect.

use hashbrown::HashMap;
use lexmap_core::details::{Details, Effect, Note};

use crate::space::{Headwords, WordId};

pub struct Noted {
    /// As they were last typed. The translation is empty in a note on a headword.
    pub words: [String; 2],
    pub ids: [WordId; 2],
    /// A pair has several if it is given for several senses.
    pub details: Vec<Details>,
}

#[derive(Default)]
pub struct Notes {
    all: Vec<Noted>,
    places: HashMap<[WordId; 2], usize>,
}

impl Notes {
    pub fn new(notes: &[Note], sides: [&Headwords; 2]) -> Self {
        let (mut own, blank) = (Self::default(), sides[1].id(""));
        for Note { words, details, effect } in notes {
            let ids = [0, 1].map(|side| sides[side].id(&words[side]));
            // A book shows a headword's note in its first row, which is then the place for it.
            if let Some(&place) = own
                .places
                .get(&[ids[0].clone(), blank.clone()])
                .filter(|_| *effect == Effect::Replaces)
            {
                own.all[place].details.clear();
            }
            let place = *own.places.entry(ids.clone()).or_insert(own.all.len());
            own.all.extend((place == own.all.len()).then(|| Noted {
                words: words.clone(),
                ids,
                details: Vec::new(),
            }));
            let noted = &mut own.all[place];
            match effect {
                Effect::Replaces => {
                    (noted.words, noted.details) = (words.clone(), vec![details.clone()])
                }
                Effect::Extends if !noted.details.is_empty() => noted.details[0].fill_from(details),
                // Rows that differ only in their examples are one sense.
                _ => match noted
                    .details
                    .iter_mut()
                    .find(|own| own.cells()[..5] == details.cells()[..5])
                {
                    Some(own) => {
                        let new = details.examples.iter().filter(|new| !own.examples.contains(new));
                        own.examples.extend(Vec::from_iter(new.cloned()));
                    }
                    None => noted.details.push(details.clone()),
                },
            }
        }
        own
    }

    pub fn all(&self) -> &[Noted] {
        &self.all
    }

    pub fn has(&self, ids: &[WordId; 2]) -> bool {
        self.places.contains_key(ids)
    }

    pub fn of(&self, ids: &[WordId; 2]) -> &[Details] {
        self.places.get(ids).map_or(&[], |&place| &self.all[place].details)
    }
}
