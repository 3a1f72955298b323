//! The methods that take steps: where they end, and what they say when they do not get there.

use lexmap_core::progress::Silent;
use lexmap_linalg as linalg;
use lexmap_search::{Metric, top_k};
use lexmap_testing::{assert_close, random, reference};
use ndarray::s;

use super::*;

#[test]
fn gradient_descent_reaches_the_closed_form() {
    let (x, y, new) = (reference("x"), reference("y"), reference("new"));
    for (name, pairs) in [("linear", 30), ("ridge, lambda: 2.5", 30), ("linear", 4)] {
        let run = |settings: &str| try_fit(settings, problem(&x, &y), &first_rows(pairs)).unwrap();
        let expected = mapped(&run(name).0, &new);
        for batch in ["null", "7", "1"] {
            let solver = "solver: gradient, tolerance: 1e-9, epochs: 100000";
            let (fit, warnings) = run(&format!("{name}, {solver}, batch_size: {batch}"));
            assert_close(&mapped(&fit, &new), &expected, 1e-4);
            assert_eq!((fit.diagnostics.converged, warnings.as_str()), (Some(true), ""));
        }
    }
}

#[test]
fn the_recorded_loss_is_the_squared_error_per_pair() {
    let (x, y) = (reference("x"), reference("y"));
    let (fit, _) = fit("linear, solver: gradient", &x, &y);
    let (loss, error) = (&fit.diagnostics.loss, (mapped(&fit, &x) - &y).pow2().sum() / 30.0);
    assert!((loss[loss.len() - 1] - f64::from(error)).abs() < 1e-5);
    assert!(loss[0] > loss[loss.len() - 1]);
}

#[test]
fn a_diverging_rate_is_an_error() {
    let (x, y) = (reference("x"), reference("y"));
    for batch in ["null", "5"] {
        let settings = format!("ridge, solver: gradient, learning_rate: 3, batch_size: {batch}");
        let error = try_fit(&settings, problem(&x, &y), &first_rows(30)).err().unwrap();
        assert!(error.to_string().contains("diverged"), "{error}");
    }
}

#[test]
fn a_run_that_has_not_converged_warns() {
    for settings in ["linear, solver: gradient, epochs: 2", "lasso, epochs: 2"] {
        let (fit, warnings) = fit(settings, &reference("x"), &reference("y"));
        assert_eq!(fit.diagnostics.converged, Some(false));
        assert!(warnings.contains("not converged"), "{warnings}");
    }
}

#[test]
fn rcsls_and_contrastive_lower_their_loss_and_recover_a_noisy_rotation() {
    let rotation = linalg::narrow(linalg::svd(random(24, 24, 1).view()).unwrap().left.view());
    let x = random::<f32>(600, 24, 2);
    let y = x.dot(&rotation) + random::<f32>(600, 24, 3) * 0.3;
    for settings in ["rcsls, learning_rate: 1", "rcsls", "contrastive"] {
        let (fit, _) = try_fit(settings, problem(&x, &y), &first_rows(400)).unwrap();
        let loss = &fit.diagnostics.loss;
        assert!(loss[loss.len() - 1] < loss[0], "{settings}: {loss:?}");
        let (sources, targets) = (mapped(&fit, &x), fit.map.target.apply(y.view()).unwrap());
        let unseen = sources.slice(s![400.., ..]);
        let hits = top_k(unseen, targets.view(), 1, Metric::Cosine, &Silent).unwrap();
        let right = hits.iter().zip(400..).filter(|(hits, row)| hits[0].row == *row).count();
        assert!(right >= 190, "{settings} finds {right} of 200");
    }
}
