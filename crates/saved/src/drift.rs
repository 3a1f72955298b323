//! The words that moved most between two spaces of one language (Hamilton, Leskovec and Jurafsky,
//! ACL 2016).

use lexmap_core::error::{Result, ensure};
use lexmap_core::progress::Progress;
use lexmap_core::sorting::Arrange;
use lexmap_core::vocabulary::warn_if_alphabetical;
use lexmap_learn::space::Side;
use lexmap_search::{Hit, Index, cosine};
use serde::Serialize;

use crate::language::Stage;
use crate::languages::Languages;
use crate::neighbors::nearest_others;

const NEIGHBORS: usize = 5;

#[derive(Debug, Serialize)]
pub struct Drift {
    /// How many words both spaces have, among those looked at.
    pub compared: usize,
    /// Over all of them: the distance that is ordinary for this pair of spaces.
    pub median_distance: f32,
    pub words: Vec<Moved>,
}

#[derive(Debug, Serialize)]
pub struct Moved {
    pub word: String,
    /// One less the cosine between its two vectors in the shared space.
    pub distance: f32,
    pub source_neighbors: Vec<String>,
    pub target_neighbors: Vec<String>,
}

/// The `count` words that moved most, of those among the first `among` in both spaces; or
/// else the `chosen` words.
pub fn drift(
    languages: &mut Languages,
    chosen: &[String],
    count: usize,
    among: usize,
    progress: &dyn Progress,
) -> Result<Drift> {
    let [source, target] = languages.mapped(Side::Source, progress)?;
    for (side, space) in [("source", &source), ("target", &target)] {
        if among < space.vocabulary.len() {
            warn_if_alphabetical(&space.vocabulary, side, "drift", progress);
        }
    }
    let measure = |rows: [u32; 2]| {
        let cosine = cosine(source.vectors.row(rows[0]), target.vectors.row(rows[1]));
        (rows, 1.0 - cosine.clamp(-1.0, 1.0))
    };
    let in_both = (0..).zip(source.vocabulary.iter()).take(among).filter_map(|(row, word)| {
        Some([row, target.vocabulary.row(word).filter(|&other| (other as usize) < among)?])
    });
    let mut moved: Vec<([u32; 2], f32)> = in_both.map(measure).collect();
    let compared = moved.len();
    let looked_at = among.min(source.vocabulary.len()).min(target.vocabulary.len());
    ensure!(
        compared > 0,
        "the two spaces share none of their first {looked_at} words; drift needs two spaces \
         of one language"
    );
    if 2 * compared < looked_at {
        progress.warn(&format!(
            "the two spaces share only {compared} of their first {looked_at} words; drift is \
             meant for two spaces of one language"
        ));
    }
    moved.arrange_by(|a, b| b.1.total_cmp(&a.1));
    let median_distance = moved[compared / 2].1;
    moved.truncate(if chosen.is_empty() { count } else { 0 });
    for word in chosen {
        let row = languages.row_of(Side::Source, word, progress)?;
        moved.push(measure([row, languages.row_of(Side::Target, word, progress)?]));
    }

    let mut neighbors = |side: Side| -> Result<Vec<Vec<String>>> {
        let space = languages.vectors(side, Stage::Normalized, progress)?;
        let rows: Vec<u32> = moved.iter().map(|(rows, _)| rows[side as usize]).collect();
        let found = nearest_others(&Index::cosine(space.vectors), &rows, NEIGHBORS, progress)?;
        let word = |hit: &Hit| space.vocabulary.word(hit.row).to_owned();
        Ok(found.iter().map(|hits| hits.iter().map(word).collect()).collect())
    };
    let lists = neighbors(Side::Source)?.into_iter().zip(neighbors(Side::Target)?);
    let words = moved.iter().zip(lists).map(|(&(rows, distance), lists)| Moved {
        word: source.vocabulary.word(rows[0]).to_owned(),
        distance,
        source_neighbors: lists.0,
        target_neighbors: lists.1,
    });
    Ok(Drift { compared, median_distance, words: words.collect() })
}
