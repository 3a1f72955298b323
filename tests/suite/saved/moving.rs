//! Vectors that move or change, and a cache that is lost or damaged.

use std::fs::{self, File};

use super::toy::*;

fn translate(run: &str) -> String {
    format!("translate {run} {} --no-confidence", word("en", 300))
}

fn entries(toy: &Toy) -> Vec<std::path::PathBuf> {
    let files = fs::read_dir(toy.path("cache")).into_iter().flatten();
    files.map(|file| file.unwrap().path()).collect()
}

#[test]
fn a_run_finds_vectors_that_moved_with_it_and_asks_for_others() {
    let toy = Toy::trained("");
    let expected = toy.ok(&translate("run")).out;
    fs::create_dir(toy.path("moved")).unwrap();
    for name in ["run", "en.vec", "de.vec"] {
        fs::rename(toy.path(name), toy.path("moved").join(name)).unwrap();
    }
    // Another file that has taken the old place is passed over.
    toy.language("de.vec", "de", vectors(5, 0.1));
    assert_eq!(toy.ok(&translate("moved/run")).out, expected);

    fs::rename(toy.path("moved/en.vec"), toy.path("english.vec")).unwrap();
    assert_says(&toy.fails(&translate("moved/run")), &["en.vec", "--source"]);
    let given = toy.ok(&translate("moved/run --source english.vec"));
    assert_eq!((given.out, given.err), (expected, String::new()));
}

#[test]
fn changed_vectors_are_noticed_even_after_they_were_cached() {
    let toy = Toy::trained("");
    toy.ok(&translate("run"));
    toy.language("de.vec", "de", vectors(1, 0.5));
    assert_says(&toy.fails(&translate("run")), &["de.vec", "has changed", "--target"]);
    // Vouching for the file once does not make it the run's own.
    toy.ok(&translate("run --target de.vec"));
    toy.fails(&translate("run"));
}

#[test]
fn a_converted_copy_is_a_warning_and_other_vectors_an_error() {
    let toy = Toy::trained("");
    let expected = toy.ok(&translate("run")).out;
    toy.embeddings("en.vec").write(toy.path("en.bin.gz")).unwrap();
    for _cold_then_warm in 0..2 {
        let printed = toy.ok(&translate("run --source en.bin.gz"));
        assert_eq!((&printed.out, printed.err.lines().count()), (&expected, 1));
        assert_says(&printed.err, &["warning: en.bin.gz", "bytes differ"]);
    }
    assert_says(&toy.fails(&translate("run --source de.vec")), &["de.vec", "words differ"]);
    toy.write("short.vec", "1 2\nword 1 2\n");
    assert_says(&toy.fails(&translate("run --source short.vec")), &["not 600 of 12"]);
}

#[test]
fn a_warm_call_reads_no_vectors() {
    let toy = Toy::trained("");
    let expected = toy.ok(&translate("run")).out;
    let before = fs::metadata(toy.path("de.vec")).unwrap();
    toy.write("de.vec", vec![b' '; before.len() as usize]);
    let file = File::options().write(true).open(toy.path("de.vec")).unwrap();
    file.set_modified(before.modified().unwrap()).unwrap();
    assert_eq!(toy.ok(&translate("run")).out, expected);

    file.set_modified(std::time::UNIX_EPOCH).unwrap();
    toy.fails(&translate("run"));
}

#[test]
fn a_damaged_or_deleted_cache_is_made_again() {
    let toy = Toy::trained("--set retrieval=csls");
    let line = format!("translate run {} --quiet", word("en", 300));
    let expected = toy.ok(&line).out;
    // Two word lists, two matrices, the hubness and the judge.
    assert_eq!(entries(&toy).len(), 6);
    let damages: [fn(&mut Vec<u8>); 3] = [
        |bytes| bytes.clear(),
        |bytes| bytes.truncate(100),
        |bytes| *bytes.iter_mut().nth_back(9).unwrap() ^= 64,
    ];
    for damage in damages {
        let whole: Vec<_> =
            entries(&toy).into_iter().map(|path| (fs::read(&path).unwrap(), path)).collect();
        for (bytes, path) in &whole {
            let mut bytes = bytes.clone();
            damage(&mut bytes);
            fs::write(path, bytes).unwrap();
        }
        assert_eq!(toy.ok(&line).out, expected);
        assert!(whole.iter().all(|(bytes, path)| fs::read(path).unwrap() == *bytes));
    }
    fs::remove_dir_all(toy.path("cache")).unwrap();
    assert_eq!(toy.ok(&line).out, expected);
}

#[test]
fn the_cache_may_be_off_or_unwritable() {
    let toy = Toy::trained("");
    let off = finish(toy.command(&translate("run")).env("LEXMAP_CACHE_MB", "0"), 0);
    assert_eq!((entries(&toy).len(), off.err.as_str()), (0, ""));

    toy.write("cache", "a file in the folder's place");
    let printed = toy.ok(&translate("run"));
    assert_eq!((printed.out, printed.err.lines().count()), (off.out, 1));
    assert_says(&printed.err, &["warning: the cache", "LEXMAP_CACHE"]);
}

#[test]
fn candidates_from_the_cache_give_what_a_first_call_gives() {
    let toy = Toy::trained("--set mapping=auto");
    toy.ok("review run -n 60 -o sheet.tsv");
    toy.answer("sheet.tsv");
    toy.ok("induce run --words 100");
    let calls =
        ["", "--precision 0.8 -k 3", "--reviews sheet.tsv", "--mutual", "--reverse", "-k 60"];
    for flags in calls {
        let line = format!("induce run --words 300 {flags}");
        let first = finish(toy.command(&line).env("LEXMAP_CACHE_MB", "0"), 0).out;
        assert!(first.lines().count() > 20, "{flags}");
        for _partly_then_wholly_cached in 0..2 {
            assert_eq!(toy.ok(&line).out, first, "{flags}");
        }
    }
}

#[test]
fn the_cache_tells_two_matrices_of_one_file_apart() {
    let toy = Toy::new();
    let values =
        |turn| Vec::from_iter(vectors(turn, 0.0).iter().flat_map(|value| value.to_le_bytes()));
    let size = values(0).len();
    let tensor = |start| serde_json::json!({ "dtype": "F32", "shape": [WORDS, DIMENSION], "data_offsets": [start, start + size] });
    let header = serde_json::json!({ "x": tensor(0), "y": tensor(size) }).to_string().into_bytes();
    toy.write(
        "m.safetensors",
        [(header.len() as u64).to_le_bytes().into(), header, values(0), values(3)].concat(),
    );
    toy.write("m.vocab", (0..WORDS).map(|n| word("en", n) + "\n").collect::<String>());
    let sides =
        "source: { path: m.safetensors, tensor: x }\ntarget: { path: m.safetensors, tensor: y }\n";
    toy.write(
        "config.yaml",
        format!("{sides}dictionary: {{ test: test.tsv }}\nmapping: identity\noutput: run\n"),
    );
    toy.dictionary("test.tsv", ["en", "en"], 0..SEEDS);
    toy.ok("run config.yaml");
    let call = format!("translate run {} --no-confidence", word("en", 1));
    assert_eq!(toy.ok(&call).out, finish(toy.command(&call).env("LEXMAP_CACHE_MB", "0"), 0).out);
}
