//! Streaming Wiktionary's entries, as wiktextract writes them and kaikki.org publishes them.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::io::{BufRead, Read};

use hashbrown::HashMap;
use lexmap_core::error::{Error, Result, ensure};
use lexmap_core::limits::{MAX_WIKTIONARY_LINE_BYTES, MAX_WORD_BYTES};
use lexmap_core::origin::{Repairs, quoted};
use lexmap_core::progress::{Progress, Task};
use lexmap_core::sorting::Arrange;
use lexmap_io::input::Input;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::glosses;
use super::tabular::Distinct;
use crate::languages::{language_tag, normalized};
use crate::pairs::WordPair;
use crate::table::options::{Column, TableOptions};

/// Lines that are enough to tell which languages a file has most of.
const SAMPLE_LINES: u64 = 20_000;
/// Wiktionary has some thousands of languages, so a file with more is not worth a full count.
const MAX_COUNTED: usize = 100_000;

pub(crate) const BOM: &[u8] = b"\xEF\xBB\xBF";

/// A string that is borrowed from the line unless it has escapes, even inside an `Option`.
#[derive(Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

/// Every field is optional, since a line may be a redirect.
#[derive(Deserialize)]
struct WiktionaryLine<'a> {
    #[serde(borrow)]
    word: Option<Text<'a>>,
    lang_code: Option<Text<'a>>,
    /// The language's name, in the language of the edition.
    lang: Option<Text<'a>>,
    pos: Option<Text<'a>>,
    /// Most editions in other languages than English have this.
    pos_title: Option<IgnoredAny>,
    senses: Option<Vec<Sense<'a>>>,
    translations: Option<Vec<Translation<'a>>>,
}

#[derive(Deserialize)]
struct Sense<'a> {
    /// A subsense has the glosses of its parents before its own.
    #[serde(borrow)]
    glosses: Option<Vec<Text<'a>>>,
    tags: Option<Vec<Text<'a>>>,
    form_of: Option<Vec<IgnoredAny>>,
    alt_of: Option<Vec<IgnoredAny>>,
    translations: Option<Vec<Translation<'a>>>,
}

#[derive(Deserialize)]
struct Translation<'a> {
    #[serde(borrow)]
    word: Option<Text<'a>>,
    lang_code: Option<Text<'a>>,
    /// The older name of `lang_code`. A file may have both.
    code: Option<Text<'a>>,
}

fn text<'a>(field: &'a Option<Text>) -> Option<&'a str> {
    field.as_ref().map(|text| text.0.trim()).filter(|text| !text.is_empty())
}

impl Sense<'_> {
    /// Whether it only points to another word, as `plural of talo` does.
    fn is_reference(&self) -> bool {
        [&self.form_of, &self.alt_of].into_iter().flatten().any(|words| !words.is_empty())
            || self.tags.iter().flatten().any(|tag| matches!(&*tag.0, "form-of" | "alt-of"))
    }
}

type VisitPair<'a> = &'a mut dyn FnMut([&str; 2], [&str; 2]) -> Result<()>;

impl WiktionaryLine<'_> {
    /// The language of the glosses, where its script or its fields give it away.
    fn edition(&self) -> Option<&'static str> {
        let glosses = self.senses.iter().flatten().flat_map(|sense| sense.glosses.iter().flatten());
        let sample = self.lang.iter().chain(glosses).next()?;
        match sample.0.chars().find(|letter| letter.is_alphabetic())? {
            'А'..='я' => Some("ru"),
            'Ά'..='ώ' => Some("el"),
            letter if letter < '\u{370}' && self.pos_title.is_none() => Some("en"),
            _ => None,
        }
    }

    /// Gives `visit` the languages and the words of each pair, with the headword first.
    fn pairs(&self, visit: VisitPair) -> Result<()> {
        let (Some(word), Some(language)) = (text(&self.word), text(&self.lang_code)) else {
            return Ok(());
        };
        let senses = || self.senses.iter().flatten();
        let tables = [&self.translations].into_iter().chain(senses().map(|s| &s.translations));
        let mut has_table = false;
        for translation in tables.flatten().flatten() {
            has_table = true;
            let code = text(&translation.lang_code).or_else(|| text(&translation.code));
            if let (Some(code), Some(other)) = (code, text(&translation.word))
                && code != language
            {
                visit([language, code], [word, other])?;
            }
        }
        // An edition has tables of translations for its own language, in which it glosses too.
        let Some(edition) =
            self.edition().filter(|&own| !has_table && own != language && language != "mul")
        else {
            return Ok(());
        };
        for sense in senses().filter(|sense| !sense.is_reference()) {
            let Some(gloss) = sense.glosses.iter().flatten().next_back() else { continue };
            for other in glosses::translations(&gloss.0, text(&self.pos).unwrap_or_default()) {
                visit([language, edition], [word, &other])?;
            }
        }
        Ok(())
    }
}

/// Whether one of the first lines is an entry of Wiktionary.
pub(crate) fn recognizes(input: &mut Input) -> Result<bool> {
    let head = input.peek(64)?;
    if !head.strip_prefix(BOM).unwrap_or(head).trim_ascii_start().starts_with(b"{") {
        return Ok(false);
    }
    let head = input.peek(MAX_WIKTIONARY_LINE_BYTES)?;
    let lines = head.strip_prefix(BOM).unwrap_or(head).split(|&byte| byte == b'\n').take(1000);
    Ok(lines.filter_map(|line| serde_json::from_slice::<WiktionaryLine>(line).ok()).any(|entry| {
        let has_content = entry.senses.is_some() || entry.translations.is_some();
        has_content && entry.word.is_some() && entry.lang_code.is_some()
    }))
}

