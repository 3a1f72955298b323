//! A finished run, opened from its folder and put to work.

mod apply;
mod cache;
mod confidence;
mod direction;
mod drift;
mod editor;
mod entries;
mod induce;
mod languages;
mod neighbors;
mod outputs;
#[cfg(test)]
mod pinned;
mod pool;
mod rank;
mod rankings;
mod review;
mod run;
mod sample;
mod transfer;
mod translate;
mod vectors;
mod word_filter;

pub(crate) use apply::ApplyOptions;
pub use induce::{InduceOptions, Induced};
pub(crate) use induce::{export_format, write_pairs};
pub(crate) use neighbors::{Comparison, Neighborhood};
pub use review::{Aim, ReviewOptions};
pub use run::Run;
pub(crate) use transfer::{Agreement, Kind, Transfer, TransferOptions, Value};
pub use translate::{Pair, Status, TranslateOptions, Translation};
pub use vectors::Vectors;

#[cfg(test)]
mod tests {
    #[test]
    fn a_run_can_move_between_threads() {
        fn is_send<T: Send>() {}
        is_send::<super::Run>();
    }
}
