//! Users' text and lexmap's figures in Markdown, LaTeX and CSV.

use lexmap_dictionary::csv_setting;

pub(super) fn markdown(text: &str) -> String {
    escaped(text, |character| match character {
        '\\' | '|' | '*' | '_' | '`' | '[' | ']' | '<' | '>' | '&' | '~' | '$' => {
            format!("\\{character}")
        }
        _ => character.to_string(),
    })
}

pub(super) fn latex(text: &str) -> String {
    escaped(text, |character| match character {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{character}"),
        // After the `\\` that ends a row, these would be read as its options.
        '[' | ']' | '*' => format!("{{{character}}}"),
        '\\' => "\\textbackslash{}".to_owned(),
        '~' => "\\textasciitilde{}".to_owned(),
        '^' => "\\textasciicircum{}".to_owned(),
        '<' | '>' | '|' => format!("${character}$"),
        '±' => "$\\pm$".to_owned(),
        '²' => "$^2$".to_owned(),
        _ => character.to_string(),
    })
}

fn escaped(text: &str, escape: fn(char) -> String) -> String {
    one_line(text).chars().map(escape).collect()
}

pub(super) fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// A label stays a number if it is one, and is otherwise kept from being run as a formula.
pub(super) fn csv(text: &str) -> String {
    match text.parse::<f64>() {
        Ok(number) if number.is_finite() => text.to_owned(),
        _ => csv_setting(text).into_owned(),
    }
}

pub(super) fn csv_number(number: Option<f64>) -> String {
    number.map_or(String::new(), |number| number.to_string())
}

/// Takes escaped rows, the header first. The first `left` columns are text.
pub(super) fn markdown_table(rows: &[Vec<String>], left: usize) -> String {
    let line = |cells: &Vec<String>| format!("| {} |\n", cells.join(" | "));
    let mut lines: Vec<String> = rows.iter().map(line).collect();
    lines.insert(1, line(&alignments(rows, left, ["---", "---:"])));
    lines.concat()
}

/// As [`markdown_table`], with these rules above the table, below its header and below its rows.
pub(super) fn tabular(
    rows: &[Vec<String>],
    left: usize,
    [top, middle, bottom]: [&str; 3],
) -> String {
    let line = |cells: &Vec<String>| format!("{} \\\\\n", cells.join(" & "));
    let mut lines: Vec<String> = rows.iter().map(line).collect();
    lines.insert(1, format!("\\{middle}\n"));
    let (columns, body) = (alignments(rows, left, ["l", "r"]).concat(), lines.concat());
    format!("\\begin{{tabular}}{{{columns}}}\n\\{top}\n{body}\\{bottom}\n\\end{{tabular}}\n")
}

fn alignments(rows: &[Vec<String>], left: usize, marks: [&str; 2]) -> Vec<String> {
    (0..rows[0].len()).map(|column| marks[usize::from(column >= left)].to_owned()).collect()
}
