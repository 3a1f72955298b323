//! People have the last word, and their verdicts teach.

use lexmap::{InduceOptions, PairOrigin, ReviewOptions, Run, Silent};

use super::toy::*;

const HEADER: &str = "source\ttarget\tverdict\tcorrection\n";

fn en(number: usize) -> String {
    word("en", number)
}

fn de(number: usize) -> String {
    word("de", number)
}

fn first_target(toy: &Toy, number: usize) -> String {
    toy.entry(number, "--map-only")[0].split(' ').next().unwrap().to_owned()
}

#[test]
fn no_seed_is_overruled_even_if_it_is_odd_or_has_no_vector() {
    let toy = Toy::new();
    toy.write(
        "more.csv",
        format!("{},{}\n{},Ganz Anders\nice cream,Eis\n", en(500), de(7), en(501)),
    );
    toy.ok("run config.yaml --set mapping=auto --set dictionary.train=[train.tsv,more.csv]");
    assert_eq!(toy.entry(500, "--threshold 0.999"), [format!("{} seed", de(7))]);
    assert_eq!(toy.entry(501, "")[0], "Ganz Anders seed");
    assert!(toy.entry(500, "--map-only").iter().all(|pair| pair.ends_with("induced")));
    let phrase = &toy.piped("translate run", "Ice Cream\n").rows()[0];
    assert_eq!(
        ["target", "cosine", "confidence", "status"].map(|c| &phrase[c]),
        ["Eis", "", "1.0000", "ok"]
    );
    assert_eq!(toy.ok("translate run Eis --reverse").rows()[0]["target"], "ice cream");

    let seeds: String = (0..SEEDS).map(|n| en(n) + "\n").collect();
    for call in ["translate run -k 1", "induce run --mutual --one-to-one --precision 0.99 --list -"]
    {
        let rows = toy.piped(call, &seeds).rows();
        assert!(rows.len() == SEEDS && precision(&rows, ["en", "de"]) == 1.0);
    }
    let whole = toy.ok("induce run --with-known --best 10").rows();
    let origins = column(&whole, "origin");
    assert_eq!(origins, [vec!["seed"; SEEDS + 3], vec!["induced"; 10]].concat());
}

#[test]
fn verdicts_hold_with_reviews_and_after_training_on_them() {
    let toy = Toy::trained("--set mapping=auto");
    let [accepted, rejected, corrected] = [450, 451, 452].map(|n| first_target(&toy, n));
    let sheet = format!(
        "{HEADER}{}\t{accepted}\tYes\t\n{}\t{rejected}\tno\t\n{}\t{corrected}\tN\t{}; neu\n{}\t{}\t\t\n{}\t{}\tno\t\n",
        en(450),
        en(451),
        en(452),
        de(9),
        en(453),
        de(1),
        en(3),
        de(3)
    );
    toy.write("sheet.tsv", sheet);
    let check = |flags: &str| {
        assert_eq!(toy.entry(450, flags)[0], format!("{accepted} review"));
        assert_eq!(toy.entry(452, flags)[..2], [format!("{} review", de(9)), "neu review".into()]);
        assert!(toy.entry(453, flags)[0].ends_with("induced"));
        let all = toy.ok(&format!("induce run --with-known -k 50 {flags}")).rows();
        let back = toy.ok(&format!("induce run --with-known -k 50 --reverse {flags}")).rows();
        for (source, target) in [(451, &rejected), (452, &corrected), (3, &de(3))] {
            let candidates = toy.entry(source, &format!("-k 600 {flags}"));
            assert!(
                candidates.len() >= 599 && !candidates.iter().any(|pair| pair.starts_with(target))
            );
            assert!(!all.iter().any(|row| row["source"] == en(source) && row["target"] == *target));
            assert!(
                !back.iter().any(|row| row["target"] == en(source) && row["source"] == *target)
            );
        }
    };
    check("--reviews sheet.tsv");
    assert_says(&toy.ok("induce run --reviews sheet.tsv").err, &["seeds that a reviewer rejected"]);
    toy.ok("run config.yaml --set mapping=auto --set dictionary.reviews=[sheet.tsv]");
    // The sheet adds two pairs that have vectors, and takes one seed away.
    assert_eq!(toy.results()["train"]["pairs"], SEEDS + 1);
    std::fs::remove_file(toy.path("sheet.tsv")).unwrap();
    check("");
}

