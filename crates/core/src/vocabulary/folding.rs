//! The spellings that lenient matching takes for one word.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use caseless::Caseless;
use hashbrown::HashMap;
use icu_properties::CodePointSetData;
use icu_properties::props::DefaultIgnorableCodePoint;
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::variants::{has_movable_tone, unified};

/// The form in which lenient matching compares words: trimmed, lower case, NFC, joined by `_`.
///
/// `Dictionary::split` hashes this form, so a change would move words between train and test.
/// Looser spellings belong in [`Leniency`].
pub fn fold(word: &str) -> String {
    // Joining files leaves byte order marks inside. A word may be nothing but an unusual space.
    let trimmed = Some(word.trim_start_matches('\u{FEFF}').trim()).filter(|rest| !rest.is_empty());
    let Some(mut folded) = trimmed.map(str::to_lowercase) else { return word.to_owned() };
    if folded.contains(char::is_whitespace) {
        folded = folded.split_whitespace().collect::<Vec<_>>().join("_");
    }
    if folded.is_ascii() || is_nfc(&folded) { folded } else { folded.nfc().collect() }
}

/// What is overlooked when [`fold`] finds no word. Each step includes those before it.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Leniency {
    /// Characters that show nothing.
    Invisible,
    /// Letters that are typed in two ways.
    Variants,
    /// Vowel points and stress marks, which dictionaries print and running text leaves out.
    OptionalMarks,
    /// The dots of `ё` and the zero-width joiners, which careful writers do use.
    OptionalSpelling,
}

impl Leniency {
    /// The strictest comes first, so that the closest spelling wins.
    pub const ALL: [Self; 4] =
        [Self::Invisible, Self::Variants, Self::OptionalMarks, Self::OptionalSpelling];

    /// The word without what this step overlooks, unless nothing would be left of it.
    pub fn strip(self, word: &str) -> Option<String> {
        let (marks, spelling) = (self >= Self::OptionalMarks, self >= Self::OptionalSpelling);
        let mut bare = String::with_capacity(word.len());
        let visible: String =
            word.chars().filter(|&character| !is_invisible(character)).nfc().collect();
        let visible = if self >= Self::Variants { unified(&visible) } else { visible };
        for character in visible.chars() {
            match character {
                '\u{200C}' | '\u{200D}' if spelling => {}
                'ё' if spelling => bare.push('е'),
                'Ё' if spelling => bare.push('Е'),
                // On a consonant or a Latin vowel, an accent makes another letter.
                '\u{300}' | '\u{301}' if marks && bare.ends_with(is_cyrillic_vowel) => {}
                _ if marks && is_optional_mark(character) => {}
                _ => bare.push(character),
            }
        }
        (!bare.trim().is_empty()).then_some(bare)
    }
}

/// Unicode's default ignorable characters, apart from the two joiners.
fn is_invisible(character: char) -> bool {
    static IGNORABLE: LazyLock<Vec<RangeInclusive<u32>>> = LazyLock::new(|| {
        CodePointSetData::new::<DefaultIgnorableCodePoint>().iter_ranges().collect()
    });
    !character.is_ascii()
        && IGNORABLE.iter().any(|range| range.contains(&character.into()))
        && !matches!(character, '\u{200C}' | '\u{200D}')
}

/// Hamza and madda are not among these, because they belong to a word's spelling.
fn is_optional_mark(character: char) -> bool {
    let code = character as u32;
    let hebrew = matches!(code, 0x591..=0x5BD | 0x5BF | 0x5C1 | 0x5C2 | 0x5C4 | 0x5C5 | 0x5C7);
    let arabic = matches!(code, 0x640 | 0x64B..=0x652 | 0x670);
    let quranic = matches!(code, 0x610..=0x61A | 0x6D6..=0x6DC | 0x6DF..=0x6E4 | 0x6EA..=0x6ED);
    let syriac = matches!(code, 0x730..=0x74A);
    hebrew || arabic || quranic || syriac
}

fn is_cyrillic_vowel(letter: char) -> bool {
    letter.to_lowercase().any(|lower| "аеёиоуыэюяіїєъ".contains(lower))
}

/// The word under Unicode's full case folding. A capital `I` gives two keys, since it stands for
/// `ı` in Turkish and for `i` elsewhere. The two small letters are never taken for each other.
pub(crate) fn caseless_keys(word: &str) -> impl Iterator<Item = String> {
    let key = |word: &str| {
        let folded: String = word.nfd().default_case_fold().collect();
        // Folding leaves the dot of `İ` behind as a mark of its own.
        fold(&folded.replace("i\u{307}", "i"))
    };
    let turkish = word.contains('I').then(|| key(&word.replace('I', "ı")));
    turkish.into_iter().chain([key(word)])
}

