//! What must hold under every method.

use lexmap_core::store::Store;
use lexmap_linalg as linalg;
use lexmap_testing::{assert_close, random, reread, with_threads};
use ndarray::Array2;

use super::*;

const METHODS: [&str; 18] = [
    "linear",
    "linear, solver: gradient, epochs: 20",
    "ridge",
    "ridge, solver: gradient, epochs: 3, batch_size: 3",
    "ridge, basis: { kind: polynomial, components: 5 }",
    "linear, basis: { kind: radial, centers: 70 }",
    "kernel_ridge, landmarks: 70",
    "lasso",
    "plsr, components: 9, export: true",
    "pcr, components: 9",
    "knn",
    "knn, weights: distance, metric: euclidean",
    "procrustes",
    "cca",
    "whitened",
    "whitened, shrinkage: 0",
    "rcsls, steps: 2",
    "contrastive, steps: 2, negatives: 5",
];

#[test]
fn a_saved_map_gives_the_same_vectors() {
    let (x, y) = (random(60, 8, 1), random(60, 11, 2));
    for settings in METHODS {
        let (map, mut store) = (fit(settings, &x, &y).0.map, Store::default());
        map.source.save(&mut store, "source");
        map.target.save(&mut store, "target");
        let load = |side| Projection::load(&reread(&store), side).unwrap();
        let loaded = Map { source: load("source"), target: load("target") };
        assert_eq!(similarities(&loaded, &x, &y), similarities(&map, &x, &y), "{settings}");
    }
}

#[test]
fn mapping_in_place_gives_the_same_vectors() {
    let (x, y, many) = (random(60, 8, 1), random(60, 8, 2), random(2100, 8, 3));
    for settings in METHODS {
        let (fit, _) = fit(settings, &x, &y);
        assert_eq!(fit.map.source.apply_owned(many.clone()).unwrap(), mapped(&fit, &many));
        assert_eq!(mapped(&fit, &Array2::zeros((0, 8))).dim(), (0, 8));
    }
}

#[test]
fn keeping_the_target_still_maps_onto_it() {
    let x = random::<f32>(300, 8, 1);
    let y = x.dot(&linalg::narrow(linalg::svd(random(8, 8, 2).view()).unwrap().left.view()));
    for settings in METHODS {
        let problem = Problem { keep_target: true, ..problem(&x, &y) };
        let (fit, _) = try_fit(settings, problem, &first_rows(300)).unwrap();
        assert!(fit.map.target.is_identity(), "{settings}");
        if ["cca", "whitened"].contains(&settings) {
            assert_close(&mapped(&fit, &x), &y, 1e-4);
        }
    }
}

#[test]
fn degenerate_seeds_give_a_finite_map_or_a_clear_error() {
    let dictionaries = [first_rows(1), first_rows(5), vec![(3, 4); 6]];
    for (source, target, size) in [(12, 9, 1.0), (1, 1, 1.0), (1, 4, 1.0), (4, 1, 1.0), (3, 3, 0.0)]
    {
        let (x, y) = (random::<f32>(20, source, 1) * size, random::<f32>(20, target, 2) * size);
        for (settings, keep_target) in METHODS.iter().flat_map(|m| [(m, false), (m, true)]) {
            for pairs in &dictionaries {
                match try_fit(settings, Problem { keep_target, ..problem(&x, &y) }, pairs) {
                    Ok((fit, _)) => {
                        let finite = similarities(&fit.map, &x, &y).iter().all(|v| v.is_finite());
                        assert!(finite, "{settings} on {pairs:?}");
                    }
                    Err(error) => assert!(
                        error.to_string().contains("larger dictionary"),
                        "{settings} on {pairs:?} from {source} to {target}: {error}"
                    ),
                }
            }
        }
    }
}

#[test]
fn the_number_of_threads_changes_no_bit() {
    let (x, y) = (random(2300, 70, 1), random(2300, 66, 2));
    for settings in METHODS {
        let run = || {
            let (fit, _) = fit(settings, &x, &y);
            (mapped(&fit, &x), fit.map.target.apply(y.view()).unwrap(), fit.diagnostics)
        };
        assert!(with_threads(1, run) == with_threads(2, run), "{settings}");
    }
}

#[test]
fn a_misspelt_setting_is_refused() {
    for settings in METHODS {
        let parsed = serde_yaml::from_str::<Method>(&format!("{{ method: {settings}, lamda: 1 }}"));
        assert!(parsed.unwrap_err().to_string().contains("lamda"), "{settings}");
    }
}
