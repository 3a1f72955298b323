//! Keeping an edit of one row of a book from reaching the rows beside it.
//!
//! `to light`, `light` and `Light` are one word to the model, but each is an entry to its editor.

use hashbrown::{HashMap, HashSet};
use lexmap_core::vocabulary::{bare, fold};

use super::answer::Answer;
use super::row::{Provenance, ReviewedRow};
use crate::guid::entry_guid;

/// What the spellings of one word share.
pub(super) fn headword(word: &str) -> String {
    fold(&bare(word))
}

/// Of two senses with the same words, a no removes or corrects only its own.
pub(super) fn narrow_rejections(rows: &mut [ReviewedRow]) {
    let (rejected, others): (Vec<_>, Vec<_>) =
        rows.iter_mut().partition(|row| row.answer == Answer::No);
    let kept: HashSet<[String; 2]> = others.iter().map(|row| row.cells()).collect();
    for row in rejected.into_iter().filter(|row| kept.contains(&row.cells())) {
        if row.corrections.is_empty() {
            *row = ReviewedRow::default();
        } else {
            (row.target, row.answer) = (row.corrections.remove(0), Answer::Yes);
        }
    }
}

/// Where only one spelling of a word is dropped, its translations go, and the word stays.
pub(super) fn narrow_drops(rows: &mut [ReviewedRow]) {
    let dropped: HashSet<String> = rows
        .iter()
        .filter(|row| row.answer == Answer::Drop)
        .map(|row| row.source.clone())
        .collect();
    let (gone, kept): (Vec<_>, Vec<_>) =
        rows.iter_mut().partition(|row| dropped.contains(&row.source));
    let kept: HashSet<String> =
        kept.iter().filter(|_| !gone.is_empty()).map(|row| headword(&row.source)).collect();
    for row in gone.into_iter().filter(|row| kept.contains(&headword(&row.source))) {
        let (source, target) = (row.source.clone(), row.target.clone());
        let (answer, provenance, is_noted) = (Answer::No, Provenance::Edited, target.is_empty());
        *row = ReviewedRow { source, target, answer, provenance, is_noted, ..Default::default() };
    }
}

/// A settled word gets no more guesses, and a guess takes a person's spelling of its headword. So
/// the guesses and blanks that were left beside a new row are pinned.
pub(super) fn pin_guesses(rows: &mut [ReviewedRow]) {
    let is_new = |row: &&ReviewedRow| match row.answer {
        Answer::Yes => row.provenance != Provenance::Carried,
        answer => answer == Answer::Unreviewed && row.provenance == Provenance::Edited,
    };
    let mut added = HashMap::<String, HashSet<String>>::new();
    for row in rows.iter().filter(is_new) {
        added.entry(headword(&row.source)).or_default().insert(row.source.clone());
    }
    for row in
        rows.iter_mut().filter(|row| row.origin == "induced" && row.answer == Answer::Unreviewed)
    {
        let spellings = added.get(&headword(&row.source));
        // A blank gives way to a translation of its own headword.
        row.is_noted |=
            spellings.is_some_and(|all| !row.target.is_empty() || !all.contains(&row.source));
    }
}

/// A new headword must not get the id of another entry, such as one that was renamed.
pub(super) fn keep_ids_apart(rows: &mut [ReviewedRow]) {
    let (new, old): (Vec<_>, Vec<_>) = rows
        .iter_mut()
        .partition(|row| row.provenance == Provenance::Edited && row.details.guid.is_empty());
    let id = |row: &ReviewedRow| match row.details.guid.as_str() {
        "" => entry_guid(&row.source).to_string(),
        given => given.to_owned(),
    };
    let owners: HashMap<String, &String> = old.iter().map(|row| (id(row), &row.source)).collect();
    let spelled: HashSet<&String> = old.iter().map(|row| &row.source).collect();
    for row in new {
        if owners.contains_key(&id(row)) && !spelled.contains(&row.source) {
            row.details.guid = entry_guid(&format!("{} 2", row.source)).to_string();
        }
    }
}
