//! The re-ranker as it is stored, in a model or in the cache.

use lexmap_core::error::Result;
use lexmap_core::store::Store;
use lexmap_learn::rerank::{
    Calibrator, Ensemble, Evidence, Features, Group, KnownPairs, Reranker, Shortlist, Switches,
};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::recipe::StoredSwitches;

const KEY: &str = "judge";

#[derive(Serialize, Deserialize)]
struct StoredReranker {
    settings: StoredSwitches,
    shortlist: Shortlist,
    known: KnownPairs,
    calibrator: Calibrator,
    groups: Vec<StoredGroup>,
    /// The names of the networks' inputs, which must still be those that the groups compute.
    features: Option<Vec<String>>,
    /// The number of sources of evidence, whose tensors follow.
    #[serde(default)]
    evidence: usize,
}

#[derive(Serialize, Deserialize)]
struct StoredGroup {
    name: String,
    tables: Option<Value>,
}

pub fn save_reranker(reranker: &Reranker, store: &mut Store) {
    let Reranker { features, networks, calibrator, calibration, reorders, .. } = reranker;
    let Switches { spelling, frequency } = features.switches();
    let group =
        |group: &Group| StoredGroup { name: group.name().into(), tables: group.tables.clone() };
    let stored = StoredReranker {
        settings: StoredSwitches { enabled: *reorders, spelling, frequency },
        shortlist: features.shortlist,
        known: features.known.clone(),
        calibrator: calibrator.clone(),
        groups: features.groups.iter().map(group).collect(),
        features: Some(features.names()),
        evidence: features.evidence.len(),
    };
    for (number, evidence) in features.evidence.iter().enumerate() {
        evidence.save(store, &format!("{KEY}.evidence.{number}"));
    }
    store.put_value(KEY, &stored);
    store.put_value(&format!("{KEY}.calibration"), calibration);
    networks.save(store, &format!("{KEY}.networks"));
}

pub fn load_reranker(store: &Store) -> Result<Option<Reranker>> {
    let Some(stored): Option<StoredReranker> = store.get_value(KEY)? else { return Ok(None) };
    let newer = || store.error("its re-ranker has features that this lexmap lacks; upgrade lexmap");
    let groups = stored.groups.into_iter().map(|group| Group::named(&group.name, group.tables));
    let groups = groups.collect::<Option<_>>().ok_or_else(newer)?;
    let evidence = |number| Evidence::load(store, &format!("{KEY}.evidence.{number}"));
    let evidence = (0..stored.evidence).map(evidence).collect::<Result<_>>()?;
    let features = Features { evidence, ..Features::new(groups, stored.known, stored.shortlist) };
    if stored.features.is_some_and(|names| names != features.names()) {
        return Err(newer());
    }
    Ok(Some(Reranker {
        features,
        networks: Ensemble::load(store, &format!("{KEY}.networks"))?,
        calibrator: stored.calibrator,
        calibration: store.get_value(&format!("{KEY}.calibration"))?,
        reorders: stored.settings.enabled,
        gives_confidence: true,
    }))
}
