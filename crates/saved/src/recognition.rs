//! Telling whether vectors belong to the space that a side's map was trained on.

use hashbrown::HashSet;
use lexmap_core::vocabulary::Vocabulary;
use lexmap_learn::space::Side;
use lexmap_model::ModelSide;
use lexmap_vectors::Batch;
use ndarray::{Array2, Axis};

use crate::languages::Languages;

/// The rows of an input that either side has a probe for.
pub(crate) struct Recognition<'a> {
    side: Side,
    /// The side that the input is mapped as, and the other.
    sides: [&'a ModelSide; 2],
    wanted: HashSet<&'a str>,
    words: Vocabulary,
    vectors: Array2<f32>,
    rows: usize,
}

impl<'a> Recognition<'a> {
    pub fn new(languages: &'a Languages, side: Side) -> Self {
        let sides = [side, side.other()].map(|side| languages.saved(side));
        let probes = sides.iter().flat_map(|side| &side.probes);
        let wanted = probes.flat_map(|probes| probes.words()).map(String::as_str).collect();
        let vectors = Array2::zeros((0, sides[0].dimension));
        Self { side, sides, wanted, words: Vocabulary::default(), vectors, rows: 0 }
    }

    /// Takes the next rows, and fails once they show that the input is of another space.
    pub fn check(&mut self, batch: &Batch) -> Result<(), String> {
        let ([own, other], before) = (self.sides, self.words.len());
        for (place, vector) in batch.vectors.outer_iter().enumerate() {
            let number = own.file.numbered.then(|| (self.rows + place).to_string());
            let word = number.as_ref().or(batch.words.as_ref().map(|words| &words[place]));
            if word
                .is_some_and(|word| self.wanted.contains(word.as_str()) && self.words.insert(word))
            {
                self.vectors.push(Axis(0), vector).ok();
            }
        }
        self.rows += batch.vectors.nrows();
        let agrees = |side: &ModelSide| {
            let probes = side.probes.as_ref().filter(|_| side.dimension == own.dimension)?;
            probes.agree(&self.words, self.vectors.view(), &side.transform.normalizer)
        };
        match (self.words.len() > before).then(|| [own, other].map(agrees)) {
            Some([None | Some(false), Some(true)]) => Err(of_other_side(self.side)),
            // The numbers of rows name other items in other files.
            Some([Some(false), _]) if !own.file.numbered => Err(format!(
                "it has the run's {} words, but other vectors for them, and a map is right only for the \
                 space that it was trained on; train a run on these, or add --force if the same ids \
                 stand for other items here",
                self.side.name()
            )),
            _ => Ok(()),
        }
    }
}

pub(crate) fn of_other_side(side: Side) -> String {
    let (own, other) = (side.name(), side.other().name());
    format!(
        "it holds the run's {other} vectors, but would be mapped as the {own}; add --side {other}"
    )
}
