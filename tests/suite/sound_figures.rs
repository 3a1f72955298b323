//! A figure is right, or it comes with a warning that says why it may not be.

use std::collections::HashSet;

use lexmap::ndarray::{Array2, array};
use lexmap::{Config, Mapper, Run, Side, Silent};

use crate::common::{Scratch, assert_says, precision};
use crate::saved::toy::{self, Toy, number, word};

const FAILED: &str = "alignment has probably failed";

#[test]
fn compare_ignores_the_order_of_rows_and_notices_edits() {
    let scratch = Scratch::new();
    scratch.ok("run exp.yaml --out a");
    scratch.ok("run exp.yaml --out b");
    let text = scratch.read("b/translations.tsv");
    let mut lines: Vec<String> = text.lines().map(|line| format!("{line}\r\n")).collect();
    lines.sort_by_key(|line| line.split('\t').nth(2).map(str::to_owned));
    scratch.write("b/translations.tsv", format!("\u{FEFF}{}", lines.concat()));
    let compared = scratch.results("compare a b");
    let differences = compared["comparisons"][0]["precision_at"].as_object().unwrap().values();
    assert!(differences.map(|at| at["difference"].as_f64()).eq([Some(0.0); 3]));

    scratch.write("b/translations.tsv", text.replacen("\t1\tcovered", "\t0\tcovered", 1));
    scratch.fails("compare a b", &["translations.tsv", "not as lexmap wrote it"]);
}

#[test]
fn the_signature_changes_with_every_setting_and_input_but_not_with_a_name() {
    let scratch = Scratch::new();
    scratch.write("other.vec", crate::common::space("de", 12, 5, 0.7));
    scratch.ok("convert de.vec de.bin.gz");
    let signature = |flags: &str| {
        let results = scratch.results(&format!("run exp.yaml --set mapping=plsr {flags}"));
        results["signature"].as_str().unwrap().to_owned()
    };
    let changes = [
        "seed=0",
        "mapping.components=5",
        "mapping.components=6",
        "target.normalize=[unit]",
        "dictionary.drop_overlap=false",
        "dictionary.size=50",
        "dictionary.size=51",
        "dictionary.train=dev.tsv",
        "dictionary.test=dev.tsv",
        "retrieval=csls",
        "retrieval=csls --set retrieval.neighbors=5",
        "keep_target=true",
        "target=other.vec",
    ];
    let distinct: HashSet<String> = changes.map(|set| signature(&format!("--set {set}"))).into();
    assert_eq!(distinct.len(), changes.len());
    assert_eq!(signature("--set target=de.bin.gz --out elsewhere"), signature(""));
}

#[test]
fn a_wholly_wrong_dictionary_is_a_warning_at_any_size() {
    let toy = Toy::new();
    for seeds in [120, 400] {
        let pair = |n: usize| format!("{}\t{}\n", word("en", n), word("de", (n * 7 + 3) % 599));
        toy.write("train.tsv", (0..seeds).map(pair).collect::<String>());
        let printed = toy.ok("run config.yaml --set mapping=auto --set dictionary.test=");
        assert_eq!(printed.err.matches(FAILED).count(), 1, "{}", printed.err);
        assert_says(&printed.out, &["of the seed words that were held out"]);
    }
    assert_says(&toy.ok("induce run --words 5").err, &[FAILED]);
    toy.dictionary("test.tsv", ["en", "de"], 400..500);
    assert_says(&toy.ok("run config.yaml").err, &[FAILED, "test words"]);
    assert_says(&toy.ok(&format!("translate run {}", word("en", 1))).err, &[FAILED]);

    toy.dictionary("train.tsv", ["en", "de"], 0..200);
    assert!(!toy.ok("run config.yaml --set mapping=auto").err.contains(FAILED));
}

#[test]
fn every_command_ranks_in_reverse_as_translate_does() {
    let toy = Toy::trained("--set mapping=auto");
    let words: String = (200..toy::WORDS).map(|n| word("de", n) + "\n").collect();
    let targets = |call: &str| {
        let rows = toy.piped(call, &words).rows();
        toy::column(&rows, "target").join(" ")
    };
    let induced = targets("induce run --reverse --list -");
    assert_eq!(induced, targets("translate run --reverse -k 1"));
    assert_eq!(induced, targets("translate run --reverse -k 1 --no-confidence"));

    let back = toy.piped("translate run --reverse -k 1 --map-only", &words).rows();
    let mutual = toy.ok("induce run --mutual").rows();
    let returns = |pair: &toy::Row| {
        back.iter().all(|row| row["source"] != pair["target"] || row["target"] == pair["source"])
    };
    assert!(mutual.len() > 200 && mutual.iter().all(returns));
}

