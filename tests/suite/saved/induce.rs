use std::collections::{HashMap, HashSet};

use lexmap::{InduceOptions, Run, Side, Silent, TranslateOptions, Vectors};

use super::toy::*;

#[test]
fn takes_the_first_words_outside_the_seed_and_calibrates_nothing() {
    let toy = Toy::trained("--set retrieval=csls");
    let printed = toy.ok("induce run --words 200 -k 10");
    assert_eq!(printed.err, "kept 2000 pairs for 200 words\n");
    let (found, expected) = (printed.rows(), rows(&toy.read("run/translations.tsv")));
    for name in ["source", "rank", "target", "confidence"] {
        assert_eq!(column(&found, name), column(&expected, name));
    }
    assert_eq!(toy.ok("induce run").rows().len(), WORDS - SEEDS);
    assert_eq!(toy.ok("induce run --reverse").rows()[0]["source"], word("de", SEEDS));
}

#[test]
fn a_list_may_hold_seed_words_repeats_and_unknown_words() {
    let toy = Toy::trained("");
    let (seed, other) = (word("en", 0), word("en", 500));
    toy.write("list.txt", format!("{other}\n{seed}\nnothing\n{}\n", other.to_uppercase()));
    let printed = toy.ok("induce run --list list.txt");
    assert_eq!(column(&printed.rows(), "source"), [other, seed]);
    assert_says(&printed.err, &["no vector: 1", "nothing"]);
    let json = toy.ok("induce run --list list.txt --json").json();
    assert_eq!((json["kept"].as_u64(), json["unknown"][0].as_str()), (Some(2), Some("nothing")));
}

#[test]
fn threshold_and_mutual_keep_exactly_the_pairs_that_qualify() {
    let toy = Toy::trained("--set mapping=procrustes --set retrieval=csls");
    let all = toy.ok("induce run").rows();
    let kept = |keep: &dyn Fn(&Row) -> bool| -> Vec<Row> {
        let kept: Vec<Row> = all.iter().filter(|row| keep(row)).cloned().collect();
        assert!((20..all.len() - 20).contains(&kept.len()));
        kept
    };
    assert_eq!(
        toy.ok("induce run --threshold 0.85").rows(),
        kept(&|row| number(row, "cosine") > 0.85)
    );

    let targets = column(&all, "target").join("\n");
    let back =
        toy.piped("translate run --reverse -k 1 --no-confidence --map-only", &targets).rows();
    let back: HashMap<_, _> = back.iter().map(|row| (&row["source"], &row["target"])).collect();
    let mutual = toy.ok("induce run --mutual").rows();
    assert_eq!(mutual, kept(&|row| *back[&row["target"]] == row["source"]));
    assert!(precision(&mutual, ["en", "de"]) > precision(&all, ["en", "de"]));
}

#[test]
fn one_to_one_gives_each_target_to_its_best_source() {
    let toy = Toy::trained("");
    let (all, single) = (toy.ok("induce run").rows(), toy.ok("induce run --one-to-one").rows());
    assert_eq!(single.len(), column(&all, "target").into_iter().collect::<HashSet<_>>().len());
    for row in &single {
        let mut rivals = all.iter().filter(|other| other["target"] == row["target"]);
        assert!(rivals.all(|rival| number(rival, "score") <= number(row, "score")));
    }
    // With more candidates, a word that loses its first choice may get its second.
    let wider = toy.ok("induce run --one-to-one -k 3").rows();
    assert!(wider.len() > single.len() && single.len() < all.len());
    for name in ["source", "target"] {
        assert_eq!(column(&wider, name).into_iter().collect::<HashSet<_>>().len(), wider.len());
    }
}

#[test]
fn precision_keeps_the_most_confident_pairs_and_says_what_it_rests_on() {
    let toy = Toy::trained(
        "--set mapping=procrustes --set rerank.enabled=false --set rerank.frequency=false",
    );
    let (all, cut) =
        (toy.ok("induce run --confidence").rows(), toy.ok("induce run --precision 0.9"));
    let kept = cut.rows();
    let lowest = kept.iter().map(|row| number(row, "confidence")).fold(1.0, f64::min);
    assert!(all.iter().all(|row| kept.contains(row) || number(row, "confidence") <= lowest));
    let reached = precision(&kept, ["en", "de"]);
    assert!((reached - 0.9).abs() < 0.08 && reached > precision(&all, ["en", "de"]), "{reached}");
    let count = format!("kept {} pairs", kept.len());
    assert_says(&cut.err, &[&count, "precision 0.90", "200 held-out words", "much rarer"]);
    assert!(!toy.ok("induce run --precision 0.9 --words 100").err.contains("rarer"));
}

#[test]
fn every_export_reads_back_but_never_as_seeds() {
    let toy = Toy::trained("");
    let starts = [
        ("tsv", "source\t"),
        ("jsonl", "{"),
        ("txt", "en"),
        ("csv", "\u{FEFF}source,"),
        ("tbx", "<?xml"),
    ];
    for (extension, start) in starts {
        let file = format!("out/pairs.{extension}");
        assert_eq!(toy.ok(&format!("induce run --words 50 -o {file}")).out, "");
        assert!(toy.read(&file).starts_with(start));
        assert_eq!(toy.ok(&format!("inspect {file} --json")).json()["pairs"], 50);
        assert_says(
            &toy.fails(&format!("run config.yaml --set dictionary.train={file}")),
            &["lexmap review"],
        );
    }
    assert_eq!(toy.ok("induce run --words 50 --format muse").out, toy.read("out/pairs.txt"));
}

#[test]
fn a_failure_leaves_the_output_as_it_was() {
    let toy = Toy::trained("");
    toy.write("pairs.tsv", "earlier work");
    toy.fails("induce run --source de.vec -o pairs.tsv");
    assert_eq!(toy.read("pairs.tsv"), "earlier work");
    assert_says(&toy.fails("induce run -o pairs.docx"), &["pairs.docx", "--format"]);
    finish(&mut toy.command("induce run --precision 90"), 2);
    finish(&mut toy.command("induce run --precision 0.9 --threshold 0.5"), 2);
}

#[test]
fn the_library_works_on_vectors_in_memory() {
    let toy = Toy::trained("");
    let expected = toy.ok("induce run").rows();
    let mut run = Run::open(toy.path("run")).unwrap();
    for (side, file) in [(Side::Source, "en.vec"), (Side::Target, "de.vec")] {
        run.set_vectors(side, Vectors::Memory(toy.embeddings(file)));
        std::fs::remove_file(toy.path(file)).unwrap();
    }
    let induced = run.induce(&InduceOptions::default(), &Silent).unwrap();
    let targets: Vec<&str> = induced.pairs.iter().map(|pair| pair.target.as_str()).collect();
    assert_eq!(targets, column(&expected, "target"));

    let mut options = TranslateOptions::default();
    options.confidence = false;
    let translated = run.translate(&[word("en", SEEDS)], &options, &Silent).unwrap();
    assert_eq!(translated[0].candidates[0], induced.pairs[0]);
}
