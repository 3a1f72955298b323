//! Normalisation, and the mapping methods: paired rows in, a fitted map out.

mod basis;
mod cca;
mod checks;
mod contrastive;
mod fit;
mod gradient;
mod kernel_ridge;
mod knn;
mod lasso;
mod least_squares;
mod map;
mod method;
mod neighbors;
pub mod normalize;
mod pcr;
mod plsr;
mod plsr_path;
mod problem;
mod procrustes;
mod rcsls;
mod regression;
#[cfg(test)]
mod tests;
mod trainer;
mod whitened;

pub use contrastive::Contrastive;
pub use fit::{Diagnostics, Fit};
pub use kernel_ridge::KernelRidge;
pub use least_squares::Ridge;
pub use map::{Map, Projection};
pub use method::Method;
pub use plsr::Plsr;
pub use problem::{Problem, RowPair};
pub use procrustes::Procrustes;
pub use trainer::{Trainer, untouched_by};
pub use whitened::Whitened;
