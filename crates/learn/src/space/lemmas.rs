//! Checking a table of lemmas against the vectors.
//!
//! A table lists every form that a lemma could have, though a text may use that spelling for quite
//! another word: `parís` is a form of `parir`, and nearly always the city.

use hashbrown::HashMap;
use lexmap_core::sorting::Arrange;
use lexmap_core::vocabulary::Match;
use lexmap_search::cosine;

use super::Space;

/// A form is compared with this many of its lemma's commonest others.
const RELATIVES: usize = 6;
/// It is another word if it is less than this share as near to them as most forms are.
const LEAST_NEARNESS: f32 = 0.4;
/// Fewer forms do not show how near most are.
const LEAST_FORMS: usize = 5;
/// A word among this many first ones is not the only form of its lemma in a file this many times as long.
const COMMON: (usize, usize) = (10_000, 10);

/// Takes out of `lemmas`, which has each inflected row's, the rows that are used as other words.
pub fn keep_true_forms(lemmas: &mut Vec<(u32, String)>, space: &Space, matching: Match) {
    let mut rows = HashMap::<&str, Vec<u32>>::new();
    for (row, lemma) in &*lemmas {
        rows.entry(lemma)
            .or_insert_with(|| Vec::from_iter(space.vocabulary.find(lemma, matching)))
            .push(*row);
    }
    let vector = |row: u32| space.vectors.row(row as usize).to_vec();
    let nearness = |(row, lemma): &(u32, String)| {
        let others = rows[lemma.as_str()].iter().filter(|other| *other != row).take(RELATIVES);
        others.map(|&other| cosine(&vector(*row), &vector(other))).reduce(f32::max)
    };
    let nearness: Vec<Option<f32>> = lemmas.iter().map(nearness).collect();
    drop(rows);
    let mut known: Vec<f32> = nearness.iter().flatten().copied().collect();
    known.arrange_by(f32::total_cmp);
    let usual = known.get(known.len() / 2).filter(|_| known.len() >= LEAST_FORMS);
    let is_common =
        |row: u32| (row as usize) < COMMON.0 && space.vocabulary.len() >= COMMON.0 * COMMON.1;
    let mut nearness = nearness.into_iter();
    lemmas.retain(|(row, _)| match nearness.next().flatten() {
        Some(own) => usual.is_none_or(|usual| own >= LEAST_NEARNESS * usual),
        None => !is_common(*row),
    });
}

#[cfg(test)]
mod tests {
    use lexmap_core::vocabulary::Vocabulary;
    use ndarray::array;

    use super::*;

    #[test]
    fn a_form_that_lies_far_from_its_lemma_is_a_word_of_its_own() {
        let vocabulary =
            Vocabulary::from_words(["parir", "parís", "parió", "pare", "paren", "parido"]).into();
        let vectors =
            array![[1.0, 0.0], [-0.1, 1.0], [1.0, 0.2], [1.0, -0.2], [0.8, 0.1], [0.9, 0.1]].into();
        let mut lemmas = Vec::from_iter((1..6).map(|row| (row, "parir".to_owned())));
        keep_true_forms(&mut lemmas, &Space { vocabulary, vectors }, Match::Lenient);
        assert!(lemmas.iter().map(|form| form.0).eq(2..6));
    }
}
