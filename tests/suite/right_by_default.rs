//! Under default settings, lexmap gives the right result or stops.

use crate::common::*;

#[test]
fn the_default_method_works_with_as_many_seeds_as_dimensions() {
    let scratch = Scratch::new();
    scratch.write("train.tsv", pairs(0..DIMENSION + 2));
    scratch.write("plain.yaml", BASE);
    let default = precision(&scratch.results("run plain.yaml"));
    assert_says(&scratch.ok("run exp.yaml").err, &["too few for plain least squares", "auto"]);
    assert!(default > 2.0 * precision(&scratch.json("runs/exp/results.json")), "{default}");
}

#[test]
fn an_export_in_plain_text_does_not_come_back_as_seeds() {
    let scratch = Scratch::new();
    scratch.ok("run exp.yaml");
    scratch.ok("induce runs/exp -o guesses.txt");
    scratch.write("copy.txt", scratch.read("guesses.txt"));
    scratch.write("guesses.txt", scratch.read("guesses.txt") + "en1 de1\n");
    for setting in ["train=guesses.txt", "train=copy.txt", "test=copy.txt"] {
        scratch.fails(
            &format!("run exp.yaml --out again --set dictionary.{setting}"),
            &["induced pairs"],
        );
    }
}

#[test]
fn annotated_seeds_find_their_vectors_and_are_printed_as_typed() {
    let scratch = Scratch::new();
    let clean = scratch.results("run exp.yaml");
    let typed = |n| format!("to en{n} (a note)\tde de{n}\n");
    scratch.write("train.tsv", (0..200).map(typed).collect::<String>());
    assert_eq!(scratch.results("run exp.yaml")["test"], clean["test"]);
    let all = scratch.ok("induce runs/exp --with-known").out;
    assert_says(&all, &["\nto en7 (a note)\t1\tde de7\t"]);
    assert_eq!(all.lines().count(), 1 + WORDS);
    let entry = scratch.ok("translate runs/exp en7 -k 400 --no-confidence").out;
    assert!(entry.contains("\tde de7\t") && !entry.contains("\tde7\t"));
}

#[test]
fn test_words_that_are_seeds_are_left_out_in_any_spelling() {
    let scratch = Scratch::new();
    let clean = scratch.results("run exp.yaml");
    scratch.write("test.tsv", pairs(100..200) + "to en3\tde3\n" + &pairs(300..WORDS));
    assert_eq!(scratch.results("run exp.yaml")["test"], clean["test"]);
    scratch.fails("run exp.yaml --set dictionary.test=train.tsv", &["drop_overlap: false"]);
}

#[test]
fn vectors_in_alphabetical_order_are_not_cut() {
    let scratch = Scratch::new();
    let text = scratch.read("de.vec");
    let mut rows: Vec<&str> = text.split_inclusive('\n').skip(1).collect();
    rows.sort_unstable();
    scratch.write("de.vec", rows.concat());
    scratch.fails("run exp.yaml --set target.max_words=300", &["alphabetical", "frequencies"]);
    assert!(!scratch.ok("run exp.yaml --set target.max_words=400").err.contains("max_words"));
}

#[test]
fn vectors_of_the_other_side_or_of_another_space_are_refused() {
    let scratch = Scratch::new();
    scratch.ok("run exp.yaml");
    scratch.ok("convert de.vec copy.bin --max-words 100");
    scratch.fails("apply runs/exp copy.bin out.vec", &["--side target"]);
    scratch.write("other.vec", space("en", DIMENSION, 3, 0.0));
    scratch.fails("apply runs/exp other.vec out.vec", &["other vectors"]);
    scratch.fails("translate runs/exp en1 --source other.vec", &["other vectors"]);
    assert!(!scratch.path("out.vec").exists());
}

#[test]
fn a_bootstrap_without_self_learning_can_be_reranked() {
    let scratch = Scratch::new();
    scratch.write("copy.vec", space("en", DIMENSION, 5, 0.5));
    let config = "source: en.vec\ntarget: copy.vec\ndictionary: { bootstrap: identical }\n\
                  mapping: procrustes\nself_learning: false\nrerank: true\n";
    scratch.write("start.yaml", config);
    scratch.ok("run start.yaml");
    assert_says(&scratch.ok("translate runs/start en7 -k 1").out, &["en7\t1\ten7\t"]);
}

#[test]
fn a_table_scores_systems_on_the_same_words_and_knows_its_cells() {
    let scratch = Scratch::new();
    scratch.ok("sweep exp.yaml --set sweep.mapping=[ridge] --out sweep");
    scratch.write("few.tsv", pairs(300..325));
    scratch.ok("score few.tsv test.tsv --out few");
    let mut table = scratch.command("table sweep --rows mapping --format csv --add few");
    assert_says(&finish(table.args(["", "few"]), 0).out, &["few,0.25"]);

    let cell = format!("sweep/cells/{}", scratch.list("sweep/cells")[0]);
    scratch.ok(&format!("run {cell}/config.yaml --set mapping=procrustes"));
    scratch.fails("table sweep --rows mapping", &["another run", "lexmap sweep"]);
}

#[test]
fn a_few_words_won_are_no_clear_difference() {
    let scratch = Scratch::new();
    for (name, wrong) in [("a", 304), ("b", 300)] {
        let mistakes: String = (300..wrong).map(|n| format!("en{n}\tde0\n")).collect();
        scratch.write("p.tsv", mistakes + &pairs(wrong..WORDS));
        scratch.ok(&format!("score p.tsv test.tsv --out {name}"));
    }
    let change = &scratch.results("compare a b")["comparisons"][0]["precision_at"]["1"];
    assert_eq!(
        (&change["p_value"].as_f64().map(|p| (p * 1e3).round()), &change["significant"]),
        (&Some(125.0), &false.into())
    );
}

#[test]
fn results_name_files_without_their_folders() {
    let scratch = Scratch::new();
    scratch.write("evidence.tsv", pairs(0..200) + "en1\n");
    scratch.config("rerank: { evidence: [{ pairs: evidence.tsv }] }\n");
    scratch.ok("run exp.yaml");
    for file in ["results.json", "report.html"] {
        let text = scratch.read(&format!("runs/exp/{file}"));
        let folder = scratch.path("").file_name().unwrap().to_str().unwrap().to_owned();
        assert!(text.contains("evidence.tsv") && !text.contains(&folder), "{file}");
    }
}

#[cfg(unix)]
#[test]
fn only_its_owner_may_read_the_cache() {
    use std::os::unix::fs::PermissionsExt;

    let scratch = Scratch::new();
    scratch.ok("run exp.yaml");
    scratch.ok("translate runs/exp en1");
    for name in ["", &scratch.list("cache")[0]] {
        assert_eq!(
            scratch.path("cache").join(name).metadata().unwrap().permissions().mode() & 0o077,
            0
        );
    }
}
