//! Dictionary pairs taken through a map, to measure the fit and to draw it.

use lexmap_core::error::Result;
use lexmap_dictionary::Resolved;
use lexmap_evaluation::{FitScores, Picture};
use lexmap_learn::space::Space;
use lexmap_linalg as linalg;
use lexmap_mapping::{Map, RowPair};
use ndarray::Array2;

type Ends = (Array2<f32>, Array2<f32>);

fn normalized([source, target]: [&Space; 2], pairs: &[RowPair]) -> Ends {
    let (sources, targets): (Vec<u32>, Vec<u32>) = pairs.iter().copied().unzip();
    (
        linalg::gather(source.vectors.view(), &sources),
        linalg::gather(target.vectors.view(), &targets),
    )
}

fn shared(map: &Map, spaces: [&Space; 2], pairs: &[RowPair]) -> Result<Ends> {
    let (x, y) = normalized(spaces, pairs);
    Ok((map.source.apply_owned(x)?, map.target.apply_owned(y)?))
}

pub(super) fn fit_scores(map: &Map, spaces: [&Space; 2], pairs: &[RowPair]) -> Result<FitScores> {
    let (mapped, expected) = shared(map, spaces, pairs)?;
    Ok(FitScores::of(mapped.view(), expected.view()))
}

/// Of test pairs if there are any, since they show the map as it is on new words.
pub(super) fn picture(
    map: &Map,
    spaces: [&Space; 2],
    test: Option<&Resolved>,
    seeds: &[RowPair],
) -> Result<Option<Picture>> {
    let entries = test.iter().flat_map(|test| &test.entries);
    let tested: Vec<RowPair> =
        entries.filter_map(|entry| Some((entry.source?, *entry.targets.first()?))).collect();
    let all = if tested.is_empty() { seeds } else { &tested };
    let shown: Vec<RowPair> =
        linalg::spread(all.len(), Picture::PAIRS).iter().map(|&i| all[i as usize]).collect();
    let word = |side: usize, row| spaces[side].vocabulary.word(row).to_owned();
    let words = shown.iter().map(|&(x, y)| (word(0, x), word(1, y))).collect();
    Ok(Picture::new(words, normalized(spaces, &shown), shared(map, spaces, &shown)?))
}
