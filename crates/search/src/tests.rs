//! Every fast path against brute force.

use std::sync::LazyLock;

use lexmap_core::progress::Silent;
use lexmap_testing::{random, seeded, with_threads};
use ndarray::{Array2, s};
use proptest::prelude::*;

use super::kernel::{Heads, Job, Kernel, QUERIES, TARGETS, plain};
use super::layout::CUTS;
use super::metric::make_comparable;
use super::quantize::{Panels, Tiles};
use super::*;

const KINDS: u8 = 9;

/// The kernels to test. Without those that this machine should have, the tests would pass empty.
fn kernels(dimension: usize) -> Vec<Kernel> {
    static EXPECTED: LazyLock<String> = LazyLock::new(|| {
        let listed = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
        let flags = [
            ("avx512_vnni", "vnni"),
            ("avx_vnni", "avx-vnni"),
            ("avx512bw", "avx512"),
            ("avx2", "avx2"),
            ("asimddp", "neon"),
        ];
        let has = |flag: &&(&str, &str)| listed.split_whitespace().any(|word| word == flag.0);
        let by_flags: Vec<&str> = flags.iter().filter(has).map(|flag| flag.1).collect();
        // An emulator may list the flags of its host.
        std::env::var("LEXMAP_EXPECTED_KERNELS").unwrap_or(by_flags.join(" "))
    });
    let kernels = Kernel::available(dimension);
    for name in EXPECTED.split_whitespace() {
        assert!(kernels.iter().any(|kernel| kernel.name() == name), "`{name}` is missing");
    }
    kernels
}

/// Vectors that strain a quantiser, each kind in its own way.
fn awkward(rows: usize, dimension: usize, kind: u8, seed: u64) -> Array2<f32> {
    let mut vectors = random::<f32>(rows, dimension, seed);
    let first = random::<f32>(1, dimension, 0);
    match kind {
        // Every value at the edge of the grid, where sums would saturate.
        1 => vectors.mapv_inplace(f32::signum),
        2 => vectors.mapv_inplace(|value| 1.0 + value * 1e-3),
        // An outlier dimension.
        3 => vectors.column_mut(0).mapv_inplace(|value| value * 300.0),
        // Near-duplicates.
        4 => vectors = vectors * 1e-6 + &first,
        // Exact ties and zero vectors.
        5 => vectors.mapv_inplace(|value| (value * 0.4).round()),
        // Lengths from 1e-12 to 1e12.
        6 => (0..rows).for_each(|row| {
            vectors.row_mut(row).mapv_inplace(|value| value * 10f32.powi(row as i32 % 25 - 12));
        }),
        // Most of the length in the last dimensions, or in the first, where heads are short.
        7 => {
            vectors *=
                &Array2::from_shape_fn((1, dimension), |(_, i)| ((dimension - i) as f32).recip())
        }
        8 => vectors *= &Array2::from_shape_fn((1, dimension), |(_, i)| (i as f32 + 3.0).recip()),
        _ => {}
    }
    vectors
}

/// Scores every row and sorts.
fn brute_force(index: &Index, queries: &Array2<f32>, k: usize, bias: &[f32]) -> Vec<Vec<Hit>> {
    let best = |mut query: Vec<f32>| {
        make_comparable(index.metric, &mut query);
        if index.metric == Metric::Cosine && query.iter().all(|&value| value == 0.0) {
            return Vec::new();
        }
        let hit = |(row, bias): (u32, &f32)| Hit { row, score: index.score(&query, row) + bias };
        let mut hits: Vec<Hit> = (0..).zip(bias).map(hit).filter(|h| h.score.is_finite()).collect();
        hits.sort_by(|a, b| b.score.partial_cmp(&a.score).unwrap());
        hits.truncate(k);
        hits
    };
    queries.rows().into_iter().map(|query| best(query.to_vec())).collect()
}

