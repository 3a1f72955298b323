//! The settings of one run: every key of a config, with its default.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use lexmap_core::vocabulary::Match;
use lexmap_dictionary::TableOptions;
use lexmap_evaluation::Evaluation;
use lexmap_io::paths::language_of;
use lexmap_learn::rerank::Evidence;
use lexmap_learn::training::{Bootstrap, Recipe, Rerank, SelfLearning};
use lexmap_mapping::Method;
use lexmap_mapping::normalize::Step;
use lexmap_search::Retrieval;
use lexmap_vectors::{Format, Naming, ReadOptions};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{CorpusPlan, Tune};

/// One lexmap experiment.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Plan {
    /// The vectors to translate from.
    #[serde(default)]
    pub source: SpacePlan,
    /// The vectors to translate into.
    #[serde(default)]
    pub target: SpacePlan,
    /// With a translated text, `source`, `target` and `dictionary` are each optional.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub corpus: Option<CorpusPlan>,
    #[serde(default)]
    pub dictionary: DictionaryPlan,
    /// Translate from `target` into `source`, and read the dictionaries the other way round.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub reverse: bool,
    /// Steps applied to each space, in order. `[]` leaves the vectors as read, and is the default
    /// under `mapping: identity`. Under `dictionary.shared` the default is `[unit]`.
    #[serde(default = "default_normalize")]
    pub normalize: Vec<Step>,
    #[serde(default = "default_mapping")]
    pub mapping: Method,
    /// Move only the source space, even under a method that would move both.
    #[serde(default)]
    pub keep_target: bool,
    /// Grow the dictionary with the map's own best matches. `auto` decides unless it is given.
    #[serde(default)]
    pub self_learning: Option<SelfLearning>,
    /// By default cosine; `auto` decides unless it is given.
    #[serde(default)]
    pub retrieval: Option<Retrieval>,
    /// Reorder the top candidates with a learned model. `auto` decides unless it is given.
    #[serde(default)]
    pub rerank: Option<RerankPlan>,
    /// Learn the probability that each translation is right. Always on under `auto` or `rerank`.
    #[serde(default)]
    pub confidence: bool,
    #[serde(default)]
    pub evaluation: Evaluation,
    /// Settings to choose on held-out training pairs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tune: Option<Tune>,
    /// Seeds every random choice.
    #[serde(default)]
    pub seed: u64,
    /// The run's folder.
    #[serde(default)]
    pub output: Option<PathBuf>,
    /// Written by a run into its config.yaml, so that a later run can say what has changed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recorded: Option<Recorded>,
    #[serde(skip)]
    pub saving: Saving,
}

/// How a run is saved, and what it may replace. No config can say this.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Saving {
    pub force: bool,
    /// A folder that is only named after its config, and the way from there to that file.
    pub owner: Option<(PathBuf, PathBuf)>,
    /// The settings that tell it from the other cells, if it is part of a sweep.
    pub cell: Option<String>,
}

/// A file of word vectors.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct SpacePlan {
    /// There need be none beside a `corpus`.
    #[serde(default, skip_serializing_if = "is_empty")]
    pub path: PathBuf,
    /// A label for tables and exports, such as a language code. By default, from the file's name.
    #[serde(default)]
    pub name: Option<String>,
    /// By default, detected from the content.
    #[serde(default)]
    pub format: Option<Format>,
    /// Read only this many words. By default, all.
    #[serde(default)]
    pub max_words: Option<usize>,
    /// Fold the vocabulary to lower case; the first spelling of each word stays.
    #[serde(default)]
    pub lowercase: bool,
    /// Build vectors for unknown source words from a subword model's n-grams.
    #[serde(default)]
    pub subwords: bool,
    /// The word list of a matrix or a floret table. By default, found beside a `.npy` or floret file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub words: Option<PathBuf>,
    /// The encoding of the words, such as `windows-1252` or `gbk`. By default, UTF-8.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub encoding: Option<String>,
    /// The matrix to read from a safetensors file that has several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tensor: Option<String>,
    /// The column of a Parquet table that holds the vectors, if several could.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub vector_column: Option<String>,
    /// The column of a Parquet table that holds the words or ids. By default, its name tells.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id_column: Option<String>,
    /// Whether the rows go by their numbers, as they do under `dictionary.shared: rows`.
    #[serde(skip)]
    pub numbered: bool,
    /// A table of forms and their lemmas, so that entries are made of lemmas.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lemmas: Option<PathBuf>,
    /// A list of words and their counts, for a file that is not in order of frequency. The words are
    /// sorted by it, and `max_words` then keeps the most frequent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub frequencies: Option<PathBuf>,
    /// Replaces the top-level `normalize` for this space.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub normalize: Option<Vec<Step>>,
}

/// The word pairs to learn from and to test on.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct DictionaryPlan {
    /// The seed pairs, in one file or several.
    pub train: Option<Files>,
    /// Review sheets, or folders of them, whose verdicts the run learns from. Of conflicting verdicts the later holds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reviews: Option<Files>,
    /// Pairs that tuning is scored on.
    pub dev: Option<PathBuf>,
    /// Pairs that are only ever reported on.
    pub test: Option<PathBuf>,
    /// One dictionary, to be divided by `split`.
    pub path: Option<PathBuf>,
    /// Pairs the items that both spaces hold, in place of any file of pairs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shared: Option<Shared>,
    pub split: Option<Split>,
    /// Where seed pairs come from when there are few or none.
    pub bootstrap: Option<Bootstrap>,
    /// How dictionary words are looked up among the vectors.
    #[serde(rename = "match")]
    pub matching: Match,
    /// Train on only this many source words, drawn at random. By default, all.
    pub size: Option<usize>,
    /// Leave out test words that are in the training pairs too.
    #[serde(default = "yes")]
    pub drop_overlap: bool,
    #[serde(flatten)]
    pub table: TableOptions,
}

