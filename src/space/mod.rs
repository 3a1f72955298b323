//! One language's vectors on their way to the shared space.

mod headwords;
mod probes;
mod queries;
mod side;
mod transform;
mod vectors;

pub(crate) use headwords::{Headwords, WordId};
pub(crate) use probes::Probes;
pub(crate) use queries::{Queries, Query};
pub use side::Side;
pub(crate) use transform::Transform;
pub(crate) use vectors::{Mapped, Space, head, without_zero_rows};
