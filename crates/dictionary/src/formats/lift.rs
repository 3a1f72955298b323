//! Reading the Lexicon Interchange Format, which FieldWorks and WeSay export.

use std::path::Path;

use hashbrown::HashSet;
use lexmap_core::error::Result;

use super::entries::{Entries, LexiconEntry, LexiconWord};
use crate::languages::normalized;
use crate::xml::{self, Element};

pub(crate) fn read(text: &str, path: &Path) -> Result<Entries> {
    let mut entries = Vec::new();
    xml::each(text, path, &["entry"], &mut |entry| {
        if entry.attribute("dateDeleted").is_none() {
            let mut senses = Vec::new();
            gather_senses(entry, &mut senses)?;
            entries.push(LexiconEntry { headwords: headwords(entry)?, senses });
        }
        Ok(())
    })?;
    Ok(Entries(entries))
}

/// The lexical unit may be a bare stem, so a citation form replaces it in that form's language.
fn headwords(entry: &Element) -> Result<Vec<LexiconWord>> {
    let forms = |name| match entry.children().find(|child| child.is(&[name])) {
        Some(parent) => words(parent, "form"),
        None => Ok(Vec::new()),
    };
    let (mut headwords, units) = (forms("citation")?, forms("lexical-unit")?);
    // The lexical unit sets the order, because its first language is the lexicon's main one.
    let main = units.first().map(|unit| unit.language.clone());
    let cited: HashSet<String> = headwords.iter().map(|word| word.language.clone()).collect();
    headwords.extend(units.into_iter().filter(|unit| !cited.contains(&unit.language)));
    headwords.sort_by_key(|word| Some(&word.language) != main.as_ref());
    Ok(headwords)
}

/// Only glosses are translations. A definition describes a word, however short it is.
fn gather_senses(parent: &Element, senses: &mut Vec<Vec<LexiconWord>>) -> Result<()> {
    for sense in parent.children().filter(|child| child.is(&["sense", "subsense"])) {
        senses.push(words(sense, "gloss")?);
        gather_senses(sense, senses)?;
    }
    Ok(())
}

/// The text and the language of each child with this name.
fn words(parent: &Element, name: &str) -> Result<Vec<LexiconWord>> {
    let mut words = Vec::new();
    for form in parent.children().filter(|child| child.is(&[name])) {
        let language = normalized(&form.attribute("lang").unwrap_or_default());
        let text = form.word(&["annotation", "trait"])?;
        // The text of a recording is the name of its file.
        if !text.is_empty() && !language.ends_with("-audio") {
            words.push(LexiconWord { language, text });
        }
    }
    Ok(words)
}
