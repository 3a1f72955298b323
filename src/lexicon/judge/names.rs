//! The names of the features, in the order of their columns.

use crate::lexicon::Rerank;

/// Geometry, frequency and spelling. These come twice: as they are, then as a lead over the best
/// other candidate.
const COMPARED: [&str; 3] = [
    "cosine csls rivals free_rivals consensus center corrected support mismatch",
    "rank_ratio rank_closeness",
    "edits letters endings relative stems",
];
const PLAIN: [&str; 3] = [
    "place rivals_ahead lead_over_rival likeness_to_first used_by_seed used_by_induced own_pair \
     has_pair",
    "rival_rank rank",
    "same prefix subsequence length_ratio length alphabetic capitals rival_letters rival_endings \
     rival_stem ending_1 ending_2 ending_3 ending_4 ending_5 prefix_of_first loan loan_rank",
];

pub(super) fn names(settings: Rerank) -> Vec<String> {
    let in_use = |groups: [&'static str; 3]| {
        let groups = groups.into_iter().zip([true, settings.frequency, settings.spelling]);
        groups.filter(|group| group.1).flat_map(|group| group.0.split(' ')).map(str::to_owned)
    };
    let leads = in_use(COMPARED).map(|name| name + "_lead");
    in_use(COMPARED).chain(leads).chain(in_use(PLAIN)).collect()
}
