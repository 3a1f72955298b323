//! Dictionaries from a translated text, on the demo's story.

use serde_json::Value;

use crate::common::{Scratch, assert_says, precision};

const SPANISH: &str = include_str!("../../data/text/es.txt");
const ENGLISH: &str = include_str!("../../data/text/en.txt");
const PAIRS: &str = include_str!("../../data/text/test.tsv");

fn story(config: &str) -> Scratch {
    let scratch = Scratch::new();
    let (train, test) = (PAIRS.lines().step_by(2), PAIRS.lines().skip(1).step_by(2));
    scratch.write("train.tsv", train.collect::<Vec<_>>().join("\n"));
    scratch.write("test.tsv", test.collect::<Vec<_>>().join("\n"));
    scratch.write("story.es", SPANISH);
    scratch.write("story.en", ENGLISH);
    scratch.write(
        "c.yaml",
        format!("output: run\ncorpus: {{ source: story.es, target: story.en }}\n{config}"),
    );
    scratch
}

fn candidates(scratch: &Scratch, arguments: &str) -> Vec<Value> {
    scratch.results(&format!("translate run {arguments}"))[0]["candidates"]
        .as_array()
        .unwrap()
        .clone()
}

fn targets(scratch: &Scratch, arguments: &str) -> Vec<String> {
    candidates(scratch, arguments)
        .iter()
        .map(|pair| pair["target"].as_str().unwrap().into())
        .collect()
}

/// Vectors without capitals for most words of a text, and for one that it lacks.
fn vectors(text: &str, dimension: usize) -> String {
    let text = text.to_lowercase();
    let mut words: Vec<&str> =
        text.split(|c: char| !c.is_alphabetic()).filter(|w| w.len() > 2).collect();
    let mut seen = std::collections::HashSet::from(["dog", "perro"]);
    words.retain(|word| seen.insert(word));
    words.push("zebra");
    let rows = lexmap_testing::random::<f32>(words.len(), dimension, dimension as u64);
    let line = |(word, row): (&&str, lexmap::ndarray::ArrayView1<f32>)| {
        format!("{word} {}\n", row.iter().map(f32::to_string).collect::<Vec<_>>().join(" "))
    };
    words.iter().zip(rows.rows()).map(line).collect()
}

#[test]
fn a_text_alone_gives_senses_capitals_and_examples_without_its_files() {
    let scratch = story("dictionary: { test: test.tsv }");
    let results = scratch.results("run c.yaml");
    assert!(precision(&results) > 0.9 && results["corpus"]["segments"] == SPANISH.lines().count());
    ["story.es", "story.en"]
        .iter()
        .for_each(|name| std::fs::remove_file(scratch.path(name)).unwrap());

    let mut senses = targets(&scratch, "banco -k 2");
    senses.sort();
    assert_eq!(senses, ["bank", "bench"]);
    assert_eq!(targets(&scratch, "domingo -k 1"), ["Sunday"]);
    assert_eq!(targets(&scratch, "water --reverse -k 1"), ["agua"]);
    let found = &candidates(&scratch, "lobo --examples 2")[0];
    assert!(found["confidence"].as_f64().unwrap() < 0.9, "it is cautious without seeds");
    let examples = found["examples"].as_array().unwrap();
    assert_eq!(examples.len(), 2);
    for example in examples {
        let [source, target] = ["source", "target"].map(|side| example[side].as_str().unwrap());
        assert!(
            source.contains("lobo")
                && SPANISH.lines().zip(ENGLISH.lines()).any(|pair| pair == (source, target))
        );
    }
    assert_says(
        &scratch.ok("translate run wolf --reverse -k 1 --examples 1").out,
        &["[[wolf]]", "[[lobo]]"],
    );
    for (file, mark) in [
        ("b.lift", ">lobo</span>"),
        ("b.tei", "<hi>wolf</hi>"),
        ("b.html", "<mark>lobo</mark>"),
        ("b.csv", "[[lobo]]"),
    ] {
        scratch.ok(&format!("induce run --entries -o {file}"));
        assert_says(&scratch.read(file), &[mark]);
    }
    assert_says(&scratch.read("b.lift"), &["<gloss lang=\"en\">"]);
    scratch.ok("review run -n 500 -o page.html");
    assert_says(&scratch.read("page.html"), &["\"lobo\",\".\"]"]);
}

#[test]
fn vectors_for_either_side_and_seeds_join_in_and_random_ones_do_no_harm() {
    for config in ["target: en.txt", "source: es.txt", "source: es.txt\ntarget: en.txt"] {
        for seeds in ["", "train: train.tsv,"] {
            let scratch = story(&format!("{config}\ndictionary: {{ {seeds} test: test.tsv }}"));
            scratch.write("es.txt", vectors(SPANISH, 24));
            scratch.write("en.txt", vectors(ENGLISH, 32));
            let results = scratch.results("run c.yaml");
            assert!(precision(&results) > 0.85, "{config} {seeds}: {}", precision(&results));
            // The second call reads the cache.
            for _ in 0..2 {
                assert_eq!(targets(&scratch, "perro -k 1"), ["dog"]);
                assert_eq!(targets(&scratch, "Pedro -k 1"), ["Pedro"]);
            }
        }
    }
}

