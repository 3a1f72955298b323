//! Whether `target.max_words` has cut off the words that are wanted.

use lexmap_learn::space::rarity;
use lexmap_learn::training::{Seeds, Word};

/// The share of answers that are lost is estimated for this many of the first source words.
const WANTED_WORDS: usize = 30_000;
/// Fewer seeds tell too little about where translations lie.
const LEAST_WORDS: usize = 50;
const TOO_MANY: f64 = 0.2;

/// The warning to give if many answers seem to lie past the `targets` that were read.
///
/// Each seed shows how much rarer than a word its translation can be. One whose translation has no
/// vector shows that it is past the end for any word that is as rare.
pub(super) fn warning(seeds: &Seeds, [sources, targets]: [usize; 2]) -> Option<String> {
    let (wanted, end) = (sources.min(WANTED_WORDS), rarity(targets as u32));
    let nearest = |word: &Word| word.answers.iter().min().map_or(end, |&row| rarity(row));
    let words = [Word::all_of(seeds.given()), seeds.unanswered_words()].concat();
    // The first source row for which so large a step leads past the end.
    let first_lost = |word: &Word| {
        let step = nearest(word) - rarity(word.row);
        (f64::from(end - step).exp() - f64::from(rarity(0)).exp()).clamp(0.0, wanted as f64)
    };
    let kept: f64 = words.iter().map(first_lost).sum();
    let lost = 1.0 - kept / (wanted * words.len()) as f64;
    (words.len() >= LEAST_WORDS && lost > TOO_MANY).then(|| {
        format!(
            "judging by the seeds, about {:.0}% of the first {wanted} source words have their \
             translation past `target.max_words` ({targets}); raise it, or translate only more \
             frequent words",
            100.0 * lost
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn translations_twice_as_far_down_put_half_of_the_answers_past_an_equal_limit() {
        let pairs = (0..100).map(|row| (row, 2 * row + 200)).collect();
        let seeds = Seeds { pairs, ..Seeds::default() };
        assert!(warning(&seeds, [30_000, 30_000]).unwrap().contains("about 50%"));
        assert_eq!(warning(&seeds, [30_000, 60_000]), None);
    }
}
