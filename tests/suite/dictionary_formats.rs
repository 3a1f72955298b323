//! Dictionaries in the formats of other tools, and `inspect` on them.

use std::io::Write;

use flate2::write::GzEncoder;
use serde_json::json;

use crate::common::{Scratch, assert_says, finish};

#[test]
fn inspect_describes_a_dictionary() {
    let scratch = Scratch::new();
    scratch.write(
        "words.tsv",
        "house\tHaus\nhouse\tHeim\nice cream\tEis\nice\tEis\nbus\tbus\nbus\tbus\n",
    );
    let mut found = scratch.results("inspect words.tsv");
    assert!(found["hash"].take().as_str().unwrap().starts_with("blake3:"));
    assert_eq!(found["repairs"].take()[0]["count"], 1);
    assert_eq!(found["sample"].take()[0], json!(["house", "Haus"]));
    let expected = json!({
        "kind": "dictionary", "format": "tsv", "hash": null, "pairs": 5, "source_words": 4,
        "target_words": 4, "with_several_translations": 1, "phrases": 1, "identical_pairs": 1,
        "repairs": null, "sample": null,
    });
    assert_eq!(found, expected);
    let printed = scratch.ok("inspect words.tsv --columns 2,1");
    assert_says(&printed.out, &["pairs      5\n", "sample     \"Haus\" → \"house\"\n"]);
}

#[test]
fn inspect_tells_scored_pairs_from_broken_vectors() {
    let scratch = Scratch::new();
    scratch.write("scored.txt", "house Haus 0.9\ncat Katze 0.8\ndog Hund 0.7\n");
    assert_eq!(scratch.results("inspect scored.txt")["pairs"], 3);
    scratch.write("broken.vec", "3 4\na 1 2\nb 3 4\nc 5 6\n");
    scratch.fails("inspect broken.vec", &["the header says 4 dimensions"]);
}

#[test]
fn a_run_learns_from_compressed_wiktionary() {
    let scratch = Scratch::new();
    let mut packed = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    for word in 0..200 {
        let translations =
            ["de", "fr"].map(|code| json!({"code": code, "word": format!("{code}{word}")}));
        let entry =
            json!({"word": format!("en{word}"), "lang_code": "en", "translations": translations});
        writeln!(packed, "{entry}").unwrap();
    }
    scratch.write("kaikki.jsonl.gz", packed.finish().unwrap());
    scratch.fails("inspect kaikki.jsonl.gz", &["[en, de], [en, fr]"]);
    let found = scratch.results("inspect kaikki.jsonl.gz --columns fr,en");
    assert_eq!(found["format"], "wiktionary, gzip");
    assert_eq!(found["sample"][0], json!(["fr0", "en0"]));

    let expected = scratch.results("run exp.yaml")["test"]["precision_at"].take();
    scratch.write("named.tsv", format!("en\tde\n{}", scratch.read("test.tsv")));
    let dictionary = "{ train: kaikki.jsonl.gz, test: named.tsv, columns: [en, de] }";
    scratch.write("wiki.yaml", format!("source: en.vec\ntarget: de.vec\ndictionary: {dictionary}"));
    assert_eq!(
        scratch.results("run wiki.yaml --set mapping=linear")["test"]["precision_at"],
        expected
    );
}

#[test]
fn induced_dictionaries_read_back_from_workbooks_and_xml() {
    let scratch = Scratch::new();
    scratch.ok("run exp.yaml");
    scratch.ok("induce runs/exp --words 3 -k 2 -o out.tsv");
    let expected = scratch.results("inspect out.tsv");
    for (name, format) in
        [("out.xlsx", "spreadsheet"), ("out.lift", "lift"), ("out.tei.xml", "tei")]
    {
        scratch.ok(&format!("induce runs/exp --words 3 -k 2 -o {name}"));
        let found = scratch.results(&format!("inspect {name}"));
        assert_eq!((&found["format"], &found["pairs"]), (&json!(format), &json!(6)));
        assert_eq!(found["sample"], expected["sample"]);
    }
    scratch.fails("inspect out.xlsx --sheet Terms", &["\"Dictionary\""]);
}

#[test]
fn inspect_tells_the_two_apart_on_standard_input() {
    let scratch = Scratch::new();
    for name in ["en.vec", "train.tsv"] {
        let file = std::fs::File::open(scratch.path(name)).unwrap();
        let piped = finish(scratch.command("inspect -").stdin(file), 0);
        assert_eq!(piped.out, scratch.ok(&format!("inspect {name}")).out);
    }
}
