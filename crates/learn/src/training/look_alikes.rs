//! Words that are spelled alike in two languages, whatever their scripts.

use hashbrown::HashMap;
use lexmap_core::parallel;
use lexmap_core::sorting::Arrange;
use lexmap_core::vocabulary::Vocabulary;
use lexmap_mapping::RowPair;

use crate::rerank::{Roman, edit_similarity, romanize};

/// Look-alikes are sought among this many first words of each side.
const WORDS: usize = 40_000;
/// Shorter words are too often alike by chance.
const SHORTEST: usize = 5;
const LEAST_LIKENESS: f32 = 0.6;
/// A word is compared only with the first few that have its consonants.
const COMPARED: usize = 40;

/// The first four classes of consonant, after Dolgopolsky (1964). Borrowing mostly keeps them.
fn skeleton(roman: &[u8]) -> Option<Vec<u8>> {
    const CLASSES: [&[u8]; 7] = [b"bpfvw", b"dt", b"cgkqxsz", b"l", b"r", b"m", b"n"];
    let class = |symbol: &u8| CLASSES.iter().position(|class| class.contains(&(b'a' + symbol)));
    let mut classes: Vec<u8> = roman.iter().filter_map(class).map(|class| class as u8).collect();
    classes.dedup();
    classes.truncate(4);
    (roman.len() >= SHORTEST && classes.len() >= 3).then_some(classes)
}

/// The pairs in which each word is the other's closest in spelling. A target word that the source
/// language has too is left out, since it is often only quoted.
pub(super) fn look_alikes([source, target]: [&Vocabulary; 2]) -> Vec<RowPair> {
    let spell = |words: &Vocabulary| words.iter().take(WORDS).map(romanize).collect::<Vec<_>>();
    let (sources, targets) = parallel::join(|| spell(source), || spell(target));
    let mut with_skeleton = HashMap::<Vec<u8>, Vec<u32>>::new();
    for (row, roman) in
        (0..).zip(&targets).filter(|(row, _)| source.row(target.word(*row)).is_none())
    {
        skeleton(roman).into_iter().for_each(|key| with_skeleton.entry(key).or_default().push(row));
    }
    let closest = |row: usize| {
        let roman: &Roman = &sources[row];
        let others = with_skeleton.get(&skeleton(roman)?)?.iter().take(COMPARED);
        let rated = others.map(|&other| (edit_similarity(roman, &targets[other as usize]), other));
        let (likeness, other) = rated.min_by(|a, b| b.0.total_cmp(&a.0))?;
        (likeness >= LEAST_LIKENESS).then_some((row as u32, other, likeness))
    };
    let found: Vec<_> = parallel::map(sources.len(), closest);
    let mut found: Vec<_> = found.into_iter().flatten().collect();
    found.arrange_by(|a, b| a.1.cmp(&b.1).then(b.2.total_cmp(&a.2)));
    found.dedup_by_key(|pair| pair.1);
    found.into_iter().map(|(x, y, _)| (x, y)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn loans_are_found_across_scripts_and_quotations_are_not() {
        let english =
            Vocabulary::from_words(["water", "system", "computer", "systems", "internet"]);
        let russian = Vocabulary::from_words(["вода", "internet", "компьютер", "система"]);
        assert_eq!(look_alikes([&english, &russian]), [(2, 2), (1, 3)]);
    }
}
