//! Whether the order of a vocabulary can stand for frequency.

use unicode_normalization::UnicodeNormalization;

use super::lookup::Vocabulary;
use crate::progress::Progress;

/// Fewer words are too often in order by chance.
const MIN_WORDS: usize = 12;
const SAMPLE_WORDS: usize = 200;
/// As many tokens such as `<pad>` may stand on top.
const SPECIAL_TOKENS: usize = 8;

/// What words are sorted by: code points, with or without case; letters without their accents, as
/// in most locales; and a Latin transcription, as in Chinese ones.
const KEYS: [fn(&str) -> String; 4] = [
    str::to_owned,
    str::to_lowercase,
    |word| word.to_lowercase().nfd().filter(|letter| letter.is_alphanumeric()).collect(),
    |word| any_ascii::any_ascii(word).to_lowercase(),
];

/// Whether the words are sorted by their spelling, so that the first are not the most frequent.
///
/// Words from all over the list are compared, not neighbours: a list by frequency often has long
/// sorted runs of words that tie. A few pairs may be out of order, since locales differ.
pub fn is_alphabetical(vocabulary: &Vocabulary) -> bool {
    let count = vocabulary.len();
    KEYS.iter().any(|key| {
        let key_at = |row: usize| key(vocabulary.word(row as u32));
        let mut top = 1..count.min(SPECIAL_TOKENS + 1);
        let start = top.rfind(|&row| key_at(row - 1) > key_at(row)).unwrap_or(0);
        let step = (count - start).div_ceil(SAMPLE_WORDS).max(1);
        let sample: Vec<String> = (start..count).step_by(step).map(key_at).collect();
        let (mut pairs, mut rising, mut falling) = (0, 0, 0);
        for (index, earlier) in sample.iter().enumerate() {
            for later in &sample[index + 1..] {
                pairs += 1;
                rising += usize::from(earlier < later);
                falling += usize::from(earlier > later);
            }
        }
        sample.len() >= MIN_WORDS && 2 * rising > pairs && 20 * falling <= pairs
    })
}

/// Warns if `what` is about to take the first words of this side for the most frequent in vain.
pub fn warn_if_alphabetical(
    vocabulary: &Vocabulary,
    side: &str,
    what: &str,
    progress: &dyn Progress,
) {
    if is_alphabetical(vocabulary) {
        progress.warn(&format!(
            "the {side} words are in alphabetical order, but {what} takes the first words for the \
             most frequent; give a list of counts as `{side}.frequencies`, or sort the vectors by frequency"
        ));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const GERMAN: &str = "aber Affe ähnlich Apfel Ärger Baum bald-x Bär böse Brot dann Eis für \
                          Fuß Öl Ort über Ufer und Zug";

    fn holds<S: AsRef<str>>(words: impl IntoIterator<Item = S>) -> bool {
        let words: Vec<S> = words.into_iter().collect();
        is_alphabetical(&Vocabulary::from_words(words.iter().map(S::as_ref)))
    }

    /// Distinct words in no order.
    fn scrambled(count: usize) -> Vec<String> {
        (0..count).map(|row| blake3::hash(&row.to_le_bytes()).to_hex()[..12].to_owned()).collect()
    }

    #[test]
    fn any_usual_sorting_is_alphabetical() {
        let mut words: Vec<&str> = GERMAN.split(' ').collect();
        assert!(holds(&words));
        assert!(holds(["<pad>", "unk", "[CLS]", "</s>"].iter().chain(&words)));
        words.sort_unstable();
        assert!(holds(&words));
        words.sort_by_key(|word| word.to_lowercase());
        assert!(holds(&words));
        assert!(holds("а Бог вот где да ёж жук Зима и как лес мир нет он я".split(' ')));
    }

    #[test]
    fn other_orders_are_not() {
        assert!(!holds(scrambled(5000)));
        assert!(!holds(["a", "b", "c"]));
        assert!(!holds([""; 0]));
        for count in [20, 100, 1000, 30_000] {
            assert!(!holds((0..count).map(|row| format!("w{row}"))), "{count}");
        }
        // The words that were seen once are most of a corpus's, and may be sorted among themselves.
        let mut by_frequency = scrambled(5000);
        by_frequency[1500..].sort();
        assert!(!holds(by_frequency));
    }
}
