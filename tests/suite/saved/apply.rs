use lexmap::ndarray::{Array2, array, s};
use lexmap::{Metric, Run, Side, Silent, top_k};

use super::toy::*;

#[test]
fn exported_spaces_score_what_the_run_scored() {
    for (mapping, retrieval) in [("plsr", "cosine"), ("whitened", "csls"), ("knn", "euclidean")] {
        let toy = Toy::trained(&format!("--set mapping={mapping} --set retrieval={retrieval}"));
        toy.ok("apply run en.vec en.mapped.vec");
        toy.ok("apply run de.vec de.mapped.bin --side target");
        let line = format!("evaluate en.mapped.vec de.mapped.bin test.tsv --retrieval {retrieval}");
        let (scored, run) = (toy.ok(&format!("{line} --json")).json(), toy.results());
        assert_eq!((&scored["format"], &scored["test"]), (&run["format"], &run["test"]));
        assert_says(&toy.ok(&line).out, &["P@1"]);
    }
}

#[test]
fn evaluate_takes_vectors_as_they_are() {
    let toy = Toy::new();
    toy.write("a.vec", "3 2\none 10 1\ntwo 1 10\nnone 0 0\n");
    toy.write("b.vec", "3 2\neins 1 0\nzwei 0 1\nnah 9 2\n");
    toy.write("pairs.tsv", "one\teins\ntwo\tzwei\nnone\tnah\n");
    let test = |flags: &str| {
        toy.ok(&format!("evaluate a.vec b.vec pairs.tsv --json {flags}")).json()["test"].clone()
    };
    assert_eq!(
        (test("")["covered"].as_u64(), test("")["precision_at"]["1"].as_f64()),
        (Some(2), Some(1.0))
    );
    let by_distance = test("--retrieval euclidean -k 1,2");
    assert_eq!(by_distance["precision_at"], serde_json::json!({ "1": 0.5, "2": 1.0 }));
    assert_says(&toy.fails("evaluate a.vec de.vec pairs.tsv"), &["de.vec", "12 dimensions"]);
    finish(&mut toy.command("evaluate a.vec b.vec pairs.tsv --retrieval nearest"), 2);
}

#[test]
fn any_vectors_are_mapped_from_the_model_alone_and_zero_stays_zero() {
    let toy = Toy::trained("");
    toy.ok("apply run en.vec all.vec");
    let mut few = vectors(0, 0.0).slice_move(s![..3, ..]);
    few.row_mut(1).fill(0.0);
    toy.language("few.vec", "new", few.clone());
    for file in ["en.vec", "de.vec"] {
        std::fs::remove_file(toy.path(file)).unwrap();
    }
    assert_eq!(toy.ok("apply run few.vec few.mapped.vec --json").json()["words"], 3);
    let (all, mapped) = (toy.embeddings("all.vec"), toy.embeddings("few.mapped.vec"));
    let mut expected = all.vectors().slice(s![..3, ..]).to_owned();
    expected.row_mut(1).fill(0.0);
    assert!((&mapped.vectors() - &expected).iter().all(|gap| gap.abs() < 1e-6));

    let run = Run::open(toy.path("run")).unwrap();
    assert_eq!(run.transform(few.view(), Side::Source).unwrap(), mapped.vectors());
    let nothing = Array2::zeros((0, DIMENSION));
    assert_eq!(run.transform(nothing.view(), Side::Source).unwrap().nrows(), 0);
    assert!(run.transform(array![[1.0]].view(), Side::Source).is_err());
    assert!(run.transform((few * f32::NAN).view(), Side::Target).is_err());
}

#[test]
fn keep_target_lands_in_the_coordinates_of_the_target_file() {
    let toy = Toy::new();
    // Far from the origin and far from unit length, so that normalising matters.
    let target = vectors(1, 0.05) * 10.0 + 5.0;
    toy.language("de.vec", "de", target.clone());
    toy.ok("run config.yaml --set mapping=whitened");
    assert_says(&toy.fails("apply run en.vec out.vec --keep-target"), &["`keep_target: true`"]);

    toy.ok("run config.yaml --set mapping=whitened --set keep_target=true");
    toy.ok("apply run en.vec en.out.vec --keep-target");
    toy.ok("apply run de.vec de.out.vec --keep-target --side target");
    assert_eq!(toy.embeddings("de.out.vec").vectors(), target);
    let mapped = toy.embeddings("en.out.vec");
    let nearest = top_k(mapped.vectors(), target.view(), 1, Metric::Euclidean, &Silent).unwrap();
    let right = (0..).zip(nearest).filter(|(row, hits)| hits[0].row == *row).count();
    assert!(right > WORDS * 9 / 10, "{right}");
}

#[test]
fn mistakes_are_caught_before_anything_is_lost() {
    let toy = Toy::trained("");
    let original = toy.read("de.vec");
    assert_says(&toy.fails("apply run en.vec de.vec"), &["would replace"]);
    assert_eq!(toy.read("de.vec"), original);
    toy.write("narrow.vec", "1 2\nword 1 2\n");
    assert_says(&toy.fails("apply run narrow.vec out.vec"), &["narrow.vec", "2 dimensions"]);
    assert!(!toy.path("out.vec").exists());
}
