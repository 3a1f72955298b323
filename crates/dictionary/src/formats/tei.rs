//! Reading dictionaries in TEI, as FreeDict publishes them.

use std::path::Path;

use lexmap_core::details::{Details, SentencePair};
use lexmap_core::error::{Error, Result};

use super::entries::{About, Entries, LexiconEntry, LexiconWord};
use super::glosses;
use crate::languages::commonest_first;
use crate::xml::{self, Element};

const ENTRIES: [&str; 3] = ["entry", "entryFree", "superEntry"];
/// The last is the type that TEI Lex-0 uses.
const TRANSLATIONS: [&str; 3] = ["trans", "translation", "translationEquivalent"];
/// What may stand inside a word without being a part of it.
const ASIDES: [&str; 7] = ["note", "usg", "xr", "gramGrp", "gen", "pos", "lbl"];

/// What has been gathered, with what only the whole file can settle.
#[derive(Default)]
struct Gathered {
    entries: Vec<LexiconEntry>,
    /// The entries whose headwords only inherit their language from outside.
    unlabelled: Vec<usize>,
    /// Each short definition, with the number of its entry.
    definitions: Vec<(usize, Vec<LexiconWord>)>,
}

pub(crate) fn read(text: &str, path: &Path) -> Result<Entries> {
    let body = text.find("<body").map_or("", |start| &text[start..]);
    if text.contains("2001/XInclude")
        && (body.is_empty() || body.contains(":include") || body.contains("<include"))
    {
        let message = "its entries are in other files, which it names with XInclude; join them with \
                       `xmllint --xinclude`";
        return Err(Error::in_file(path, message));
    }
    let mut all = Gathered::default();
    xml::each(text, path, &ENTRIES, &mut |entry| all.gather(entry, None, &Details::default()))?;
    let Gathered { mut entries, unlabelled, definitions } = all;

    // Where most headwords state their language, the others have only been left without the label.
    if 2 * unlabelled.len() < entries.len() {
        let languages =
            entries.iter().flat_map(|entry| &entry.headwords).map(|word| word.language.as_str());
        let usual =
            commonest_first(languages).first().map_or(String::new(), |&code| code.to_owned());
        for number in unlabelled {
            entries[number].headwords.iter_mut().for_each(|word| word.language.clone_from(&usual));
        }
    }
    // Some dictionaries put their translations where others put definitions.
    if 2 * entries.iter().filter(|entry| !entry.senses.is_empty()).count() < definitions.len() {
        definitions.into_iter().for_each(|(owner, words)| entries[owner].senses.push(words));
    }
    Ok(Entries(entries))
}

impl Gathered {
    /// Reads an entry or a part of one. Its translations belong to its own forms, or else to those
    /// of the entry numbered `owner`. Examples, notes and cross-references are never entered.
    fn gather(&mut self, part: &Element, mut owner: Option<usize>, outer: &Details) -> Result<()> {
        let mut details = details_of(part);
        details.fill_from(outer);
        let (mut spellings, mut headwords) = (Vec::new(), Vec::new());
        find_spellings(part, &mut spellings);
        for orth in &spellings {
            add(orth, orth.inherited_language.clone(), &mut headwords)?;
        }
        if !headwords.is_empty() {
            owner = Some(self.entries.len());
            let inherits = |orth: &&Element| orth.inherited_language == part.inherited_language;
            let is_unlabelled = part.language().is_none() && spellings.iter().all(inherits);
            self.unlabelled.extend(owner.filter(|_| is_unlabelled));
            self.entries.push(LexiconEntry { headwords, senses: Vec::new(), ..Default::default() });
        }
        let translations = translations(part, &details)?;
        if let Some(owner) = owner.filter(|_| translations.is_empty()) {
            self.entries[owner].details.fill_from(&details);
        }
        match owner {
            _ if translations.is_empty() => {}
            Some(owner) => self.entries[owner].senses.push(translations),
            None => self.entries.push(LexiconEntry {
                headwords: Vec::new(),
                senses: vec![translations],
                ..Default::default()
            }),
        }
        for child in part.children() {
            if child.is(&["sense", "hom"]) || child.is(&ENTRIES) {
                self.gather(child, owner, &details)?;
            } else if child.is(&["re"]) {
                // A related entry, such as a compound, does not translate the headword.
                self.gather(child, None, &Details::default())?;
            } else if let Some(owner) = owner.filter(|_| child.is(&["def"])) {
                let language = child.language().unwrap_or_default();
                let word = |text| LexiconWord { language: language.clone(), text, about: None };
                // A definition that cannot be a word may well be too long for one.
                let words = glosses::translations(&child.word(&ASIDES).unwrap_or_default(), "");
                self.definitions.extend(
                    (!words.is_empty()).then(|| (owner, words.into_iter().map(word).collect())),
                );
            }
        }
        Ok(())
    }
}

