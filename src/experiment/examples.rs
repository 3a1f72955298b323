//! Writes the examples that `scripts/train_reranker.py` trains the built-in re-ranker on.

use std::path::Path;

use lexmap_core::error::{Error, Result};
use lexmap_core::progress::Progress;
use lexmap_core::store::Store;
use lexmap_dictionary::ResolvedWord;
use lexmap_io::output::Output;
use lexmap_learn::rerank::Switches;
use lexmap_learn::training::{Examples, Spaces, Word};
use ndarray::{Array2, Axis};
use serde_json::json;

use super::pairs::Dictionaries;
use super::{Loader, seeds};
use crate::config::Plan;

/// Learns the plan's map, and saves the candidates of its test words with their features.
pub(crate) fn write(plan: &Plan, path: &Path, progress: &dyn Progress) -> Result<()> {
    let plan = &plan.oriented();
    let dictionaries = Dictionaries::read(plan, progress)?;
    let raw = Loader::single().load([&plan.source, &plan.target], progress)?;
    let (sides, _) = super::corpus::prepare(raw, None, plan)?;
    let spaces = sides.each_ref().map(|side| &side.space);
    let [source, target] = spaces.map(|space| &*space.vocabulary);
    let pairs =
        dictionaries.resolve(plan.dictionary.matching, [source, target], false, progress)?;
    let (seeds, ..) = seeds::gather(&pairs, plan, spaces, None, progress)?;
    let test = pairs.test.ok_or_else(|| Error::invalid("give the words as `dictionary.test`"))?;
    let word = |entry: ResolvedWord| Some(Word { row: entry.source?, answers: entry.targets });
    let words: Vec<Word> = test.entries.into_iter().filter_map(word).collect();
    let (names, found) =
        Examples::for_training(&plan.recipe(), Spaces::new(spaces, &[]), &seeds, &words, progress)?;

    let mut store = Store::default();
    store.put_value("features", &names);
    store.put_value("settings", &Switches::ALL.map(Switches::names));
    for (name, Examples { lists, rankings }) in ["finished", "guiding"].into_iter().zip(found) {
        let mut features = Array2::zeros((0, names.len()));
        let mut words = Vec::new();
        for (list, ranking) in lists.iter().zip(rankings) {
            features.append(Axis(0), list.features.view()).ok();
            let candidates: Vec<_> =
                ranking.candidates.iter().map(|c| target.word(c.row)).collect();
            words.push(
                json!({ "word": source.word(list.row), "row": list.row, "candidates": candidates }),
            );
        }
        store.put(name, features.view());
        store.put_value(name, &words);
    }
    Output::new(path, plan.files())?.write_bytes(&store.to_bytes(0)?)
}
