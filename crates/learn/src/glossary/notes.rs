//! What people have written about each pair, once later notes have had their effect.

use hashbrown::HashMap;
use lexmap_core::details::{Details, Effect, Note};

use super::spellings::{are_typed_alike, say_the_same};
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
    /// A pair has a place for each way in which it is annotated.
    places: HashMap<[WordId; 2], Vec<usize>>,
}

impl Notes {
    pub fn new(notes: &[Note], sides: [&Headwords; 2]) -> Self {
        let (mut own, blank) = (Self::default(), sides[1].id(""));
        for Note { words, details, effect } in notes {
            let ids = [0, 1].map(|side| sides[side].id(&words[side]));
            // A book shows a headword's note in its first row, which is then the place for it.
            if *effect == Effect::Replaces {
                for &place in own.places.get(&[ids[0].clone(), blank.clone()]).into_iter().flatten()
                {
                    own.all[place].details.clear();
                }
            }
            let is_exact = *effect == Effect::Replaces;
            let place = own.place(&ids, words, is_exact).unwrap_or(own.all.len());
            if place == own.all.len() {
                own.places.entry(ids.clone()).or_default().push(place);
                own.all.push(Noted { words: words.clone(), ids, details: Vec::new() });
            }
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

    /// The notes on a pair that is typed as `words`, or failing that to the same effect.
    pub fn of(&self, ids: &[WordId; 2], words: &[String; 2]) -> Option<&[Details]> {
        self.place(ids, words, false).map(|place| &*self.all[place].details)
    }

    /// The last notes on a pair, however it was typed.
    pub fn last_of(&self, ids: &[WordId; 2]) -> Option<&[Details]> {
        self.places.get(ids)?.last().map(|&place| &*self.all[place].details)
    }

    fn place(&self, ids: &[WordId; 2], words: &[String; 2], is_exact: bool) -> Option<usize> {
        let places = || self.places.get(ids).into_iter().flatten().rev().copied();
        let is_close = |&place: &usize| {
            words[1].is_empty() || (!is_exact && say_the_same(&self.all[place].words, words))
        };
        places()
            .find(|&place| are_typed_alike(&self.all[place].words, words))
            .or_else(|| places().find(is_close))
    }
}
