//! Keeping an edit of one row of a book from reaching the rows beside it.
//!
//! `to light`, `light` and `Light` are one word to the model, but each is an entry to its editor.

use hashbrown::{HashMap, HashSet};
use lexmap_core::sorting::Arrange;
use lexmap_core::vocabulary::{bare, fold};

use super::answer::Answer;
use super::row::{Provenance, ReviewedRow};
use crate::guid::entry_guid;

/// What the spellings of one word share.
pub(crate) fn headword(word: &str) -> String {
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

/// What stands beside a rejected row goes to its headword. If that has another row, only the comment does.
pub(super) fn keep_only_comments(rows: &mut [ReviewedRow]) {
    let (rejected, others): (Vec<_>, Vec<_>) =
        rows.iter_mut().partition(|row| row.answer == Answer::No && row.corrections.is_empty());
    let headwords: HashSet<&String> = others.iter().map(|row| &row.source).collect();
    for row in rejected.into_iter().filter(|row| headwords.contains(&row.source)) {
        let comment = std::mem::take(&mut row.details).comment;
        (row.is_noted, row.details.comment) = (!comment.is_empty(), comment);
    }
}

/// The senses of a pair replace its earlier ones together, so an edit of one is an edit of all.
pub(super) fn join_senses(rows: &mut [ReviewedRow]) {
    let (carried, edited): (Vec<_>, Vec<_>) =
        rows.iter_mut().partition(|row| row.provenance == Provenance::Carried);
    let edited: HashSet<[String; 2]> = edited.iter().map(|row| row.cells()).collect();
    for row in carried.into_iter().filter(|row| edited.contains(&row.cells())) {
        (row.provenance, row.is_noted) = (Provenance::Answered, true);
    }
}

/// A drop holds for all the rows of its headword. Where the word has another spelling too, those rows
/// go, and the word stays.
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
    for row in gone {
        if !kept.contains(&headword(&row.source)) {
            if row.answer != Answer::No {
                (row.answer, row.provenance) = (Answer::Drop, Provenance::Answered);
            }
            continue;
        }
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
pub(super) fn keep_ids_apart(rows: &mut [ReviewedRow], earlier: &HashSet<&String>) {
    let (mut new, old): (Vec<_>, Vec<_>) = rows
        .iter_mut()
        .partition(|row| row.provenance == Provenance::Edited && row.details.guid.is_empty());
    let id = |row: &ReviewedRow| match row.details.guid.as_str() {
        "" => entry_guid(&row.source).to_string(),
        given => given.to_owned(),
    };
    let mut owners: HashMap<String, String> =
        old.iter().map(|row| (id(row), row.source.clone())).collect();
    let spelled: HashSet<&String> = old.iter().map(|row| &row.source).collect();
    new.arrange_by_key(|row| !earlier.contains(&row.source));
    for row in new.into_iter().filter(|row| !spelled.contains(&row.source)) {
        if *owners.entry(id(row)).or_insert_with(|| row.source.clone()) != row.source {
            row.details.guid = entry_guid(&format!("{} 2", row.source)).to_string();
        }
    }
}
