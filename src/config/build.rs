//! From a tree to a validated [`Plan`], and back.

use std::path::PathBuf;

use lexmap_core::error::{Error, Result, require};
use lexmap_core::limits::MAX_EVIDENCE;
use lexmap_dictionary::ReviewSheet;
use lexmap_mapping::Method;
use lexmap_mapping::normalize::Step;
use lexmap_search::Retrieval;
use lexmap_vectors::files_read;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::conform::conform;
use super::corpus::TextFiles;
use super::plan::{DictionaryPlan, EvidencePlan, Split};
use super::schema::SchemaNode;
use super::{Checked, Fault, Plan, edit, emit, place};

impl Plan {
    pub(super) fn from_tree(mut tree: Value) -> Checked<Self> {
        conform(&mut tree, SchemaNode::root(), &[])?;
        let has_steps = !tree["normalize"].is_null();
        let has_dictionary = !tree["dictionary"].is_null();
        let mut plan: Self = serde_path_to_error::deserialize(tree).map_err(|error| {
            Fault::new(&place(&error.path().to_string()), error.inner().to_string())
        })?;
        plan.settle_corpus(has_dictionary)?;
        if !plan.recipe().is_auto() {
            plan.retrieval.get_or_insert(Retrieval::COSINE);
        }
        if let Some(shared) = plan.dictionary.shared {
            plan.settle_shared(shared, has_steps)?;
        }
        if plan.mapping == (Method::Identity {}) && !has_steps {
            // Centring each space by itself would move them apart.
            plan.normalize.clear();
        }
        if plan.dictionary.path.is_some() && plan.dictionary.test.is_none() {
            plan.dictionary.split.get_or_insert(Split { dev: 0.0, test: 0.2 });
        }
        for (key, path) in plan.inputs() {
            require!(
                !path.to_string_lossy().contains(char::is_control),
                "{key}",
                "holds a control character; put a path with backslashes in single quotes"
            );
        }
        plan.validate()?;
        Ok(plan)
    }

    /// Says which of `source`, `target` and `dictionary` may be left out, and what a text needs.
    fn settle_corpus(&mut self, has_dictionary: bool) -> Checked<()> {
        let Some(corpus) = &self.corpus else {
            for (key, space) in [("source", &self.source), ("target", &self.target)] {
                let key = if *space == Default::default() {
                    key.to_owned()
                } else {
                    format!("{key}.path")
                };
                require!(
                    space.has_file(),
                    "{key}",
                    "is missing; add it, or give a translated text as `corpus`"
                );
            }
            require!(
                has_dictionary,
                "dictionary",
                "is missing; add it, or give a translated text as `corpus`"
            );
            return Ok(());
        };
        let is_whole = |files: &TextFiles| {
            matches!(
                files,
                TextFiles { path: Some(_), source: None, target: None }
                    | TextFiles { path: None, source: Some(_), target: Some(_) }
            )
        };
        require!(
            corpus.texts().next().is_some() && corpus.texts().all(is_whole),
            "corpus",
            "takes one file with both languages, or two as `{{ source: FILE, target: FILE }}`, or a list of either"
        );
        require!(
            self.dictionary.shared.is_none(),
            "corpus",
            "cannot be used with `dictionary.shared`; remove one"
        );
        for (key, space) in [("source", &self.source), ("target", &self.target)] {
            require!(
                space.has_file() || space.frequencies.is_none(),
                "{key}.frequencies",
                "sorts a file of vectors, and there is none; remove it"
            );
        }
        // The re-ranker is what reads the links.
        self.rerank.get_or_insert_default();
        Ok(())
    }

