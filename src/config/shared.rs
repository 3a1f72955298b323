//! What `dictionary.shared` means for the rest of a plan.

use lexmap_core::error::require;
use lexmap_core::vocabulary::Match;
use lexmap_learn::training::SelfLearning;
use lexmap_mapping::Method;
use lexmap_mapping::normalize::Step;
use lexmap_search::Retrieval;

use super::fault::Checked;
use super::plan::{Plan, RerankPlan, Shared, Split};

impl Plan {
    /// Turns off whatever could read the answer from an id or a row's place, and leaves the target
    /// where it is, so that every score is one that the exported vectors earn.
    pub(super) fn settle_shared(&mut self, shared: Shared, has_steps: bool) -> Checked<()> {
        let pairs = &self.dictionary;
        let is_other = [
            ("train", pairs.train.is_some()),
            ("path", pairs.path.is_some()),
            ("dev", pairs.dev.is_some()),
            ("test", pairs.test.is_some()),
            ("reviews", pairs.reviews.is_some()),
            ("bootstrap", pairs.bootstrap.is_some()),
        ];
        for (key, is_given) in is_other {
            require!(
                !is_given,
                "dictionary.{key}",
                "cannot stand beside `shared`, which gives all the pairs; hold some out with `split`"
            );
        }
        let recipe = self.recipe();
        let leaks = [
            ("rerank", recipe.reranks() || !self.evidence().is_empty()),
            ("self_learning", recipe.self_learning().is_some()),
            ("source.frequencies", self.source.frequencies.is_some()),
            ("target.frequencies", self.target.frequencies.is_some()),
        ];
        for (key, is_on) in leaks {
            require!(
                !is_on,
                "{key}",
                "cannot be used with `dictionary.shared`, where an id or a row's place gives the \
                 answer away; leave it out"
            );
        }

        self.rerank = Some(RerankPlan {
            enabled: false,
            spelling: false,
            frequency: false,
            evidence: Vec::new(),
        });
        self.self_learning = Some(SelfLearning { enabled: false, ..SelfLearning::default() });
        self.retrieval.get_or_insert(Retrieval::COSINE);
        self.keep_target = true;
        if let Method::Procrustes(settings) = &mut self.mapping {
            // No rotation can make up for the different means that models have.
            settings.center.get_or_insert(true);
        }
        self.dictionary.matching = Match::Exact;
        self.dictionary.split.get_or_insert(Split { dev: 0.0, test: 0.2 });
        (self.source.numbered, self.target.numbered) =
            (shared == Shared::Rows, shared == Shared::Rows);
        if !has_steps {
            // Centring would change the target's cosines, and so its true neighbours.
            self.normalize = vec![Step::Unit];
        }
        Ok(())
    }
}
