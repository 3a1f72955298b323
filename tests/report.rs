//! report.html as the binary writes it. scripts/tests/test_report.py tests it in a browser.

use std::fmt::Write;
use std::fs;

use tempfile::TempDir;

const SCRIPT: &str = "</script><img/src=x>";

/// Two copies of one space, so that each word's first candidate is the word itself. The last 40
/// words are for testing.
fn folder(test: &str, settings: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    let mut vectors = String::from("100 6\n");
    for row in 0..100 {
        vectors += &if row == 99 { SCRIPT.to_owned() } else { format!("w{row}") };
        for column in 1..=6 {
            write!(vectors, " {:.4}", f64::from((row + 1) * (row + 7) * column * column).sin())
                .unwrap();
        }
        vectors.push('\n');
    }
    let tested = if test.is_empty() { "" } else { ", test: test.tsv" };
    let config = format!(
        "source: en.vec\ntarget: en.vec\ndictionary: {{ train: train.tsv{tested} }}\n{settings}"
    );
    let files = [
        ("en.vec", &*vectors),
        ("train.tsv", &same(0..60)),
        ("test.tsv", test),
        ("c.yaml", &config),
    ];
    for (name, text) in files {
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

fn same(rows: std::ops::Range<usize>) -> String {
    rows.map(|row| format!("w{row}\tw{row}\n")).collect()
}

fn report(folder: &TempDir, call: &[&str]) -> String {
    let mut lexmap = assert_cmd::cargo::cargo_bin_cmd!("lexmap");
    lexmap.current_dir(folder).args(call).args(["c.yaml", "--out", "out"]).assert().success();
    let page = fs::read_to_string(folder.path().join("out/report.html")).unwrap();
    assert!(!page.contains(">NaN") && !page.contains("\"#0000"));
    page
}

fn run(test: &str, settings: &str) -> String {
    report(&folder(test, settings), &["run"])
}

fn plots(page: &str) -> Vec<&str> {
    let figures = page.split("<figure class=\"card\" id=\"").skip(1);
    figures.map(|figure| figure.split('"').next().unwrap()).collect()
}

/// The text of each row of a table's body, with `|` between cells.
fn rows(page: &str, id: &str) -> Vec<String> {
    let table = page.split_once(&format!("<table id=\"{id}\"")).unwrap().1;
    let body = table.split_once("<tbody>").unwrap().1.split_once("</tbody>").unwrap().0;
    let text = |cell: &str| {
        let parts = cell.split('<').map(|part| part.split_once('>').map_or(part, |part| part.1));
        parts.collect::<String>().trim().to_owned()
    };
    let row = |row: &str| row.trim().split_terminator("</td>").map(text).collect::<Vec<_>>();
    body.trim().split_terminator("</tr>").map(|cells| row(cells).join("|")).collect()
}

#[test]
fn tables_hold_the_figures_and_the_errors() {
    let test = same(60..90) + "w90\tw1\nw91\tw2\nlost\tw3\nw92\tgone\n";
    let page = run(&test, "mapping: { method: procrustes }\nevaluation: { k: [1] }");
    assert_eq!(rows(&page, "pairs"), ["test|34|32|1|1", "train|60|60|0|0"]);
    assert_eq!(rows(&page, "thresholds")[1], "&gt; 0.5|32|94.1%|93.8%");
    let mut errors = rows(&page, "errors");
    errors[..2].sort();
    let wrong = ["w90|w90|w1|&gt; 1|1.000", "w91|w91|w2|&gt; 1|1.000"];
    assert_eq!(errors[..2], wrong);
    assert_eq!(errors[2..], ["lost|no source vector|w3|–|–", "w92|no target vector|gone|–|–"]);
    assert!(page.contains(">\n80.0%\n</text>") || page.contains(">\n81.8%\n</text>"));
}

#[test]
fn hubs_are_the_targets_most_often_proposed_wrongly() {
    // With one seed as its only neighbour, every word is mapped onto that seed's translation.
    let folder = folder(&same(60..63), "mapping: { method: knn, neighbors: 1 }");
    fs::write(folder.path().join("train.tsv"), "w0\tw5\nw1\tw5\n").unwrap();
    assert_eq!(rows(&report(&folder, &["run"]), "hubs"), ["w5|3|w60, w61, w62"]);
}

#[test]
fn the_bytes_do_not_depend_on_the_folder_or_the_threads() {
    let page = |threads| report(&folder(&same(60..99), ""), &["run", "--threads", threads]);
    assert!(page("1") == page("3"));
}

#[test]
fn words_are_escaped_in_tables_and_plots() {
    let page = run(&format!("{SCRIPT}\tw1\n{}", same(60..70)), "");
    assert_eq!((page.matches("</script>").count(), page.matches("<img").count()), (1, 0));
    assert!(page.contains("&lt;/script&gt;&lt;img/src=x&gt;\n</text>"));
    assert!(rows(&page, "errors")[0].starts_with("&lt;&#x2f;script&gt;"));
}

#[test]
fn curves_appear_where_they_exist() {
    for (settings, plot) in [
        ("mapping: { method: plsr, components: 4 }", "explained-variance"),
        ("mapping: { method: cca }", "correlations"),
        ("mapping: { method: rcsls }", "loss"),
        ("mapping: { method: ridge }\ntune: { mapping.lambda: [0.01, 1, 100] }", "tuning"),
        ("mapping: { method: procrustes }\nself_learning: { rounds: 2 }", "self-learning"),
        ("mapping: { method: procrustes }\nnormalize: [{ pca: 4 }]", "pca-variance"),
    ] {
        let page = run(&same(60..99), settings);
        let always =
            ["spaces-before", "spaces-after", "precision-coverage", "precision-by-frequency"];
        assert_eq!(plots(&page), [&always[..], &[plot]].concat(), "{settings}");
    }
}

#[test]
fn a_run_with_little_to_show_still_has_a_page() {
    let page = run("", "mapping: { method: procrustes }");
    assert!(page.contains("This run has no test dictionary"));
    assert_eq!(plots(&page), ["spaces-before", "spaces-after"]);

    let page = run("w60\tw60\n", "mapping: { method: procrustes }");
    assert!(page.contains("1 of 1 test words"));
    assert_eq!(plots(&page), ["precision-coverage"]);
}
