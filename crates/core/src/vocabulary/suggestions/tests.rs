use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::vocabulary::Vocabulary;

/// The definition: every word is measured in full.
fn plain_scan<'a>(words: &'a [String], word: &str, count: usize) -> Vec<&'a str> {
    let typed = fold(word);
    let (length, letters) = outline(&typed);
    let slips = if length <= 4 { 1 } else { 2 };
    let mut found: Vec<(usize, &str)> = (words.iter())
        .filter(|other| {
            let (other_length, other_letters) = outline(other);
            length.abs_diff(other_length) <= slips
                && (letters ^ other_letters).count_ones() as usize <= 2 * slips
        })
        .map(|other| (strsim::osa_distance(&typed, &fold(other)), other.as_str()))
        .filter(|&(distance, _)| distance <= slips && distance < length)
        .collect();
    found.sort_by_key(|&(distance, _)| distance);
    found.into_iter().take(count).map(|(_, other)| other).collect()
}

/// Few letters, so that most words have neighbours.
const WORD: &str = "[ab]{0,10}|[abc]{3,7}|[abAİé猫 \u{301}]{1,6}";

proptest! {
    #![proptest_config(Config {
        cases: 40,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn the_scan_and_the_index_suggest_what_a_plain_scan_does(
        words in prop::collection::vec(WORD, 0..400),
        typed in prop::collection::vec(WORD, 4 * SCANS),
        count in prop::sample::select(vec![1, 3, 1000]),
    ) {
        let vocabulary = Vocabulary::from_words(words.iter().map(String::as_str));
        for word in &typed {
            prop_assert_eq!(vocabulary.near(word, count), plain_scan(&words, word, count), "{}", word);
        }
    }
}

#[test]
fn one_word_builds_no_index_and_long_words_are_found_either_way() {
    let words: Vec<String> = (0..8).map(|more| "a".repeat(16_000 + more)).collect();
    let (suggester, typed) = (SpellingSuggester::default(), "a".repeat(16_000) + "b");
    for asked in 1..=SCANS + 1 {
        assert_eq!(suggester.near(words.iter().map(String::as_str), &typed, 5), [0, 1, 2]);
        assert_eq!(suggester.index.get().is_some(), asked > SCANS);
    }
}
