//! What is kept for translating from one side.

use std::sync::Arc;

use super::editor::Editor;
use super::rankings::Rankings;
use crate::error::Result;
use crate::lexicon::Translator;
use crate::rerank::Reranker;

/// What is kept for translating from one side.
pub(super) struct Direction {
    /// The model's own re-ranker.
    pub trained: Option<Arc<Reranker>>,
    /// One made when first needed.
    pub late: Option<MaybeReranker>,
    /// One that only reorders, for when none can be trained.
    pub built_in: Option<Arc<Reranker>>,
    /// Without a re-ranker, and with one.
    pub(super) translators: [Option<Translator>; 2],
    /// What each of those has found, once a command has asked to keep it.
    pub rankings: [Option<Rankings>; 2],
    /// The last one made, with whether it ignores the glossary and whether it has a re-ranker.
    pub editor: Option<([bool; 2], Arc<Editor>)>,
    /// The user has been told that there can be no re-ranker.
    pub warned: bool,
}

impl Direction {
    pub fn new(trained: Option<Arc<Reranker>>) -> Self {
        Self {
            trained,
            late: None,
            built_in: None,
            editor: None,
            translators: [None, None],
            rankings: [None, None],
            warned: false,
        }
    }

    /// Drops whatever was made from the vectors.
    pub fn forget(&mut self) {
        *self = Self::new(self.trained.take());
    }
}

/// A re-ranker, or why there can be none.
pub(super) type MaybeReranker = Result<Arc<Reranker>, String>;
