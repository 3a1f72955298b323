//! Reading TermBase eXchange, the XML that translation tools share glossaries in.

use std::path::Path;

use lexmap_core::error::{Error, Result};
use lexmap_core::origin::{Repairs, quoted};

use super::entries::About;
use super::tabular::Distinct;
use crate::languages::{commonest_first, covers, listed, normalized};
use crate::xml::{self, Element};
use crate::{Column, Dictionary, TableOptions};

/// The statuses of terms that must not be used. TBX-Basic adds `Term-admn-sts` to the first two.
const REJECTED: [&str; 4] = ["deprecated", "superseded", "notrecommended", "obsolete"];
const STATUS_TYPES: [&str; 3] = ["administrativeStatus", "normativeAuthorization", "usageStatus"];

/// One concept's terms in one language.
struct Terms {
    /// In lower case, with hyphens.
    language: String,
    terms: Vec<Term>,
}

struct Term {
    text: String,
    about: About,
}

/// Pairs the two commonest languages, unless `columns` chooses others.
pub(crate) fn read(
    text: &str,
    options: &TableOptions,
    path: &Path,
    repairs: &mut Repairs,
) -> Result<Dictionary> {
    let entries = entries(text, path, repairs)?;
    let Some(usual) = usual_languages(&entries) else {
        let message = "this XML has no TBX entry with two languages; export it as TBX or CSV";
        return Err(Error::in_file(path, message));
    };
    let columns = options.columns.clone().unwrap_or([Column::Number(1), Column::Number(2)]);
    let languages = columns.each_ref().map(|column| match column {
        Column::Name(name) => Some(normalized(name)),
        Column::Number(number) => usual.get(number.wrapping_sub(1)).map(|&name| name.to_owned()),
    });
    let is_there =
        |wanted: &&String| entries.iter().flatten().any(|set| covers(wanted, &set.language));
    let [Some(first), Some(second)] =
        languages.each_ref().map(|name| name.as_ref().filter(is_there))
    else {
        let message = format!(
            "`dictionary.columns` names a language that is not here; choose two of {}",
            listed(&usual)
        );
        return Err(Error::in_file(path, message));
    };

    let mut pairs = Distinct::default();
    for entry in &entries {
        let [sources, targets] =
            [(0, first, second), (1, second, first)].map(|(side, own, other)| {
                let chosen = |(set, place): &(&Terms, usize)| match columns[side] {
                    // Two spaces of one language differ only by their place.
                    Column::Number(number) if own == other => *place == number,
                    // Beside `en-GB`, `en` stands for the other regions.
                    _ => {
                        covers(own, &set.language)
                            && !(other.len() > own.len() && covers(other, &set.language))
                    }
                };
                entry
                    .iter()
                    .zip(1..)
                    .filter(chosen)
                    .flat_map(|(set, _)| &set.terms)
                    .collect::<Vec<_>>()
            });
        if sources.is_empty() || targets.is_empty() {
            let term = entry.iter().flat_map(|set| &set.terms).next();
            repairs.note("entries without both words, skipped", || {
                quoted(term.map_or("", |t| &t.text))
            });
        }
        for source in sources {
            for target in &targets {
                let mut about = target.about.clone();
                about.details.target_gender = std::mem::take(&mut about.details.gender);
                about.details.fill_from(&source.about.details);
                about.origin = if source.about.origin.is_empty() {
                    about.origin
                } else {
                    source.about.origin.clone()
                };
                about.offer([&source.text, &target.text], &mut pairs, path)?;
            }
        }
    }
    Ok(Dictionary {
        languages: Some([first, second].map(String::clone)),
        ..pairs.into_dictionary()
    })
}

/// The languages, the two commonest first. Regions count only in a file of one language.
fn usual_languages<'a>(entries: &'a [Vec<Terms>]) -> Option<Vec<&'a str>> {
    let codes =
        |entry: &'a Vec<Terms>| entry.iter().filter_map(|set| set.language.split('-').next());
    let entries_of_two = || entries.iter().filter(|entry| entry.len() >= 2);
    let mut languages = commonest_first(entries_of_two().flat_map(codes));
    // How common they are says nothing of which is the source.
    if let [first, second, ..] = languages[..]
        && entries_of_two().flat_map(codes).find(|code| [first, second].contains(code))
            == Some(second)
    {
        languages.swap(0, 1);
    }
    let without_regions = Some(languages).filter(|all| all.len() >= 2);
    without_regions.or_else(|| {
        let entry = entries.iter().find(|entry| entry.len() >= 2)?;
        Some(entry.iter().map(|set| set.language.as_str()).collect())
    })
}

/// Takes the element names of both TBX 2008 and TBX 2019.
fn entries(text: &str, path: &Path, repairs: &mut Repairs) -> Result<Vec<Vec<Terms>>> {
    let mut entries = Vec::new();
    xml::each(text, path, &["termEntry", "conceptEntry"], &mut |entry| {
        let mut sets = Vec::new();
        for set in entry.children().filter(|child| child.is(&["langSet", "langSec"])) {
            let mut terms = Vec::new();
            gather(set, &mut terms, &mut false, repairs)?;
            sets.push(Terms { language: set.language().unwrap_or_default(), terms });
        }
        entries.push(sets);
        Ok(())
    })?;
    Ok(entries)
}

/// A status follows its term, at a depth that depends on the dialect. `open` says that the last of
/// `terms` is the one that a status would be about.
fn gather(
    parent: &Element,
    terms: &mut Vec<Term>,
    open: &mut bool,
    repairs: &mut Repairs,
) -> Result<()> {
    for child in parent.children() {
        let is_status = child.is(&["administrativeStatus"])
            || (child.is(&["termNote"]) && child.has("type", &STATUS_TYPES));
        if child.is(&["term"]) {
            let term = child.text(&[])?;
            *open = !term.is_empty();
            terms.extend(open.then_some(Term { text: term, about: About::default() }));
        } else if child.is(&["note", "termNote", "descrip"]) && !is_status {
            if let Some(term) = terms.last_mut().filter(|_| *open) {
                describe(&mut term.about, child);
            }
        } else if is_status {
            let status = child.text(&[])?.to_lowercase();
            if REJECTED.iter().any(|rejected| status.starts_with(rejected))
                && std::mem::take(open)
                && let Some(term) = terms.pop()
            {
                repairs.note("deprecated terms, skipped", || quoted(&term.text));
            }
        } else {
            *open &= !child.is(&["tig", "ntig", "termSec"]);
            gather(child, terms, open, repairs)?;
        }
    }
    Ok(())
}

fn describe(about: &mut About, element: &Element) {
    let text = element.prose();
    match &*element.attribute("type").unwrap_or_default() {
        "partOfSpeech" => about.details.pos = text,
        "grammaticalGender" => about.details.gender = text,
        "explanation" | "definition" => about.details.sense = text,
        // The note is lexmap's own if it begins as those of its exports do.
        "" if text.starts_with("rank ") => {
            let figure = |name: &str| text.split(", ").find_map(|part| part.strip_prefix(name));
            about.origin = figure("origin ")
                .or(figure("cosine ").map(|_| "induced"))
                .unwrap_or_default()
                .to_owned();
            about.confidence = figure("confidence ").and_then(|figure| figure.parse().ok());
        }
        "" => about.details.remark(&text),
        _ => {}
    }
}
