use lexmap_testing::{as_row, assert_close, random, reference, reread, with_threads};

use super::Step::{Center, Minmax, Pca, Unit, Zscore};
use super::*;

const EVERY_STEP: [Step; 5] = [Minmax, Zscore, Unit, Pca(4.0), Center];

/// The reference space, which has a constant column.
fn space() -> Array2<f32> {
    let mut vectors = reference("x");
    vectors.column_mut(2).fill(0.7);
    vectors
}

fn applied(normalizer: &Normalizer, mut vectors: Array2<f32>) -> Array2<f32> {
    normalizer.apply(&mut vectors);
    vectors
}

#[test]
fn steps_agree_with_scikit_learn_normalizer_scalers_and_pca() {
    let cases: [(&str, &[Step]); 7] = [
        ("unit", &[Unit]),
        ("center", &[Center]),
        ("zscore", &[Zscore]),
        ("minmax", &[Minmax]),
        ("pca", &[Pca(3.0)]),
        ("pca_share", &[Pca(0.9)]),
        ("chain", &[Unit, Center, Unit]),
    ];
    for (name, steps) in cases {
        let normalizer = Normalizer::fit(steps, &mut space()).unwrap();
        assert_close(&applied(&normalizer, reference("new")), &reference(name), 1e-5);
    }
    let pca = Normalizer::fit(&[Pca(3.0)], &mut space()).unwrap();
    assert_close(&as_row(&pca.explained_variance.unwrap()), &reference("pca_variance"), 1e-6);
}

#[test]
fn a_saved_normalizer_repeats_what_fitting_did() {
    let (mut vectors, mut store) = (space(), Store::default());
    Normalizer::fit(&EVERY_STEP, &mut vectors).unwrap().save(&mut store, "source");
    assert_eq!(applied(&Normalizer::load(&reread(&store), "source").unwrap(), space()), vectors);
}

#[test]
fn undoing_restores_vectors_of_one_length() {
    let mut original = space();
    linalg::unit_rows(&mut original);
    original *= 3.0;
    let mut vectors = original.clone();
    Normalizer::fit(&[Unit, Zscore, Pca(6.0), Minmax], &mut vectors).unwrap().undo(&mut vectors);
    assert_close(&vectors, &original, 1e-5);
}

#[test]
fn zero_and_single_vectors_stay_finite() {
    for mut vectors in [Array2::zeros((3, 5)), random(1, 5, 1)] {
        Normalizer::fit(&EVERY_STEP, &mut vectors).unwrap();
        assert!(vectors.iter().all(|&value| value == 0.0));
    }
}

#[test]
fn an_impossible_component_count_is_an_error() {
    for keep in [0.0, -1.0, 2.5, 7.0, f64::NAN] {
        let error = Normalizer::fit(&[Pca(keep)], &mut space()).unwrap_err();
        assert!(error.to_string().contains("up to 6"), "{error}");
    }
}

#[test]
fn the_number_of_threads_changes_no_bit() {
    let normalized = || {
        let mut vectors = random(3 * BLOCK + 5, 9, 1);
        Normalizer::fit(&EVERY_STEP, &mut vectors).unwrap();
        vectors
    };
    assert_eq!(with_threads(1, normalized), with_threads(2, normalized));
}