    fn validate(&self) -> Checked<()> {
        self.recipe().validate()?;
        self.evaluation.validate()?;
        check_steps("normalize", &self.normalize)?;
        for (side, space) in [("source", &self.source), ("target", &self.target)] {
            require!(space.max_words != Some(0), "{side}.max_words", "must be at least 1");
            let steps = space.normalize.as_deref().unwrap_or_default();
            check_steps(&format!("{side}.normalize"), steps)?;
        }
        require!(
            self.evidence().len() <= MAX_EVIDENCE,
            "rerank.evidence",
            "may list at most {MAX_EVIDENCE} sources; merge some"
        );
        for (number, EvidencePlan { pairs, source, target }) in self.evidence().iter().enumerate() {
            require!(
                matches!((pairs, source, target), (Some(_), None, None) | (None, Some(_), Some(_))),
                "rerank.evidence.{number}",
                "must have either `pairs`, or both `source` and `target`"
            );
        }
        require!(
            !self.reverse || self.dictionary.reviews.is_none(),
            "reverse",
            "cannot be used with `dictionary.reviews`, since a sheet does not say which way it was \
             made; swap `source` and `target` instead"
        );
        let recipe = self.recipe();
        let learns = self.confidence || recipe.reranks() || recipe.self_learning().is_some();
        self.dictionary
            .validate(self.corpus.is_none() && (learns || self.mapping != (Method::Identity {})))
    }

    /// This plan with some keys changed, as in `{"mapping.components": 50}`.
    pub fn with(&self, settings: &Map<String, Value>) -> Result<Self> {
        Ok(self.changed(settings)?)
    }

    pub(super) fn changed(&self, settings: &Map<String, Value>) -> Checked<Self> {
        let mut tree = tree_of(&Self { tune: None, ..self.clone() })?;
        // One method's defaults must not become another's settings.
        if let Ok(plain) = Method::deserialize(json!({ "method": self.mapping.name() }))
            && let Some(mapping) = tree["mapping"].as_object_mut()
        {
            let defaults = tree_of(&plain)?;
            mapping.retain(|key, value| key == "method" || defaults[key] != *value);
        }
        edit::apply(&mut tree, &edit::changes(settings));
        Ok(Self { tune: self.tune.clone(), ..Self::from_tree(tree)? })
    }

    /// The files that a run reads, by config key.
    pub fn inputs(&mut self) -> impl Iterator<Item = (&'static str, &mut PathBuf)> {
        let (source, target, pairs) = (&mut self.source, &mut self.target, &mut self.dictionary);
        let paths = [
            ("source.path", source.has_file().then_some(&mut source.path)),
            ("source.words", source.words.as_mut()),
            ("target.path", target.has_file().then_some(&mut target.path)),
            ("target.words", target.words.as_mut()),
            ("source.lemmas", source.lemmas.as_mut()),
            ("target.lemmas", target.lemmas.as_mut()),
            ("source.frequencies", source.frequencies.as_mut()),
            ("target.frequencies", target.frequencies.as_mut()),
            ("dictionary.dev", pairs.dev.as_mut()),
            ("dictionary.test", pairs.test.as_mut()),
            ("dictionary.path", pairs.path.as_mut()),
            ("evaluation.groups", self.evaluation.groups.as_mut()),
        ];
        let lists =
            [("dictionary.train", &mut pairs.train), ("dictionary.reviews", &mut pairs.reviews)];
        let listed = lists.into_iter().flat_map(|(key, files)| {
            files.iter_mut().flat_map(|files| &mut files.0).map(move |path| (key, path))
        });
        let evidence = self.rerank.iter_mut().flat_map(|rerank| &mut rerank.evidence);
        let evidence =
            evidence.flat_map(|files| [&mut files.pairs, &mut files.source, &mut files.target]);
        let evidence = evidence.map(|path| ("rerank.evidence", path.as_mut()));
        let texts = self.corpus.iter_mut().flat_map(|corpus| corpus.paths());
        paths
            .into_iter()
            .chain(texts)
            .chain(evidence)
            .filter_map(|(key, path)| Some((key, path?)))
            .chain(listed)
    }

