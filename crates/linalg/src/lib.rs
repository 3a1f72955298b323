//! Products and decompositions on `ndarray` arrays; the only place that knows the back end.
//!
//! Work is cut into blocks whose size does not depend on the number of threads, so neither do
//! the results.

#[cfg_attr(feature = "lapack", path = "lapack.rs")]
#[cfg_attr(not(feature = "lapack"), path = "pure.rs")]
mod backend;
mod decompose;
mod lanczos;
mod product;
mod rows;

pub use decompose::{Eigen, Svd, eigen, sign, solve, svd};
pub use lanczos::leading_eigenpair;
pub use product::{add_cross, add_outer, cross, gram, product, product_into, times, wide_cross};
pub use rows::{
    center, check_room, elements_mut, gather, length, make_unit, narrow, rescaling, spread,
    total_variance, unit_rows, widen, zeros,
};
