//! The closed forms against `scripts/make_reference.py`: 30 pairs, from 6 dimensions to 4.

use lexmap_core::progress::Silent;
use lexmap_linalg as linalg;
use lexmap_testing::{as_row, assert_close, random, reference};
use ndarray::{Array2, s};

use super::*;

const TOLERANCE: f64 = 1e-5;

fn head(name: &str, rows: usize) -> Array2<f32> {
    reference(name).slice_move(s![..rows, ..])
}

#[track_caller]
fn assert_predicts(settings: &str, name: &str) -> Fit {
    let (fit, warnings) = fit(settings, &reference("x"), &reference("y"));
    assert_close(&mapped(&fit, &reference("new")), &reference(name), TOLERANCE);
    assert_eq!(warnings, "");
    fit
}

#[test]
fn linear_agrees_with_scikit_learn_linear_regression() {
    assert_predicts("linear", "linear");
}

#[test]
fn linear_short_of_rank_warns_and_agrees_with_scikit_learn_minimum_norm() {
    let mut constant = reference("x");
    constant.column_mut(2).fill(0.7);
    for (x, name, rank) in [(head("x", 4), "linear_few", 3), (constant, "linear_constant", 5)] {
        let (fit, warnings) = fit("linear", &x, &reference("y"));
        assert_close(&mapped(&fit, &reference("new")), &reference(name), TOLERANCE);
        assert!(warnings.contains(&format!("only {rank} of 6 dimensions")), "{warnings}");
    }
}

#[test]
fn ridge_agrees_with_scikit_learn_ridge() {
    assert_predicts("ridge, lambda: 2.5", "ridge");
}

#[test]
fn lasso_agrees_with_scikit_learn_lasso_at_alpha_of_lambda_over_2n() {
    let sparsity = assert_predicts("lasso, lambda: 6", "lasso").diagnostics.sparsity.unwrap();
    assert_close(&as_row(&[sparsity]), &reference("lasso_sparsity"), 1e-6);
}

#[test]
fn plsr_agrees_with_scikit_learn_pls_regression() {
    assert!(
        assert_predicts("plsr, components: 3, scale: false", "plsr_unscaled").exports.is_empty()
    );
    let fit = assert_predicts("plsr, components: 3, export: true", "plsr");
    assert_close(&as_row(&fit.diagnostics.explained_variance), &reference("plsr_variance"), 1e-6);
    assert_eq!(fit.exports.len(), 4);
    for (name, matrix) in &fit.exports {
        assert_close(&linalg::narrow(matrix.view()), &reference(name), TOLERANCE);
    }
}

#[test]
fn plsr_stops_with_a_warning_where_scikit_learn_has_used_up_the_rank() {
    // The rank shows in the number of pairs at first; with each pair twice, only in the data.
    let (x, y) = (reference("x"), reference("y"));
    for pairs in [first_rows(4), first_rows(4).repeat(2)] {
        let (fit, warnings) = try_fit("plsr, components: 6", problem(&x, &y), &pairs).unwrap();
        assert_close(&mapped(&fit, &reference("new")), &reference("plsr_few"), TOLERANCE);
        assert_eq!(fit.diagnostics.components, Some(3));
        assert!(warnings.contains("after 3 of 6 components"), "{warnings}");
    }
}

#[test]
fn plsr_with_every_component_is_linear() {
    let (x, y) = (random(400, 90, 1), random(400, 70, 2));
    let (plsr, linear) = (fit("plsr, components: 90", &x, &y).0, fit("linear", &x, &y).0);
    assert_close(&mapped(&plsr, &x), &mapped(&linear, &x), TOLERANCE);
}

#[test]
fn a_fit_after_others_equals_a_fresh_one() {
    let (x, y, pairs) = (random(80, 20, 1), random(80, 15, 2), first_rows(80));
    let mut trainer = Trainer::new(problem(&x, &y), &pairs);
    for settings in [
        "plsr, components: 12",
        "plsr, components: 5",
        "plsr, components: 17",
        "plsr, components: 5, scale: false",
        "ridge",
        "pcr, components: 4",
        "ridge, basis: { kind: radial }",
        "ridge, lambda: 9",
    ] {
        let (shared, fresh) = (trainer.fit(&method(settings), &Silent), fit(settings, &x, &y).0);
        assert_eq!(mapped(shared.as_ref().unwrap(), &x), mapped(&fresh, &x), "{settings}");
        assert_eq!(shared.unwrap().diagnostics, fresh.diagnostics);
    }
}

#[test]
fn pcr_agrees_with_scikit_learn_pca_then_linear_regression() {
    let shares = assert_predicts("pcr, components: 3", "pcr").diagnostics.explained_variance;
    assert_close(&as_row(&shares), &reference("pcr_variance"), 1e-6);
}

#[test]
fn knn_agrees_with_scikit_learn_k_neighbors_regressor() {
    for weights in ["uniform", "distance"] {
        for metric in ["cosine", "euclidean"] {
            let settings = format!("knn, neighbors: 4, weights: {weights}, metric: {metric}");
            assert_predicts(&settings, &format!("knn_{weights}_{metric}"));
        }
    }
}

#[test]
fn bases_agree_with_scikit_learn_polynomial_features_and_rbf_kernel() {
    let polynomial = "ridge, lambda: 0.5, basis: { kind: polynomial, degree: 3, components: 3 }";
    assert_predicts(polynomial, "polynomial");
    assert_predicts("ridge, lambda: 0.5, basis: { kind: radial }", "radial");
}

#[test]
fn cca_agrees_with_scikit_learn_cca() {
    let (fit, _) = fit("cca, shrinkage: 0", &reference("x"), &reference("y"));
    let found = similarities(&fit.map, &reference("new"), &head("y", 5));
    assert_close(&found, &reference("cca"), TOLERANCE);
    assert_close(&as_row(&fit.diagnostics.correlations), &reference("cca_correlations"), 1e-6);
}

#[test]
fn procrustes_agrees_with_scipy_orthogonal_procrustes_and_polar() {
    assert_predicts("procrustes", "procrustes_narrowing");
    let square = |name| reference(name).slice_move(s![.., ..4]);
    let (fit, _) = fit("procrustes", &square("x"), &reference("y"));
    assert_close(&mapped(&fit, &square("new")), &reference("procrustes"), TOLERANCE);
}

#[test]
fn whitened_agrees_with_the_steps_of_vecmap_in_numpy() {
    let (fit, _) = fit("whitened, shrinkage: 0", &reference("x"), &reference("y"));
    let found = similarities(&fit.map, &reference("new"), &head("y", 5));
    assert_close(&found, &reference("whitened"), TOLERANCE);
}

#[test]
fn centred_procrustes_undoes_a_shift_and_a_scale() {
    let x = lexmap_testing::random::<f32>(30, 2, 1);
    let y = x.dot(&ndarray::array![[0.0, 3.0], [-3.0, 0.0]]) + 5.0;
    assert_close(&mapped(&fit("procrustes, center: true", &x, &y).0, &x), &y, 1e-5);
}
