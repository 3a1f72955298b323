use ExportFormat::{Csv, Jsonl, Muse, Tbx, Tsv};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

const AWKWARD: [&str; 17] = [
    "\"", "\"a\"", "#tag", "=1+1", "'=1", "'s", "-", "007", "1/2", "2020", "a,b", "a;b", "</term>",
    "&amp;", "שלום", "\u{A0}", "source",
];

fn export(format: ExportFormat, pairs: &[Pair]) -> String {
    let mut out = Vec::new();
    let mut exporter = Exporter::new(&mut out, format, ["en", "de"]).unwrap();
    for ((source, target), rank) in pairs.iter().zip(1..) {
        let confidence = (rank == 1).then_some(0.75);
        let row = ExportRow { source, rank, target, cosine: 0.5, score: -0.25, confidence };
        exporter.write(&row).unwrap();
    }
    exporter.finish().unwrap();
    String::from_utf8(out).unwrap()
}

fn awkward() -> Vec<Pair> {
    pairs(&AWKWARD.into_iter().zip(AWKWARD.into_iter().rev()).collect::<Vec<_>>())
}

/// As a spreadsheet saves the table again.
fn saved_again(text: &str, from: u8, to: u8, style: csv::QuoteStyle) -> String {
    let mut reader = csv::ReaderBuilder::new();
    let reader = reader.delimiter(from).has_headers(false).quoting(from != b'\t');
    let mut writer = csv::WriterBuilder::new();
    let writer = writer.delimiter(to).quote_style(style).terminator(csv::Terminator::CRLF);
    let mut writer = writer.from_writer(Vec::new());
    for record in reader.from_reader(text.as_bytes()).records() {
        writer.write_record(&record.unwrap()).unwrap();
    }
    String::from_utf8(writer.into_inner().unwrap()).unwrap()
}

#[test]
fn each_format_has_its_layout() {
    let listed = pairs(&[("=1+1", "\""), ("#tag", "new york")]);
    let tsv = "source\trank\ttarget\tcosine\tscore\tconfidence\n\
               =1+1\t1\t\"\t0.5000\t-0.2500\t0.7500\n#tag\t2\tnew york\t0.5000\t-0.2500\t\n";
    assert_eq!(export(Tsv, &listed), tsv);
    let csv = "\u{FEFF}source,rank,target,cosine,score,confidence\r\n\
               '=1+1,1,\"\"\"\",0.5000,-0.2500,0.7500\r\n#tag,2,new york,0.5000,-0.2500,\r\n";
    assert_eq!(export(Csv, &listed), csv);
    let json = r##"{"source":"#tag","rank":2,"target":"new york","cosine":0.5,"score":-0.25,"confidence":null}"##;
    assert_eq!(export(Jsonl, &listed).lines().nth(1), Some(json));
    assert_eq!(export(Muse, &pairs(&[("a", "b"), ("#tag", "new york")])), "a b\n #tag new_york\n");
    assert_says(&export(Tbx, &pairs(&[("<a\u{1}", "b")])), &["<term>&lt;a\u{FFFD}</term>"]);
    assert_eq!(tsv_field("a\tb\nc"), "a b c");
}

#[test]
fn a_name_or_an_extension_picks_the_format() {
    let found = ["a.TSV", "a.txt", "a.tbx", "a.doc"].map(|a| ExportFormat::from_path(Path::new(a)));
    assert_eq!(found, [Some(Tsv), Some(Muse), Some(Tbx), None]);
    assert_says(&"doc".parse::<ExportFormat>().unwrap_err().to_string(), &["`doc`", "jsonl"]);
}

#[test]
fn awkward_words_read_back_from_every_format() {
    let mut lists = vec![awkward(), pairs(&[("english", "german"), ("source", "target")])];
    lists.extend(awkward().into_iter().map(|pair| vec![pair]));
    for listed in lists {
        for format in [Tsv, Csv, Jsonl, Muse, Tbx] {
            let text = export(format, &listed);
            assert_eq!(read_with(&text, ""), Ok((listed.clone(), String::new())), "{text}");
        }
    }
}

#[test]
fn an_export_reads_back_after_a_spreadsheet_saved_it() {
    let [tsv, csv] = [Tsv, Csv].map(|format| export(format, &awkward()));
    for style in [csv::QuoteStyle::Necessary, csv::QuoteStyle::Always] {
        for (text, from, to) in [(&tsv, b'\t', b'\t'), (&csv, b',', b','), (&csv, b',', b';')] {
            assert_eq!(read(saved_again(text, from, to, style)), awkward());
        }
        let unicode_text = format!("\u{FEFF}{}", saved_again(&csv, b',', b'\t', style));
        let utf16: Vec<u8> = unicode_text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(read(utf16), awkward());
    }
}

#[test]
fn a_corrected_export_gives_the_corrected_pairs() {
    let text = "ok;target;rank;source\nx;Haus;1;house\n;;1;cat\n# checked to here\n;Hund;;dog\n";
    let (found, warning) = read_with(text, "").unwrap();
    assert_eq!(found, pairs(&[("house", "Haus"), ("dog", "Hund")]));
    assert_says(&warning, &["skipped: 1 (line 3"]);
}

#[test]
fn what_a_spreadsheet_would_rewrite_is_guarded_and_reads_back() {
    let rewritten = [
        "mar-1",
        "1-mar",
        "sept2",
        "march 5",
        "1.okt",
        "5月3日",
        "true",
        "FALSE",
        "Wahr",
        "ИСТИНА",
        "3pm",
        "#N/A",
        "#nv",
        "#WERT!",
        "(5)",
        "5€",
        "١٢",
        "'true",
    ];
    for word in rewritten {
        assert_eq!(csv_field(word), format!("'{word}"));
        let listed = pairs(&[(word, "a"), ("b", word)]);
        assert_eq!(read(export(Csv, &listed)), listed);
    }
    for word in ["march", "mp3", "2020", "truer", "#tag", "'s", "90s", "'90s"] {
        assert_eq!(csv_field(word), word);
    }
    assert_eq!([csv_setting("seeds-500.tsv"), csv_setting("=1")], ["seeds-500.tsv", "'=1"]);
}

#[test]
fn an_export_that_guards_only_numbers_keeps_its_words() {
    let text = "\u{FEFF}source,rank,target\r\n'007,1,'=1\r\n'true,1,mar-1\r\n'90s,1,''1.5\r\n";
    assert_eq!(read(text), pairs(&[("007", "=1"), ("'true", "mar-1"), ("'90s", "'1.5")]));
}

#[test]
fn a_muse_export_is_not_taken_for_another_layout() {
    for listed in [[("one:", "eins"), ("two:", "zwei")], [("0", "1"), ("a", "b")]] {
        assert_eq!(read(export(Muse, &pairs(&listed))), pairs(&listed));
    }
}

proptest! {
    #![proptest_config(Config {
        cases: 200,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn any_words_read_back_from_every_format(
        listed in prop::collection::btree_set(
            prop::array::uniform2("[-a1ü猫#\"',;|=<>&{}:.]{1,4}"),
            1..8,
        ),
    ) {
        let listed: Vec<Pair> = listed.into_iter().map(Pair::from).collect();
        for format in [Tsv, Csv, Jsonl, Muse, Tbx] {
            let text = export(format, &listed);
            prop_assert_eq!(read_with(&text, "").map(|read| read.0), Ok(listed.clone()), "{}", text);
        }
    }
}
