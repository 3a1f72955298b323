//! Reading dictionaries in TEI, as FreeDict publishes them.

use std::path::Path;

use lexmap_core::error::Result;

use super::entries::{Entries, LexiconEntry, LexiconWord};
use crate::xml::{self, Element};

const ENTRIES: [&str; 3] = ["entry", "entryFree", "superEntry"];
/// The last is the type that TEI Lex-0 uses.
const TRANSLATIONS: [&str; 3] = ["trans", "translation", "translationEquivalent"];
/// What may stand inside a word without being a part of it.
const ASIDES: [&str; 7] = ["note", "usg", "xr", "gramGrp", "gen", "pos", "lbl"];

pub(crate) fn read(text: &str, path: &Path) -> Result<Entries> {
    let mut entries = Vec::new();
    xml::each(text, path, &ENTRIES, &mut |entry| gather(entry, None, &mut entries))?;
    Ok(Entries(entries))
}

/// Reads an entry or a part of one. Its translations belong to its own forms, or else to those of
/// the entry numbered `owner`. Examples, notes and cross-references are never entered.
fn gather(part: &Element, mut owner: Option<usize>, entries: &mut Vec<LexiconEntry>) -> Result<()> {
    let mut spellings = Vec::new();
    find_spellings(part, &mut spellings);
    let mut headwords = Vec::new();
    for orth in spellings {
        add(orth, orth.inherited_language.clone(), &mut headwords)?;
    }
    if !headwords.is_empty() {
        owner = Some(entries.len());
        entries.push(LexiconEntry { headwords, senses: Vec::new() });
    }

    let mut translations = Vec::new();
    for group in part.children().filter(|child| is_translation(child)) {
        let mut words: Vec<_> = group.children().filter(|c| c.is(&["quote", "q", "tr"])).collect();
        find_spellings(group, &mut words);
        for word in words {
            // A language that is set further out is that of the headwords.
            add(word, word.language().or_else(|| group.language()), &mut translations)?;
        }
    }
    for word in part.children().filter(|child| child.is(&["tr"])) {
        add(word, word.language(), &mut translations)?;
    }
    if !translations.is_empty() {
        match owner {
            Some(owner) => entries[owner].senses.push(translations),
            None => {
                entries.push(LexiconEntry { headwords: Vec::new(), senses: vec![translations] })
            }
        }
    }

    for child in part.children() {
        if child.is(&["sense", "hom"]) || child.is(&ENTRIES) {
            gather(child, owner, entries)?;
        } else if child.is(&["re"]) {
            // A related entry, such as a compound, does not translate the headword.
            gather(child, None, entries)?;
        }
    }
    Ok(())
}

/// P4 has `trans` where P5 has `cit`.
fn is_translation(element: &Element) -> bool {
    element.is(&["trans"]) || (element.is(&["cit"]) && element.has("type", &TRANSLATIONS))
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
        words.push(LexiconWord { language: language.unwrap_or_default(), text });
    }
    Ok(())
}
