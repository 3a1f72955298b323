//! Telling whether pairs stand the wrong way round.

use lexmap_core::vocabulary::{Match, Vocabulary};

/// How much rarer than a vocabulary's last word a missing one counts, as a logarithm.
const MISSING: f64 = 2.0;
/// A lead of fewer pairs may be chance.
const LEAST_LEAD: usize = 5;

/// A word is commoner in its own language than in another, even where both have a vector for it.
/// So each pair votes for the way round in which its two words stand earlier.
pub fn seem_swapped<'a>(
    pairs: impl Iterator<Item = [&'a str; 2]>,
    vocabularies: [&Vocabulary; 2],
    matching: Match,
) -> bool {
    let rows = |words: [&str; 2]| {
        [0, 1].map(|side| vocabularies[side].find_headword(words[side], matching, &[]))
    };
    let rarity = |rows: [Option<u32>; 2]| -> f64 {
        let missing = |side: usize| (vocabularies[side].len() as f64).ln_1p() + MISSING;
        (0..2).map(|side| rows[side].map_or(missing(side), |row| f64::from(row).ln_1p())).sum()
    };
    let (mut count, mut usable, mut right, mut wrong) = (0, 0, 0, 0);
    for [source, target] in pairs {
        let (given, swapped) = (rows([source, target]), rows([target, source]));
        count += 1;
        usable += usize::from(!given.contains(&None));
        right += usize::from(!given.contains(&None) && rarity(given) < rarity(swapped));
        wrong += usize::from(!swapped.contains(&None) && rarity(swapped) < rarity(given));
    }
    wrong > 3 * right && 20 * wrong >= count && (usable == 0 || wrong >= right + LEAST_LEAD)
}
