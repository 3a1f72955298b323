//! `auto` for two spaces over the same items: the regression that best keeps held-out neighbours.

use lexmap_core::error::{Error, Result};
use lexmap_core::parallel;
use lexmap_core::progress::{Muted, Progress, Task};
use lexmap_core::random::{Purpose, permutation};
use lexmap_linalg as linalg;
use lexmap_mapping::{KernelRidge, Method, Plsr, Problem, Procrustes, Ridge, RowPair, Trainer};

use super::learned::{Choice, Tried};
use super::overlap::Items;

/// The cut-off of the overlap that decides, unless very few items are held out.
const NEIGHBORS: usize = 10;
/// With fewer pairs, too few can be held out to tell methods apart.
const LEAST_PAIRS: usize = 50;
/// The trials are bounded by these, so that they take the same time for any number of pairs.
const MOST_HELD_OUT: usize = 4000;
const MOST_TRAINED_ON: usize = 16_000;
const TRIED_LANDMARKS: usize = 2000;

/// The trials are scored on `dev` or, if that is empty, on a fifth of `pairs`.
pub fn choose_for_items(
    problem: Problem,
    pairs: &[RowPair],
    dev: &[RowPair],
    progress: &dyn Progress,
) -> Result<(Method, Choice)> {
    let order = permutation(pairs.len(), problem.seed, Purpose::Folds);
    let shuffled: Vec<RowPair> = order.into_iter().map(|place| pairs[place]).collect();
    let (held, rest) = match dev.len() < LEAST_PAIRS / 5 {
        true => shuffled.split_at((pairs.len() / 5).min(MOST_HELD_OUT)),
        false => (&dev[..dev.len().min(MOST_HELD_OUT)], &shuffled[..]),
    };
    let rest = &rest[..rest.len().min(MOST_TRAINED_ON)];
    let [sample, _] = problem.gather(&rest[..rest.len().min(TRIED_LANDMARKS)]);
    let variance = linalg::total_variance(sample.view());
    if pairs.len() < LEAST_PAIRS {
        let method = ridge(0.1 * variance);
        let reasons = vec![format!("{} pairs are too few to choose a method on", pairs.len())];
        return Ok((
            method.clone(),
            Choice { summary: label(&method), reasons, ..Choice::default() },
        ));
    }

    let k = NEIGHBORS.min(held.len() / 4);
    let items = Items::new(problem, held, k, progress)?;
    let families = families(variance, sample.ncols().min(rest.len() / 2));
    let task = Task::start(progress, "trying methods", families.concat().len() as u64);
    let try_family = |family: &Vec<Method>| {
        let (mut trainer, mut scored) = (Trainer::new(problem, rest), Vec::new());
        for method in family {
            match trainer.fit(method, &Muted(progress)) {
                Ok(fit) => scored.push((method.clone(), items.overlap(&fit.map, k, progress)?)),
                Err(Error::Numerical(_)) => {}
                Err(error) => return Err(error),
            }
            task.advance(1)?;
        }
        Ok(scored)
    };
    let scored =
        parallel::map::<_, Result<Vec<_>>>(families.len(), |n| try_family(&families[n]))?.concat();
    // The simplest method wins a tie.
    let best = scored.iter().min_by(|a, b| b.1.unwrap_or(0.0).total_cmp(&a.1.unwrap_or(0.0)));
    let mut method = best.map_or(ridge(0.1 * variance), |best| best.0.clone());
    if let Method::KernelRidge(settings) = &mut method {
        settings.landmarks = KernelRidge::default().landmarks;
    }
    let tried = |(method, overlap): &(Method, _)| Tried {
        recipe: label(method),
        precision: None,
        neighbor_overlap: *overlap,
    };
    let choice = Choice {
        summary: label(&method),
        reasons: vec![format!(
            "of {} trials, it found the most of the {k} nearest neighbours of {} held-out items",
            scored.len(),
            held.len()
        )],
        held_out: scored.iter().map(tried).collect(),
    };
    Ok((method, choice))
}

/// The methods of one family share their sums.
fn families(variance: f64, rank: usize) -> Vec<Vec<Method>> {
    let plsr =
        |components: usize| Method::Plsr(Plsr { components: components.max(1), ..Plsr::default() });
    let mut linear = vec![Method::Procrustes(Procrustes { center: Some(true) })];
    linear.extend([0.003, 0.03, 0.3, 3.0].map(|share| ridge(share * variance)));
    linear.extend([(rank / 4).min(100), (rank / 2).min(200)].map(plsr));
    linear.dedup();
    let kernels = [(0.03, 1e-4), (0.1, 3e-4), (0.3, 1e-3)].map(|(gamma, least)| {
        let kernel = |lambda| {
            Method::KernelRidge(KernelRidge {
                lambda: rounded(lambda),
                gamma,
                landmarks: TRIED_LANDMARKS,
            })
        };
        [least, 10.0 * least, 100.0 * least].map(kernel).to_vec()
    });
    [linear].into_iter().chain(kernels).collect()
}

fn ridge(lambda: f64) -> Method {
    Method::Ridge(Ridge { lambda: rounded(lambda), ..Ridge::default() })
}

/// To two digits, so that the choice can be copied into a config.
fn rounded(value: f64) -> f64 {
    format!("{value:.1e}").parse().unwrap_or(value)
}

fn label(method: &Method) -> String {
    let settings = match method {
        Method::Ridge(settings) => format!(", lambda {}", settings.lambda),
        Method::Plsr(settings) => format!(", {} components", settings.components),
        Method::KernelRidge(own) => format!(", gamma {}, lambda {}", own.gamma, own.lambda),
        _ => String::new(),
    };
    format!("{}{settings}", method.name())
}
