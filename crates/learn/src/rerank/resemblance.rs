//! What the paired words show about two vocabularies as a whole. The built-in re-ranker knows only
//! pairs of languages, and these signs tell where its lessons do not hold.

use lexmap_core::vocabulary::Vocabulary;
use lexmap_linalg as linalg;
use lexmap_mapping::RowPair;
use ndarray::Array2;

use super::letters::{edit_similarity, romanize};
use crate::space::rarity;

/// Files in order of frequency give about 0.6.
const LEAST_RANK_CORRELATION: f64 = 0.2;
/// No two corpora agree so well on frequency, so the files are simply in the same order.
const MOST_RANK_CORRELATION: f64 = 0.98;
/// If more of the pairs are identical, both sides are in one language.
const ONE_LANGUAGE: f64 = 2.0 / 3.0;
const SAMPLE: usize = 4000;
/// The likeness from which two spellings count as related.
const ALIKE: f32 = 0.6;
/// Names and loans should make more than this share of two languages' pairs related.
const LEAST_ALIKE: f32 = 0.02;

/// Whether a word's place in its file says anything about its translation's, without giving it away.
pub fn follow_frequency(pairs: &[RowPair]) -> bool {
    (LEAST_RANK_CORRELATION..=MOST_RANK_CORRELATION).contains(&rank_correlation(pairs))
}

pub fn identical_share([source, target]: [&Vocabulary; 2], pairs: &[RowPair]) -> f64 {
    let same = |&&(x, y): &&RowPair| source.word(x) == target.word(y);
    pairs.iter().filter(same).count() as f64 / pairs.len().max(1) as f64
}

pub(super) fn are_one_language(vocabularies: [&Vocabulary; 2], pairs: &[RowPair]) -> bool {
    identical_share(vocabularies, pairs) > ONE_LANGUAGE
}

/// Whether paired words are spelled alike more often than others are.
pub(super) fn share_spellings([source, target]: [&Vocabulary; 2], pairs: &[RowPair]) -> bool {
    let spelled = |&place: &u32| {
        let (x, y) = pairs[place as usize];
        [source.word(x), target.word(y)].map(romanize)
    };
    let words: Vec<_> = linalg::spread(pairs.len(), SAMPLE).iter().map(spelled).collect();
    let alike = |shift: usize| {
        let others = words.iter().cycle().skip(shift);
        words.iter().zip(others).filter(|(a, b)| edit_similarity(&a[0], &b[1]) >= ALIKE).count()
            as f32
    };
    alike(0) - 2.0 * alike(words.len() / 2) > LEAST_ALIKE * words.len() as f32
}

fn rank_correlation(pairs: &[RowPair]) -> f64 {
    let ranks: Vec<_> =
        pairs.iter().map(|&(x, y)| [x, y].map(|row| f64::from(rarity(row)))).collect();
    let mut ranks = Array2::from(ranks);
    linalg::center(&mut ranks);
    let products = ranks.t().dot(&ranks);
    products[[0, 1]] / (products[[0, 0]] * products[[1, 1]]).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn loans_are_told_from_ids() {
        let english = Vocabulary::from_words(["system", "water", "dog", "tree"]);
        let pairs = [(0, 0), (1, 1), (2, 2), (3, 3)];
        let shared = |words| share_spellings([&english, &Vocabulary::from_words(words)], &pairs);
        assert!(shared(["система", "вода", "собака", "дерево"]));
        assert!(!shared(["Q58778", "Q283", "Q144", "Q10884"]));
    }

    #[test]
    fn shuffled_rows_are_told_from_ordered_ones() {
        let pairs = |step: u32| (0..1000).map(|row| (row, row * step % 1000)).collect::<Vec<_>>();
        assert!(rank_correlation(&pairs(1)) > 0.99);
        assert!(rank_correlation(&pairs(377)).abs() < 0.1);
    }
}