fn rows(hits: &[Vec<Hit>]) -> Vec<Vec<u32>> {
    hits.iter().map(|hits| hits.iter().map(|hit| hit.row).collect()).collect()
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn every_path_finds_the_neighbours_of_brute_force(
        count in prop_oneof![1..8usize, 48..70usize],
        total in prop_oneof![0..140usize, 500..1200usize],
        dimension in prop_oneof![1..20usize, 295..305usize],
        k in 0..25usize,
        kind in 0..KINDS,
        rotate: bool,
        metric in prop_oneof![Just(Metric::Cosine), Just(Metric::Euclidean)],
        seed in 1..1000u64,
    ) {
        let queries = awkward(count, dimension, kind, seed);
        let targets = Matrix::from(awkward(total, dimension, kind, seed + 1));
        let expected =
            brute_force(&Index::new(targets.clone(), metric), &queries, k, &vec![0.0; total]);
        for kernel in kernels(dimension).into_iter().map(Some).chain([None]) {
            let index = Index::with_kernel(targets.clone(), metric, kernel);
            if let Some(kernel) = kernel {
                index.make_panels(kernel, queries.view(), rotate.then_some(0));
            }
            let found = index.search(queries.view(), k, &Silent).unwrap();
            prop_assert_eq!(rows(&found), rows(&expected), "{:?}", kernel);
        }
    }

    #[test]
    fn a_search_that_goes_on_from_its_head_finds_the_neighbours_of_brute_force(
        count in prop_oneof![1..4usize, 48..70usize],
        total in prop_oneof![1..140usize, 500..900usize],
        head in prop_oneof![0..30usize, Just(128), 100..600usize],
        [k, nearest] in [0..25usize, 1..25usize],
        kind in 0..KINDS,
        seed in 1..1000u64,
    ) {
        let queries = awkward(count, 40, kind, seed);
        let targets = Matrix::from(awkward(total, 40, kind, seed + 1));
        let best = |rows: usize, k: usize| {
            brute_force(&Index::cosine(targets.head(rows)), &queries, k, &vec![0.0; rows.min(total)])
        };
        for kernel in kernels(40).into_iter().map(Some).chain([None]) {
            let mut retriever = Retriever::new(Retrieval::COSINE, targets.head(0), targets.clone());
            retriever.targets.kernel = kernel;
            let (rankings, first) =
                retriever.rank_with_head(queries.view(), k, (nearest, head), &Silent).unwrap();
            let found: Vec<Vec<u32>> =
                rankings.iter().map(|r| r.candidates.iter().map(|c| c.row).collect()).collect();
            prop_assert_eq!(found, rows(&best(total, k)), "{:?}", kernel);
            prop_assert_eq!(first, best(head, nearest), "{:?}", kernel);
        }
    }

    #[test]
    fn each_kernel_equals_the_plain_one(
        dimension in prop_oneof![1..40usize, 296..304usize, Just(1024)],
        kind in 0..KINDS,
        floor in -0.2..1.1f32,
        cut in 0..CUTS,
        seed in 1..1000u64,
    ) {
        let mut queries = awkward(QUERIES, dimension, kind, seed);
        lexmap_linalg::unit_rows(&mut queries);
        let index = Index::cosine(awkward(TARGETS, dimension, kind, seed));
        let offsets = std::array::from_fn(|t| t as f32 * -0.001);
        for kernel in kernels(dimension) {
            let panels = Panels::new(&index.vectors, &index.weights, kernel, None);
            let tiles = Tiles::new(queries.view(), &panels);
            let (tile, panel) = (tiles.iter().next().unwrap(), panels.iter().next().unwrap());
            let job = Job { tile, panel, offsets: &offsets, floors: &[floor; QUERIES], cut };
            let (mut found, mut expected) = (Vec::new(), Vec::new());
            prop_assert_eq!(
                kernel.survivors(&job, &mut Heads::default(), &mut found),
                plain::survivors(&job, kernel.query_grid().shift, &mut expected)
            );
            prop_assert_eq!(found, expected);
        }
    }
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn lazy_csls_equals_csls_with_every_neighbourhood_measured(
        source_count in prop_oneof![1..12usize, 600..900usize],
        target_count in prop_oneof![1..30usize, 2500..3500usize],
        neighbors in 1..12usize,
        k in 1..12usize,
        kind in 0..KINDS,
        seed in 1..1000u64,
    ) {
        let (sources, targets) =
            (awkward(source_count, 12, kind, seed), awkward(target_count, 12, kind, seed + 1));
        let (source_index, target_index) =
            (Index::cosine(sources.clone()), Index::cosine(targets.clone()));
        let around = source_index.search(targets.view(), neighbors, &Silent).unwrap();
        let bias: Vec<f32> = around.iter().map(|hits| -0.5 * mean_score(hits)).collect();
        let queries = sources.slice(s![..source_count.min(60), ..]).to_owned();

        let mut lazy = Retriever::new(Retrieval::Csls { neighbors }, sources.into(), targets.into());
        let found: Vec<Vec<u32>> = (lazy.rank(queries.view(), k, &Silent).unwrap().iter())
            .map(|ranking| ranking.candidates.iter().map(|candidate| candidate.row).collect())
            .collect();
        prop_assert_eq!(found, rows(&brute_force(&target_index, &queries, k, &bias)));
    }
}

/// Long enough for the heads to shorten and the queries to change tiles.
#[test]
fn a_long_search_finds_the_neighbours_of_brute_force() {
    for (kind, metric) in (0..KINDS).flat_map(|k| [(k, Metric::Cosine), (k, Metric::Euclidean)]) {
        let (queries, targets) =
            (awkward(50, 130, kind, 1), Matrix::from(awkward(9000, 130, kind, 2)));
        let bias: Vec<f32> =
            (0..9000).map(|row| [0.0, -0.02, 0.01, f32::NEG_INFINITY][row % 4]).collect();
        let bias = if metric == Metric::Cosine { bias } else { vec![0.0; 9000] };
        let expected = rows(&brute_force(&Index::new(targets.clone(), metric), &queries, 5, &bias));
        for kernel in kernels(130) {
            for (rotate, threads) in [(false, 1), (true, 2)] {
                let index = Index::with_kernel(targets.clone(), metric, Some(kernel));
                index.make_panels(kernel, queries.view(), rotate.then_some(0));
                let search = || index.search_biased(queries.view(), 5, Some(&bias), &Silent);
                let found = rows(&with_threads(threads, search).unwrap());
                assert_eq!(found, expected, "{kind} {metric:?} {kernel:?} {rotate}");
            }
        }
    }
}

