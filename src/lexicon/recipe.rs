//! The parts that a config can combine into a way of translating.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::{BadSetting, Result, require};
use crate::mapping::{Method, Problem};
use crate::rerank::Switches;
use crate::search::Retrieval;
use crate::space::Space;

/// Under `auto`, a part that is `None` is still to be chosen; otherwise it is off or the default.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Recipe {
    pub mapping: Method,
    pub keep_target: bool,
    pub self_learning: Option<SelfLearning>,
    pub retrieval: Option<Retrieval>,
    pub rerank: Option<Rerank>,
    pub seed: u64,
}

/// Seed pairs that need no dictionary.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Bootstrap {
    /// Words spelled the same in both vocabularies.
    Identical,
    /// Numbers that are in both vocabularies.
    Numerals,
    /// Words with similar distributions of similarities; no spelling is used.
    Unsupervised,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct SelfLearning {
    pub enabled: bool,
    /// The most rounds of matching and refitting. They stop early once the matches settle.
    pub rounds: usize,
    /// Matches are sought among this many of each side's first words.
    pub vocabulary: usize,
    /// Begin with many noisy rounds, which can escape a poor start. By default, when there are
    /// fewer than 100 pairs or the bootstrap is `unsupervised`.
    pub stochastic: Option<bool>,
    /// Keep the starting pairs in every round. By default a dictionary's stay and a bootstrap's go.
    pub keep_seeds: Option<bool>,
    /// How much a similar spelling adds to the cosine of a match; 0 ignores spelling.
    pub spelling: f64,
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
        }
    }
}

/// The switches also say what confidence may rest on.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Rerank {
    pub enabled: bool,
    /// Use how the words are spelled.
    pub spelling: bool,
    /// Use the words' places in their files, as a sign of frequency.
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

    /// What re-ranking and confidence may rest on.
    pub fn switches(&self) -> Switches {
        let Rerank { spelling, frequency, .. } = self.rerank.unwrap_or_default();
        Switches { spelling, frequency }
    }

    pub fn problem<'a>(&self, source: &'a Space, target: &'a Space) -> Problem<'a> {
        let (source, target) = (source.vectors.view(), target.vectors.view());
        Problem { source, target, keep_target: self.keep_target, seed: self.seed }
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
