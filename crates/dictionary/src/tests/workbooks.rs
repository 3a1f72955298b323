use std::io::{Cursor, Write};

use super::*;

/// An .xlsx file of sheets with a name, a state and comma-separated rows. `*` is one long text.
fn workbook(sheets: &[(&str, &str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: &str, xml: String| {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(xml.as_bytes()).unwrap();
    };
    let base = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link = |id: usize, kind: &str, target: &str| {
        format!(r#"<Relationship Id="r{id}" Type="{base}/{kind}" Target="{target}"/>"#)
    };
    let (mut listed, mut links) = (String::new(), String::new());
    for (id, (name, state, rows)) in sheets.iter().enumerate() {
        listed += &format!(r#"<sheet name="{name}" state="{state}" r:id="r{id}"/>"#);
        links += &link(id, "worksheet", &format!("worksheets/s{id}.xml"));
        let cell = |text| match text {
            "*" => r#"<c t="s"><v>0</v></c>"#.to_owned(),
            _ => format!(r#"<c t="inlineStr"><is><t>{text}</t></is></c>"#),
        };
        let row =
            |line| format!("<row>{}</row>", str::split(line, ',').map(cell).collect::<String>());
        let rows: String = rows.lines().map(row).collect();
        let sheet = format!("<worksheet><sheetData>{rows}</sheetData></worksheet>");
        add(&format!("xl/worksheets/s{id}.xml"), sheet);
    }
    let root = link(0, "officeDocument", "xl/workbook.xml");
    add("_rels/.rels", format!("<Relationships>{root}</Relationships>"));
    add("xl/_rels/workbook.xml.rels", format!("<Relationships>{links}</Relationships>"));
    add(
        "xl/workbook.xml",
        format!(r#"<workbook xmlns:r="{base}"><sheets>{listed}</sheets></workbook>"#),
    );
    add("xl/sharedStrings.xml", format!("<sst><si><t>{}</t></si></sst>", "n".repeat(1 << 20)));
    archive.finish().unwrap().into_inner()
}

#[test]
fn the_first_visible_sheet_is_read_and_named() {
    let clean = table("S,T\n");
    let book = workbook(&[
        ("Old", "hidden", "a,b"),
        ("Lists", "veryHidden", "c,d"),
        ("Terms", "visible", &clean),
        ("More", "visible", "e,f"),
    ]);
    let (found, warning) = read_with(&book, "").unwrap();
    assert_eq!(found, pairs(&CLEAN));
    assert_says(&warning, &["the sheet \"Terms\" is read", "`dictionary.sheet`", "\"More\""]);
    assert_eq!(read_with(&book, "sheet: old"), Ok((pairs(&[("a", "b")]), String::new())));

    let alone = workbook(&[("Terms", "visible", &clean), ("Empty", "visible", "")]);
    assert_eq!(read_with(alone, ""), Ok((pairs(&CLEAN), String::new())));
}

/// A copy of the note for each row would take 50 GB.
#[test]
fn an_unused_column_is_not_kept() {
    let rows: String = (0..50_000).map(|number| format!("a{number},b{number},*\n")).collect();
    assert_eq!(read(workbook(&[("Terms", "visible", &rows)])).len(), 50_000);
}