    /// Every file that a run reads, with the word lists that are found beside the vectors.
    pub fn files(&self) -> Vec<PathBuf> {
        let mut files: Vec<PathBuf> = self.clone().inputs().map(|input| input.1.clone()).collect();
        let reviews = self.dictionary.reviews.iter().flat_map(|files| &files.0);
        files.extend(reviews.flat_map(|path| ReviewSheet::paths(path)));
        for space in [&self.source, &self.target].into_iter().filter(|space| space.has_file()) {
            files.extend(files_read(&space.path, space.words.as_deref()));
        }
        let spaces =
            self.evidence().iter().flat_map(|files| files.source.iter().chain(&files.target));
        files.extend(spaces.flat_map(|path| files_read(path, None)));
        files
    }

    /// The text with only the names of this plan's files, for results that may be handed on.
    pub fn without_folders(&self, text: &str) -> String {
        let mut paths = self.files();
        paths.extend(self.output.clone());
        paths.sort_by_key(|path| std::cmp::Reverse(path.as_os_str().len()));
        paths.iter().filter(|path| path.is_absolute()).fold(text.to_owned(), |text, path| {
            text.replace(
                &*path.to_string_lossy(),
                &path.file_name().unwrap_or_default().to_string_lossy(),
            )
        })
    }

    /// Adds its config key to the error of an input that cannot be opened.
    pub fn with_key(&self, mut error: Error) -> Error {
        if let Error::Io { path, key, .. } = &mut error {
            let names = |input: &(_, &mut PathBuf)| input.1.as_path() == path.as_path();
            *key = self.clone().inputs().find(names).map(|input| input.0);
        }
        error
    }

    /// Every setting in effect, as a config.
    pub fn to_yaml(&self) -> Result<String> {
        Ok(emit::to_yaml(&tree_of(self)?))
    }
}

fn tree_of(settings: &impl Serialize) -> Checked<Value> {
    serde_json::to_value(settings).map_err(|error| {
        Fault::new(&[], format!("the settings cannot be recorded: {error}; rename that path"))
    })
}

fn check_steps(key: &str, steps: &[Step]) -> Checked<()> {
    for step in steps {
        if let Step::Pca(keep) = *step {
            require!(
                keep > 0.0 && (keep < 1.0 || keep.fract() == 0.0),
                "{key}",
                "has `pca: {keep}`; give a number of components, or a share of the \
                 variance below 1"
            );
        }
    }
    Ok(())
}

impl DictionaryPlan {
    fn validate(&self, needs_seeds: bool) -> Checked<()> {
        let has_file = self.train.as_ref().is_some_and(|files| !files.0.is_empty())
            || self.path.is_some()
            || self.shared.is_some();
        require!(
            has_file || self.bootstrap.is_some() || !needs_seeds,
            "dictionary",
            "has no seed pairs; give `train`, or `path` with `split`, or `bootstrap`, or `shared`"
        );
        require!(
            self.train.is_none() || self.path.is_none(),
            "dictionary.path",
            "and `dictionary.train` both name the seed pairs; keep one"
        );
        require!(self.size != Some(0), "dictionary.size", "must be at least 1");
        let Some(Split { dev, test }) = self.split else { return Ok(()) };
        require!(has_file, "dictionary.split", "needs a file to divide; give `path`");
        require!(
            dev >= 0.0 && test >= 0.0 && dev + test < 1.0,
            "dictionary.split",
            "takes shares that leave some words to train on, as in \
             {{dev: 0.1, test: 0.2}}"
        );
        for (part, share, file) in [("dev", dev, &self.dev), ("test", test, &self.test)] {
            require!(
                share == 0.0 || file.is_none(),
                "dictionary.{part}",
                "names a file, but {part} words are split off too; give the \
                 seed pairs as `train` with no `split`, or set `dictionary.split.{part}` to 0"
            );
        }
        Ok(())
    }
}
