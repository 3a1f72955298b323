//! The words that a dictionary or a review sheet is made for.

use hashbrown::HashSet;
use lexmap_core::progress::Progress;
use lexmap_core::vocabulary::warn_if_alphabetical;
use lexmap_learn::space::WordId;

use crate::editor::Editor;
use crate::entries::ReviewedEditor;

/// A word, and the lemma that it stands for.
pub(crate) type Headword = (String, WordId);

/// The `list`, or else the words that the run was not given a translation for, in their file's
/// order. Each lemma comes once, and there are at most `count`. Verdicts that came after the
/// training do not change which these are, so that every round covers the same words. With `keeps_forms`, a listed form stays as it is.
pub(crate) fn pool(
    reviewed: &ReviewedEditor,
    list: Option<&[String]>,
    count: Option<usize>,
    keeps_forms: bool,
    progress: &dyn Progress,
) -> Vec<Headword> {
    let Editor { from, sides, filter, .. } = &reviewed.editor;
    let (side, count, mut seen) = (&sides[0], count.unwrap_or(usize::MAX), HashSet::new());
    let of_row = |row: u32| (side.headword(row), side.lemma(&side.id(side.vocabulary.word(row))));
    let words: Box<dyn Iterator<Item = (&str, WordId)>> = match list {
        Some(list) => Box::new(list.iter().map(|word| {
            let id = side.id(word);
            id.row()
                .filter(|_| side.lemma(&id) != id && !keeps_forms)
                .map_or((word.as_str(), id), of_row)
        })),
        None => {
            if count < side.vocabulary.len() {
                warn_if_alphabetical(&side.vocabulary, from.name(), "--words", progress);
            }
            let all = (0..side.vocabulary.len() as u32).map(of_row);
            Box::new(all.filter(|(_, lemma)| {
                !reviewed.trained.is_settled(lemma) && !reviewed.trained.is_dropped(lemma)
            }))
        }
    };
    let allowed = |word: &str, lemma: &WordId| match reviewed.editor.known.is_settled(lemma)
        && list.is_some()
    {
        true => !filter.excludes(0, lemma),
        false => filter.allows(0, lemma, word),
    };
    let words = words.filter(|(word, lemma)| allowed(word, lemma) && seen.insert(lemma.clone()));
    words.take(count).map(|(word, lemma)| (word.to_owned(), lemma)).collect()
}
