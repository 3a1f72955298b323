//! The forms and the grammar in Wiktionary's entries, as wiktextract writes them.

use lexmap_core::error::{Error, Result};
use lexmap_core::origin::quoted;
use lexmap_core::progress::{Progress, Task};
use lexmap_io::input::Input;
use serde::Deserialize;

use super::{Analysis, Counted};
use crate::formats::wiktionary::{BOM, broken, next_line};
use crate::languages::{is_language, language_tag};

/// A form with one of these tags is a heading of its table, or another word.
const NO_FORMS: &str = "table-tags inflection-template class romanization auxiliary diminutive augmentative \
    abbreviation obsolete archaic dialectal misspelling";

#[derive(Deserialize, Default)]
#[serde(default)]
struct Line {
    word: String,
    lang_code: String,
    pos: String,
    tags: Vec<String>,
    forms: Vec<Form>,
    senses: Vec<Sense>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct Form {
    #[serde(alias = "word")]
    form: String,
    tags: Vec<String>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct Sense {
    tags: Vec<String>,
    form_of: Vec<Form>,
}

fn is_form(tags: &[String]) -> bool {
    !tags.iter().any(|tag| NO_FORMS.split(' ').any(|other| other == tag))
}

/// Of a file with several languages, the one that `name` stands for is read.
pub(super) fn read(
    input: &mut Input,
    name: &str,
    found: &mut Counted,
    progress: &dyn Progress,
) -> Result<()> {
    let path = input.path().to_owned();
    let task = Task::start(progress, "reading lemmas", input.total_steps());
    let (mut line, mut code, is_named) = (Vec::new(), String::new(), language_tag(name).is_some());
    for number in 1.. {
        task.advance(input.steps())?;
        if !next_line(input, &mut line, number)? {
            break;
        }
        let json = line.strip_prefix(BOM).unwrap_or(&line).trim_ascii();
        let parsed = (!json.is_empty()).then(|| serde_json::from_slice::<Line>(json)).transpose();
        let entry = parsed
            .map_err(|error| Error::at_line(&path, number, broken(&error)))?
            .unwrap_or_default();
        if entry.word.is_empty() || (is_named && !is_language(name, &entry.lang_code)) {
            continue;
        }
        if !is_named && !code.is_empty() && code != entry.lang_code {
            let codes = [&code, &entry.lang_code].map(|code| quoted(code)).join(" and ");
            let message = format!(
                "it has words in {codes}; choose one by giving its code as the side's `name`"
            );
            return Err(Error::at_line(&path, number, message));
        }
        entry.add_to(found);
        code = entry.lang_code;
    }
    Ok(())
}

impl Line {
    fn add_to(&self, found: &mut Counted) {
        let mut is_lemma = false;
        for sense in self.senses.iter().filter(|sense| is_form(&sense.tags)) {
            match sense.form_of.first() {
                Some(lemma) => found.add(Analysis::new(&self.word, &lemma.form, [])),
                None => {
                    let tags = [&self.pos].into_iter().chain(&self.tags).chain(&sense.tags);
                    found.add(Analysis::new(&self.word, &self.word, tags.map(String::as_str)));
                    is_lemma = true;
                }
            }
        }
        // A noun of another gender, as `perra` is beside `perro`, has an entry of its own.
        let is_counterpart =
            |tags: &[String]| self.pos == "noun" && tags.iter().any(|tag| tag.ends_with("ine"));
        for Form { form, tags } in self.forms.iter().filter(|_| is_lemma) {
            if is_form(tags)
                && !is_counterpart(tags)
                && form.starts_with(char::is_alphabetic)
                && !form.contains(' ')
            {
                found.add(Analysis::new(form, &self.word, []));
            }
        }
    }
}
