//! The general re-ranker that lexmap comes with. `scripts/train_reranker.py` makes its weights.
//!
//! A re-ranker trained on a map's own matches learns only to repeat them, and one trained on a few
//! frequent words misjudges rare ones. So every run starts from this one, and its seeds adjust it.

use lexmap_core::error::{Error, Result};
use lexmap_core::vocabulary::Vocabulary;
use lexmap_mapping::RowPair;
use ndarray::Array2;
use serde::Deserialize;

use super::calibration::Calibration;
use super::calibrator::Calibrator;
use super::ensemble::{Ensemble, UNSCALED};
use super::network::Network;
use super::reranker::Reranker;
use super::resemblance::{are_one_language, share_spellings};
use super::text_prior::TextPrior;
use super::{Evidence, Features, Switches};

const WEIGHTS: &str = include_str!("built_in.json");
/// Between two languages, a target spelled as the source is often a quotation. Within one it is
/// the answer, and its log odds rise by this much.
const SAME_WITHIN_A_LANGUAGE: f32 = 6.0;

#[derive(Deserialize)]
struct Weights {
    /// The row that 99% of the training words come before.
    rarest_row: u32,
    /// One for each setting of the [`Switches`].
    networks: Vec<StoredNetwork>,
}

/// Each matrix has a row for each feature. `hidden` and `direct` end with one for the constant.
#[derive(Deserialize)]
struct StoredNetwork {
    features: Vec<String>,
    scaling: Vec<[f32; 4]>,
    hidden: Vec<Vec<f32>>,
    output: Vec<[f32; 2]>,
    direct: Vec<[f32; 2]>,
}

impl StoredNetwork {
    /// The network for features of these names. It ignores those that it was not trained on.
    fn arranged(&self, names: &[String], one_language: bool) -> Ensemble {
        let own = |name: &String| self.features.iter().position(|own| own == name);
        let rows: Vec<_> = names.iter().map(own).chain([Some(self.features.len())]).collect();
        let scaling = Array2::from_shape_fn((4, names.len()), |(part, column)| {
            rows[column].map_or(UNSCALED[part], |row| self.scaling[row][part])
        });
        let mut network = Network {
            hidden: Array2::from_shape_fn((rows.len(), self.output.len()), |(row, unit)| {
                rows[row].map_or(0.0, |row| self.hidden[row][unit])
            }),
            output: Array2::from(self.output.clone()),
            direct: Array2::from_shape_fn((rows.len(), 2), |(row, output)| {
                rows[row].map_or(0.0, |row| self.direct[row][output])
            }),
        };
        if let Some(same) = names.iter().position(|name| name == "same").filter(|_| one_language) {
            let mut weights = network.direct.row_mut(same);
            weights += SAME_WITHIN_A_LANGUAGE / scaling[[3, same]];
        }
        Ensemble::of_one(scaling, network)
    }
}

impl Reranker {
    /// The re-ranker, for when no seeds can adjust it. `pairs` are those that the map was fitted on.
    pub fn built_in(
        features: Features,
        reorders: bool,
        vocabularies: [&Vocabulary; 2],
        pairs: &[RowPair],
    ) -> Result<Self> {
        let unreadable = |error| Error::invalid(format!("the built-in weights: {error}"));
        let Weights { rarest_row, networks } = serde_json::from_str(WEIGHTS).map_err(unreadable)?;
        let Switches { spelling, frequency } = features.switches();
        // Features that the network ignores are still there for the seeds to learn from.
        let trusted =
            Switches { spelling: spelling && share_spellings(vocabularies, pairs), frequency };
        let wanted = trusted.names();
        let network = networks.iter().find(|network| network.features == wanted);
        let network = network.ok_or_else(|| Error::invalid("no built-in weights fit"))?;
        let one_language = are_one_language(vocabularies, pairs);
        let (names, text) = (features.names(), Evidence::text_among(&features.evidence));
        let mut networks = network.arranged(&names, one_language);
        networks.text = text.and_then(|text| TextPrior::new(&names, text.is_projected));
        let basis =
            if networks.text.is_some() { "the links of the text" } else { "built-in weights" }
                .into();
        Ok(Self {
            networks,
            features,
            calibrator: Calibrator::AVERAGE,
            calibration: Calibration {
                basis,
                spelling,
                frequency,
                rarest_row,
                ..Default::default()
            },
            reorders,
            gives_confidence: true,
        })
    }

    /// Lowers the confidence that rests on the map, to this share.
    pub fn set_trust(&mut self, trust: Option<f64>) {
        match &mut self.networks.text {
            Some(text) => text.trust = trust.unwrap_or(1.0) as f32,
            None => self.calibration.trust = trust,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_weights_were_trained_on_exactly_the_features_of_each_setting() {
        let weights: Weights = serde_json::from_str(WEIGHTS).unwrap();
        let trained: Vec<_> =
            weights.networks.into_iter().map(|network| network.features).collect();
        assert_eq!(trained, Switches::ALL.map(Switches::names));
    }
}
