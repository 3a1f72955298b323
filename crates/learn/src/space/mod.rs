//! One language's vectors on their way to the shared space.

mod headwords;
mod lemmas;
mod probes;
mod queries;
mod rarity;
mod side;
mod transform;
mod vectors;

pub use headwords::{Headwords, WordId};
pub use lemmas::keep_true_forms;
pub use probes::Probes;
pub use queries::{Queries, Query};
pub use rarity::rarity;
pub use side::Side;
pub use transform::Transform;
pub use vectors::{Mapped, Space, head};
