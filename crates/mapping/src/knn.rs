//! `knn`: a word goes to the mean of its nearest seeds' translations.

use lexmap_core::progress::Progress;

use crate::neighbors::{Knn, Neighbors};
use crate::{Diagnostics, Fit, Map, Projection, Trainer};

impl Knn {
    pub(crate) fn fit(&self, seeds: &Trainer, progress: &dyn Progress) -> Fit {
        if self.neighbors >= seeds.pairs.len() {
            progress.warn(&format!(
                "there are only {} pairs, so every word averages them all; lower `mapping.neighbors`",
                seeds.pairs.len()
            ));
        }
        let map = Neighbors {
            settings: *self,
            sources: seeds.x().to_owned(),
            targets: seeds.y().to_owned(),
        };
        Fit::new(Map::one_sided(Projection::Neighbors(Box::new(map))), Diagnostics::default())
    }
}
