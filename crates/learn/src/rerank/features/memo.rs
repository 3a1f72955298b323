//! What a group works out about a word, kept because most words are on many shortlists.

use std::slice;
use std::sync::OnceLock;

use lexmap_search::prefetch;

use super::list::{List, Listed};

/// A value for each target row, made when it is first needed.
pub(super) struct Memo<T>(Vec<OnceLock<Box<T>>>);

impl<T> Memo<T> {
    pub fn new(rows: usize) -> Self {
        Self((0..rows).map(|_| OnceLock::new()).collect())
    }

    /// Each candidate's value. They lie all over memory, so all are asked for before any is read.
    ///
    /// `make` must not use rayon: a thread that waits there could pick up work for the same row.
    pub fn of(&self, list: &List, make: impl Fn(&Listed) -> T) -> Vec<&T> {
        let slot = |listed: &Listed| &self.0[listed.row as usize];
        list.candidates.iter().for_each(|listed| prefetch(slice::from_ref(slot(listed))));
        let value = |listed| &**slot(listed).get_or_init(|| Box::new(make(listed)));
        list.candidates.iter().map(value).inspect(|&v| prefetch(slice::from_ref(v))).collect()
    }
}
