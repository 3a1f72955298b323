//! Exact nearest-neighbour search. Ties go to the earlier row.
//!
//! A fast first pass bounds every score from above, in 8 bits where the CPU has a kernel for it
//! and in f32 elsewhere. Whatever could still enter the top k is scored by one plain function, so
//! the result does not depend on the CPU, the tiling or the number of threads.

mod bytes;
mod csls;
mod density;
mod driver;
mod index;
mod kernel;
mod layout;
mod matrix;
mod metric;
mod pack;
mod prepared;
mod quantize;
mod retrieval;
mod rotation;
mod round;
mod scan;
mod simd;
#[cfg(test)]
mod tests;
mod top;

pub use index::Index;
pub use kernel::set_bits;
pub use matrix::Matrix;
pub use metric::Metric;
pub use retrieval::{Candidate, Ranking, Retrieval, Retriever};
pub use simd::{add_scaled, cosine, cosine_to, dot, make_unit, prefetch, unit, vectorized};
pub use top::{Hit, batch_size, mean_score};

use lexmap_core::error::{Result, ensure};
use lexmap_core::progress::Progress;
use lexmap_linalg as linalg;
use ndarray::ArrayView2;

/// The `k` rows of `targets` nearest to each row of `queries`, best first. Exact, on all threads.
pub fn top_k(
    queries: ArrayView2<f32>,
    targets: ArrayView2<f32>,
    k: usize,
    metric: Metric,
    progress: &dyn Progress,
) -> Result<Vec<Vec<Hit>>> {
    ensure!(targets.ncols() > 0, "the vectors have no dimensions");
    ensure!(u32::try_from(targets.nrows()).is_ok(), "a search takes at most 2^32 - 1 targets");
    let index = Index::new(Matrix::borrowed(targets), metric);
    let finite = index.is_finite() && queries.iter().all(|value| value.is_finite());
    ensure!(finite, "the vectors hold a NaN or an infinity; remove those rows");
    if metric == Metric::Euclidean {
        // Squared distances leave the range of f32 long before the vectors do.
        let usable =
            [queries.view(), targets.view()].map(|vectors| linalg::rescaling(vectors).ok());
        ensure!(
            usable == [Some(None); 2],
            "the values are too large or too small for distances; scale them nearer to 1"
        );
    }
    index.search(queries, k, progress)
}
