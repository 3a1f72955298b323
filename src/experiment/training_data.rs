//! From the files as they were read to what a run learns from and is tested on.

use std::collections::BTreeMap;

use lexmap_core::error::Result;
use lexmap_core::origin::Origin;
use lexmap_core::progress::Progress;
use lexmap_learn::glossary::Glossary;
use lexmap_learn::rerank::Evidence;
use lexmap_learn::space::Side;
use lexmap_learn::training::{Seeds, Start};

use super::groups::Groups;
use super::inputs::Inputs;
use super::pairs::Pairs;
use super::spaces::Prepared;
use super::{evidence, reach, seeds, shared};
use crate::config::{Plan, Shared};

/// Each array of two has the source's part, and then the target's.
pub(super) struct TrainingData {
    pub sides: [Prepared; 2],
    /// The lemma of each row that is an inflected form.
    pub lemmas: [Vec<(u32, String)>; 2],
    pub orders: [Vec<u32>; 2],
    pub pairs: Pairs,
    pub seeds: Seeds,
    /// Shared items were never typed, so they have none.
    pub glossary: Glossary,
    pub starts: Vec<Start>,
    pub evidence: Vec<Evidence>,
    pub groups: Option<Groups>,
    pub origins: BTreeMap<String, Origin>,
}

impl TrainingData {
    /// `notes` gets the warnings about the training, which the run records.
    pub fn new(
        plan: &Plan,
        inputs: Inputs,
        notes: &dyn Progress,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let Inputs { mut dictionaries, groups, lemmas, vectors, orders, mut origins } = inputs;
        if plan.dictionary.shared == Some(Shared::Rows) {
            shared::check_rows(plan, &vectors)?;
        }
        let names = vectors.each_ref().map(|space| space.vocabulary.clone());
        let sides = Prepared::pair(vectors, plan)?;
        let (spaces, matching) =
            (sides.each_ref().map(|side| &side.space), plan.dictionary.matching);
        let vocabularies = spaces.map(|space| &*space.vocabulary);
        let (pairs, mut seeds, glossary, starts) = match plan.dictionary.shared {
            Some(kind) => {
                let (pairs, seeds) =
                    shared::pairs(plan, kind, [&names[0], &names[1]], &sides, notes)?;
                (pairs, seeds, Glossary::default(), Vec::new())
            }
            None => {
                dictionaries.separate(&plan.dictionary, notes);
                let pairs = dictionaries.resolve(matching, vocabularies, progress)?;
                let (seeds, glossary, starts) = seeds::gather(&pairs, plan, spaces, notes)?;
                shared::leak(seeds.given(), spaces).inspect(|warning| notes.warn(warning));
                let is_cut = plan.target.max_words == Some(names[1].len());
                if is_cut && (plan.recipe().is_auto() || plan.rerank.is_some() || plan.confidence) {
                    let sizes = vocabularies.map(|words| words.len());
                    reach::warning(&seeds, sizes).inspect(|warning| notes.warn(warning));
                }
                (pairs, seeds, glossary, starts)
            }
        };
        let lemmas = [Side::Source, Side::Target].map(|side| {
            let Some(table) = &lemmas[side as usize] else { return Vec::new() };
            let rows = table.of_rows(vocabularies[side as usize], matching);
            if rows.is_empty() {
                notes.warn(&format!(
                    "`{}.lemmas` has no inflected form that has a vector; check its language",
                    side.name()
                ));
            }
            rows
        });
        if !lemmas[0].is_empty() {
            seeds.group_by_lemma(vocabularies[0], &lemmas[0]);
        }
        let reader = evidence::Reader {
            vocabularies,
            matching,
            seeds: &seeds,
            inputs: &mut origins,
            progress: notes,
        };
        let evidence = reader.read(plan)?;
        Ok(Self {
            sides,
            lemmas,
            orders,
            pairs,
            seeds,
            glossary,
            starts,
            evidence,
            groups,
            origins,
        })
    }
}
