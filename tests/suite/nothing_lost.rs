//! No command harms a file that it was not asked to replace, or leaves litter behind.

use std::fs;

use crate::common::*;

#[test]
fn a_word_list_that_belongs_to_another_matrix_is_spared() {
    let scratch = Scratch::new();
    scratch.ok("run exp.yaml");
    scratch.ok("convert en.vec a.npy");
    let list = scratch.read("a.vocab");
    for call in ["convert", "apply runs/exp"] {
        scratch.fails(&format!("{call} a.npy a.npy.gz --max-words 100"), &["a.vocab", "replace"]);
        scratch.fails(&format!("{call} en.vec a.npy.zst --max-words 9"), &["a.vocab", "a.npy"]);
    }
    assert_eq!(scratch.read("a.vocab"), list);
    // The same words can be shared, and a matrix can be replaced together with its own list.
    scratch.ok("convert a.npy a.npy.gz");
    scratch.ok("convert en.vec b.npy");
    scratch.ok("convert de.vec b.npy");
    assert!(scratch.read("b.vocab").starts_with("de0\n"));

    scratch.write("m.vocab", "my notes\n");
    scratch.fails("convert en.vec m.npy", &["m.vocab", "not its word list"]);
    assert!(scratch.read("m.vocab") == "my notes\n" && !scratch.path("m.npy").exists());
}

#[test]
fn a_write_protected_file_stays() {
    let scratch = Scratch::new();
    scratch.ok("run exp.yaml");
    scratch.write("kept.txt", "mine");
    for file in ["kept.txt", "runs/exp/report.html"] {
        let mut permissions = fs::metadata(scratch.path(file)).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(scratch.path(file), permissions).unwrap();
    }
    for call in ["induce runs/exp -o kept.txt", "convert en.vec kept.txt", "run exp.yaml"] {
        scratch.fails(call, &["write-protected"]);
    }
    assert_eq!(scratch.read("kept.txt"), "mine");
}

#[cfg(unix)]
#[test]
fn an_interrupt_leaves_no_temporary_file() {
    use std::os::unix::process::ExitStatusExt;
    use std::process::Command;

    let scratch = Scratch::new();
    // Slow to compress, so that the file is still being written when the signal comes.
    let row = |row: usize| {
        let number = |column: usize| format!(" {:.6}", ((row * 50 + column) as f32).sin());
        format!("w{row}{}\n", (0..50).map(number).collect::<String>())
    };
    scratch.write("large.vec", (0..20_000).map(row).collect::<String>());
    scratch.write("out/v.vec.xz", "old");
    let mut child = scratch.command("convert large.vec out/v.vec.xz").spawn().unwrap();
    let is_filling = |name: &String| {
        let size = fs::metadata(scratch.path("out").join(name)).map_or(0, |file| file.len());
        name.starts_with('.') && size != 1
    };
    while !scratch.list("out").iter().any(is_filling) {
        assert_eq!(child.try_wait().unwrap(), None);
    }
    Command::new("sh").args(["-c", &format!("kill -TERM {}", child.id())]).status().unwrap();
    assert_eq!(child.wait().unwrap().signal(), Some(15));
    assert_eq!(
        (scratch.list("out"), scratch.read("out/v.vec.xz")),
        (vec!["v.vec.xz".into()], "old".into())
    );
}

#[test]
fn a_sweep_runs_a_cell_again_that_has_lost_a_file() {
    let scratch = Scratch::new();
    scratch.ok("sweep exp.yaml --set sweep.seed=[0] --out out");
    let file = format!("out/cells/{}/translations.tsv", scratch.list("out/cells")[0]);
    let before = scratch.read(&file);
    fs::remove_file(scratch.path(&file)).unwrap();
    scratch.ok("sweep exp.yaml --set sweep.seed=[0] --out out");
    assert_eq!(scratch.read(&file), before);
}

#[test]
fn pairs_without_vectors_are_listed_for_correction() {
    let scratch = Scratch::new();
    scratch.write("train.tsv", pairs(0..200) + "hosue\tde1\nen2\thuas\nx\ty\n");
    scratch.ok("run exp.yaml");
    assert_eq!(
        scratch.read("runs/exp/pairs-without-vectors.tsv"),
        "source\ttarget\tmissing\tdictionary\nen2\thuas\ttarget\ttrain\n\
         hosue\tde1\tsource\ttrain\nx\ty\tboth\ttrain\n"
    );
    scratch.write("train.tsv", pairs(0..200));
    scratch.ok("run exp.yaml");
    assert!(!scratch.path("runs/exp/pairs-without-vectors.tsv").exists());
}