/// Only the pairs that are kept take memory, so the file may be of any size.
pub(crate) fn read(
    input: &mut Input,
    options: &TableOptions,
    repairs: &mut Repairs,
    progress: &dyn Progress,
) -> Result<Vec<WordPair>> {
    let named = named_languages(options)?;
    let path = input.path().to_owned();
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let task = Task::start(progress, &format!("reading {name}"), input.total_steps());

    // Senses often share a translation, so a repeated pair is no fault here.
    let (mut pairs, mut repeats) = (Distinct::default(), Repairs::default());
    let (mut wanted, mut has_others) = (named.clone(), false);
    let (mut census, mut line) = (Census::default(), Vec::new());
    for number in 1.. {
        task.advance(input.steps())?;
        let is_undecided = named.is_none() && has_others;
        if (is_undecided && number > SAMPLE_LINES) || !next_line(input, &mut line, number)? {
            break;
        }
        let json = line.strip_prefix(BOM).unwrap_or(&line).trim_ascii();
        if json.is_empty() {
            continue;
        }
        let entry: WiktionaryLine = serde_json::from_slice(json)
            .map_err(|error| Error::at_line(&path, number, broken(&error)))?;
        entry.pairs(&mut |[from, to], [word, other]| {
            if named.is_none() || pairs.pairs.is_empty() {
                census.count(from, to);
            }
            let [source, target] = wanted.get_or_insert_with(|| {
                let swapped = options.swaps_sides() == Some(true);
                (if swapped { [to, from] } else { [from, to] }).map(str::to_owned)
            });
            let is = str::eq_ignore_ascii_case;
            let words = if is(from, source) && is(to, target) {
                [word, other]
            } else if is(to, source) && is(from, target) {
                [other, word]
            } else {
                has_others = true;
                return Ok(());
            };
            if words.iter().any(|word| word.len() > MAX_WORD_BYTES) {
                repairs.note("words longer than the limit, skipped", || format!("line {number}"));
                return Ok(());
            }
            pairs.add(words, &path, &mut repeats)
        })?;
    }

    let fault = match named {
        None if has_others => "this extract of Wiktionary has more than two languages".to_owned(),
        _ if !pairs.pairs.is_empty() => return Ok(pairs.pairs),
        Some(codes) => {
            let [source, target] = codes.map(|code| quoted(&code));
            format!("no word pairs were found between {source} and {target}")
        }
        None => "no word pairs were found".to_owned(),
    };
    Err(Error::in_file(&path, format!("{fault}; {}", census.remedy())))
}

/// The two codes that `columns` gives, as Wiktionary spells them, unless it gives numbers.
fn named_languages(options: &TableOptions) -> Result<Option<[String; 2]>> {
    let codes = match &options.columns {
        Some([Column::Name(source), Column::Name(target)]) => Some(
            [source, target].map(|name| language_tag(name).unwrap_or_else(|| normalized(name))),
        ),
        _ => None,
    };
    ensure!(
        codes.as_ref().map_or(options.swaps_sides().is_some(), |[one, other]| one != other),
        "for Wiktionary, `dictionary.columns` must be two different language codes, as in \
         [en, fi], or else [1, 2] or [2, 1]"
    );
    Ok(codes)
}

/// False at the end of the file.
pub(crate) fn next_line(input: &mut Input, line: &mut Vec<u8>, number: u64) -> Result<bool> {
    line.clear();
    let read = input.by_ref().take(MAX_WIKTIONARY_LINE_BYTES as u64 + 1).read_until(b'\n', line);
    if read.map_err(|error| input.fault(error))? > MAX_WIKTIONARY_LINE_BYTES {
        let message = format!(
            "the line is longer than the limit of {MAX_WIKTIONARY_LINE_BYTES} bytes; check that \
             the file has one entry on each line"
        );
        return Err(Error::at_line(input.path(), number, message));
    }
    Ok(!line.is_empty())
}

/// serde's own message is not used, since it would quote the file and call every line the first.
pub(crate) fn broken(error: &serde_json::Error) -> String {
    if error.is_eof() {
        return "the entry is truncated; download or copy the file again".to_owned();
    }
    format!(
        "expected one JSON entry of Wiktionary on each line, but this one breaks at column {}; \
         correct or remove the line",
        error.column()
    )
}

/// How many pairs there are for each two languages, to tell someone who must choose.
#[derive(Default)]
struct Census(HashMap<String, usize>);

impl Census {
    fn count(&mut self, from: &str, to: &str) {
        let is_code = |code: &str| {
            code.len() <= 20 && code.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'-')
        };
        if self.0.len() < MAX_COUNTED && is_code(from) && is_code(to) {
            *self.0.entry(format!("[{from}, {to}]")).or_default() += 1;
        }
    }

    fn remedy(self) -> String {
        let mut counts: Vec<_> = self.0.into_iter().map(|(codes, n)| (Reverse(n), codes)).collect();
        counts.arrange();
        let commonest: Vec<String> = counts.into_iter().take(12).map(|(_, codes)| codes).collect();
        if commonest.is_empty() {
            return "no entry has a translation or a short English gloss, so give another extract"
                .to_owned();
        }
        format!(
            "set `dictionary.columns` to two language codes, in either order; the commonest here \
             are {}",
            commonest.join(", ")
        )
    }
}
