//! What the known pairs near a word say about where its translation lies.

use super::evidence::{SHARPNESS, unit};
use crate::search::{add_scaled, dot};

pub(super) struct Analogies {
    /// Each pair's cosine to the word, and its target.
    targets: Vec<(f32, Vec<f32>)>,
    /// The mean of those targets.
    center: Vec<f32>,
    /// The word, moved by the mean error that the map makes on those pairs.
    corrected: Vec<f32>,
}

impl Analogies {
    /// Takes each nearby pair's cosine to the word, and its source and target vectors.
    pub fn new<'a>(
        vector: &[f32],
        nearby: impl Iterator<Item = (f32, &'a [f32], &'a [f32])>,
    ) -> Self {
        let (mut center, mut sources) = (vec![0.0; vector.len()], vec![0.0; vector.len()]);
        let (mut targets, mut total) = (Vec::new(), f32::MIN_POSITIVE);
        for (cosine, source, target) in nearby {
            let (weight, target) = ((SHARPNESS / 2.0 * cosine).exp(), unit(target));
            add_scaled(&mut center, weight, &target);
            add_scaled(&mut sources, weight, &unit(source));
            targets.push((cosine, target));
            total += weight;
        }
        let mut corrected = vector.to_vec();
        add_scaled(&mut corrected, total.recip(), &center);
        add_scaled(&mut corrected, -total.recip(), &sources);
        Self { targets, center: unit(&center), corrected: unit(&corrected) }
    }

    pub fn features(&self, target: &[f32]) -> [f32; 4] {
        let (mut support, mut mismatch) = (0.0f32, 0.0);
        for (near, other) in &self.targets {
            let cosine = dot(target, other);
            support = support.max(cosine.min(*near));
            mismatch += (cosine - near).powi(2) / self.targets.len() as f32;
        }
        [dot(target, &self.center), dot(target, &self.corrected), support, -mismatch.sqrt()]
    }
}
