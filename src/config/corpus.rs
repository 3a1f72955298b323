//! The settings of a translated text.

use std::path::{Path, PathBuf};

use lexmap_dictionary::language_tag;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A text with its translation: `path`, or `source` with `target`, or a list of either kind.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "Corpus")]
pub(crate) struct CorpusPlan {
    #[serde(flatten)]
    pub files: TextFiles,
    /// Several texts. A list that is given as `corpus` stands for this key.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<TextFiles>,
    /// Let expressions of several words be headwords and translations.
    pub phrases: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields)]
pub(crate) struct TextFiles {
    /// A translation memory in TMX, or a table of two columns.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<PathBuf>,
    /// A text in the source language, with a sentence or a verse on each line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<PathBuf>,
    /// Its translation, line for line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<PathBuf>,
}

impl TextFiles {
    /// The two files, if the text is not in one.
    pub fn sides(&self) -> Option<[&Path; 2]> {
        Some([self.source.as_deref()?, self.target.as_deref()?])
    }
}

impl CorpusPlan {
    pub fn texts(&self) -> impl Iterator<Item = &TextFiles> {
        Some(&self.files)
            .filter(|files| **files != TextFiles::default())
            .into_iter()
            .chain(&self.parts)
    }

    pub(super) fn paths(&mut self) -> impl Iterator<Item = (&'static str, Option<&mut PathBuf>)> {
        let TextFiles { path, source, target } = &mut self.files;
        let parts = self
            .parts
            .iter_mut()
            .flat_map(|part| [&mut part.path, &mut part.source, &mut part.target]);
        let own = [("corpus.path", path), ("corpus.source", source), ("corpus.target", target)];
        own.into_iter()
            .chain(parts.map(|path| ("corpus.parts", path)))
            .map(|(key, path)| (key, path.as_mut()))
    }

    /// The languages' names, as far as the names of two files tell them apart.
    pub fn names(&self) -> Option<[String; 2]> {
        let paths = self.texts().find_map(TextFiles::sides)?;
        let parts = paths.map(|path| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            Vec::from_iter(name.split(['.', '_']).map(str::to_owned))
        });
        let name = |side: usize| {
            let own = parts[side].iter().filter(|part| !parts[1 - side].contains(part));
            let name = own.clone().find(|part| language_tag(part).is_some());
            name.or_else(|| own.clone().next()).cloned()
        };
        Some([name(0)?, name(1)?])
    }
}
