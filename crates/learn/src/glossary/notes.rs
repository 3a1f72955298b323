//! What people have written about each pair, once later notes have had their effect.

use hashbrown::HashMap;
use lexmap_core::details::{Details, Effect, Note};

use super::origin::PairOrigin;
use super::spellings::{are_typed_alike, say_the_same};
use crate::space::{Headwords, WordId};

pub struct Noted {
    /// As they were last typed. The translation is empty in a note on a headword.
    pub words: [String; 2],
    pub ids: [WordId; 2],
    /// A pair has several if it is given for several senses.
    pub details: Vec<Details>,
    /// Whether a person's row stands for it, it is only a remark, or it has been removed.
    effect: Effect,
}

impl Noted {
    /// Whether it has a row of its own in a book, whatever the cut. A remark on a sheet has none.
    pub fn is_pinned(&self) -> bool {
        matches!(self.effect, Effect::Adds | Effect::Replaces)
    }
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
            let of_headword = own.places.get(&[ids[0].clone(), blank.clone()]);
            for &place in of_headword.into_iter().flatten().filter(|_| *effect == Effect::Replaces)
            {
                let noted = &mut own.all[place];
                if noted.effect == Effect::Extends
                    || (noted.is_pinned() && noted.words[0] == words[0])
                {
                    (noted.details, noted.effect) = (Vec::new(), Effect::Extends);
                }
            }
            let is_close =
                |noted: &Noted| *effect == Effect::Extends && say_the_same(&noted.words, words);
            let place = own.place(&ids, words, is_close).unwrap_or(own.all.len());
            if place == own.all.len() {
                own.places.entry(ids.clone()).or_default().push(place);
                own.all.push(Noted {
                    words: words.clone(),
                    ids,
                    details: Vec::new(),
                    effect: *effect,
                });
            }
            let noted = &mut own.all[place];
            if *effect != Effect::Extends || !noted.is_pinned() {
                noted.effect = *effect;
            }
            match effect {
                Effect::Removes => noted.details.clear(),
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

    pub fn all(&self) -> impl Iterator<Item = &Noted> {
        self.all.iter().filter(|noted| noted.effect != Effect::Removes)
    }

    /// Whether this pair has a row of its own in any spelling.
    pub(super) fn pins(&self, ids: &[WordId; 2]) -> bool {
        self.places.get(ids).into_iter().flatten().any(|&place| self.all[place].is_pinned())
    }

    /// The blank rows that an editor has taken out.
    pub(super) fn removed(&self) -> impl Iterator<Item = &[String; 2]> {
        self.all
            .iter()
            .filter(|noted| noted.effect == Effect::Removes)
            .map(|noted| &noted.words)
            .filter(|words| words[1].is_empty())
    }

    /// The note on a pair that is typed as `words`. If there is none, a seed takes a remark on its
    /// words, and another pair any note on them, which a correction of the spelling must not lose.
    pub fn of(&self, ids: &[WordId; 2], words: &[String; 2], origin: PairOrigin) -> Option<&Noted> {
        let stands = |noted: &Noted| noted.effect != Effect::Removes;
        let is_close =
            |noted: &Noted| stands(noted) && (origin != PairOrigin::Seed || !noted.is_pinned());
        self.place(ids, words, is_close).map(|place| &self.all[place]).filter(|noted| stands(noted))
    }

    fn place(
        &self,
        ids: &[WordId; 2],
        words: &[String; 2],
        is_close: impl Fn(&Noted) -> bool,
    ) -> Option<usize> {
        let places = || self.places.get(ids).into_iter().flatten().rev().copied();
        places()
            .find(|&place| are_typed_alike(&self.all[place].words, words))
            .or_else(|| places().find(|&place| is_close(&self.all[place])))
    }
}
