//! From headwords and their senses, in any number of languages, to the pairs of two languages.

use std::path::Path;

use lexmap_core::details::Details;
use lexmap_core::error::{Error, Result};
use lexmap_core::origin::{Repairs, quoted};

use super::tabular::Distinct;
use crate::Dictionary;
use crate::languages::{commonest_first, covers, language_tag, listed, normalized};
use crate::table::options::{Column, TableOptions};

#[derive(Default)]
pub(crate) struct LexiconWord {
    /// Normalized. It is empty where the file does not say, and the word then suits any language.
    pub language: String,
    pub text: String,
    /// For a translation, what its sense says.
    pub about: Option<Box<About>>,
}

#[derive(Clone, Default)]
pub(crate) struct About {
    pub details: Details,
    /// It is `induced` if lexmap proposed the translation, and nobody has accepted it.
    pub origin: String,
    pub confidence: Option<f32>,
}

impl About {
    /// Adds the pair with all of this.
    pub fn offer(&self, words: [&str; 2], pairs: &mut Distinct, path: &Path) -> Result<()> {
        // Senses often share a translation, so a repeated pair is no fault here.
        pairs.offer(words, self.origin == "induced", path, &mut Repairs::default())?;
        pairs.note(words, &self.details);
        pairs.describe(words, &self.origin, self.confidence);
        Ok(())
    }
}

#[derive(Default)]
pub(crate) struct LexiconEntry {
    pub headwords: Vec<LexiconWord>,
    /// The translations of each sense.
    pub senses: Vec<Vec<LexiconWord>>,
    /// What its senses say, if none of them has a translation.
    pub details: Details,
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
    fn words<'w>(&self, words: &'w [LexiconWord]) -> Vec<&'w LexiconWord> {
        let suits = |word: &&LexiconWord| {
            word.language.is_empty() || self.languages.contains(&word.language.as_str())
        };
        words.iter().filter(suits).collect()
    }
}

/// The languages of a file, the commonest first.
struct Languages<'a> {
    headwords: Vec<&'a str>,
    translations: Vec<&'a str>,
}

impl Entries {
    /// Pairs the commonest language of the headwords with that of the translations, unless
    /// `columns` chooses others.
    pub fn pairs(
        &self,
        options: &TableOptions,
        path: &Path,
        repairs: &mut Repairs,
        advice: &mut Vec<String>,
    ) -> Result<Dictionary> {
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

        let mut pairs = Distinct::default();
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
                        let mut about = target
                            .about
                            .as_deref()
                            .or(source.about.as_deref())
                            .cloned()
                            .unwrap_or_default();
                        if sides[0].role == Role::Translation {
                            about.details.reverse();
                        }
                        about.offer([&source.text, &target.text], &mut pairs, path)?;
                        paired = true;
                    }
                }
            }
            if let Some(word) = headwords[0]
                .first()
                .filter(|_| !paired && options.keeps_all && sides[0].role == Role::Headword)
            {
                pairs.note([&word.text, ""], &entry.details);
            } else if !paired {
                let word = entry.headwords.iter().chain(entry.senses.iter().flatten()).next();
                let shown = || quoted(word.map_or("", |word| &word.text));
                repairs.note("entries without both words, skipped", shown);
            }
        }
        let [source, target] =
            sides.map(|side| side.languages.first().map(|&code| code.to_owned()));
        Ok(Dictionary { languages: source.zip(target).map(Into::into), ..pairs.into_dictionary() })
    }
}

fn languages_of<'a>(words: &mut dyn Iterator<Item = &'a LexiconWord>) -> Vec<&'a str> {
    commonest_first(
        words.map(|word| word.language.as_str()).filter(|language| !language.is_empty()),
    )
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
