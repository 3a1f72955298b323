//! A run's folder holds one whole run, and other people's files are safe in it.

use std::fs;
use std::process::Stdio;

use crate::common::*;

/// Every file must come from the same run: the one that config.yaml describes.
#[track_caller]
fn assert_whole(scratch: &Scratch, folder: &str) {
    scratch.ok(&format!("run {folder}/config.yaml --out reference"));
    for name in ["results.json", "translations.tsv"] {
        let [found, expected] =
            [folder, "reference"].map(|at| scratch.read(&format!("{at}/{name}")));
        assert!(found == expected, "{folder}/{name} is from another run");
    }
}

#[test]
fn a_new_run_replaces_only_what_lexmap_wrote() {
    for own in ["out/notes.txt", "out/plots/notes.txt"] {
        let scratch = Scratch::new();
        scratch.write(own, "mine");
        scratch.ok("run exp.yaml --out out");
        let plain = scratch.list("out");
        scratch.ok("run exp.yaml --out out --set mapping=plsr --set mapping.export=true");
        assert!(scratch.list("out").len() > plain.len());
        scratch.ok("run exp.yaml --out out");
        assert_eq!((scratch.list("out"), scratch.read(own)), (plain, "mine".to_owned()));
        assert!(scratch.list(".").iter().all(|name| !name.starts_with('.')));
    }
}

#[test]
fn a_failed_run_leaves_the_previous_one() {
    let scratch = Scratch::new();
    scratch.ok("run exp.yaml");
    let before = (scratch.list("runs/exp"), scratch.read("runs/exp/results.json"));
    scratch.fails("run exp.yaml --set target=absent.vec", &["absent.vec"]);
    assert_eq!(before, (scratch.list("runs/exp"), scratch.read("runs/exp/results.json")));
}

#[test]
fn files_of_the_same_name_that_are_not_ours_are_refused_before_the_work() {
    let scratch = Scratch::new();
    scratch.write("theirs/results.json", "{\"format\": 1}");
    scratch.fails("run exp.yaml --out theirs --set source=absent.vec", &["results.json", "--out"]);
    assert_eq!(scratch.list("theirs"), ["results.json"]);
    scratch.fails("run exp.yaml --out en.vec", &["en.vec", "this is a file"]);

    scratch.ok("run exp.yaml --out .");
    scratch.write("config.yaml", BASE);
    scratch.fails("run config.yaml --out .", &["config.yaml", "did not write"]);
    assert_eq!(scratch.read("config.yaml"), BASE);
}

#[test]
fn the_working_folder_can_hold_the_run() {
    let scratch = Scratch::new();
    scratch.ok("run exp.yaml --out .");
    assert_says(&scratch.ok("run exp.yaml --out . --set mapping=ridge").err, &["in .\n"]);
    assert_eq!(scratch.json("results.json")["recipe"]["mapping"]["method"], "ridge");
    assert_whole(&scratch, ".");
}

#[cfg(unix)]
#[test]
fn a_link_to_a_folder_stays_a_link() {
    let scratch = Scratch::new();
    std::os::unix::fs::symlink("disk/run", scratch.path("link")).unwrap();
    scratch.ok("run exp.yaml --out link");
    scratch.ok("run exp.yaml --out link --set mapping=ridge");
    assert!(scratch.path("link").is_symlink());
    assert_eq!(scratch.json("disk/run/results.json")["recipe"]["mapping"]["method"], "ridge");
}

#[test]
fn concurrent_writers_leave_one_whole_run() {
    let scratch = Scratch::new();
    scratch.write("nested/plots/notes.txt", "mine");
    for folder in ["flat", "nested"] {
        let start = |size| {
            let call = format!("run exp.yaml -q --out {folder} --set dictionary.size={size}");
            scratch.command(&call).stdout(Stdio::null()).spawn().unwrap()
        };
        for mut writer in [50, 60, 70, 80, 90, 100].map(start) {
            assert!(writer.wait().unwrap().success());
        }
        assert_whole(&scratch, folder);
    }
}

#[test]
fn a_publication_that_was_cut_short_is_finished_by_the_next_call() {
    let scratch = Scratch::new();
    scratch.ok("run exp.yaml --out out");
    scratch.ok("run exp.yaml --out new --set mapping=procrustes");
    // As a writer leaves it when killed just after it has begun to remove the old files.
    fs::rename(scratch.path("new"), scratch.path("out/.lexmap-ready")).unwrap();
    fs::remove_file(scratch.path("out/results.json")).unwrap();
    scratch.fails("run exp.yaml --out out --set source=absent.vec", &["absent.vec"]);
    assert_eq!(scratch.json("out/results.json")["recipe"]["mapping"]["method"], "procrustes");
    assert_whole(&scratch, "out");
}

#[test]
fn a_run_stays_out_of_a_sweeps_folder() {
    let scratch = Scratch::new();
    scratch.ok("sweep exp.yaml --set sweep.seed=[0,1] --out out");
    let before = scratch.list("out");
    scratch.fails("run exp.yaml --out out", &["holds a sweep", "--out"]);
    assert_eq!(scratch.list("out"), before);
}

#[test]
fn the_config_of_a_copied_run_leaves_the_original_alone() {
    let scratch = Scratch::new();
    scratch.ok("run exp.yaml --out out");
    for name in scratch.list("out") {
        scratch.write(&format!("copy/{name}"), scratch.bytes(&format!("out/{name}")));
    }
    scratch.ok("run copy/config.yaml --set mapping=ridge");
    let method = |run| scratch.json(run)["recipe"]["mapping"]["method"].clone();
    assert_eq!([method("out/results.json"), method("copy/results.json")], ["linear", "ridge"]);
}

#[test]
fn the_config_of_a_moved_run_finds_the_inputs_that_moved_with_it() {
    let scratch = Scratch::new();
    let before = scratch.results("run exp.yaml");
    fs::create_dir(scratch.path("moved")).unwrap();
    for name in ["runs", "en.vec", "de.vec", "train.tsv"] {
        fs::rename(scratch.path(name), scratch.path("moved").join(name)).unwrap();
    }
    assert_eq!(scratch.results("run moved/runs/exp/config.yaml"), before);
    assert!(!scratch.path("runs").exists());
}

#[test]
fn a_changed_word_list_is_noticed() {
    let scratch = Scratch::new();
    scratch.ok("convert en.vec en.npy");
    scratch.ok("run exp.yaml --set source=en.npy");
    scratch.write("en.vocab", scratch.read("en.vocab").replace("en7\n", "seven\n"));
    assert_says(&scratch.ok("run runs/exp/config.yaml").err, &["`source.words` has changed"]);
}
