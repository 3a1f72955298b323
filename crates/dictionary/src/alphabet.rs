//! A language's alphabetical order, by Unicode's collation and the CLDR's rules for the language.

use icu_collator::options::{CollatorOptions, Strength};
use icu_collator::{Collator, CollatorBorrowed};
use icu_locale_core::Locale;
use lexmap_core::error::{Error, Result};
use lexmap_core::sorting::Arrange;
use lexmap_core::vocabulary::bare;

use crate::languages::language_tag;

pub struct Alphabet {
    words: CollatorBorrowed<'static>,
    /// It tells letters apart, and not their accents or cases.
    letters: CollatorBorrowed<'static>,
}

impl Alphabet {
    /// A `name` that is no language code gets the order that most languages share.
    pub fn of(name: &str) -> Result<Self> {
        let locale = language_tag(name).and_then(|tag| tag.parse().ok()).unwrap_or(Locale::UNKNOWN);
        let collator = |strength| {
            let mut options = CollatorOptions::default();
            options.strength = Some(strength);
            Collator::try_new((&locale).into(), options)
                .map_err(|error| Error::invalid(format!("no alphabet for {name}: {error}")))
        };
        Ok(Self { words: collator(Strength::Tertiary)?, letters: collator(Strength::Primary)? })
    }

    /// Sorts rows by headword, with `to eat` under E. The rows of one headword keep their order.
    pub fn sort<T>(&self, rows: &mut [T], headword: impl Fn(&T) -> &str) {
        rows.arrange_by_key(|row| {
            let mut key = Vec::new();
            let Ok(()) = self.words.write_sort_key_to(filed_as(headword(row)).as_str(), &mut key);
            (key, headword(row).to_owned())
        });
    }

    /// The letter that a headword stands under, unless it is the `last` one again.
    pub(crate) fn new_letter(&self, last: &str, headword: &str) -> Option<String> {
        let first =
            filed_as(headword).chars().next().filter(|first| first.is_alphabetic()).unwrap_or('#');
        let letter = first.to_uppercase().to_string();
        self.letters.compare(last, &letter).is_ne().then_some(letter)
    }
}

fn filed_as(headword: &str) -> String {
    bare(headword).trim_start_matches(|first: char| !first.is_alphanumeric()).to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_language_has_its_own_order_and_articles_do_not_count() {
        let cases = [
            ("es", "el árbol|la nube|ñu|¿qué?|zorro"),
            ("de", "Apfel|Ärger|der Baum|essen|Essen|Zug"),
            ("sv", "apa|zebra|åka|äta"),
            ("mine", "apple|to eat|Paris|zoo"),
        ];
        for (language, order) in cases {
            let mut words: Vec<&str> = order.split('|').rev().collect();
            Alphabet::of(language).unwrap().sort(&mut words, |word| word);
            assert_eq!(words.join("|"), order);
        }
        assert_eq!(Alphabet::of("de").unwrap().new_letter("A", "Ärger"), None);
        assert_eq!(Alphabet::of("es").unwrap().new_letter("N", "el ñu").unwrap(), "Ñ");
    }
}
