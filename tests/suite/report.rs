//! report.html as the binary writes it. scripts/tests/test_report.py tests it in a browser.

use crate::common::{DIMENSION, Scratch, assert_says, pairs, space};

/// Without noise, so that the first candidate of `enN` is `deN`.
fn exact(settings: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("de.vec", space("de", DIMENSION, 5, 0.0));
    scratch.config(settings);
    scratch
}

fn report(scratch: &Scratch, command: &str) -> String {
    scratch.ok(&format!("{command} exp.yaml --out out"));
    let page = scratch.read("out/report.html");
    assert!(!page.contains(">NaN") && !page.contains("\"#0000"));
    page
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
    let scratch = exact("mapping: { method: procrustes }\nevaluation: { k: [1] }");
    let faults = "en390\tde1\nen391\tde2\nlost\tde3\nen392\tgone\n";
    scratch.write("test.tsv", pairs(300..330) + faults);
    let page = report(&scratch, "run");
    assert_eq!(rows(&page, "pairs"), ["test|34|32|1|1", "train|200|200|0|0"]);
    assert_eq!(rows(&page, "thresholds")[1], "&gt; 0.5|32|94.1%|93.8%");
    let mut errors = rows(&page, "errors");
    errors[..2].sort();
    assert_eq!(errors[..2], ["en390|de390|de1|&gt; 1|1.000", "en391|de391|de2|&gt; 1|1.000"]);
    assert_eq!(errors[2..], ["lost|no source vector|de3|–|–", "en392|no target vector|gone|–|–"]);
    assert!(page.contains(">\n81.8%\n</text>"), "9 of the 11 words in the rarest band are right");
}

#[test]
fn hubs_are_the_targets_most_often_proposed_wrongly() {
    let scratch = exact("mapping: { method: knn, neighbors: 1 }");
    scratch.write("train.tsv", "en0\tde5\nen1\tde5\n");
    scratch.write("test.tsv", pairs(300..303));
    assert_eq!(rows(&report(&scratch, "run"), "hubs"), ["de5|3|en300, en301, en302"]);
}

#[test]
fn the_bytes_do_not_depend_on_the_folder_or_the_threads() {
    let page = |command| report(&Scratch::new(), command);
    assert!(page("run --threads 1") == page("run --threads 3"));
}

#[test]
fn words_are_escaped_in_tables_and_plots() {
    let (scratch, word) = (exact(""), "</script><img/src=x>");
    scratch.write("en.vec", scratch.read("en.vec").replace("en399", word));
    scratch.write("test.tsv", format!("{word}\tde1\n{}", pairs(300..310)));
    let page = report(&scratch, "run");
    assert_eq!((page.matches("</script>").count(), page.matches("<img").count()), (1, 0));
    assert!(page.contains("&lt;/script&gt;&lt;img/src=x&gt;\n</text>"));
    assert!(rows(&page, "errors")[0].starts_with("&lt;&#x2f;script&gt;"));
}

#[test]
fn curves_appear_where_they_exist() {
    let always = ["precision-coverage", "precision-by-frequency", "spaces-before", "spaces-after"];
    for (settings, plot) in [
        ("mapping: { method: plsr, components: 4 }", "explained-variance"),
        ("mapping: { method: cca }", "correlations"),
        ("mapping: { method: rcsls }", "loss"),
        ("mapping: { method: ridge }\ntune: { mapping.lambda: [0.01, 1, 100] }", "tuning"),
        ("mapping: { method: procrustes }\nself_learning: { rounds: 2 }", "self-learning"),
        ("mapping: { method: procrustes }\nnormalize: [{ pca: 4 }]", "pca-variance"),
    ] {
        let page = report(&exact(settings), "run");
        assert_eq!(plots(&page), [&always[..], &[plot]].concat(), "{settings}");
    }
}

#[test]
fn a_run_with_little_to_show_still_has_a_page() {
    let scratch = exact("mapping: { method: procrustes }");
    scratch.write("test.tsv", pairs(300..301));
    let page = report(&scratch, "run");
    assert_says(&page, &["1 of 1 test words"]);
    assert_eq!(plots(&page), ["precision-coverage"]);

    scratch.write("exp.yaml", scratch.read("exp.yaml").replace(", test: test.tsv", ""));
    let page = report(&scratch, "run");
    assert_says(&page, &["This run has no test dictionary", "120 training pairs in 2-D"]);
    assert_eq!(plots(&page), ["spaces-before", "spaces-after"]);
}

#[test]
fn a_sweep_marks_the_best_and_links_to_its_runs() {
    let settings = "mapping: { method: pcr }\nsweep: { mapping.components: [1, 12], seed: [0, 1] }";
    let page = report(&exact(settings), "sweep");
    let table = rows(&page, "sweep");
    assert!(table[1].starts_with("12|100.0% ±&nbsp;0.0|100.0% ±&nbsp;0.0|"), "{table:?}");
    let last_row = page.rsplit_once("<tr>").unwrap().1;
    assert_eq!([&*page, last_row].map(|text| text.matches("class=\"best\"").count()), [5, 5]);
    assert_eq!(page.matches("report.html\" title=").count(), 4);
    assert_eq!(plots(&page)[0], "precision-at-1");
}
