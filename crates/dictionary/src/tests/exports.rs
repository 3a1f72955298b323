use crate::table::workbook::{Cell, Workbook};
use std::io::Cursor;
use std::path::Path;

use ExportFormat::{Csv, Jsonl, Lift, Muse, Tbx, Tei, Tsv, Xlsx};
use calamine::{Data, Reader};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::pairs::WordPair;

const FORMATS: [ExportFormat; 8] = [Tsv, Csv, Jsonl, Muse, Tbx, Xlsx, Lift, Tei];

/// Other programs keep this id, so no later version may give another.
pub(super) const HOUSE: &str = "c7e1a3d7-b041-87bd-a3fa-8b468b24a56e";

const AWKWARD: [&str; 17] = [
    "\"", "\"a\"", "#tag", "=1+1", "'=1", "'s", "-", "007", "1/2", "2020", "a,b", "a;b", "</term>",
    "&amp;", "שלום", "\u{A0}", "source",
];

/// The third row is a seed without vectors, and only the first has a confidence.
pub(super) fn row<'a>(source: &'a str, rank: usize, target: &'a str) -> ExportRow<'a> {
    let [cosine, score] = [0.5, -0.25].map(|figure| (rank != 3).then_some(figure));
    let origin = if rank == 3 { "seed" } else { "induced" };
    ExportRow {
        source,
        rank,
        target,
        cosine,
        score,
        confidence: (rank == 1).then_some(0.75),
        origin,
        details: &NO_DETAILS,
        is_noted: false,
    }
}

fn export_bytes(format: ExportFormat, pairs: &[WordPair]) -> Vec<u8> {
    let mut out = Vec::new();
    let mut exporter = format.start(&mut out, heading(["en", "de"])).unwrap();
    for ((source, target), rank) in pairs.iter().zip(1..) {
        exporter.write(&row(source, rank, target)).unwrap();
    }
    exporter.finish().unwrap();
    out
}

fn export(format: ExportFormat, pairs: &[WordPair]) -> String {
    String::from_utf8(export_bytes(format, pairs)).unwrap()
}

/// One part of a workbook.
fn part(bytes: &[u8], name: &str) -> String {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    std::io::read_to_string(archive.by_name(name).unwrap()).unwrap()
}

