//! Many languages in one space.

use super::toy::*;

const CONFIG: &str = "
target: en.vec
sources:
  de: { path: de.vec, dictionary: { train: de-en.tsv } }
  ru: { path: ru.vec, dictionary: { train: ru-en.tsv } }
mapping: { method: whitened }
retrieval: { method: csls }
output: all
";

fn three_languages() -> Toy {
    let toy = Toy::new();
    for (turn, language) in [(1, "de"), (2, "ru")] {
        toy.language(&format!("{language}.vec"), language, vectors(turn, 0.1));
        toy.dictionary(&format!("{language}-en.tsv"), [language, "en"], 0..SEEDS);
    }
    toy.write("all.yaml", CONFIG);
    toy.ok("run all.yaml");
    toy
}

#[test]
fn any_two_languages_translate_the_pivot_included() {
    let toy = three_languages();
    for [from, to] in [["de", "ru"], ["ru", "de"], ["de", "en"], ["en", "ru"]] {
        let rows = toy.ok(&format!("induce all --from {from} --to {to}")).rows();
        assert!(precision(&rows, [from, to]) > 0.98, "{from} {to}");
        assert_eq!(rows.len(), if [from, to].contains(&"en") { WORDS - SEEDS } else { WORDS });
    }
    let printed = toy.ok(&format!("translate all --from de --to ru -k 1 {}", word("de", 500)));
    assert_eq!(column(&printed.rows(), "target"), [word("ru", 500)]);
    assert_says(&printed.err, &["confidence is left empty", "pivot"]);

    let reversed = toy.ok(&format!("translate all/de --reverse {}", word("en", 500)));
    let from_pivot = toy.ok(&format!("translate all --from en --to de {}", word("en", 500)));
    assert_eq!((from_pivot.out, from_pivot.err), (reversed.out, String::new()));
}

#[test]
fn languages_that_do_not_meet_are_refused() {
    let toy = three_languages();
    assert_says(&toy.fails("translate all word"), &["--from and --to"]);
    assert_says(&toy.fails("translate all --from de --to fr word"), &["\"fr\"", "de, en, ru"]);
    toy.ok("run all/ru/config.yaml --set normalize=[unit]");
    assert_says(&toy.fails("translate all --from de --to ru word"), &["not mapped into the same"]);
}

#[test]
fn a_run_that_re_ranks_does_so_through_the_pivot_too() {
    let toy = three_languages();
    toy.language("de.vec", "de", vectors(1, 0.7));
    toy.language("ru.vec", "ru", vectors(2, 0.4));
    toy.ok("run all.yaml --set mapping=auto --set retrieval=cosine --set rerank=true");
    let reranks = toy.json("all/de/results.json")["recipe"]["rerank"]["enabled"] == true;
    let rows = toy.ok("induce all --from de --to ru -k 2").rows();
    let reordered = rows.chunks(2).any(|two| number(&two[0], "cosine") < number(&two[1], "cosine"));
    assert!(reranks && reordered);
    assert!(column(&rows, "confidence").iter().all(|cell| cell.is_empty()));
}