/// How two spaces over the same items are paired.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Shared {
    /// Each id or word that both files have, with itself.
    Ids,
    /// Each row of one file with the same row of the other.
    Rows,
}

/// How candidates are reordered. The switches also say what confidence may rest on.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "Rerank")]
pub(crate) struct RerankPlan {
    pub enabled: bool,
    /// Use how the words are spelled.
    pub spelling: bool,
    /// Use the words' places in their files, as a sign of frequency.
    pub frequency: bool,
    /// What else is known about word pairs. Held-out seeds show how far to trust each source.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub evidence: Vec<EvidencePlan>,
}

impl Default for RerankPlan {
    fn default() -> Self {
        let Rerank { enabled, spelling, frequency } = Rerank::default();
        Self { enabled, spelling, frequency, evidence: Vec::new() }
    }
}

/// One source of evidence: either `pairs`, or `source` with `target`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct EvidencePlan {
    /// A table of source words, target words and scores, where higher is better.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pairs: Option<PathBuf>,
    /// Other vectors of the source words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<PathBuf>,
    /// Other vectors of the target words, in one space with those of `source`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<PathBuf>,
}

/// One file, or a list of them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(from = "OneOrMany", into = "OneOrMany")]
pub(crate) struct Files(pub Vec<PathBuf>);

/// A file, or a list of files.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
enum OneOrMany {
    One(PathBuf),
    Many(Vec<PathBuf>),
}

impl From<OneOrMany> for Files {
    fn from(files: OneOrMany) -> Self {
        match files {
            OneOrMany::One(path) => Self(vec![path]),
            OneOrMany::Many(paths) => Self(paths),
        }
    }
}

impl From<Files> for OneOrMany {
    fn from(Files(paths): Files) -> Self {
        <[PathBuf; 1]>::try_from(paths).map_or_else(Self::Many, |[path]| Self::One(path))
    }
}

/// The shares of source words to hold out.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Split {
    pub dev: f64,
    pub test: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Recorded {
    /// The version of lexmap.
    pub version: String,
    /// The hash of each input.
    #[serde(default)]
    pub inputs: BTreeMap<String, String>,
    /// In a sweep's saved config, the folder that its paths are relative to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub folder: Option<PathBuf>,
}

fn default_normalize() -> Vec<Step> {
    vec![Step::Unit, Step::Center, Step::Unit]
}

fn is_empty(path: &Path) -> bool {
    path.as_os_str().is_empty()
}

fn yes() -> bool {
    true
}

fn default_mapping() -> Method {
    Method::Auto {}
}

impl Plan {
    pub fn recipe(&self) -> Recipe {
        Recipe {
            mapping: self.mapping.clone(),
            keep_target: self.keep_target,
            self_learning: self.self_learning.clone(),
            retrieval: self.retrieval,
            rerank: self.rerank.as_ref().map(
                |&RerankPlan { enabled, spelling, frequency, .. }| Rerank {
                    enabled,
                    spelling,
                    frequency,
                },
            ),
            seed: self.seed,
            built_in: Default::default(),
        }
    }

    /// The plan with its vector files on the sides that they take in the run. `reverse` stays set,
    /// for the tables of word pairs and the translated text.
    pub fn oriented(&self) -> Self {
        let mut plan = self.clone();
        if plan.reverse {
            std::mem::swap(&mut plan.source, &mut plan.target);
            for files in plan.rerank.iter_mut().flat_map(|rerank| &mut rerank.evidence) {
                std::mem::swap(&mut files.source, &mut files.target);
            }
        }
        plan
    }

    pub fn evidence(&self) -> &[EvidencePlan] {
        self.rerank.as_ref().map_or(&[], |rerank| &rerank.evidence)
    }

    /// Those of the sources that were read which this plan uses. Tuning may have turned off all but the text.
    pub fn in_use<'a>(&self, read: &'a [Evidence]) -> &'a [Evidence] {
        if self.evidence().is_empty() { &read[..usize::from(self.corpus.is_some())] } else { read }
    }

    /// The normalisation of one of this plan's spaces.
    pub fn steps<'a>(&'a self, space: &'a SpacePlan) -> &'a [Step] {
        space.normalize.as_ref().unwrap_or(&self.normalize)
    }
}

impl SpacePlan {
    pub fn has_file(&self) -> bool {
        !is_empty(&self.path)
    }

    pub fn read_options(&self) -> ReadOptions {
        let naming = if self.numbered { Naming::Numbers } else { Naming::Words };
        let mut options = ReadOptions::default();
        options.format = self.format;
        // A frequency list chooses among all the words of the file.
        options.max_words = self.max_words.filter(|_| self.frequencies.is_none());
        options.lowercase = self.lowercase;
        options.subwords = self.subwords;
        options.words = self.words.clone();
        options.encoding = self.encoding.clone();
        options.tensor = self.tensor.clone();
        options.vector_column = self.vector_column.clone();
        options.id_column = self.id_column.clone();
        options.naming = naming;
        options
    }

    pub fn label(&self) -> String {
        self.name.clone().unwrap_or_else(|| language_of(&self.path))
    }
}