fn awkward() -> Vec<WordPair> {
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
    let listed = pairs(&[("=1+1", "\""), ("#tag", "new york"), ("a", "b")]);
    let tsv = "source\trank\ttarget\tcosine\tscore\tconfidence\torigin\n\
               =1+1\t1\t\"\t0.5000\t-0.2500\t0.7500\tinduced\n#tag\t2\tnew york\t0.5000\t-0.2500\t\tinduced\n\
               a\t3\tb\t\t\t\tseed\n";
    assert_eq!(export(Tsv, &listed), tsv);
    let csv = "\u{FEFF}source,rank,target,cosine,score,confidence,origin\r\n\
               '=1+1,1,\"\"\"\",0.5000,-0.2500,0.7500,induced\r\n#tag,2,new york,0.5000,-0.2500,,induced\r\n\
               a,3,b,,,,seed\r\n";
    assert_eq!(export(Csv, &listed), csv);
    let json = r##"{"source":"#tag","rank":2,"target":"new york","cosine":0.5,"score":-0.25,"confidence":null,"origin":"induced"}"##;
    assert_eq!(export(Jsonl, &listed).lines().nth(1), Some(json));
    assert_says(&export(Jsonl, &listed), &[r#""cosine":null,"score":null,"confidence":null"#]);
    let notes =
        ["rank 1, cosine 0.5000, confidence 0.7500, origin induced<", ">rank 3, origin seed<"];
    assert_says(&export(Tbx, &listed), &notes);
    assert_eq!(export(Muse, &pairs(&[("a", "b"), ("#tag", "new york")])), "a b\n #tag new_york\n");
    assert_says(&export(Tbx, &pairs(&[("<a\u{1}", "b")])), &["<term>&lt;a\u{FFFD}</term>"]);
    assert_eq!(tsv_field("a\tb\nc"), "a b c");
}

#[test]
fn a_name_or_an_extension_picks_the_format() {
    let found = ["a.TSV", "a.txt", "a.tbx", "a.doc"].map(|a| ExportFormat::from_path(Path::new(a)));
    assert_eq!(found, [Some(Tsv), Some(Muse), Some(Tbx), None]);
    let names = ["a.xlsx", "a.lift", "a.tei", "a.TEI.xml", "a.xml", "a.csv.xml"];
    let found = names.map(|name| ExportFormat::from_path(Path::new(name)));
    assert_eq!(found, [Some(Xlsx), Some(Lift), Some(Tei), Some(Tei), None, None]);
    assert_says(&"doc".parse::<ExportFormat>().unwrap_err().to_string(), &["`doc`", "jsonl"]);
}

#[test]
fn awkward_words_read_back_from_every_format() {
    let mut lists = vec![awkward(), pairs(&[("english", "german"), ("source", "target")])];
    lists.extend(awkward().into_iter().map(|pair| vec![pair]));
    for listed in lists {
        for format in FORMATS {
            let found = read_with(export_bytes(format, &listed), "");
            assert_eq!(found, Ok((listed.clone(), String::new())), "{format:?}");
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

#[test]
fn lift_and_tei_have_one_entry_for_a_word() {
    let lift = export(Lift, &pairs(&CLEAN[..3]));
    let field = |name, text| {
        format!(r#"<field type="{name}"><form lang="en"><text>{text}</text></form></field>"#)
    };
    let sense = crate::guid::Guids::default().sense(HOUSE.parse().unwrap(), "Haus");
    let house = format!(
        "<entry id=\"{HOUSE}\" guid=\"{HOUSE}\"><lexical-unit><form lang=\"en\"><text>house</text></form></lexical-unit>\
         <sense id=\"{sense}\"><gloss lang=\"de\"><text>Haus</text></gloss>{}{}</sense><sense ",
        field("confidence", "0.7500"),
        field("origin", "induced")
    );
    assert_says(&lift, &[&house, "version=\"0.13\"", &field("origin", "seed")]);

    let tei = export(Tei, &pairs(&CLEAN[..3]));
    let house = format!(
        "<entry xml:id=\"e-{HOUSE}\"><form><orth>house</orth></form><sense n=\"1\" xml:id=\"s-{sense}\">\
                 <cit type=\"trans\" xml:lang=\"de\"><quote>Haus</quote>\
                 <note type=\"confidence\">0.7500</note>"
    );
    // FreeDict's schema allows `availability` only with a link to a licence.
    assert!(!tei.contains("availability"));
    assert_says(&tei, &[&house, "<extent>2 headwords</extent>", ">seed</note>"]);
    assert_says(&export(Tei, &[]), &["<body xml:lang=\"en\"><p></p>\n</body>"]);
    for text in [lift, tei] {
        assert_eq!(text.matches("<entry ").count(), 2);
        let reversed = read_with(&text, "columns: [de, en]").unwrap().0;
        assert_eq!(reversed[0], ("Haus".into(), "house".into()));
    }
}

#[test]
fn only_formats_with_languages_ask_for_codes() {
    for (format, expected) in [(Lift, "LIFT needs"), (Tei, "TEI needs"), (Xlsx, "")] {
        let warnings = Warnings::default();
        format.check_languages(&["en".into(), "vectors".into()], &warnings);
        assert_eq!(warnings.text().split(" language codes").next(), Some(expected));
    }
}

#[test]
fn a_workbook_has_words_as_text_and_figures_as_numbers() {
    let listed = pairs(&[("=1+1", "007"), ("true", "mar-1"), ("'=1", "_x0041_")]);
    let bytes = export_bytes(Xlsx, &listed);
    let mut book = calamine::Xlsx::new(Cursor::new(&bytes)).unwrap();
    let range = book.worksheet_range("Dictionary").unwrap();
    let rows: Vec<&[Data]> = range.rows().collect();
    let (text, number) = (|word: &str| Data::String(word.into()), Data::Float);
    assert_eq!(rows[0][6], text("origin"));
    assert_eq!(rows[1][..3], [text("=1+1"), number(1.0), text("007")]);
    assert_eq!(rows[1][3..], [number(0.5), number(-0.25), number(0.75), text("induced")]);
    assert_eq!(rows[3][3..], [Data::Empty, Data::Empty, Data::Empty, text("seed")]);
    assert_says(&part(&bytes, "xl/worksheets/sheet1.xml"), &["state=\"frozen\""]);
    assert_says(&part(&bytes, "docProps/core.xml"), &["2000-01-01T00:00:00Z"]);
    assert_eq!(bytes, export_bytes(Xlsx, &listed));
    assert_eq!(read(&bytes), listed);
}

#[test]
fn a_drop_down_allows_other_text() {
    let (mut book, mut bytes) =
        (Workbook::new("Review", &[("source", 20.0), ("verdict", 9.0)]).unwrap(), Vec::new());
    book.row(&[Cell::Text("house"), Cell::Empty]).unwrap();
    book.choices(1, &["yes", "no"]).unwrap();
    book.finish(&mut bytes).unwrap();
    let sheet = part(&bytes, "xl/worksheets/sheet1.xml");
    assert_says(&sheet, &["sqref=\"B2:B1048576\"", "yes,no"]);
    assert!(!sheet.contains("showErrorMessage"), "{sheet}");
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
        let listed: Vec<WordPair> = listed.into_iter().map(WordPair::from).collect();
        for format in FORMATS {
            let found = read_with(export_bytes(format, &listed), "").map(|read| read.0);
            prop_assert_eq!(found, Ok(listed.clone()), "{:?}", format);
        }
    }
}