#[test]
fn a_table_is_replaced_only_if_lexmap_wrote_it_and_nobody_has_changed_it() {
    let scratch = Scratch::new();
    scratch.ok("run exp.yaml");
    scratch.ok("sweep exp.yaml --set sweep.seed=[0] --out sweep");
    for (call, file) in [
        ("induce runs/exp -o", "d.tsv"),
        ("induce runs/exp -o", "d.lift"),
        ("review runs/exp -n 5 -o", "sheet.xlsx"),
        ("table sweep --rows seed -o", "table.csv"),
        ("convert en.vec", "words.txt"),
    ] {
        let call = format!("{call} {file}");
        scratch.write(file, "mine");
        scratch.fails(&call, &[file, "no record", "--force"]);
        scratch.ok(&format!("{call} --force"));
        scratch.ok(&call);
        let edited = [scratch.bytes(file), b"!".to_vec()].concat();
        scratch.write(file, &edited);
        scratch.fails(&call, &[file, "changed", "--force"]);
        assert_eq!(scratch.bytes(file), edited);
    }
    scratch.write("runs/exp/translations.tsv", "mine");
    scratch.fails("run exp.yaml", &["translations.tsv", "--force"]);
    scratch.ok("run exp.yaml --force");
}

#[test]
fn two_configs_of_one_name_do_not_share_a_default_folder() {
    let scratch = Scratch::new();
    let config =
        BASE.replace(": en", ": ../en").replace(": de", ": ../de").replace(": t", ": ../t");
    for folder in ["a", "b"] {
        scratch.write(&format!("{folder}/config.yaml"), format!("{config}mapping: ridge\n"));
    }
    scratch.ok("run a/config.yaml");
    scratch.ok("run ./a/../a/config.yaml");
    scratch.fails("run b/config.yaml", &["another config", "a/config.yaml", "--out"]);
}

#[test]
fn a_run_that_was_killed_while_it_replaced_another_is_finished_by_its_next_reader() {
    let scratch = Scratch::new();
    scratch.ok("run exp.yaml --out old");
    scratch.ok("run exp.yaml --set mapping=procrustes --out new");
    let expected = scratch.ok("translate new en399").out;
    fs::rename(scratch.path("new"), scratch.path("old/.lexmap-ready-1")).unwrap();
    fs::remove_file(scratch.path("old/results.json")).unwrap();
    assert_eq!(scratch.ok("translate old en399").out, expected);
    assert_says(&scratch.read("old/results.json"), &["procrustes"]);
}

#[test]
fn a_folder_of_shards_is_whole_or_absent() {
    let scratch = Scratch::new();
    scratch.ok("run exp.yaml");
    scratch.ok("convert en.vec in/a.parquet");
    scratch.write("in/b.parquet", "damaged");
    scratch.fails("apply runs/exp in out", &["b.parquet"]);
    assert!(!scratch.path("out").exists());
    scratch.write("in/b.parquet", scratch.bytes("in/a.parquet"));
    scratch.ok("apply runs/exp in out");
    scratch.ok("apply runs/exp in out");
    fs::remove_file(scratch.path("in/b.parquet")).unwrap();
    scratch.fails("apply runs/exp in out", &["b.parquet", "--force"]);
    assert_eq!(scratch.list("out"), ["a.parquet", "b.parquet"]);
    scratch.ok("apply runs/exp in out --force");
    assert_eq!(scratch.list("out"), ["a.parquet"]);
}

#[test]
fn a_matrix_without_words_is_not_written_beside_an_old_word_list() {
    let scratch = Scratch::new();
    scratch.ok("run exp.yaml");
    scratch.ok("convert en.vec a.npy");
    scratch.write("bare.npy", scratch.bytes("a.npy"));
    scratch.fails("apply runs/exp bare.npy a.npy", &["a.vocab", "no words"]);
    assert_eq!(scratch.bytes("a.npy"), scratch.bytes("bare.npy"));
}
