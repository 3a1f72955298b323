//! Candidates that join a shortlist for other reasons than their cosine.

use lexmap_core::error::Result;
use lexmap_core::progress::Progress;
use lexmap_core::sorting::Arrange;
use lexmap_search::{Candidate, Hit, cosine_to, unit};
use rayon::prelude::*;

use super::evidence::Evidence;
use super::stems::Stems;
use crate::space::{Mapped, Queries};

/// The other forms of this many first candidates are looked up, and the nearest few of them join.
const INFLECTED: usize = 4;
const FORMS: usize = 4;

pub(super) struct Suggester {
    target: Mapped,
    /// There are none if spelling may not be used.
    stems: Option<Stems>,
    evidence: Vec<Evidence>,
}

impl Suggester {
    pub fn new(target: &Mapped, spelling: bool, evidence: &[Evidence]) -> Self {
        let stems = spelling.then(|| Stems::new(&target.vocabulary));
        Self { target: target.clone(), stems, evidence: evidence.to_vec() }
    }

    /// Extends each word's `added` candidates by the target that is spelled as the word, other forms
    /// of its first candidates, and what the evidence suggests for its row in `asked`.
    pub fn add(
        &self,
        queries: &Queries,
        asked: &[Option<u32>],
        retrieved: &[&[Candidate]],
        added: &mut [Vec<Hit>],
        progress: &dyn Progress,
    ) -> Result<()> {
        let suggest = |evidence: &Evidence| evidence.suggestions(asked, progress);
        let outside = self.evidence.iter().map(suggest).collect::<Result<Vec<_>>>()?;
        let Mapped { vocabulary, vectors } = &self.target;
        added.par_iter_mut().zip(retrieved).enumerate().for_each(|(number, (added, retrieved))| {
            // A word that the map sends to zero has no candidates, and gets none here.
            if retrieved.is_empty() {
                return;
            }
            let word = unit(&queries.vectors.row(number).to_vec());
            let mut add = |rows: &mut dyn Iterator<Item = u32>, most: usize| {
                let mut rows: Vec<u32> =
                    rows.filter(|&row| (row as usize) < vectors.len()).collect();
                rows.arrange();
                rows.dedup();
                rows.retain(|&row| {
                    retrieved.iter().all(|c| c.row != row) && added.iter().all(|hit| hit.row != row)
                });
                let hit = |row| Hit::new(row, cosine_to(&word, vectors.row(row)));
                let mut hits: Vec<Hit> = rows.into_iter().map(hit).collect();
                hits.sort_by(Hit::order);
                added.extend(hits.into_iter().take(most));
            };
            if let Some(stems) = &self.stems {
                add(&mut vocabulary.row(&queries.words[number].word).into_iter(), 1);
                let first = retrieved.iter().take(INFLECTED);
                add(&mut first.flat_map(|c| stems.forms(vocabulary.word(c.row))), FORMS);
            }
            add(&mut outside.iter().flat_map(|rows| rows[number].iter().copied()), usize::MAX);
        });
        Ok(())
    }
}
