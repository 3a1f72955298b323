//! One language's vectors on their way to the shared space.

mod headwords;
mod probes;
mod queries;
mod side;
mod transform;
mod vectors;

pub use headwords::{Headwords, WordId};
pub use probes::Probes;
pub use queries::{Queries, Query};
pub use side::Side;
pub use transform::Transform;
pub use vectors::{Mapped, Space, head};
