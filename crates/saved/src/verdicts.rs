//! From the rows of review sheets and books to verdicts and notes on pairs.

use std::path::Path;
use std::sync::Arc;

use hashbrown::HashSet;
use lexmap_core::details::{Details, Effect, Note};
use lexmap_core::sorting::Arrange;
use lexmap_dictionary::{
    Answer, EarlierKind, EarlierVerdict, Provenance, ReviewSheet, ReviewedRow,
};
use lexmap_learn::glossary::{Glossary, SheetRow, Verdict};

/// What the sheets say, in the order in which it holds. A sheet that a book has taken in comes first,
/// since the book's editor has seen its answers. What a book has only brought along comes next, so
/// that it never overrules a new answer. A correction counts as an accepted pair.
pub fn said_in<'a>(sheets: impl Iterator<Item = &'a ReviewSheet> + Clone) -> Glossary {
    let mut said = Glossary::default();
    for earlier in sheets.clone().flat_map(ReviewSheet::history) {
        if let EarlierKind::Sheet { fingerprint } = earlier.kind {
            said.sheets.insert(fingerprint);
        }
    }
    let (seen, new): (Vec<_>, Vec<_>) =
        sheets.partition(|sheet| !sheet.is_book() && said.sheets.contains(&sheet.fingerprint()));
    for (sheets, is_carried) in [(&seen, false), (&new, true), (&new, false)] {
        sheets.iter().for_each(|sheet| add(&mut said, sheet, is_carried));
    }
    let answered = new.iter().filter(|sheet| !sheet.is_book() && !sheet.rows.is_empty());
    said.sheets.extend(answered.map(|sheet| sheet.fingerprint()));
    said
}

/// Adds the rows that a sheet has only brought along, or else the others.
fn add(said: &mut Glossary, sheet: &ReviewSheet, is_carried: bool) {
    let (path, mut noted) = (Arc::from(sheet.path.as_path()), HashSet::new());
    let is_due = |row: &&ReviewedRow| (row.provenance == Provenance::Carried) == is_carried;
    let mut rows: Vec<_> = sheet.rows.iter().filter(is_due).collect();
    // Dropping a headword overrules what its other rows say.
    rows.arrange_by_key(|row| row.answer == Answer::Drop && row.line > 0);
    for row in rows {
        said.verdicts.extend(verdicts(row, &path, sheet.is_book()));
        // Only a blank that a person wrote needs taking back.
        let is_out = matches!(row.answer, Answer::No | Answer::Drop);
        if sheet.is_book() && is_out && (row.is_noted || !row.target.is_empty()) {
            let words = [row.source.clone(), row.target.clone()];
            said.notes.push(Note { words, details: Details::default(), effect: Effect::Removes });
        }
        for (words, details) in notes(row) {
            let effect = match sheet.is_book() {
                false => Effect::Extends,
                true if noted.insert(words.clone()) => Effect::Replaces,
                true => Effect::Adds,
            };
            said.notes.push(Note { words, details, effect });
        }
    }
}

/// The verdicts of random samples that these books have brought along.
pub(crate) fn samples_in<'a>(sheets: impl Iterator<Item = &'a ReviewSheet>) -> Vec<Verdict> {
    let verdict = |EarlierVerdict { words, kind }| {
        let EarlierKind::Sampled { sheet, accepted } = kind else { return None };
        let source = Some(SheetRow { path: Path::new(&sheet).into(), line: 0, is_random: true });
        Some(Verdict { words, accepted, beside: None, drops: false, respells: true, source })
    };
    sheets.flat_map(ReviewSheet::history).filter_map(verdict).collect()
}

fn verdicts(row: &ReviewedRow, path: &Arc<Path>, is_in_book: bool) -> Vec<Verdict> {
    let place = SheetRow { path: path.clone(), line: row.line, is_random: row.is_random };
    let verdict = |target: &String, accepted, beside| Verdict {
        words: [row.source.clone(), target.clone()],
        accepted,
        beside,
        drops: row.answer == Answer::Drop,
        respells: is_in_book,
        // Taking a row out of a book is meant to overrule, so it is no conflict to warn of.
        source: (row.line > 0 && row.provenance != Provenance::Carried).then(|| place.clone()),
    };
    if row.answer == Answer::Drop {
        return vec![verdict(&row.target, false, None)];
    }
    // A headword that an editor has added stays, though an earlier round dropped it.
    let is_added =
        row.provenance != Provenance::Answered && row.is_noted && row.answer == Answer::Unreviewed;
    if is_added && row.corrections.is_empty() {
        return vec![verdict(&String::new(), false, None)];
    }
    let is_judged = !row.target.is_empty() && row.answer != Answer::Unreviewed;
    let own = is_judged.then(|| verdict(&row.target, row.answer == Answer::Yes, None));
    own.into_iter()
        .chain(row.corrections.iter().map(|word| verdict(word, true, Some(row.target.clone()))))
        .collect()
}

/// The note on a rejected pair goes to its corrections, or else to its headword.
fn notes(row: &ReviewedRow) -> Vec<([String; 2], Details)> {
    let words = |target: &str| [row.source.clone(), target.to_owned()];
    let of_corrections =
        row.corrections.iter().map(|word| (words(word), row.details_of_headword()));
    match row.answer {
        _ if !row.is_noted || row.line == 0 => Vec::new(),
        Answer::Drop => Vec::new(),
        _ if !row.corrections.is_empty() && (row.answer == Answer::No || row.target.is_empty()) => {
            of_corrections.collect()
        }
        Answer::No => vec![(words(""), row.details_of_headword())],
        _ => vec![(words(&row.target), row.details.clone())],
    }
}
