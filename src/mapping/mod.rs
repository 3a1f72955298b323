//! The mapping methods: paired rows in, a fitted map out.

mod basis;
mod cca;
mod checks;
mod contrastive;
mod contrastive_neighbors;
mod contrastive_side;
mod fit;
mod gradient;
mod kernel_ridge;
mod knn;
mod lasso;
mod least_squares;
mod map;
mod method;
mod neighbors;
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

pub(crate) use contrastive::Contrastive;
pub(crate) use fit::{Diagnostics, Fit};
pub(crate) use kernel_ridge::KernelRidge;
pub(crate) use least_squares::Ridge;
pub(crate) use map::{Map, Projection};
pub(crate) use method::Method;
pub(crate) use plsr::Plsr;
pub(crate) use problem::{Problem, RowPair};
pub(crate) use procrustes::Procrustes;
pub(crate) use trainer::{Trainer, untouched_by};
pub(crate) use whitened::Whitened;
