//! The labels and scores that are carried across.

use std::fmt;

use serde::Serialize;

/// What stands beside the words.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ValueKind {
    /// Carried by majority vote.
    Labels,
    /// Carried by their mean.
    Scores,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Value {
    Label(String),
    Score(f64),
}

#[derive(Debug, Serialize)]
pub struct Carried {
    pub word: String,
    pub value: Value,
    /// For a label, the share of the neighbours that voted for it.
    pub votes: Option<f64>,
    /// The nearest labelled word, and the cosine to it.
    pub nearest: String,
    pub cosine: f32,
    pub gold: Option<Value>,
}

impl Value {
    pub(super) fn score(&self) -> Option<f64> {
        match *self {
            Self::Score(score) => Some(score),
            Self::Label(_) => None,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Label(label) => out.write_str(label),
            // Single precision prints no noise from the averaging, at any scale.
            Self::Score(score) => write!(out, "{}", *score as f32),
        }
    }
}
