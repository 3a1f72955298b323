//! Learns English to German on the demo data, then translates its arguments.
//!
//! From the repository root: `cargo run --release --example translate -- house water`

use lexmap::{Config, Progress, Run, TranslateOptions};

const CONFIG: &str = "
source: en.vec.gz
target: de.vec.gz
dictionary: { path: en-de.tsv, split: { test: 0.2 } }
mapping: procrustes
retrieval: csls
";

struct Warnings;

impl Progress for Warnings {
    fn warn(&self, message: &str) {
        eprintln!("warning: {message}");
    }
}

fn main() -> lexmap::Result<()> {
    let mut config = Config::parse(CONFIG, "data")?;
    config.set_output("runs/example");
    let results = lexmap::run(&config, &Warnings)?;
    println!("{results}");

    let words: Vec<String> = std::env::args().skip(1).collect();
    let mut options = TranslateOptions::default();
    options.k = 3;
    for translation in Run::open(&results.folder)?.translate(&words, &options, &Warnings)? {
        let targets: Vec<&str> = translation.candidates.iter().map(|pair| &*pair.target).collect();
        println!("{}: {}", translation.source, targets.join(", "));
    }
    Ok(())
}
