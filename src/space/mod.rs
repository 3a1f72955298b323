//! One language's vectors on their way to the shared space.

mod probes;
mod transform;

pub(crate) use probes::Probes;
pub(crate) use transform::Transform;