/// The row for each loose spelling that [`fold`] does not give: that of the closest word, and then
/// of the first.
pub(crate) fn loose_rows<'a>(words: impl Iterator<Item = &'a str>) -> HashMap<String, u32> {
    // Few words have such a spelling, and their characters tell which at little cost.
    let mut known = HashMap::new();
    let mut is_special = |character: char| match character {
        'I' | 'Σ' | '\u{300}'..='\u{36F}' => true,
        _ if character.is_ascii() => false,
        _ => *known.entry(character).or_insert_with(|| {
            let alone = character.to_string();
            let bare = Leniency::OptionalSpelling.strip(&alone);
            bare.is_none_or(|bare| caseless_keys(&bare).ne([fold(&alone)]))
        }),
    };
    let special: Vec<(&str, u32)> = words
        .zip(0..)
        .filter(|(word, _)| word.chars().any(&mut is_special) || has_movable_tone(word))
        .collect();

    let mut rows = HashMap::new();
    for leniency in Leniency::ALL {
        for &(word, row) in &special {
            let Some(bare) = leniency.strip(word) else { continue };
            if leniency == Leniency::Invisible || bare != word {
                let folded = fold(word);
                for key in caseless_keys(&bare).filter(|key| *key != folded) {
                    rows.entry(key).or_insert(row);
                }
            }
        }
    }
    rows
}

#[cfg(test)]
mod tests {
    use crate::vocabulary::{Match, Vocabulary};

    fn found<'a>(words: &[&'a str], typed: &str) -> Option<&'a str> {
        let vocabulary = Vocabulary::from_words(words.iter().copied());
        vocabulary.find(typed, Match::Lenient).map(|row| words[row as usize])
    }

    #[test]
    fn case_invisible_characters_and_optional_marks_are_overlooked_on_either_side() {
        let alike = [
            ("İstanbul", "istanbul"),
            ("i\u{307}zmir", "izmir"),
            ("Işık", "ışık"),
            ("DİYARBAKIR", "diyarbakır"),
            ("IRMAK", "ırmak"),
            ("STRASSE", "straße"),
            ("STRASSE", "Straße"),
            ("ΛΌΓΟΣ", "λόγοσ"),
            ("ﬁsh", "fish"),
            ("Wör\u{AD}ter\u{200B}", "wörter"),
            ("\u{200F}שלום\u{202C}", "שלום"),
            ("❤\u{FE0F}", "❤"),
            ("می\u{200C}روم", "میروم"),
            ("كِتَاب", "كتاب"),
            ("كتـــاب", "كتاب"),
            ("שָׁלוֹם", "שלום"),
            ("Молоко\u{301}", "молоко"),
            ("ёлка", "Елка"),
            ("ماهی", "ماهي"),
            ("کتاب", "كتاب"),
            ("oʻqituvchi", "o'qituvchi"),
            ("ng'ombe", "Ng’ombe"),
            ("țară", "ţară"),
            ("hòa", "hoà"),
            ("thủy_thủ", "thuỷ thủ"),
            ("ガス", "ｶﾞｽ"),
            ("അവൻ", "അവന്\u{200D}"),
        ];
        for (one, other) in alike {
            assert_eq!(found(&["x", one], other), Some(one));
            assert_eq!(found(&["x", other], one), Some(other));
        }
    }

    #[test]
    fn marks_that_tell_words_apart_are_kept() {
        let apart = [
            ("schön", "schon"),
            ("мой", "мои"),
            ("її", "іі"),
            ("ќе", "ке"),
            ("sınır", "sinir"),
            ("si\u{301}", "si"),
            ("काम", "कम"),
            ("कुल", "कल"),
            ("سأل", "سال"),
            ("がき", "かき"),
            ("അവന്", "അവന്\u{200D}"),
            ("على", "علي"),
            ("hòa", "hóa"),
            ("\u{200B}", "\u{AD}"),
        ];
        for (one, other) in apart {
            assert_eq!((found(&[one], other), found(&[other], one)), (None, None), "{one}");
        }
    }

    #[test]
    fn the_closest_spelling_wins() {
        assert_eq!(found(&["maße", "masse"], "MASSE"), Some("masse"));
        assert_eq!(found(&["ılık", "ilik"], "ILIK"), Some("ilik"));
        assert_eq!(found(&["tag", "Tag"], "Tag\u{200B}"), Some("Tag"));
        assert_eq!(found(&["все", "всё"], "всё\u{301}"), Some("всё"));
        assert_eq!(
            found(&["میروم", "می\u{200C}روم"], "می\u{200C}روم\u{200F}"),
            Some("می\u{200C}روم")
        );
    }
}
