//! `cargo bench --bench search`: the exact search under each kernel. An element is one pair of
//! vectors. Where the CPU lacks a kernel, its row measures the fastest one.
#![allow(missing_docs, reason = "criterion's macros make public functions")]

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use lexmap::ndarray::Array2;
use lexmap::{Metric, Silent, top_k};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

const KERNELS: &[&str] = if cfg!(target_arch = "aarch64") {
    &["neon", "f32"]
} else {
    &["vnni", "avx-vnni", "avx512", "avx2", "f32"]
};

/// Dimension `i` has a spread of `(i + 1)^-decay`. Word vectors decay; without it, no target can
/// be ruled out early, and the kernels do every multiplication.
fn vectors(rows: usize, decay: f32, seed: u64) -> Array2<f32> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    Array2::from_shape_fn((rows, 300), |(_, i)| {
        rng.random_range(-1.0f32..1.0) * (i as f32 + 1.0).powf(-decay)
    })
}

fn search(criterion: &mut Criterion) {
    for (name, decay, k) in [("even", 0.0, 10), ("decaying", 0.5, 10), ("decaying", 0.5, 60)] {
        let (queries, targets) = (vectors(4000, decay, 1), vectors(20_000, decay, 2));
        let mut group = criterion.benchmark_group(format!("{name}, top {k}"));
        group.sample_size(10);
        group.throughput(Throughput::Elements((queries.nrows() * targets.nrows()) as u64));
        for kernel in KERNELS {
            // SAFETY: no search is running, so no other thread reads the environment.
            unsafe { std::env::set_var("LEXMAP_KERNEL", kernel) };
            group.bench_function(BenchmarkId::from_parameter(kernel), |bencher| {
                bencher.iter(|| top_k(queries.view(), targets.view(), k, Metric::Cosine, &Silent));
            });
        }
        group.finish();
    }
}

criterion_group!(benches, search);
criterion_main!(benches);
