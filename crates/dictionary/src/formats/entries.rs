//! From headwords and their senses, in any number of languages, to the pairs of two languages.

use std::path::Path;

use hashbrown::HashSet;
use lexmap_core::error::{Error, Result};
use lexmap_core::origin::{Repairs, quoted};

use super::tabular::Distinct;
use crate::languages::{covers, language_tag, listed, normalized};
use crate::pairs::WordPair;
use crate::table::options::{Column, TableOptions};

pub(crate) struct LexiconWord {
    /// Normalized. It is empty where the file does not say, and the word then suits any language.
    pub language: String,
    pub text: String,
}

#[derive(Default)]
pub(crate) struct LexiconEntry {
    pub headwords: Vec<LexiconWord>,
    /// The translations of each sense.
    pub senses: Vec<Vec<LexiconWord>>,
}

pub(crate) struct Entries(pub Vec<LexiconEntry>);

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Headword,
    Translation,
}

/// The words that make one side of the pairs.
#[derive(PartialEq)]
struct Choice<'a> {
    role: Role,
    /// Empty if the file names no language for this role.
    languages: Vec<&'a str>,
}

impl Choice<'_> {
    fn words<'w>(&self, words: &'w [LexiconWord]) -> Vec<&'w str> {
        let suits = |word: &&LexiconWord| {
            word.language.is_empty() || self.languages.contains(&word.language.as_str())
        };
        words.iter().filter(suits).map(|word| word.text.as_str()).collect()
    }
}

/// The languages of a file, in the order in which they appear.
struct Languages<'a> {
    headwords: Vec<&'a str>,
    translations: Vec<&'a str>,
}

impl Entries {
    /// Pairs the first language of the headwords with the first of the translations, unless
    /// `columns` chooses others.
    pub fn pairs(
        &self,
        options: &TableOptions,
        path: &Path,
        repairs: &mut Repairs,
        advice: &mut Vec<String>,
    ) -> Result<Vec<WordPair>> {
        let languages = Languages {
            headwords: languages_of(&mut self.0.iter().flat_map(|entry| &entry.headwords)),
            translations: languages_of(&mut self.0.iter().flat_map(|e| &e.senses).flatten()),
        };
        let columns = options.columns.clone().unwrap_or([Column::Number(1), Column::Number(2)]);
        let Some(sides) = languages.choose(&columns) else {
            return Err(Error::in_file(path, languages.refusal()));
        };
        if options.swaps_sides().is_some() {
            advice.extend(languages.advice());
        }

        // Senses often share a translation, so a repeated pair is no fault here.
        let (mut pairs, mut repeats) = (Distinct::default(), Repairs::default());
        for entry in &self.0 {
            let headwords = sides.each_ref().map(|side| side.words(&entry.headwords));
            let mut paired = false;
            for sense in &entry.senses {
                let translations = sides.each_ref().map(|side| side.words(sense));
                let [sources, targets] = [0, 1].map(|side| match sides[side].role {
                    Role::Headword => &headwords[side],
                    Role::Translation => &translations[side],
                });
                for target in targets {
                    for source in sources {
                        pairs.add([source, target], path, &mut repeats)?;
                        paired = true;
                    }
                }
            }
            if !paired {
                let word = entry.headwords.iter().chain(entry.senses.iter().flatten()).next();
                let shown = || quoted(word.map_or("", |word| &word.text));
                repairs.note("entries without both words, skipped", shown);
            }
        }
        Ok(pairs.pairs)
    }
}

fn languages_of<'a>(words: &mut dyn Iterator<Item = &'a LexiconWord>) -> Vec<&'a str> {
    let mut seen = HashSet::new();
    let languages = words.map(|word| word.language.as_str());
    languages.filter(|language| !language.is_empty() && seen.insert(*language)).collect()
}

impl<'a> Languages<'a> {
    fn choose(&self, columns: &[Column; 2]) -> Option<[Choice<'a>; 2]> {
        use Role::{Headword, Translation};
        let named = columns.iter().any(|column| matches!(column, Column::Name(_)));
        let roles =
            [[Headword, Translation], [Translation, Headword], [Translation; 2], [Headword; 2]];
        roles.into_iter().find_map(|[first, second]| {
            let sides = [self.pick(&columns[0], first)?, self.pick(&columns[1], second)?];
            // A name cannot tell the sides apart in a file that labels neither.
            let blind = named && sides.iter().all(|side| side.languages.is_empty());
            (sides[0] != sides[1] && !blind).then_some(sides)
        })
    }

    /// Column 1 is the headwords, and further numbers are the languages of the translations.
    fn pick(&self, column: &Column, role: Role) -> Option<Choice<'a>> {
        let (known, first_number) = match role {
            Role::Headword => (&self.headwords, 1),
            Role::Translation => (&self.translations, 2),
        };
        let languages = match column {
            Column::Number(number) if *number == first_number => {
                known.first().copied().into_iter().collect()
            }
            Column::Number(number) if role == Role::Translation => {
                vec![*known.get(number.checked_sub(first_number)?)?]
            }
            Column::Number(_) => return None,
            Column::Name(_) if known.is_empty() => Vec::new(),
            Column::Name(name) => Some(called(name, known)).filter(|found| !found.is_empty())?,
        };
        Some(Choice { role, languages })
    }

    fn refusal(&self) -> String {
        let numbers = "[1, 2] for headwords and their translations, or [2, 1] for the reverse";
        let all = [&self.headwords[..], &self.translations[..]].concat();
        let codes = match all[..] {
            [] => ", since this file has no language codes".to_owned(),
            _ => format!(", or choose two of {}", listed(&all)),
        };
        format!("`dictionary.columns` does not name two languages here; give {numbers}{codes}")
    }

    /// Names the languages that were passed over, if any were.
    fn advice(&self) -> Option<String> {
        let both = [&self.headwords, &self.translations];
        let others: Vec<&str> = both.iter().flat_map(|all| all.iter().skip(1)).copied().collect();
        let read: Vec<&str> = both.iter().filter_map(|all| all.first()).copied().collect();
        (!others.is_empty()).then(|| {
            format!(
                "the words in {} are read; `dictionary.columns` can choose {}",
                listed(&read),
                listed(&others)
            )
        })
    }
}

/// The very code if the file has it, since `seh` does not mean `seh-fonipa` too. Otherwise `en`
/// stands for `eng` and for the regions of `en`.
fn called<'a>(name: &str, known: &[&'a str]) -> Vec<&'a str> {
    let name = normalized(name);
    if let Some(&exact) = known.iter().find(|code| **code == name) {
        return vec![exact];
    }
    let tag = language_tag(&name);
    let fits = |code: &&str| covers(&name, code) || (tag.is_some() && language_tag(code) == tag);
    known.iter().copied().filter(fits).collect()
}