#[test]
fn reverse_confidence_describes_the_map_that_is_used() {
    let toy = Toy::new();
    toy.dictionary("train.tsv", ["en", "de"], 0..300);
    toy.ok("run config.yaml --set mapping=knn");
    let rows = toy.ok("induce run --reverse --confidence").rows();
    let stated = rows.iter().map(|row| number(row, "confidence")).sum::<f64>() / rows.len() as f64;
    let real = toy::precision(&rows, ["de", "en"]);
    // The difference has a standard error of 0.04, and folds with fewer seeds err on the low side.
    assert!((-0.12..0.08).contains(&(stated - real)), "{stated} {real}");
}

#[test]
fn the_scale_of_the_numbers_does_not_matter() {
    let toy = Toy::new();
    let scores = |scale: f32| {
        toy.language("en.vec", "en", toy::vectors(0, 0.0) * scale);
        toy.language("de.vec", "de", toy::vectors(0, 0.6) * scale);
        let calls = [
            "run config.yaml --set normalize=[] --set mapping=procrustes",
            "run config.yaml --set normalize=[center] --set retrieval=euclidean",
            "evaluate en.vec de.vec test.tsv",
        ];
        calls.map(|call| precision(&toy.ok(&format!("{call} --json")).json()))
    };
    let usual = scores(1.0);
    assert!(usual.iter().all(|&score| score > 0.5));
    assert_eq!([scores(1e-23), scores(1e30)], [usual; 2]);
}

#[test]
fn a_mapper_and_a_run_treat_zeros_and_overflow_alike() {
    let toy = Toy::new();
    let (x, y) = (toy::vectors(0, 0.0), toy::vectors(1, 0.0) * 1e6);
    toy.language("de.vec", "de", y.clone());
    toy.ok("run config.yaml --set normalize=[center]");
    let config = Config::parse("normalize: [center]", ".").unwrap();
    let mapper = Mapper::fit(&config, x.view(), y.view(), &Silent).unwrap();
    let run = Run::open(toy.path("run")).unwrap();
    let all = |value: f32| {
        let row = Array2::from_elem((1, toy::DIMENSION), value);
        let source =
            [run.transform(row.view(), Side::Source), mapper.transform(row.view(), Side::Source)];
        source.into_iter().chain([mapper.predict(row.view())])
    };
    assert!(all(0.0).all(|mapped| mapped.unwrap().iter().all(|&value| value == 0.0)));
    assert!(all(1e38).all(|mapped| mapped.unwrap_err().to_string().contains("overflows")));
    assert!(mapper.transform(array![[1.0]].view(), Side::Source).is_err());
}

#[test]
fn a_rounded_part_of_the_vectors_is_still_their_space() {
    let toy = Toy::trained("");
    toy.ok("convert en.vec rounded.vec --decimals 2 --max-words 100");
    assert!(!toy.ok("apply run rounded.vec out.vec").err.contains("warning"));
}

#[test]
fn alphabetical_order_is_a_warning_wherever_it_stands_for_frequency() {
    let scratch = Scratch::new();
    let text = scratch.read("en.vec");
    let mut lines: Vec<&str> = text.lines().skip(1).collect();
    lines.sort_by_key(|line| line.split(' ').next());
    scratch.write("en.vec", lines.join("\n") + "\n");
    assert!(!scratch.ok("run exp.yaml").err.contains("alphabetical"));
    for call in ["induce runs/exp --words 9", "run exp.yaml --set self_learning=true"] {
        assert_says(&scratch.ok(call).err, &["source words are in alphabetical order"]);
    }
    assert_says(&scratch.ok("inspect en.vec").out, &["alphabetical"]);
}

#[test]
fn inspect_says_when_most_vectors_are_duplicates() {
    let scratch = Scratch::new();
    scratch.write("pruned.vec", "a 1 2\nb 1 2\nc 1 2\nd 2 1\n");
    assert_says(&scratch.ok("inspect pruned.vec").out, &["most vectors are duplicates"]);
}
