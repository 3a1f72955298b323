//! Reading the Lexicon Interchange Format, which FieldWorks and WeSay export.

use std::path::Path;

use hashbrown::HashSet;
use lexmap_core::details::{Details, SentencePair};
use lexmap_core::error::Result;
use lexmap_core::sorting::Arrange;

use super::entries::{About, Entries, LexiconEntry, LexiconWord};
use crate::languages::normalized;
use crate::xml::{self, Element};

pub(crate) fn read(text: &str, path: &Path) -> Result<Entries> {
    let mut entries = Vec::new();
    xml::each(text, path, &["entry"], &mut |entry| {
        if entry.attribute("dateDeleted").is_none() {
            let mut found = LexiconEntry { headwords: headwords(entry)?, ..Default::default() };
            let mut shared = Details::default();
            shared.guid = entry.attribute("guid").unwrap_or_default().into_owned();
            shared.comment = texts(entry, &["note"]);
            found.details = shared.clone();
            gather_senses(entry, &shared, &mut found)?;
            entries.push(found);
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
    // Among equally common languages, the lexical unit's first is the lexicon's main one.
    let main = units.first().map(|unit| unit.language.clone());
    let cited: HashSet<String> = headwords.iter().map(|word| word.language.clone()).collect();
    headwords.extend(units.into_iter().filter(|unit| !cited.contains(&unit.language)));
    headwords.arrange_by_key(|word| Some(&word.language) != main.as_ref());
    Ok(headwords)
}

/// Only glosses are translations. A definition describes a word, however short it is.
fn gather_senses(parent: &Element, shared: &Details, entry: &mut LexiconEntry) -> Result<()> {
    for sense in parent.children().filter(|child| child.is(&["sense", "subsense"])) {
        let (mut glosses, mut about) = (words(sense, "gloss")?, about(sense));
        about.details.fill_from(shared);
        if glosses.is_empty() {
            entry.details.fill_from(&about.details);
        }
        glosses.iter_mut().for_each(|gloss| gloss.about = Some(Box::new(about.clone())));
        entry.senses.push(glosses);
        gather_senses(sense, shared, entry)?;
    }
    Ok(())
}

fn about(sense: &Element) -> About {
    let mut about = About::default();
    let details = &mut about.details;
    (details.sense, details.comment) = (texts(sense, &["definition"]), texts(sense, &["note"]));
    for child in sense.children() {
        if child.is(&["grammatical-info"]) {
            details.pos = child.unescaped("value");
        } else if child.is(&["trait"]) && child.has("name", &["gender"]) {
            details.gender = child.unescaped("value");
        } else if child.is(&["example"]) {
            let sentence = |parent: Option<&Element>| {
                parent
                    .and_then(|own| own.child("form")?.child("text"))
                    .map(|text| text.marked("span"))
                    .unwrap_or_default()
            };
            details.examples.push(SentencePair::of_marked([
                &sentence(Some(child)),
                &sentence(child.child("translation")),
            ]));
        } else if child.is(&["field"]) {
            let text = child.prose();
            match &*child.attribute("type").unwrap_or_default() {
                "origin" => about.origin = text,
                "confidence" => about.confidence = text.parse().ok(),
                "sense" => details.sense = text,
                "gloss-gender" => details.target_gender = text,
                _ => {}
            }
        }
    }
    about
}

/// The text of the children with these names, in every language.
fn texts(parent: &Element, names: &[&str]) -> String {
    let forms = parent.children().filter(|child| child.is(names)).flat_map(Element::children);
    Vec::from_iter(forms.map(Element::prose).filter(|text| !text.is_empty())).join("; ")
}

/// The text and the language of each child with this name.
fn words(parent: &Element, name: &str) -> Result<Vec<LexiconWord>> {
    let mut words = Vec::new();
    for form in parent.children().filter(|child| child.is(&[name])) {
        let language = normalized(&form.attribute("lang").unwrap_or_default());
        let text = form.word(&["annotation", "trait"])?;
        // The text of a recording is the name of its file.
        if !text.is_empty() && !language.ends_with("-audio") {
            words.push(LexiconWord { language, text, about: None });
        }
    }
    Ok(words)
}