/// What an entry, a sense or a translation says beside its words.
fn details_of(part: &Element) -> Details {
    let mut details = Details::default();
    let id = part.attribute("xml:id").unwrap_or_default();
    details.guid =
        id.strip_prefix("e-").filter(|guid| guid.len() == 36).unwrap_or_default().to_owned();
    let grammar =
        part.children().filter(|child| child.is(&["gramGrp"])).flat_map(Element::children);
    for child in part.children().chain(grammar) {
        let is_gram = |name: &str| child.is(&["gram"]) && child.has("type", &[name]);
        if child.is(&["pos"]) || is_gram("pos") {
            details.pos = child.prose();
        } else if child.is(&["gen"]) || is_gram("gender") {
            details.gender = child.prose();
        } else if child.is(&["usg", "def"]) && details.sense.is_empty() {
            details.sense = child.prose();
        } else if child.is(&["note", "usg", "def"]) && !child.has("type", &["origin", "confidence"])
        {
            details.remark(&child.prose());
        } else if child.is(&["cit"]) && child.has("type", &["example"]) {
            let sentence = |cit: Option<&Element>| {
                cit.and_then(|cit| cit.child("quote"))
                    .map(|quote| quote.marked("hi"))
                    .unwrap_or_default()
            };
            details.examples.push(SentencePair::of_marked([
                &sentence(Some(child)),
                &sentence(child.child("cit")),
            ]));
        }
    }
    details
}

/// P4 has `trans` or a bare `tr` where P5 has `cit`.
fn translations(part: &Element, details: &Details) -> Result<Vec<LexiconWord>> {
    let mut translations = Vec::new();
    for group in part.children().filter(|child| child.is(&["trans", "cit"])) {
        let is_typed = group.is(&["trans"]) || group.has("type", &TRANSLATIONS);
        let translates = |word: &&Element| {
            word.is(&["quote", "q", "tr"])
                && (is_typed
                    || (group.attribute("type").is_none() && word.has("type", &TRANSLATIONS)))
        };
        let mut words: Vec<_> = group.children().filter(translates).collect();
        if is_typed {
            find_spellings(group, &mut words);
        }
        let first = translations.len();
        for word in words {
            // A language that is set further out is that of the headwords.
            add(word, word.language().or_else(|| group.language()), &mut translations)?;
        }
        let note = |kind: &str| {
            group
                .children()
                .find(|child| child.is(&["note"]) && child.has("type", &[kind]))
                .map(Element::prose)
        };
        let (origin, confidence) = (
            note("origin").unwrap_or_default(),
            note("confidence").and_then(|text| text.parse().ok()),
        );
        let (mut details, own) = (details.clone(), details_of(group));
        details.remark(&own.comment);
        details.target_gender = own.gender;
        let about = About { details, origin, confidence };
        translations[first..]
            .iter_mut()
            .for_each(|word| word.about = Some(Box::new(about.clone())));
    }
    for word in part.children().filter(|child| child.is(&["tr"])) {
        add(word, word.language(), &mut translations)?;
    }
    Ok(translations)
}

/// Leaves out inflected forms, and spellings that give only an ending or another part of a word.
fn find_spellings<'e, 'a>(parent: &'e Element<'a>, found: &mut Vec<&'e Element<'a>>) {
    for child in parent.children() {
        if child.has("type", &["infl", "inflected", "paradigm"]) {
            continue;
        }
        if child.is(&["form"]) {
            find_spellings(child, found);
        } else if child.is(&["orth"]) && child.attribute("extent").is_none_or(|e| e == "full") {
            found.push(child);
        }
    }
}

fn add(element: &Element, language: Option<String>, words: &mut Vec<LexiconWord>) -> Result<()> {
    let text = element.word(&ASIDES)?;
    if !text.is_empty() {
        words.push(LexiconWord { language: language.unwrap_or_default(), text, about: None });
    }
    Ok(())
}
