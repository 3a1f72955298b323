//! The parts of `scripts/benchmark.py` that no lexmap command covers. Each prints one JSON object.

use std::error::Error;
use std::fs::File;
use std::io::BufReader;
use std::time::Instant;

use finalfusion::prelude::{Embeddings as Finalfusion, ReadTextDims};
use finalfusion::vocab::Vocab;
use lexmap::{Embeddings, Metric, ReadOptions, Silent, top_k};
use serde_json::{Value, json};

type Outcome = Result<Value, Box<dyn Error>>;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let outcome = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["read-lexmap", path] => read_with_lexmap(path)?,
        ["read-finalfusion", path] => read_with_finalfusion(path)?,
        ["search", queries, targets] => search(queries, targets)?,
        ["peak"] => peaks(),
        _ => json!({ "note": "scripts/benchmark.py runs this program" }),
    };
    println!("{outcome}");
    Ok(())
}

fn read(path: &str) -> lexmap::Result<Embeddings> {
    Embeddings::read(path, &ReadOptions::default(), &Silent)
}

/// `sum` is that of every vector's first value, to show that the readers agree.
fn read_with_lexmap(path: &str) -> Outcome {
    let start = Instant::now();
    let space = read(path)?;
    let seconds = start.elapsed().as_secs_f64();
    let sum: f64 = space.vectors().column(0).iter().copied().map(f64::from).sum();
    Ok(json!({ "seconds": seconds, "words": space.words().len(), "sum": sum }))
}

fn read_with_finalfusion(path: &str) -> Outcome {
    let start = Instant::now();
    let space = Finalfusion::read_text_dims(&mut BufReader::new(File::open(path)?))?;
    let seconds = start.elapsed().as_secs_f64();
    let rows = space.iter_with_norms();
    let sum: f64 = rows.map(|(_, unit)| f64::from(unit.embedding[0] * unit.norm)).sum();
    Ok(json!({ "seconds": seconds, "words": space.vocab().words_len(), "sum": sum }))
}

/// The time includes building the index.
fn search(queries: &str, targets: &str) -> Outcome {
    let (queries, targets) = (read(queries)?, read(targets)?);
    let start = Instant::now();
    let found = top_k(queries.vectors(), targets.vectors(), 10, Metric::Cosine, &Silent)?;
    let seconds = start.elapsed().as_secs_f64();
    let scores: Vec<Vec<f32>> =
        found.iter().map(|hits| hits.iter().map(|hit| hit.score).collect()).collect();
    Ok(json!({ "seconds": seconds, "scores": scores }))
}

#[cfg(not(target_arch = "x86_64"))]
fn peaks() -> Value {
    json!({})
}

/// Operations a second, on all threads, of each kernel's arithmetic with nothing to load.
#[cfg(target_arch = "x86_64")]
fn peaks() -> Value {
    const ROUNDS: u64 = 50_000_000;
    // Twelve independent sums hide each instruction's latency.
    macro_rules! rate {
        ($operations:literal, $($instruction:literal),+) => {{
            let start = Instant::now();
            // SAFETY: each use is behind a test for its instructions, which touch only registers
            // that the C calling convention lets a callee overwrite.
            rayon::broadcast(|_| unsafe {
                std::arch::asm!(
                    "2:", ".irp sum,0,1,2,3,4,5,6,7,8,9,10,11", $($instruction,)+ ".endr",
                    "dec rcx", "jnz 2b", "vzeroupper",
                    inout("rcx") ROUNDS => _, clobber_abi("sysv64"), options(nomem, nostack),
                )
            });
            let operations = 12 * $operations * ROUNDS * rayon::current_num_threads() as u64;
            json!(operations as f64 / start.elapsed().as_secs_f64())
        }};
    }
    let mut peaks = json!({});
    if is_x86_feature_detected!("avx512vnni") {
        peaks["vnni"] = rate!(128, r"vpdpbusd zmm\sum, zmm14, zmm15");
    }
    if is_x86_feature_detected!("avxvnni") {
        peaks["avx-vnni"] = rate!(64, r"{{vex}} vpdpbusd ymm\sum, ymm14, ymm15");
    }
    if is_x86_feature_detected!("avx512bw") {
        peaks["avx512"] =
            rate!(128, "vpmaddubsw zmm13, zmm14, zmm15", r"vpaddw zmm\sum, zmm\sum, zmm13");
    }
    if is_x86_feature_detected!("avx2") {
        peaks["avx2"] =
            rate!(64, "vpmaddubsw ymm13, ymm14, ymm15", r"vpaddw ymm\sum, ymm\sum, ymm13");
    }
    peaks
}