#[test]
fn the_later_of_two_verdicts_holds() {
    let toy = Toy::trained("");
    for (sheet, verdict) in [("a.tsv", "yes"), ("b.tsv", "no")] {
        toy.write(sheet, format!("source\ttarget\tverdict\n{}\t{}\t{verdict}\n", en(500), de(1)));
    }
    assert_eq!(toy.entry(500, "--reviews b.tsv --reviews a.tsv")[0], format!("{} review", de(1)));
    assert!(!toy.entry(500, "-k 600 --reviews a.tsv --reviews b.tsv").concat().contains(&de(1)));
    let printed = toy.ok("induce run --reviews a.tsv --reviews b.tsv");
    assert_says(&printed.err, &["conflicting verdicts", "b.tsv:2"]);
}

#[test]
fn a_reviewed_test_word_is_overlap_and_test_scores_are_the_models_own() {
    let toy = Toy::trained("");
    let before = toy.results()["test"].clone();
    toy.write("sheet.tsv", format!("{HEADER}{}\t{}\tno\t\n", en(SEEDS), first_target(&toy, SEEDS)));
    let printed = toy.ok(
        "run config.yaml --set dictionary.reviews=sheet.tsv --set dictionary.drop_overlap=false",
    );
    assert_says(&printed.err, &["1 test words are in the training pairs"]);
    assert_eq!(toy.results()["test"], before);
}

#[test]
fn of_an_export_only_the_known_pairs_train() {
    let toy = Toy::trained("--set mapping=auto");
    toy.ok("induce run --with-known -o export.csv");
    let before = toy.ok("induce run").rows();
    let printed = toy.ok("run config.yaml --set mapping=auto --set dictionary.train=export.csv --set dictionary.test=");
    assert_says(&printed.err, &["unreviewed pairs, left out: 400"]);
    let results = toy.results();
    assert_eq!([&results["train"]["pairs"], &results["calibration"]["words"]], [SEEDS; 2]);
    assert!(toy.entry(0, "")[0].ends_with("seed") && toy.entry(500, "")[0].ends_with("induced"));
    let after = toy.ok("induce run").rows();
    assert_eq!(column(&after, "confidence"), column(&before, "confidence"));
}

#[test]
fn confidence_comes_to_mean_what_the_reviewer_accepts() {
    let toy = Toy::new();
    toy.language("de.vec", "de", vectors(1, 0.9));
    toy.ok("run config.yaml --set mapping=auto");
    toy.ok("review run -n 150 -o sheet.tsv");
    toy.answer("sheet.tsv");
    let induced =
        |flags: &str| toy.ok(&format!("induce run --json --reviews sheet.tsv {flags}")).json();
    let kept = induced("--precision 0.7");
    let real =
        precision(&toy.ok("induce run --reviews sheet.tsv --precision 0.7").rows(), ["en", "de"]);
    let [low, high] = ["low", "high"].map(|end| kept["measured_precision"][end].as_f64().unwrap());
    assert!(low < real && real < high && high - low < 0.3, "{low} {real} {high}");
    assert_eq!(
        (&kept["basis"], &induced("")["measured_precision"]["reviewed"]),
        (&"150 verdicts".into(), &150.into())
    );

    // Entries that were picked to be proofread count for neither figure, whatever their verdicts.
    toy.ok("review run -n 50 --aim proof --reviews sheet.tsv -o proof.tsv");
    toy.answer("proof.tsv");
    let [with, without] = ["--reviews proof.tsv", ""].map(induced);
    for key in ["estimate", "reviewed"] {
        assert_eq!(with["measured_precision"][key], without["measured_precision"][key]);
    }
    assert_eq!(with["basis"], without["basis"]);
    assert!(toy.ok("induce run --json --reviews proof.tsv").json()["measured_precision"].is_null());

    let lenient = toy.read("sheet.tsv").replace("\tno\t", "\tyes\t");
    let before = induced("")["estimated_precision"].as_f64().unwrap();
    toy.write("sheet.tsv", lenient);
    assert!(before < 0.7 && induced("")["estimated_precision"].as_f64().unwrap() > 0.9);

    toy.ok("run config.yaml --set mapping=auto --set dictionary.reviews=sheet.tsv --set dictionary.test=");
    assert!(induced("")["measured_precision"].is_null());
    assert_says(
        &toy.ok("induce run --reviews sheet.tsv").err,
        &["trained on all the reviewed words"],
    );
}