#[test]
fn a_long_series_of_searches_rotates_the_targets_again_but_ever_more_rarely() {
    let (index, queries) = (Index::cosine(random::<f32>(2000, 32, 1)), random::<f32>(1024, 32, 2));
    for kernel in kernels(32).into_iter().take(1) {
        let panels = [1, 2, 3, 4, 8, 9].map(|n| index.panels(kernel, queries.view(), n * 2048));
        let kept = panels.windows(2).map(|pair| std::sync::Arc::ptr_eq(&pair[0], &pair[1]));
        assert_eq!(kept.collect::<Vec<_>>(), [true, false, true, true, false]);
    }
}

#[test]
fn a_target_that_rounding_flatters_does_not_hide_the_best() {
    // Every small value rounds up, so the error is as large as its bound and the guess too high.
    let queries = Array2::from_elem((48, 256), 1.0f32);
    let mut targets = Array2::from_elem((200, 256), -1.0f32);
    for (row, value) in [(0, 0.51), (199, 0.0)] {
        targets.row_mut(row).fill(value);
        targets[[row, 0]] = 127.0;
    }
    targets.slice_mut(s![199, 1..134]).fill(1.0);
    for kernel in kernels(256) {
        let index = Index::with_kernel(targets.clone().into(), Metric::Cosine, Some(kernel));
        assert_eq!(rows(&index.search(queries.view(), 1, &Silent).unwrap()), [[199]; 48]);
    }
}

#[test]
fn saved_hubness_gives_the_same_ranking() {
    let (sources, targets) = (random::<f32>(300, 9, 1), random::<f32>(700, 9, 2));
    for retrieval in [Retrieval::CSLS, Retrieval::InvertedSoftmax { beta: 20.0, sample: 40 }] {
        let new = || Retriever::new(retrieval, sources.clone().into(), targets.clone().into());
        let (mut first, mut second) = (new(), new());
        second.restore_hubness(first.hubness(&Silent).unwrap().to_vec());
        let rank = |retriever: &mut Retriever| retriever.rank(sources.view(), 3, &Silent).unwrap();
        assert_eq!(rank(&mut first), rank(&mut second));
        assert!(first.rank(sources.slice(s![..0, ..]), 3, &Silent).unwrap().is_empty());
    }
}

#[test]
fn scores_match_their_definitions_in_f64() {
    let (x, y) = (random::<f64>(40, 37, 1), random::<f64>(50, 37, 2));
    let lengths = |m: &Array2<f64>| m.map_axis(ndarray::Axis(1), |row| row.dot(&row).sqrt());
    let cosines = (x.dot(&y.t()) / lengths(&y)).reversed_axes() / lengths(&x);
    let density = |mut values: Vec<f64>| {
        values.sort_by(|a, b| b.total_cmp(a));
        values[..10].iter().sum::<f64>() / 10.0
    };
    let softmax = Retrieval::InvertedSoftmax { beta: 20.0, sample: 40 };
    for retrieval in [Retrieval::COSINE, Retrieval::Euclidean {}, Retrieval::CSLS, softmax] {
        let expected = |t: usize| match retrieval {
            Retrieval::Cosine {} => cosines[[t, 0]],
            Retrieval::Euclidean {} => -(&x.row(0) - &y.row(t)).pow2().sum().sqrt(),
            Retrieval::Csls { .. } => {
                let around = density(cosines.row(t).to_vec()) + density(cosines.column(0).to_vec());
                2.0 * cosines[[t, 0]] - around
            }
            _ => cosines[[t, 0]] - (&cosines.row(t) * 20.0).exp().sum().ln() / 20.0,
        };
        let (sources, targets) = (x.mapv(|v| v as f32), y.mapv(|v| v as f32));
        let mut retriever = Retriever::new(retrieval, sources.clone().into(), targets.into());
        let ranking = &retriever.rank(sources.view(), 50, &Silent).unwrap()[0];
        assert_eq!(ranking.candidates.len(), 50);
        for candidate in &ranking.candidates {
            let row = candidate.row as usize;
            assert!((f64::from(candidate.score) - expected(row)).abs() < 1e-5, "{retrieval:?}");
            assert!((f64::from(candidate.cosine) - cosines[[row, 0]]).abs() < 1e-6);
        }
    }
}

#[test]
fn the_public_search_refuses_what_it_cannot_answer() {
    let good = random::<f32>(3, 4, 1);
    let search = |q: &Array2<f32>, t: &Array2<f32>| {
        top_k(q.view(), t.view(), usize::MAX, Metric::Cosine, &Silent).map_err(|e| e.to_string())
    };
    assert_eq!(search(&good, &good).unwrap()[0].len(), 3);
    assert!(search(&good, &(&good * f32::NAN)).unwrap_err().contains("NaN"));
    assert!(search(&good, &random(3, 5, 1)).unwrap_err().contains("4 dimensions"));
}
