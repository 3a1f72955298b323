//! From the files as they were read to what a run learns from and is tested on.

use std::collections::{BTreeMap, HashSet};

use lexmap_core::error::Result;
use lexmap_core::grammar::Lexeme;
use lexmap_core::origin::Origin;
use lexmap_core::progress::Progress;
use lexmap_learn::glossary::Glossary;
use lexmap_learn::rerank::Evidence;
use lexmap_learn::space::{Side, keep_true_forms};
use lexmap_learn::training::{Seeds, Start};

use super::corpus::AlignedCorpus;
use super::groups::Groups;
use super::inputs::Inputs;
use super::pairs::Pairs;
use super::spaces::Prepared;
use super::{evidence, reach, seeds, shared};
use crate::config::{Plan, Shared};

/// What a table of lemmas says about one side's words.
#[derive(Default)]
pub(super) struct Lemmas {
    /// The lemma of each row that is an inflected form.
    pub of_rows: Vec<(u32, String)>,
    pub lexemes: Vec<Lexeme>,
}

/// Each array of two has the source's part, and then the target's.
pub(super) struct TrainingData {
    pub sides: [Prepared; 2],
    pub corpus: Option<AlignedCorpus>,
    pub lemmas: [Lemmas; 2],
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
        let Inputs { dictionaries, groups, lemmas, corpus, vectors, orders, mut origins } = inputs;
        if let (Some(Shared::Rows), [Some(source), Some(target)]) =
            (plan.dictionary.shared, &vectors)
        {
            shared::check_rows(plan, [source, target])?;
        }
        let names = vectors
            .each_ref()
            .map(|space| space.as_ref().map(|space| space.vocabulary.clone()).unwrap_or_default());
        let (sides, text) = super::corpus::prepare(vectors, corpus.as_ref(), plan)?;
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
                let mut pairs =
                    dictionaries.resolve(matching, vocabularies, text.is_some(), progress)?;
                pairs.separate(&plan.dictionary, vocabularies, notes)?;
                let (seeds, glossary, starts) =
                    seeds::gather(&pairs, plan, spaces, text.as_ref(), notes)?;
                shared::refuse_same_ids(plan, seeds.given(), vocabularies)?;
                let is_cut = sides[1].origin.is_cut && text.is_none();
                if is_cut && (plan.recipe().is_auto() || plan.rerank.is_some() || plan.confidence) {
                    let sizes = vocabularies.map(|words| words.len());
                    reach::warning(&seeds, sizes).inspect(|warning| notes.warn(warning));
                }
                (pairs, seeds, glossary, starts)
            }
        };
        let lemmas = [Side::Source, Side::Target].map(|side| {
            let Some(table) = &lemmas[side as usize] else { return Lemmas::default() };
            let vocabulary = vocabularies[side as usize];
            let mut of_rows = table.of_rows(vocabulary, matching);
            keep_true_forms(&mut of_rows, spaces[side as usize], matching);
            let used: HashSet<&str> = of_rows.iter().map(|form| form.1.as_str()).collect();
            let lexemes = table.lexemes(|lemma| {
                used.contains(lemma) || vocabulary.find(lemma, matching).is_some()
            });
            if of_rows.is_empty() && lexemes.is_empty() {
                notes.warn(&format!(
                    "`{}.lemmas` has no inflected form that has a vector; check its language",
                    side.name()
                ));
            }
            Lemmas { of_rows, lexemes }
        });
        if !lemmas[0].of_rows.is_empty() {
            seeds.group_by_lemma(vocabularies[0], &lemmas[0].of_rows);
        }
        let reader = evidence::Reader {
            vocabularies,
            matching,
            seeds: &seeds,
            inputs: &mut origins,
            progress: notes,
        };
        let mut evidence = Vec::from_iter(text.map(|text| Evidence::Text(text.into())));
        evidence.extend(reader.read(plan)?);
        Ok(Self {
            sides,
            corpus,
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
