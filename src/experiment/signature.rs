//! The line to quote beside a score. It changes whenever the score can, and stays the same when
//! files are only moved, renamed, compressed or converted.

use std::collections::BTreeMap;

use lexmap_core::origin::Origin;
use lexmap_core::vocabulary::Match;
use lexmap_evaluation::Evaluation;
use lexmap_learn::training::{Recipe, Seeds};

use super::digest::{digest, of_words};
use super::pairs::Pairs;
use super::spaces::Prepared;
use crate::config::{CorpusPlan, DictionaryPlan, Plan, RerankPlan, SpacePlan};

/// The fields that can be read, and hashes of all the settings and all the data.
pub(super) struct Signature {
    pub recipe: String,
    pub normalize: String,
    pub words: [usize; 2],
    pub matching: Match,
    pub seed: u64,
    pub pairs: usize,
    pub settings: String,
    pub data: String,
}

impl Signature {
    pub fn line(&self) -> String {
        let Self { recipe, normalize, words: [from, to], matching, seed, pairs, settings, data } =
            self;
        let line = format!(
            "recipe:{recipe}|normalize:{normalize}|words:{from},{to}|match:{matching:?}|\
             seed:{seed}|version:{}|pairs:{pairs}|settings:{settings}|data:{data}",
            env!("CARGO_PKG_VERSION")
        );
        line.to_lowercase()
    }
}

/// `plan` and `recipe` are those that won, after tuning and `auto`.
pub(super) fn of_run(
    plan: &Plan,
    recipe: &Recipe,
    sides: [&Prepared; 2],
    seeds: &Seeds,
    pairs: &Pairs,
    inputs: &BTreeMap<String, Origin>,
) -> String {
    let mut steps = Vec::from([&plan.source, &plan.target].map(|side| {
        let steps: Vec<String> = plan.steps(side).iter().map(|step| format!("{step:?}")).collect();
        if steps.is_empty() { "none".into() } else { steps.join(",") }
    }));
    steps.dedup();
    // N-grams give vectors too, and only the file's hash covers them.
    let spaces =
        sides.map(|side| (&side.content, side.subwords.as_ref().map(|_| &side.origin.hash)));
    let held_out = [&pairs.dev, &pairs.test].map(|part| part.as_ref().map(of_words));
    let evidence = inputs.iter().filter(|input| input.0.starts_with("rerank.evidence"));
    let evidence: Vec<_> = evidence.map(|(_, origin)| (&origin.hash, &origin.words_hash)).collect();
    let signature = Signature {
        recipe: recipe.summary().replace(' ', ""),
        normalize: steps.join("/"),
        words: sides.map(|side| side.summary.words),
        matching: plan.dictionary.matching,
        seed: plan.seed,
        pairs: seeds.given().len(),
        settings: digest(&(without_files(plan), recipe)),
        data: digest(&(spaces, seeds, held_out, evidence)),
    };
    signature.line()
}

/// The plan without what only says where the data is, or how it is written and reported. Any key
/// that is added later counts unless it is taken out here.
fn without_files(plan: &Plan) -> Plan {
    let space = |side: &SpacePlan| SpacePlan {
        path: Default::default(),
        name: None,
        format: None,
        words: None,
        lemmas: None,
        frequencies: None,
        encoding: None,
        tensor: None,
        vector_column: None,
        id_column: None,
        ..side.clone()
    };
    let dictionary = DictionaryPlan {
        train: None,
        reviews: None,
        dev: None,
        test: None,
        path: None,
        table: Default::default(),
        ..plan.dictionary.clone()
    };
    Plan {
        source: space(&plan.source),
        target: space(&plan.target),
        corpus: plan
            .corpus
            .as_ref()
            .map(|corpus| CorpusPlan { phrases: corpus.phrases, ..Default::default() }),
        dictionary,
        reverse: false,
        rerank: plan.rerank.clone().map(|rerank| RerankPlan { evidence: Vec::new(), ..rerank }),
        evaluation: Evaluation::default(),
        output: None,
        recorded: None,
        ..plan.clone()
    }
}