#[test]
fn the_library_closes_the_loop() {
    let toy = Toy::trained("");
    let (mut run, mut review) = (Run::open(toy.path("run")).unwrap(), ReviewOptions::default());
    review.n = 30;
    assert_eq!(run.review(&review, toy.path("sheet.tsv"), &Silent).unwrap(), 30);
    toy.answer("sheet.tsv");
    run.add_reviews(toy.path("sheet.tsv"), &Silent).unwrap();
    let mut options = InduceOptions::default();
    options.with_known = true;
    let induced = run.induce(&options, &Silent).unwrap();
    assert_eq!(induced.pairs.iter().filter(|pair| pair.origin == PairOrigin::Review).count(), 30);
    assert_eq!((induced.kept, induced.measured_precision.unwrap().reviewed), (WORDS, 30));
    run.export(&induced, toy.path("all.lift"), &Silent).unwrap();
    assert_eq!(toy.ok("inspect all.lift --json").json()["pairs"], WORDS);
}

#[test]
fn a_row_that_is_answered_again_withdraws_its_correction() {
    let toy = Toy::trained("");
    let row = format!("{HEADER}{}\t{}\t", en(450), first_target(&toy, 450));
    toy.write("sheets/round-2.tsv", format!("{row}no\tfalsch\n"));
    toy.write("sheets/round-10.tsv", format!("{row}no\trichtig\n"));
    let entry = toy.entry(450, "--reviews sheets");
    assert!(entry[0] == "richtig review" && entry[1].ends_with("induced"), "{entry:?}");
    toy.ok("run config.yaml --set dictionary.reviews=sheets/round-2.tsv");
    assert_eq!(toy.entry(450, "--reviews sheets/round-10.tsv")[..2], entry[..2]);
}

#[test]
fn a_correction_of_capitals_accepts_the_pair_as_it_is_typed() {
    let toy = Toy::trained("");
    let first = first_target(&toy, 450);
    toy.write("sheet.tsv", format!("{HEADER}{}\t{first}\tno\t{}\n", en(450), first.to_uppercase()));
    let entry = toy.entry(450, "--reviews sheet.tsv");
    assert!(
        entry[0] == format!("{} review", first.to_uppercase()) && entry[1].ends_with("induced")
    );
}

#[test]
fn only_a_random_sample_measures_and_only_its_own_range() {
    let toy = Toy::trained("--set confidence=true");
    toy.ok("review run --words 80 -n 40 -o sheet.tsv");
    toy.answer("sheet.tsv");
    let part = toy.ok("induce run --reviews sheet.tsv --json").json();
    assert!(
        part["measured_precision"].is_null() && part["measured_part"]["pairs"].as_u64() < Some(110)
    );
    assert_eq!(part["measured_part"]["precision"]["reviewed"], 40);

    toy.write("picked.tsv", toy.read("sheet.tsv").replace("\tmeasure", "\t"));
    let picked = toy.ok("induce run --words 80 --reviews picked.tsv --json").json();
    assert!(picked["measured_precision"].is_null() && picked["measured_part"].is_null());
    assert!(!picked["basis"].as_str().unwrap().contains("verdicts"));

    toy.write("swapped.tsv", toy.read("sheet.tsv").replacen("source\ttarget", "target\tsource", 1));
    assert_says(
        &toy.fails("induce run --reviews swapped.tsv"),
        &["swapped.tsv", "wrong way round"],
    );
}

#[test]
fn an_excluded_word_is_not_even_a_hint() {
    let toy = Toy::trained("");
    let excluded: Vec<String> = (0..WORDS).step_by(2).flat_map(|n| [en(n), de(n)]).collect();
    toy.write("excluded.txt", excluded.join("\n"));
    toy.ok("review run --exclude excluded.txt -o sheet.html");
    let page = toy.read("sheet.html");
    assert!(
        page.contains(&en(451))
            && excluded.iter().all(|word| !page.contains(&format!("\"{word}\"")))
    );
}
