//! Tables with a form and its lemma in each row, such as UniMorph's, and treebanks in CoNLL-U.

use std::path::Path;

use hashbrown::HashSet;
use lexmap_core::error::{Error, Result};
use lexmap_core::origin::Repairs;

use super::{Analysis, Counted};
use crate::table::records::Table;

/// Whether the first row that is no comment is a treebank's first word.
pub(super) fn is_conllu(text: &str) -> bool {
    let first = text.lines().find(|line| !line.trim().is_empty() && !line.starts_with('#'));
    first.is_some_and(|line| line.starts_with(['0', '1']) && line.split('\t').count() == 10)
}

pub(super) fn read_conllu(text: &str, found: &mut Counted) {
    for line in text.lines() {
        // A contraction has a range for its number, and a row for each of its words after it.
        if let [number, form, lemma, pos, _, features, ..] = Vec::from_iter(line.split('\t'))[..]
            && number.parse::<u32>().is_ok()
            && !["_", ""].contains(&lemma)
            && !["PUNCT", "SYM", "X"].contains(&pos)
            && !features.contains("Typo=Yes")
            && !features.contains("Foreign=Yes")
        {
            let gender = features.split('|').find_map(|feature| feature.strip_prefix("Gender="));
            found.add(Analysis::new(form, lemma, [pos].into_iter().chain(gender)));
        }
    }
}

/// Reads a form, its lemma and any tags from each row, or UniMorph's lemma, form and features.
pub(super) fn read(table: &mut Table, path: &Path, repairs: &mut Repairs) -> Result<Vec<Analysis>> {
    let (mut named, mut tagged, mut found) = (None, 0, Vec::new());
    table.every_row(&mut |line, cells| {
        if found.is_empty() && named.is_none() {
            named = named_columns(cells);
            if named.is_some() {
                return Ok(());
            }
        }
        let columns = named.unwrap_or([0, 1]);
        match columns.map(|column| cells.get(column).copied().unwrap_or("")) {
            [first, _] if first.starts_with('#') => {}
            ["", _] | [_, ""] => {
                repairs.note("lines without a form and a lemma, skipped", || format!("line {line}"))
            }
            [first, second] => {
                tagged += usize::from(cells.get(2).is_some_and(|cell| is_unimorph(cell)));
                let others = (0..cells.len()).filter(|column| !columns.contains(column));
                let tags = others.flat_map(|column| cells[column].split([';', '.', '|', '=', ' ']));
                found.push(Analysis::new(first, second, tags));
            }
        }
        Ok(())
    })?;
    if named.is_none() && !found.is_empty() {
        let is_lemma_first = lemmas_come_first(&found, 2 * tagged > found.len()).ok_or_else(|| {
            let message = "nothing shows which column has the lemmas; add a header line, such as \
                           `form`, a tab and `lemma`";
            Error::at_line(path, 1, message)
        })?;
        for Analysis { form, lemma, .. } in found.iter_mut().filter(|_| is_lemma_first) {
            std::mem::swap(form, lemma);
        }
    }
    Ok(found)
}

/// Features such as `N;PL`, where a plain tag such as `NOUN` follows a form and its lemma.
fn is_unimorph(features: &str) -> bool {
    features.contains(';') && !features.contains(char::is_lowercase)
}

/// A lemma has several forms, so its column repeats its words. In a table too small to show that,
/// the layout decides, unless the supposed lemmas are nearly all longer than their forms.
fn lemmas_come_first(rows: &[Analysis], is_unimorph: bool) -> Option<bool> {
    let rows: HashSet<[&str; 2]> = rows.iter().map(|row| [row.form.as_str(), &row.lemma]).collect();
    let [first, second] = [0, 1].map(|column| {
        rows.len() - rows.iter().map(|row| row[column]).collect::<HashSet<_>>().len()
    });
    if first.max(second) >= 2 * first.min(second) + 2 {
        return Some(first > second);
    }
    let longer = |column: usize| {
        rows.iter()
            .filter(|row| row[column].chars().count() > row[1 - column].chars().count())
            .count()
    };
    let lemmas = usize::from(!is_unimorph);
    (longer(lemmas) <= 3 * longer(1 - lemmas)).then_some(is_unimorph)
}

/// The columns of the form and of the lemma, if this row names them.
fn named_columns(cells: &[&str]) -> Option<[usize; 2]> {
    let named =
        |names: &[&str]| cells.iter().position(|cell| names.contains(&&*cell.to_lowercase()));
    Some([named(&["form", "forms", "word", "wordform", "token"])?, named(&["lemma", "lemmas"])?])
}
