//! Allowing for the synonyms that a list with one translation a word leaves out.
//!
//! Calibration on such a list gives the chance that a candidate is *the listed* translation. Where
//! that is another of a frequent word's candidates, the first one is usually right as well.

use lexmap_core::vocabulary::Vocabulary;
use lexmap_mapping::RowPair;

use super::resemblance::are_one_language;
use crate::space::rarity;

/// How often the first candidate is right as well. It had the least loss on training words of
/// German and Finnish, as dictionaries with synonyms judge them.
const ALSO_RIGHT: f32 = 0.6;
/// That share fades to nothing between these rows, since a rare word's rivals are mostly mistakes.
const FADING: [u32; 2] = [4000, 10_000];
/// A list with fewer pairs a word does not try to give synonyms.
const MOST_PAIRS_A_WORD: f64 = 1.1;
/// Unlisted synonyms cost the prior up to a fifth of the right answers that it expects. If it
/// delivers less than this share, the vectors are too poor to confuse only synonyms.
const LEAST_DELIVERED: f32 = 0.75;

/// Whether these `seeds` leave out synonyms that the map finds. A small vocabulary holds few, and
/// within one language a synonym is not the answer.
pub(super) fn are_unlisted(
    vocabularies: [&Vocabulary; 2],
    seeds: &[RowPair],
    delivered: f32,
) -> bool {
    let words: hashbrown::HashSet<u32> = seeds.iter().map(|pair| pair.0).collect();
    delivered >= LEAST_DELIVERED
        && (seeds.len() as f64) < MOST_PAIRS_A_WORD * words.len() as f64
        && vocabularies.iter().all(|words| words.len() > FADING[1] as usize)
        && !are_one_language(vocabularies, seeds)
}

/// A first candidate's confidence, given the chance that one of its `rivals` is the listed one.
pub(super) fn allow_for(confidence: f32, rivals: f32, row: u32) -> f32 {
    let [full, none] = FADING.map(rarity);
    let share = ALSO_RIGHT * ((none - rarity(row)) / (none - full)).clamp(0.0, 1.0);
    confidence + share * rivals.min(1.0 - confidence)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_frequent_word_gains_and_only_from_its_rivals() {
        assert!((allow_for(0.6, 0.3, 1000) - 0.78).abs() < 1e-6);
        assert!((allow_for(0.8, 0.9, 1000) - 0.92).abs() < 1e-6);
        assert_eq!([allow_for(0.6, 0.0, 1000), allow_for(0.6, 0.3, 10_000)], [0.6; 2]);
    }

    #[test]
    fn nothing_is_allowed_for_a_list_with_synonyms_or_a_poor_map() {
        let (single, several) = ([(0, 0), (1, 1), (2, 1)], [(0, 0), (0, 1), (2, 2)]);
        let vocabulary = |language: &str, size: usize| {
            let words: Vec<String> = (0..size).map(|row| format!("{language}{row}")).collect();
            Vocabulary::from_words(words.iter().map(String::as_str))
        };
        let [a, b, small] =
            [vocabulary("a", 20_000), vocabulary("b", 20_000), vocabulary("b", 900)];
        assert!(are_unlisted([&a, &b], &single, 1.0));
        assert!(!are_unlisted([&a, &b], &several, 1.0) && !are_unlisted([&a, &b], &single, 0.6));
        assert!(!are_unlisted([&a, &small], &single, 1.0));
    }
}
