//! Review sheets as they come back.

use lexmap_core::progress::Silent;

use super::*;

/// Each answered row as `source target accepted corrections random`.
fn answers(text: &str) -> Result<Vec<String>, String> {
    let sheets = with_file(text, |path| ReviewSheet::read_all(&[path.into()], &Silent))?;
    let row = |row: &ReviewedRow| {
        format!(
            "{} {} {} {:?} {}",
            row.source,
            row.target,
            row.answer == Answer::Yes,
            row.corrections,
            row.is_random
        )
    };
    Ok(sheets[0].rows.iter().map(row).collect())
}

const SHEET: &str = "source\ttarget\tverdict\tcorrection\taim\nhaus\thouse\tyes\t\tmeasure\n\
                     maß\tmass\tno\tmeasure, a unit\tmeasure\nhund\tdog\t\t\tmeasure\nja\tno\tno\t\tmeasure\n";

#[test]
fn a_sheet_survives_being_pasted_into_a_message() {
    let expected = answers(SHEET).unwrap();
    assert_eq!(expected[1], r#"maß mass false ["measure", "a unit"] true"#);
    for tab in [" ", "    ", "\u{A0}", ";"] {
        assert_eq!(answers(&SHEET.replace('\t', tab)).unwrap(), expected, "{tab:?}");
    }
    let message = format!("Here it is:\n{}Best wishes from us all\n", SHEET.replace('\t', " "));
    assert_eq!(answers(&message).unwrap(), expected);
    let phrase = SHEET.replace("haus\t", "das haus\t").replace('\t', " ");
    assert_says(&answers(&phrase).unwrap_err(), &[":2", "tabs"]);
}

#[test]
fn a_correction_needs_a_verdict_unless_it_names_the_proposal() {
    let row = |cells: &str| answers(&format!("source\ttarget\tverdict\tcorrection\n{cells}\n"));
    for cells in ["house\tHaus\t\tHeim", "house\tHaus\t?\tnot sure"] {
        assert_says(&row(cells).unwrap_err(), &["row 2", "neither yes nor no"]);
    }
    assert_eq!(row("house\t\t\tHeim").unwrap(), [r#"house  false ["Heim"] false"#]);
    assert_eq!(
        row("house\thaus\tno\tHeim،Haus").unwrap(),
        [r#"house haus true ["Heim", "Haus"] false"#]
    );
}

#[test]
fn a_word_that_a_cell_would_change_is_never_asked_about() {
    assert!(["haus\u{A0}", "\u{3000}", "a\rb", "a\0"].iter().all(|word| !survives_a_sheet(word)));
    assert!(["ice cream", "=1+1", "\""].into_iter().all(survives_a_sheet));
}

#[test]
fn corrections_survive_a_new_name_and_two_lines_and_a_placeholder_is_none() {
    let expected = answers(SHEET).unwrap();
    assert_eq!(answers(&SHEET.replace("correction", "Korrektur")).unwrap(), expected);
    let two_lines = SHEET.replace("measure, a unit", "\"measure\na unit\"");
    assert_eq!(answers(&two_lines).unwrap(), expected);
    for mark in ["?", "-", "n/a", "#N/A"] {
        let marked = SHEET.replace("ja\tno\tno\t", &format!("ja\tno\tno\t{mark}"));
        assert_eq!(answers(&marked).unwrap(), expected, "{mark}");
    }
}
