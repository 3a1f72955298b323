//! One language of a model: which vectors it was trained on, and how they reach the shared space.

use std::path::PathBuf;
use std::sync::Arc;

use lexmap_core::error::Result;
use lexmap_core::grammar::Lexeme;
use lexmap_core::store::Store;
use lexmap_io::paths::language_of;
use lexmap_learn::space::{Probes, Transform};
use lexmap_learn::text::TextRows;
use lexmap_vectors::{Format, Naming, ReadOptions};
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub struct ModelSide {
    #[serde(rename = "plan")]
    pub file: VectorFile,
    /// The way to the file from the run's folder, for when the two have moved together.
    pub relative_path: Option<PathBuf>,
    pub hash: Option<String>,
    pub words: usize,
    /// Tells a converted copy of the file from other vectors of the same shape.
    pub words_hash: String,
    pub dimension: usize,
    /// The lemma of each row that is an inflected form.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lemmas: Vec<(u32, String)>,
    /// The lemmas' grammar and capitals.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lexemes: Vec<Lexeme>,
    /// Training may have taken a table's column names and quotes for words.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub tables_as_plain_text: bool,
    /// The rows of the file in the order that a frequency list gave them, if there was one.
    #[serde(skip)]
    pub order: Vec<u32>,
    #[serde(skip)]
    pub transform: Transform,
    #[serde(skip)]
    pub probes: Option<Probes>,
    /// What a translated text adds to the file, or gives in its place.
    #[serde(skip)]
    pub text: Option<Arc<TextRows>>,
}

/// Where the vectors were, and how they were read.
#[derive(Clone, Serialize, Deserialize)]
pub struct VectorFile {
    pub path: PathBuf,
    name: Option<String>,
    format: Option<Format>,
    pub max_words: Option<usize>,
    pub lowercase: bool,
    pub subwords: bool,
    words: Option<PathBuf>,
    encoding: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    tensor: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    vector_column: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    id_column: Option<String>,
    /// Whether the rows go by their numbers.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub numbered: bool,
}

impl VectorFile {
    pub fn new(path: PathBuf, name: Option<String>, options: ReadOptions) -> Self {
        let ReadOptions { format, max_words, lowercase, subwords, words, encoding, .. } = options;
        let ReadOptions { tensor, vector_column, id_column, naming, .. } = options;
        let numbered = naming == Naming::Numbers;
        Self {
            path,
            name,
            format,
            max_words,
            lowercase,
            subwords,
            words,
            encoding,
            tensor,
            vector_column,
            id_column,
            numbered,
        }
    }

    pub fn read_options(&self) -> ReadOptions {
        let naming = if self.numbered { Naming::Numbers } else { Naming::Words };
        let mut options = ReadOptions::default();
        options.format = self.format;
        options.max_words = self.max_words;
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

    /// Every setting but the files' places and the language's name, so that none can be forgotten.
    pub fn settings(&self) -> impl Serialize {
        Self { path: PathBuf::new(), name: None, words: None, ..self.clone() }
    }

    /// A side whose vectors all come from a translated text has no file.
    pub fn exists(&self) -> bool {
        !self.path.as_os_str().is_empty()
    }

    pub fn label(&self) -> String {
        self.name.clone().unwrap_or_else(|| language_of(&self.path))
    }
}

impl ModelSide {
    pub(crate) fn save(&self, store: &mut Store, name: &str) {
        store.put_value(name, self);
        self.transform.save(store, name);
        if !self.order.is_empty() {
            store.put_rows(&format!("{name}.order"), self.order.iter().copied());
        }
        if let Some(rows) = &self.text {
            rows.save(store, &format!("{name}.text"));
        }
        if let Some(probes) = &self.probes {
            probes.save(store, &format!("{name}.probes"));
        }
    }

    pub(crate) fn load(store: &Store, name: &str) -> Result<Self> {
        let (side, probes): (Self, _) = (store.get_value(name)?, format!("{name}.probes"));
        let order = format!("{name}.order");
        let text = TextRows::load(store, &format!("{name}.text"))?;
        Ok(Self {
            text: text.map(Arc::new),
            order: if store.has(&order) { store.get_rows(&order)? } else { Vec::new() },
            transform: Transform::load(store, name, side.dimension)?,
            probes: store.has(&probes).then(|| Probes::load(store, &probes)).transpose()?,
            ..side
        })
    }
}
