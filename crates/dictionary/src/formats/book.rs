//! Reading a book, with its edits made.

use hashbrown::HashSet;
use lexmap_core::details::{Effect, Note};
use lexmap_core::error::Result;

use super::tabular::Distinct;
use crate::memory::{EarlierKind, EarlierVerdict};
use crate::pairs::Dictionary;
use crate::review::answer::Answer;
use crate::review::neighbors::headword;
use crate::review::read::ReviewSheet;
use crate::review::row::ReviewedRow;

impl Dictionary {
    /// The book as its editor has left it.
    pub(crate) fn of_book(sheet: ReviewSheet) -> Result<Self> {
        let is_out = |answer| matches!(answer, Answer::No | Answer::Drop);
        let gone = sheet.rows.iter().filter(|row| is_out(row.answer));
        let staying = sheet.rows.iter().filter(|row| !is_out(row.answer));
        let headwords: HashSet<String> = staying.map(|row| headword(&row.source)).collect();
        let removal = |row: &ReviewedRow| EarlierVerdict {
            words: [row.source.clone(), row.target.clone()],
            kind: if row.answer == Answer::Drop && !headwords.contains(&headword(&row.source)) {
                EarlierKind::Dropped
            } else {
                EarlierKind::Rejected
            },
        };
        let earlier: Vec<EarlierVerdict> = gone.map(removal).chain(sheet.history()).collect();
        let dropped: HashSet<String> = earlier
            .iter()
            .filter(|gone| gone.kind == EarlierKind::Dropped)
            .map(|gone| gone.words[0].clone())
            .collect();
        let (mut pairs, mut notes) = (Distinct::default(), Vec::new());
        let mut noted = HashSet::new();
        for row in sheet.rows.iter().filter(|row| row.line > 0 && !dropped.contains(&row.source)) {
            let stays =
                !is_out(row.answer) && (!row.target.is_empty() || row.corrections.is_empty());
            let origin = if row.answer == Answer::Yes && row.origin != "seed" {
                "review"
            } else {
                row.origin
            };
            let own = stays.then_some((&*row.target, origin));
            // A comment outlives its row.
            let bare = (!stays && row.corrections.is_empty() && !row.details.comment.is_empty())
                .then_some(("", origin));
            for (target, origin) in own
                .into_iter()
                .chain(bare)
                .chain(row.corrections.iter().map(|word| (&**word, "review")))
            {
                let words = [row.source.as_str(), target];
                if !target.is_empty() {
                    pairs.offer(
                        words,
                        origin == "induced",
                        &sheet.path,
                        &mut Default::default(),
                    )?;
                    pairs.describe(words, origin, row.confidence);
                }
                let details = if target == row.target {
                    row.details.clone()
                } else {
                    row.details_of_headword()
                };
                noted.extend(row.is_noted.then(|| words.map(str::to_owned).into()));
                notes.push(Note { words: words.map(str::to_owned), details, effect: Effect::Adds });
            }
        }
        let filled: HashSet<String> = pairs.pairs.iter().map(|pair| pair.0.clone()).collect();
        let is_blank = |words: &[String; 2]| words[1].is_empty() && !filled.contains(&words[0]);
        notes.retain(|note| !note.details.is_empty() || is_blank(&note.words));
        Ok(Self { notes, noted, languages: sheet.languages, earlier, ..pairs.into_dictionary() })
    }
}
