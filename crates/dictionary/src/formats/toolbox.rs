//! Reading the Standard Format of Toolbox and Shoebox, with the markers of the Multi-Dictionary Formatter.

use super::entries::{About, Entries, LexiconEntry, LexiconWord};
use super::glosses;

/// The markers of glosses, and the languages that `columns` knows them by.
const GLOSSES: [(&str, &str); 3] = [("ge", "en"), ("gn", "national"), ("gr", "regional")];

pub(crate) fn recognizes(text: &str) -> bool {
    let first = text.trim_start();
    first.starts_with("\\_sh ")
        || (first.starts_with('\\') && fields(text).take(20).any(|f| f.0 == "lx"))
}

/// Each marker with its text, which may run over several lines.
fn fields(text: &str) -> impl Iterator<Item = (&str, String)> {
    text.trim_start().trim_start_matches('\\').split("\n\\").filter_map(|field| {
        let mut words = field.split_whitespace();
        Some((words.next()?, words.collect::<Vec<_>>().join(" ")))
    })
}

pub(crate) fn read(text: &str) -> Entries {
    let word = |language: &str, text: &str| LexiconWord {
        language: language.into(),
        text: text.into(),
        about: None,
    };
    let mut entries: Vec<(LexiconEntry, Vec<LexiconWord>)> = Vec::new();
    for (marker, text) in fields(text).filter(|field| !field.1.is_empty()) {
        if marker == "lx" || marker == "se" {
            entries.push((
                LexiconEntry {
                    headwords: vec![word("", &text)],
                    senses: Vec::new(),
                    ..Default::default()
                },
                Vec::new(),
            ));
        }
        let Some((entry, defined)) = entries.last_mut() else { continue };
        // A part of speech stands before its glosses, and a note after them.
        if marker == "ps" {
            entry.details.pos.clone_from(&text);
        } else if marker == "nt" {
            let glosses = entry.senses.last_mut().into_iter().flatten();
            glosses
                .filter_map(|gloss| gloss.about.as_mut())
                .for_each(|about| about.details.remark(&text));
        }
        // FieldWorks names a gloss's language in its marker, as in `\g_fr`.
        let language = GLOSSES.iter().find(|gloss| gloss.0 == marker).map(|gloss| gloss.1);
        if let Some(language) = language.or(marker.strip_prefix("g_")) {
            // An underscore joins the words of a gloss for interlinear text.
            let listed = text.split(';').map(|gloss| gloss.trim().replace('_', " "));
            let listed = listed.filter(|gloss| !gloss.is_empty());
            let about =
                Some(Box::new(About { details: entry.details.clone(), ..About::default() }));
            entry.senses.push(
                listed
                    .map(|gloss| LexiconWord {
                        about: about.clone(),
                        ..word(&language.to_lowercase(), &gloss)
                    })
                    .collect(),
            );
        } else if marker == "lc" {
            entry.headwords = vec![word("", &text)];
        } else if marker == "de" {
            defined.extend(glosses::translations(&text, "").iter().map(|gloss| word("en", gloss)));
        }
    }
    // A short definition stands in where there is no gloss.
    let whole = |(mut entry, defined): (LexiconEntry, _)| {
        entry.senses.extend(entry.senses.is_empty().then_some(defined));
        entry
    };
    Entries(entries.into_iter().map(whole).collect())
}
