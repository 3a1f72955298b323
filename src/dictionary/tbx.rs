//! Reading TermBase eXchange, the XML that translation tools share glossaries in.

use std::path::Path;

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::Event;

use super::pairs::Distinct;
use super::{Column, Pair, TableOptions};
use crate::error::{Error, Result};
use crate::input::{Repairs, quoted};

/// The statuses of terms that must not be used. TBX-Basic adds `Term-admn-sts` to the first two.
const REJECTED: [&str; 4] = ["deprecated", "superseded", "notrecommended", "obsolete"];
const STATUS_TYPES: [&str; 3] = ["administrativeStatus", "normativeAuthorization", "usageStatus"];

/// One concept's terms in one language.
struct Terms {
    /// In lower case, with hyphens.
    language: String,
    terms: Vec<String>,
}

pub(super) fn recognizes(text: &str) -> bool {
    let opens = |text: &str, starts: &[&str]| starts.iter().any(|start| text.starts_with(start));
    // These openings could be words too, so the root element must follow.
    let has_root = || ["martif", "tbx"].iter().any(|root| text.contains(&format!("</{root}>")));
    opens(text.trim_start_matches('\n'), &["<?xml ", "<martif", "<tbx ", "<tbx>", "<!DOCTYPE "])
        || (opens(text.trim_start(), &["<?xml", "<!", "<martif", "<tbx"]) && has_root())
}

/// Pairs the first two languages that an entry has, unless `columns` chooses others.
pub(super) fn read(
    text: &str,
    options: &TableOptions,
    path: &Path,
    repairs: &mut Repairs,
) -> Result<Vec<Pair>> {
    let entries = entries(text, path, repairs)?;
    let Some(usual) = usual_languages(&entries) else {
        let message = "this XML has no TBX entry with two languages; export it as TBX or CSV";
        return Err(Error::in_file(path, message));
    };
    let columns = options.columns.clone().unwrap_or([Column::Number(1), Column::Number(2)]);
    let languages = columns.each_ref().map(|column| match column {
        Column::Name(name) => Some(tag(name)),
        Column::Number(number) => usual.get(number.wrapping_sub(1)).map(|&name| name.to_owned()),
    });
    let is_there =
        |wanted: &&String| entries.iter().flatten().any(|set| covers(wanted, &set.language));
    let [Some(first), Some(second)] =
        languages.each_ref().map(|name| name.as_ref().filter(is_there))
    else {
        let names: Vec<String> = usual.iter().take(30).map(|name| quoted(name)).collect();
        let message = format!(
            "`dictionary.columns` names a language that is not here; choose two of {}",
            names.join(", ")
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
            repairs.note("entries without both words, skipped", || quoted(term.map_or("", |t| t)));
        }
        for source in sources {
            targets.iter().try_for_each(|target| pairs.add([source, target], path, repairs))?;
        }
    }
    Ok(pairs.pairs)
}

fn tag(name: &str) -> String {
    name.trim().to_lowercase().replace('_', "-")
}

/// `en` covers `en-us`, but not `eng`.
fn covers(wanted: &str, tag: &str) -> bool {
    tag.strip_prefix(wanted).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
}

/// The languages of the first entry that has two. Regions count only in a file of one language.
fn usual_languages(entries: &[Vec<Terms>]) -> Option<Vec<&str>> {
    let without_regions = entries.iter().find_map(|entry| {
        let mut seen = hashbrown::HashSet::new();
        let languages = entry.iter().filter_map(|set| set.language.split('-').next());
        Some(languages.filter(|name| seen.insert(*name)).collect::<Vec<_>>())
            .filter(|all| all.len() >= 2)
    });
    without_regions.or_else(|| {
        let entry = entries.iter().find(|entry| entry.len() >= 2)?;
        Some(entry.iter().map(|set| set.language.as_str()).collect())
    })
}

/// Takes the element names of both TBX 2008 and TBX 2019.
fn entries(text: &str, path: &Path, repairs: &mut Repairs) -> Result<Vec<Vec<Terms>>> {
    let mut reader = Reader::from_str(text);
    let broken = |at: u64, why: &dyn std::fmt::Display| {
        let line = text.bytes().take(at as usize).filter(|&byte| byte == b'\n').count() as u64;
        Error::at_line(path, line + 1, format!("the XML is broken ({why}); export it again"))
    };
    let mut entries: Vec<Vec<Terms>> = Vec::new();
    // The text of the open term or status, and whether the latest term was kept.
    let (mut term, mut kept, mut depth) = (None::<String>, false, 0_usize);
    loop {
        let at = reader.buffer_position();
        match (reader.read_event().map_err(|error| broken(at, &error))?, &mut term) {
            (Event::Start(tag), _) => {
                depth += 1;
                match (tag.local_name().as_ref(), entries.last_mut()) {
                    ("termEntry" | "conceptEntry", _) => entries.push(Vec::new()),
                    ("langSet" | "langSec", Some(entry)) => {
                        let language = tag.try_get_attribute("xml:lang").ok().flatten();
                        let language = language.map(|name| self::tag(&name.value));
                        entry.push(Terms { language: language.unwrap_or_default(), terms: vec![] });
                    }
                    ("tig" | "ntig" | "termSec", _) => kept = false,
                    ("term" | "administrativeStatus", _) => term = Some(String::new()),
                    ("termNote", _) => {
                        let kind = tag.try_get_attribute("type").ok().flatten();
                        if kind.is_some_and(|kind| STATUS_TYPES.contains(&&*kind.value)) {
                            term = Some(String::new());
                        }
                    }
                    _ => {}
                }
            }
            (Event::Text(text), Some(term)) => term.push_str(&text),
            (Event::CData(text), Some(term)) => term.push_str(&text),
            (Event::GeneralRef(name), Some(term)) => {
                let reference = format!("&{};", &*name);
                term.push_str(&unescape(&reference).map_err(|error| broken(at, &error))?);
            }
            (Event::End(tag), _) => {
                depth = depth.saturating_sub(1);
                let name = tag.local_name();
                let ends = ["term", "termNote", "administrativeStatus"].contains(&name.as_ref());
                let ended = term.take_if(|_| ends);
                let word = ended.as_deref().map_or("", |word| word.trim_matches([' ', '\t', '\n']));
                let set = entries.last_mut().and_then(|entry| entry.last_mut());
                let Some(set) = set.filter(|_| !word.is_empty()) else { continue };
                if name.as_ref() == "term" {
                    set.terms.push(word.to_owned());
                    kept = true;
                } else if REJECTED.iter().any(|status| word.to_lowercase().starts_with(status))
                    && std::mem::take(&mut kept)
                    && let Some(term) = set.terms.pop()
                {
                    repairs.note("deprecated terms, skipped", || quoted(&term));
                }
            }
            (Event::Eof, _) if depth > 0 => return Err(broken(at, &"the file is truncated")),
            (Event::Eof, _) => return Ok(entries),
            _ => {}
        }
    }
}