#[test]
fn every_form_of_the_text_gives_the_same_dictionary_at_any_thread_count() {
    let scratch = story("");
    let pairs = || SPANISH.lines().zip(ENGLISH.lines());
    let table = |(es, en)| format!("{es}\t{en}\n");
    let unit = |(es, en)| {
        format!(
            "<tu><tuv xml:lang=\"en-GB\"><seg>{en}</seg></tuv><tuv xml:lang=\"es\"><seg>{es}</seg></tuv></tu>\n"
        )
    };
    let memory = |units: String| {
        format!(
            "<?xml version=\"1.0\"?>\n<tmx version=\"1.4\"><header srclang=\"es\"/><body>{units}</body></tmx>"
        )
    };
    scratch.write("all.tsv", pairs().map(table).collect::<String>());
    scratch.write("all.tmx", memory(pairs().map(unit).collect()));
    scratch.write("start.tsv", pairs().take(70).map(table).collect::<String>());
    scratch.write("end.tmx", memory(pairs().skip(70).map(unit).collect()));
    let dictionary = |corpus: &str, threads: &str| {
        scratch.write("c.yaml", format!("output: run\ncorpus: {corpus}"));
        crate::common::finish(scratch.command("run c.yaml").env("RAYON_NUM_THREADS", threads), 0);
        scratch.ok("induce run -k 2").out
    };
    let first = dictionary("{ source: story.es, target: story.en }", "1");
    for (corpus, threads) in [("all.tsv", "2"), ("all.tmx", "3"), ("[start.tsv, end.tmx]", "7")] {
        assert!(dictionary(corpus, threads) == first, "{corpus}");
    }
    let cited = |(line, (es, en)): (usize, (&str, &str))| {
        let es = es.replacen(' ', "\n", 1).replace('"', "\"\"");
        format!("Story,ST 1:{line},\"{es}\",\"{}\"\n", en.replace('"', "\"\""))
    };
    scratch.write("cited.csv", pairs().enumerate().map(cited).collect::<String>());
    assert!(dictionary("cited.csv", "2") == first);
    for header in ["English\tSpanish", "en\tes", "Inglés\tes"] {
        let swapped = pairs().map(|(es, en)| table((en, es))).collect::<String>();
        scratch.write("swapped.tsv", format!("{header}\n{swapped}"));
        assert!(dictionary("swapped.tsv\nsource: { name: es }", "2") == first, "{header}");
    }
    scratch.ok("run run/config.yaml --out again");
    assert_eq!(scratch.read("again/results.json"), scratch.read("run/results.json"));
    scratch.ok("run c.yaml --set reverse=true --set corpus=all.tmx");
    assert_eq!(targets(&scratch, "water -k 1"), ["agua"]);
}

#[test]
fn a_sweep_over_a_text_counts_no_link_as_a_seed() {
    let scratch = story("");
    scratch
        .write("c.yaml", "corpus: { source: story.es, target: story.en }\nsweep: { seed: [0, 1] }");
    scratch.ok("sweep c.yaml --out cells");
    let table = scratch.read("cells/sweep.csv");
    let [header, row] = [0, 1].map(|line| table.lines().nth(line).unwrap().split(','));
    assert!(header.zip(row).any(|cell| cell == ("seed_pairs", "")), "{table}");
}

#[test]
fn an_example_that_was_cleared_stays_out_and_two_forms_become_one_sense() {
    let scratch = story("");
    scratch.ok("run c.yaml");
    let make = "induce run --entries --min-confidence 0.4";
    let edit = |line: &str| {
        let mut cells: Vec<&str> = line.split('\t').collect();
        match cells[0] {
            "agua" => cells[11..13].fill(""),
            "quiere" | "quieren" => (cells[0], cells[4]) = ("querer", "want"),
            _ => {}
        }
        cells.join("\t") + "\n"
    };
    scratch.write("1.tsv", scratch.ok(make).out.lines().map(edit).collect::<String>());
    scratch.ok(&format!("{make} --reviews 1.tsv -o 2.tsv"));
    let book = scratch.ok(&format!("{make} --reviews 2.tsv")).out;
    let of = |word: &str| Vec::from_iter(book.lines().filter(|line| line.starts_with(word)));
    assert!(!of("agua\t")[0].contains("[[") && of("casa\t")[0].contains("[["));
    assert_eq!(of("querer\t").len(), 1);
    assert_says(of("querer\t")[0], &["[[quiere]]", "[[quieren]]"]);
}

#[test]
fn expressions_are_words_only_where_they_are_asked_for() {
    let scratch = story("");
    scratch.ok("run c.yaml");
    assert!(!scratch.ok("induce run").out.contains("otra vez"));
    scratch.ok("run c.yaml --set corpus.phrases=true");
    let all = scratch.ok("induce run").out;
    assert!(all.contains("otra vez\t1\tagain") && !all.contains("en la\t"), "{all}");
}

#[test]
fn a_text_that_cannot_be_aligned_is_refused_with_the_cause() {
    let scratch = story("");
    let lines: Vec<&str> = ENGLISH.lines().collect();
    scratch.write("story.en", lines[1..].join("\n"));
    scratch.fails("run c.yaml", &["story.es", "161 lines", "160"]);
    scratch.write("story.en", [&lines[..60], &lines[61..], &["The end."]].concat().join("\n"));
    let error = scratch.fails("run c.yaml", &["slip out of step"]).err;
    assert!((55..66).any(|line| error.contains(&format!("story.es:{line}:"))), "{error}");
    scratch.write("story.en", "安娜住在河边的一个小村庄里。\n".repeat(lines.len()));
    scratch.fails("run c.yaml", &["target side", "no spaces", "jieba"]);
    scratch.fails(
        "run c.yaml --set corpus.target=null",
        &["corpus", "{ source: FILE, target: FILE }"],
    );
    let scratch = Scratch::new();
    scratch.ok("run exp.yaml");
    scratch.fails("translate runs/exp en1 --examples 1", &["this run has none", "`corpus`"]);
}
