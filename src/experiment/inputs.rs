//! Reads the files that a plan names, the small ones first, so that a mistake in one costs no wait.

use std::collections::BTreeMap;

use lexmap_core::error::Result;
use lexmap_core::origin::Origin;
use lexmap_core::progress::Progress;
use lexmap_dictionary::{FrequencyList, LemmaTable};
use lexmap_learn::space::Side;
use lexmap_vectors::Embeddings;

use super::Loader;
use super::corpus::AlignedCorpus;
use super::groups::Groups;
use super::pairs::Dictionaries;
use super::spaces::{by_frequency, refuse_alphabetical_cut};
use crate::config::Plan;

/// Each array of two has the source's part, and then the target's.
pub(super) struct Inputs {
    pub dictionaries: Dictionaries,
    pub groups: Option<Groups>,
    pub lemmas: [Option<LemmaTable>; 2],
    pub corpus: Option<AlignedCorpus>,
    pub vectors: [Option<Embeddings>; 2],
    /// The rows of each file in the order of its frequency list, if it has one.
    pub orders: [Vec<u32>; 2],
    /// By config key.
    pub origins: BTreeMap<String, Origin>,
}

impl Inputs {
    pub fn read(plan: &Plan, loader: &mut Loader, progress: &dyn Progress) -> Result<Self> {
        let dictionaries = Dictionaries::read(plan, progress)?;
        let mut origins = dictionaries.origins.clone();
        let groups = Groups::read(&plan.evaluation, &mut origins, progress)?;
        let sides = [(Side::Source, &plan.source), (Side::Target, &plan.target)];
        let (mut lemmas, mut lists) = ([None, None], [None, None]);
        for (side, space) in sides {
            if let Some(path) = &space.lemmas {
                let table = LemmaTable::read(path, &space.label(), progress)?;
                origins.insert(format!("{}.lemmas", side.name()), table.origin.clone());
                lemmas[side as usize] = Some(table);
            }
            if let Some(path) = space.frequencies.as_deref() {
                let list = FrequencyList::read(path, progress)?;
                origins.insert(format!("{}.frequencies", side.name()), list.origin.clone());
                lists[side as usize] = Some((list, path));
            }
        }

        let corpus = AlignedCorpus::read(plan, &mut origins, progress)?;
        let mut vectors = loader.load([&plan.source, &plan.target], progress)?;
        let mut orders = [Vec::new(), Vec::new()];
        for ((side, space), list) in sides.into_iter().zip(lists) {
            let (place, matching) = (side as usize, plan.dictionary.matching);
            let Some(raw) = &mut vectors[place] else { continue };
            origins.insert(side.name().into(), raw.origin.clone());
            // Any of the same items will do, however they are sorted.
            if plan.dictionary.shared.is_none() {
                refuse_alphabetical_cut(raw, &space.path)?;
            }
            if let Some((list, path)) = list {
                (*raw, orders[place]) =
                    by_frequency(raw, (&list, path), space.max_words, matching, progress)?;
            }
        }
        Ok(Self { dictionaries, groups, lemmas, corpus, vectors, orders, origins })
    }
}
