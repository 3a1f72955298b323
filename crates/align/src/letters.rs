//! What counts as a letter, which in some languages an apostrophe does.

use hashbrown::HashMap;
use unicode_normalization::char::is_combining_mark;

use crate::text::Segments;

pub(crate) const APOSTROPHES: [char; 3] = ['\'', '’', '‘'];
/// This much of a text shows its habits.
const SAMPLE: usize = 5000;
/// A language without such a letter has only a few words like `'tis` and `po'`.
const LEAST_WORDS: usize = 12;

pub(crate) fn is_letter(character: char) -> bool {
    character.is_alphanumeric() || (!character.is_ascii() && is_combining_mark(character))
}

/// Whether an apostrophe is a letter before a word, and after one. A quotation mark goes with any
/// word now and then, but a letter goes with the same words nearly always.
pub(crate) fn apostrophes_are_letters(segments: &Segments) -> [bool; 2] {
    let mut counts = HashMap::<&str, ([usize; 2], usize)>::new();
    let is_part = |character| is_letter(character) || APOSTROPHES.contains(&character);
    for piece in segments.iter().take(SAMPLE).flat_map(|segment| segment.split(|c| !is_part(c))) {
        let word = piece.trim_matches(APOSTROPHES);
        if !word.is_empty() {
            let (marked, all) = counts.entry(word).or_default();
            marked[0] += usize::from(piece.starts_with(APOSTROPHES));
            marked[1] += usize::from(piece.ends_with(APOSTROPHES));
            *all += 1;
        }
    }
    [0, 1].map(|edge| {
        let repeated = || counts.values().filter(|(marked, all)| *all >= 3 && marked[edge] > 0);
        let steady = repeated().filter(|(marked, all)| 5 * marked[edge] >= 4 * all).count();
        steady >= LEAST_WORDS && 3 * steady >= repeated().count()
    })
}
