//! Tables of forms and their lemmas.

use std::collections::BTreeMap;
use std::path::Path;

use hashbrown::HashSet;
use lexmap_core::error::{Error, Result};
use lexmap_core::origin::{Origin, Repairs};
use lexmap_core::progress::Progress;
use lexmap_core::vocabulary::{Match, Vocabulary};

use crate::table::file::TableFile;
use crate::table::options::TableOptions;

pub struct LemmaTable {
    /// Each form with one of its lemmas.
    pub forms: Vec<(String, String)>,
    pub origin: Origin,
}

impl LemmaTable {
    /// Reads a form and its lemma from each row, or UniMorph's lemma, form and features.
    pub fn read(path: &Path, progress: &dyn Progress) -> Result<Self> {
        let options = TableOptions { header: Some(false), ..TableOptions::default() };
        let (mut repairs, mut advice, mut forms) = (Repairs::default(), Vec::new(), Vec::new());
        let file = TableFile::open(path, &options, &mut repairs)?;
        let mut table = file.table(&options, &mut advice)?;
        let (mut named, mut tagged) = (None, 0);
        table.every_row(&mut |line, cells| {
            if forms.is_empty() && named.is_none() {
                named = named_columns(cells);
                if named.is_some() {
                    return Ok(());
                }
            }
            match named.unwrap_or([0, 1]).map(|column| cells.get(column).copied().unwrap_or("")) {
                [first, _] if first.starts_with('#') => {}
                ["", _] | [_, ""] => {
                    repairs.note("lines without a form and a lemma, skipped", || {
                        format!("line {line}")
                    });
                }
                [first, second] => {
                    tagged += usize::from(cells.get(2).is_some_and(|cell| !cell.is_empty()));
                    forms.push((first.to_owned(), second.to_owned()));
                }
            }
            Ok(())
        })?;
        if forms.is_empty() {
            let message = "no lemmas were found; put a form, a tab and its lemma on each line";
            return Err(Error::in_file(file.path(), message));
        }
        // A lemma has several forms, so its column is the one with fewer different words.
        let first = forms.iter().map(|pair| &pair.0).collect::<HashSet<_>>().len();
        let second = forms.iter().map(|pair| &pair.1).collect::<HashSet<_>>().len();
        let unimorph = 2 * tagged > forms.len();
        let lemma_first = if unimorph { 2 * first <= 3 * second } else { 3 * first < 2 * second };
        if named.is_none() && lemma_first != unimorph {
            let column = if lemma_first { "first" } else { "second" };
            advice.push(format!(
                "the {column} column has far fewer different words, so it is taken for the lemmas; a \
                 header of `form` and `lemma` settles this"
            ));
        }
        if named.is_none() && lemma_first {
            forms.iter_mut().for_each(|(lemma, form)| std::mem::swap(lemma, form));
        }
        let format = table.format();
        drop(table);
        Ok(Self { forms, origin: file.finish(format, repairs, &advice, progress)? })
    }

    /// The lemma of each row that is an inflected form, in order of row.
    ///
    /// A form that is also a lemma stays itself, as `saw` does. Of several others, the most frequent wins.
    pub fn of_rows(&self, vocabulary: &Vocabulary, matching: Match) -> Vec<(u32, String)> {
        let find = |word: &str| vocabulary.find(word, matching);
        let lemmas: HashSet<&str> = self.forms.iter().map(|pair| pair.1.as_str()).collect();
        let mut best = BTreeMap::<u32, ((bool, u32), &str)>::new();
        let own = lemmas.iter().map(|&lemma| (lemma, lemma));
        for (form, lemma) in own.chain(self.forms.iter().map(|(f, l)| (f.as_str(), l.as_str()))) {
            let Some(row) = find(form) else { continue };
            let place =
                find(lemma).map_or(u32::MAX, |other| if other == row { 0 } else { other + 1 });
            let offer = ((vocabulary.word(row) != form, place), lemma);
            best.entry(row).and_modify(|kept| *kept = offer.min(*kept)).or_insert(offer);
        }
        let inflected = best.into_iter().filter(|(_, ((_, place), _))| *place > 0);
        inflected.map(|(row, (_, lemma))| (row, lemma.to_owned())).collect()
    }
}

/// The columns of the form and of the lemma, if this row names them.
fn named_columns(cells: &[&str]) -> Option<[usize; 2]> {
    let named =
        |names: &[&str]| cells.iter().position(|cell| names.contains(&&*cell.to_lowercase()));
    Some([named(&["form", "forms", "word", "wordform", "token"])?, named(&["lemma", "lemmas"])?])
}
