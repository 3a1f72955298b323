//! The words that contrastive training found near its pairs. A fit on nearly the same pairs takes
//! them over, and searches only for the words that are new to it.

use lexmap_core::error::Result;
use lexmap_core::progress::Progress;
use lexmap_linalg as linalg;
use lexmap_search::{Index, Matrix};
use ndarray::ArrayView2;

/// Only this many of a fit's first searches are kept, so that memory does not grow with its steps.
pub(crate) const KEPT_SEARCHES: usize = 4;

/// For each of one side's first words, its nearest among the other side's, if they were sought.
#[derive(Default)]
pub struct RivalSearch(Vec<Vec<u32>>);

impl RivalSearch {
    /// Keeps what lies within the `vocabulary`, since later rows are numbered anew in each fit.
    pub(crate) fn new(anchors: &[u32], nearest: &[Vec<u32>], vocabulary: [usize; 2]) -> Self {
        let mut lists = vec![Vec::new(); vocabulary[0]];
        for (&anchor, nearest) in anchors.iter().zip(nearest) {
            if let Some(list) = lists.get_mut(anchor as usize) {
                *list = nearest.clone();
                list.retain(|&row| (row as usize) < vocabulary[1]);
            }
        }
        Self(lists)
    }

    /// For each anchor among the `own` vectors, the nearest `others`: those kept here, or else `k`.
    pub(crate) fn complete(
        &self,
        anchors: &[u32],
        [own, others]: [ArrayView2<f32>; 2],
        k: usize,
        progress: &dyn Progress,
    ) -> Result<Vec<Vec<u32>>> {
        let kept = |anchor: u32| self.0.get(anchor as usize).filter(|list| !list.is_empty());
        let new: Vec<u32> = anchors.iter().copied().filter(|&row| kept(row).is_none()).collect();
        let index = Index::cosine(Matrix::borrowed(others));
        let mut found = index.search(linalg::gather(own, &new).view(), k, progress)?.into_iter();
        let mut searched = || found.next().into_iter().flatten().map(|hit| hit.row).collect();
        Ok(anchors.iter().map(|&row| kept(row).cloned().unwrap_or_else(&mut searched)).collect())
    }
}

#[cfg(test)]
mod tests {
    use lexmap_core::progress::Silent;
    use ndarray::Array2;

    use super::*;

    #[test]
    fn kept_lists_are_used_and_the_rest_are_searched_for() {
        let vectors = Array2::<f32>::eye(6);
        let kept = RivalSearch::new(&[1, 2, 5], &[vec![3, 4, 0], vec![5], vec![0]], [4, 4]);
        let nearest = kept.complete(&[0, 1, 2, 5, 1], [vectors.view(); 2], 1, &Silent).unwrap();
        assert_eq!(nearest, [vec![0], vec![3, 0], vec![2], vec![5], vec![3, 0]]);
    }
}
