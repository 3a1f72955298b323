use super::*;
use crate::pairs::WordPair;

fn termbase(entries: &[&[(&str, &str)]]) -> String {
    let section = |&(language, term): &(&str, &str)| {
        let (term, status) = term.split_once('!').unwrap_or((term, "preferredTerm-admn-sts"));
        let note = format!("<termNote type='administrativeStatus'>{status}</termNote>");
        format!("<langSet xml:lang='{language}'><tig><term>{term}</term>{note}</tig></langSet>")
    };
    let entry = |sections: &&[(&str, &str)]| {
        format!("<termEntry>{}</termEntry>\n", sections.iter().map(section).collect::<String>())
    };
    format!(
        "<martif><text><body>{}</body></text></martif>",
        entries.iter().map(entry).collect::<String>()
    )
}

#[test]
fn a_language_covers_its_regions() {
    let text = termbase(&[
        &[("en-US", "color"), ("en-GB", "colour"), ("de-DE", "Farbe")],
        &[("de", "Tür"), ("en_GB", "door")],
    ]);
    let all = pairs(&[("color", "Farbe"), ("colour", "Farbe"), ("door", "Tür")]);
    let chosen = |options| read_with(&text, options).map(|read| read.0);
    assert_eq!([chosen(""), chosen("columns: [en, de]")], [Ok(all.clone()), Ok(all.clone())]);
    assert_eq!(chosen("columns: [en-GB, de]").unwrap(), all[1..]);
    assert_eq!(chosen("columns: [en, en-GB]").unwrap(), pairs(&[("color", "colour")]));
    assert_says(&chosen("columns: [en, fr]").unwrap_err(), &["`dictionary.columns`", "\"de\""]);
}

#[test]
fn deprecated_terms_are_left_out() {
    for status in ["deprecatedTerm-admn-sts", "supersededTerm-admn-sts", "notRecommended"] {
        let old = format!("Thür!{status}");
        let text = termbase(&[&[("en", "door"), ("de", &old), ("de", "Tür")]]);
        let (found, warning) = read_with(text, "").unwrap();
        assert_eq!(found, pairs(&[("door", "Tür")]));
        assert_says(&warning, &["deprecated terms, skipped: 1 (\"Thür\")"]);
    }
}

#[test]
fn a_termbase_needs_no_xml_declaration() {
    let text = termbase(&[&[("en", "door"), ("de", "Tür")]]);
    for opening in ["<!DOCTYPE martif SYSTEM \"TBXcoreStructV02.dtd\">\n", "<!-- a b -->\n", " \n "]
    {
        assert_eq!(read(format!("{opening}{text}")), pairs(&[("door", "Tür")]), "{opening}");
    }
}

#[test]
fn an_export_has_valid_languages_and_one_entry_for_a_word() {
    let mut listed: Vec<WordPair> =
        (0..150).map(|n| ("house".to_owned(), format!("Haus{n}"))).collect();
    listed.push(("door".into(), "Tür".into()));
    let cases = [
        (["en", "pt_br"], ["en", "pt-BR"]),
        (["deu", "sr-Latn"], ["de", "sr-Latn"]),
        (["yue", "my vectors"], ["yue", "und-x-target"]),
        (["src", "en-wiki"], ["und-x-source", "und-x-target"]),
        (["en", "EN"], ["en-x-source", "en-x-target"]),
    ];
    for (names, tags) in cases {
        let mut out = Vec::new();
        let mut exporter = ExportFormat::Tbx.start(&mut out, heading(names)).unwrap();
        for (source, target) in &listed {
            exporter.write(&super::exports::row(source, 1, target)).unwrap();
        }
        exporter.finish().unwrap();
        let text = String::from_utf8(out).unwrap();
        let values = |before| text.split(before).skip(1).filter_map(|rest| rest.split('"').next());
        assert!(values("<termEntry id=\"c-").count() == 2 && text.contains(super::exports::HOUSE));
        // The TBX Checker needs both of these.
        assert_says(&text, &["<!DOCTYPE martif PUBLIC", "<p type=\"XCSURI\">TBXXCSV02.xcs"]);
        assert_eq!(values("<langSet xml:lang=\"").collect::<Vec<_>>(), tags.repeat(2));
        assert_eq!(read(&text), listed);
    }
}
