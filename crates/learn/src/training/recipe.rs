//! The parts that a config can combine into a way of translating.

use lexmap_core::error::{BadSetting, Result, require};
use lexmap_core::progress::{Muted, Progress};
use lexmap_mapping::{Map, Method, Problem, Procrustes, RowPair, Trainer, Whitened};
use lexmap_search::Retrieval;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::rerank::Switches;
use crate::space::Space;

/// Under `auto`, a part that is `None` is still to be chosen; otherwise it is off or the default.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    pub mapping: Method,
    pub keep_target: bool,
    pub self_learning: Option<SelfLearning>,
    pub retrieval: Option<Retrieval>,
    pub rerank: Option<Rerank>,
    pub seed: u64,
    #[serde(default)]
    pub built_in: BuiltIn,
}

/// The name of the built-in re-ranker. Results depend on it, so a run's signature covers it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BuiltIn {
    #[default]
    General,
}

/// Seed pairs that need no dictionary.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Bootstrap {
    /// Tries the others, and keeps the one that aligns best.
    Auto,
    /// Words spelled the same in both vocabularies.
    Identical,
    /// Numbers that are in both vocabularies.
    Numerals,
    /// Words that are spelled alike once both are written in Latin letters.
    Similar,
    /// Words with similar distributions of similarities; no spelling is used.
    Unsupervised,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SelfLearning {
    pub enabled: bool,
    /// The most rounds of matching and refitting. They stop early once the matches settle.
    pub rounds: usize,
    /// Matches are sought among this many of each side's first words.
    pub vocabulary: usize,
    /// Begin with many noisy rounds, which can escape a poor start. By default, when there are
    /// fewer than 100 pairs.
    pub stochastic: Option<bool>,
    /// Keep the starting pairs in every round. By default a dictionary's stay and a bootstrap's go.
    pub keep_seeds: Option<bool>,
    /// How much a similar spelling adds to the cosine of a match; 0 ignores spelling.
    pub spelling: f64,
    /// Further rounds, in which the built-in re-ranker chooses the pairs. By default there is one
    /// if the run re-ranks, and otherwise none. `auto` takes four when it has very few seeds.
    pub guided_rounds: Option<usize>,
}

impl Default for SelfLearning {
    fn default() -> Self {
        Self {
            enabled: true,
            rounds: 10,
            spelling: 0.0,
            vocabulary: 20_000,
            stochastic: None,
            keep_seeds: None,
            guided_rounds: None,
        }
    }
}

/// The switches also say what confidence may rest on.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Rerank {
    pub enabled: bool,
    pub spelling: bool,
    pub frequency: bool,
}

impl Default for Rerank {
    fn default() -> Self {
        Self { enabled: true, spelling: true, frequency: true }
    }
}

impl Recipe {
    pub fn validate(&self) -> Result<(), BadSetting> {
        self.mapping.validate()?;
        self.retrieval().validate()?;
        let vocabulary = self.self_learning.as_ref().map(|settings| settings.vocabulary);
        require!(vocabulary != Some(0), "self_learning.vocabulary", "must be at least 1");
        require!(self.guided_rounds() <= 100, "self_learning.guided_rounds", "must be at most 100");
        let spelling = self.self_learning.as_ref().map_or(0.0, |settings| settings.spelling);
        require!(
            (0.0..=10.0).contains(&spelling),
            "self_learning.spelling",
            "must be from 0 to 10"
        );
        Ok(())
    }

    pub fn is_auto(&self) -> bool {
        self.mapping == Method::Auto {}
    }

    pub fn retrieval(&self) -> Retrieval {
        self.retrieval.unwrap_or(Retrieval::COSINE)
    }

    pub fn self_learning(&self) -> Option<&SelfLearning> {
        self.self_learning.as_ref().filter(|settings| settings.enabled)
    }

    pub fn reranks(&self) -> bool {
        self.rerank.is_some_and(|settings| settings.enabled)
    }

    pub fn guided_rounds(&self) -> usize {
        let by_default = usize::from(self.reranks());
        self.self_learning().map_or(0, |settings| settings.guided_rounds.unwrap_or(by_default))
    }

    /// Keeps the number of guided rounds, should re-ranking be left off later.
    pub(super) fn settle_guidance(&mut self) {
        let rounds = self.guided_rounds();
        if let Some(settings) = self.self_learning.as_mut().filter(|_| rounds > 0) {
            settings.guided_rounds = Some(rounds);
        }
    }

    pub(super) fn unguided(&self) -> Self {
        let unguided = |settings| SelfLearning { guided_rounds: Some(0), ..settings };
        Self { self_learning: self.self_learning.clone().map(unguided), ..self.clone() }
    }

    /// What re-ranking and confidence may rest on.
    pub fn switches(&self) -> Switches {
        let Rerank { spelling, frequency, .. } = self.rerank.unwrap_or_default();
        Switches { spelling, frequency }
    }

    pub fn problem<'a>(&self, source: &'a Space, target: &'a Space) -> Problem<'a> {
        let (source, target) = (source.vectors.view(), target.vectors.view());
        Problem { source, target, keep_target: self.keep_target, seed: self.seed }
    }

    /// A map for a round of self-learning. The iterative methods are too slow to repeat, so their
    /// starting points stand in.
    pub(super) fn quick_map(
        &self,
        [source, target]: [&Space; 2],
        pairs: &[RowPair],
        progress: &dyn Progress,
    ) -> Result<Map> {
        let method = match &self.mapping {
            Method::Contrastive(_) => &Method::Whitened(Whitened::default()),
            Method::Rcsls(_) => &Method::Procrustes(Procrustes::default()),
            closed_form => closed_form,
        };
        // Induced pairs serve any map, so they are found with both sides free to move.
        let problem = Problem { keep_target: false, ..self.problem(source, target) };
        Ok(Trainer::new(problem, pairs).fit(method, &Muted(progress))?.map)
    }

    /// The parts in use, as in `self-learning + contrastive + cosine + re-ranking`.
    pub fn summary(&self) -> String {
        let parts = [
            self.self_learning().map(|_| "self-learning"),
            Some(self.mapping.name()),
            Some(self.retrieval().name()),
            self.reranks().then_some("re-ranking"),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" + ")
    }
}
