//! The fixed weights of lexmap 0.1. A run that it saved keeps its answers by them, when it needs a
//! re-ranker that it has too few seeds to train. No new run uses them.

use super::ensemble::Ensemble;

/// Each feature's weight, and the value that stands in for it when it is switched off. From a
/// conditional logistic regression on English–German and English–Russian training pairs.
const WEIGHTS: [(&str, f32, f32); 9] = [
    ("cosine_lead", 4.2, 0.0),
    ("rivals", 0.7, 0.0),
    ("rank_ratio", 0.5, -0.8),
    ("rank_closeness", 0.5, -1.1),
    ("letters", 1.1, -0.1),
    ("endings", 0.1, 2.2),
    ("relative", 2.5, 0.2),
    ("same", -1.1, 0.1),
    ("loan_rank", -1.0, -0.1),
];
const INTERCEPT: f32 = 2.1;
/// Between two languages, a target spelled as the source is mostly a quotation. Within one it is
/// the answer, and gets this weight instead.
const SAME_WITHIN_A_LANGUAGE: f32 = 3.0;
/// The row that 99% of those pairs' words come before.
pub(super) const RAREST_ROW: u32 = 17_000;

/// The network for features of these names.
pub(super) fn network(names: &[String], one_language: bool) -> Ensemble {
    let (mut weights, mut intercept) = (vec![0.0; names.len()], INTERCEPT);
    for (name, weight, usual) in WEIGHTS {
        let weight = if name == "same" && one_language { SAME_WITHIN_A_LANGUAGE } else { weight };
        match names.iter().position(|known| known == name) {
            Some(column) => weights[column] = weight,
            None => intercept += weight * usual,
        }
    }
    Ensemble::linear(&weights, intercept)
}
