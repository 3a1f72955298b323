//! Seeded data and assertions that the other crates' tests share.

use lexmap_core::random::{Purpose, generator};
use lexmap_core::store::Store;
use ndarray::{Array, Array2, Dimension};
use rand::RngExt;

/// Roughly normal values with mean 0 and variance 1.
pub fn random<T: From<f32>>(rows: usize, columns: usize, seed: u64) -> Array2<T> {
    let mut rng = generator(seed, Purpose::Start);
    let mut draw = || (0..3).map(|_| rng.random_range(-1.0f32..1.0)).sum::<f32>();
    Array2::from_shape_simple_fn((rows, columns), || draw().into())
}

#[track_caller]
pub fn assert_close<T, D>(actual: &Array<T, D>, expected: &Array<T, D>, tolerance: f64)
where
    T: Copy + Into<f64>,
    D: Dimension,
{
    assert_eq!(actual.shape(), expected.shape());
    for (&actual, &expected) in actual.iter().zip(expected) {
        let (actual, expected): (f64, f64) = (actual.into(), expected.into());
        assert!((actual - expected).abs() <= tolerance, "{actual} is not {expected}");
    }
}

/// Property tests draw the same cases on every run.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(0),
        failure_persistence: None,
        ..Default::default()
    }
}

/// A matrix that `scripts/make_reference.py` wrote.
pub fn reference(name: &str) -> Array2<f32> {
    let all: serde_json::Value = serde_json::from_str(include_str!("../reference.json")).unwrap();
    let rows: Vec<Vec<f32>> = serde_json::from_value(all[name].clone()).expect(name);
    Array2::from_shape_vec((rows.len(), rows[0].len()), rows.concat()).unwrap()
}

/// Figures in the shape that [`reference`] gives them.
pub fn as_row(values: &[f64]) -> Array2<f32> {
    Array2::from_shape_fn((1, values.len()), |(_, column)| values[column] as f32)
}

/// What a store holds after a trip through a file.
pub fn reread(store: &Store) -> Store {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, store.to_bytes(1).unwrap()).unwrap();
    Store::read(file.path(), 1).unwrap()
}

pub fn with_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}
