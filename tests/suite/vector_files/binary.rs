//! Files that gensim, NumPy, fastText, floret and finalfusion wrote.

use std::io::Cursor;

use finalfusion::compat::floret::ReadFloretText;
use finalfusion::embeddings::Quantize;
use finalfusion::io::WriteEmbeddings;
use finalfusion::prelude::{Embeddings as Model, ReadFastText, ReadTextDims};
use lexmap::Format;

use super::*;

fn bytes(name: &str) -> Vec<u8> {
    fs::read(fixture(name)).unwrap()
}

fn with_words(list: &Path) -> ReadOptions {
    options(|options| options.words = Some(list.to_owned()))
}

fn fifu(model: &impl WriteEmbeddings) -> Vec<u8> {
    let mut out = Cursor::new(Vec::new());
    model.write_embeddings(&mut out).unwrap();
    out.into_inner()
}

#[test]
fn gensim_files_read_as_written() {
    assert_eq!(read(bytes("gensim.txt")), read(CLEAN));
    assert_eq!(read(bytes("gensim.bin")), read(CLEAN));
}

#[test]
fn word2vec_binary_may_end_each_record_with_a_newline() {
    let clean = read(CLEAN);
    for end in [&b""[..], b"\n"] {
        let mut file = b"3 4\n".to_vec();
        for (word, vector) in clean.words.iter().zip(clean.values.chunks(4)) {
            file.extend(word.bytes().chain(*b" "));
            file.extend(vector.iter().flat_map(|value| value.to_le_bytes()));
            file.extend(end);
        }
        assert_eq!(read(&file), clean);
        assert_says(&refusal(&file[..file.len() - 3]), &["truncated"]);
        file[0] = b'5';
        assert_says(&read(&file).warning, &["header says 5", "has 3"]);
        file[10..14].copy_from_slice(&f32::NAN.to_le_bytes());
        assert_says(&refusal(&file), &["row 1", "\"house\"", "NaN"]);
    }
}

#[test]
fn format_overrides_detection() {
    // Its one float happens to spell a number.
    let file = "1 1\na 1234\n";
    assert_eq!(read(file).values, [1234.0]);
    let binary = options(|options| options.format = Some("word2vec-binary".parse().unwrap()));
    assert_eq!(read_with(file, &binary).unwrap().values, [f32::from_le_bytes(*b"1234")]);

    for format in [Format::Fasttext, Format::Finalfusion, Format::Npy, Format::Floret] {
        assert_eq!(format.to_string().parse::<Format>().unwrap(), format);
        let wrong = options(|options| options.format = Some(format));
        assert_says(&read_with(CLEAN, &wrong).unwrap_err().to_lowercase(), &[&format.to_string()]);
    }
    assert_says(&"vex".parse::<Format>().unwrap_err().to_string(), &["`vex`", "word2vec_binary"]);
}

#[test]
fn numpy_matrices_of_any_float_type_take_the_list_beside_them() {
    for name in ["float32.npy", "float16.npy", "float64-big-fortran.npy"] {
        assert_eq!(read_path(&fixture(name), &ReadOptions::default()).unwrap(), read(CLEAN));
    }
}

#[test]
fn numpy_matrices_need_floats_and_a_list_that_fits() {
    let refused = |name, list| read_with(bytes(name), &with_words(&fixture(list))).unwrap_err();
    assert_says(&refusal(bytes("float32.npy")), &["holds no words", "input.vocab", "`words`"]);
    assert_says(&refused("float32.npy", "gensim.txt"), &["3 rows", "4 words"]);
    assert_says(&refused("int32.npy", "words.txt"), &["<i4", "float32"]);
    assert_says(&refused("gensim.txt", "words.txt"), &["words of its own"]);
}

#[test]
fn fasttext_models_give_the_vectors_that_fasttext_prints() {
    for name in ["fasttext", "fasttext-letters", "fasttext-classifier"] {
        let [model, printed] = ["bin", "vec"].map(|end| read(bytes(&format!("{name}.{end}"))));
        assert_eq!(model.words, printed.words);
        assert_close(&model.values, &printed.values, 1e-4);

        let top = options(|options| options.max_words = Some(3));
        let top = read_with(bytes(&format!("{name}.bin")), &top).unwrap();
        assert_eq!(top.values, model.values[..12]);
    }
}

#[test]
fn subwords_need_a_model_that_has_them() {
    let subwords = options(|options| options.subwords = true);
    for name in ["gensim.txt", "fasttext-classifier.bin"] {
        assert_says(&read_with(bytes(name), &subwords).unwrap_err(), &["`subwords`", "has none"]);
    }
}

#[test]
fn a_floret_table_gives_vectors_for_a_list_of_words() {
    let table = bytes("floret.floret");
    let model = Model::read_floret_text(&mut &table[..]).unwrap();
    for file in [&table, &fifu(&model)] {
        let space = read_with(file, &with_words(&fixture("words.txt"))).unwrap();
        assert_eq!(space.words, read(CLEAN).words);
        assert_close(&space.values, &read(bytes("floret.vec")).values[..12], 1e-4);
        assert_says(&refusal(file), &["no words", "`words`"]);
    }
    let last_row = table[..table.len() - 1].iter().rposition(|&byte| byte == b'\n').unwrap();
    assert_says(&refusal(&table[..=last_row]), &["truncated", "20 rows", "19"]);
}

#[test]
fn floret_with_short_ngrams_gives_the_vectors_that_floret_gives() {
    for name in ["floret-0-2", "floret-1-3"] {
        let table = bytes(&format!("{name}.floret"));
        let space = read_with(table, &with_words(&fixture("words.txt"))).unwrap();
        assert_close(&space.values, &read(bytes(&format!("{name}.vec"))).values[..12], 1e-4);
    }
    assert_says(&refusal(bytes("floret.bin")), &["floret's .bin", ".floret table"]);
}

#[test]
fn a_fasttext_model_from_before_the_magic_number_is_read() {
    // The old format lacks the magic number and version, the count of pruned n-grams, and the
    // two flags for quantisation.
    let new = bytes("fasttext.bin");
    let count = |at: usize| u32::from_le_bytes(new[at..at + 4].try_into().unwrap()) as usize;
    let mut flag = 92;
    for _ in 0..count(64) {
        flag += new[flag..].iter().position(|&byte| byte == 0).unwrap() + 10;
    }
    let second = flag + 17 + 4 * count(flag + 1) * count(flag + 9);
    let old = [&new[8..84], &new[92..flag], &new[flag + 1..second], &new[second + 1..]].concat();
    let (old, new) = (read(old), read(new));
    let house = 4 * new.words.iter().position(|word| word == "house").unwrap();
    assert_eq!(
        (old.words, &old.values[house..house + 4]),
        (new.words, &new.values[house..house + 4])
    );
}

/// Files from finalfusion's own writer: plain, with hashed and with listed n-grams, and quantised.
fn finalfusion_files() -> [Vec<u8>; 4] {
    let plain = Model::read_text_dims(&mut CLEAN.as_bytes()).unwrap();
    let hashed = Model::read_fasttext(&mut &bytes("fasttext.bin")[..]).unwrap();
    let quantized = hashed.quantize::<reductive::pq::Pq<f32>>(2, 3, 5, 1, true).unwrap();
    [fifu(&plain), fifu(&hashed), fifu(&hashed.to_explicit().unwrap()), fifu(&quantized)]
}

#[test]
fn finalfusion_files_give_their_vectors_at_full_length() {
    use finalfusion::prelude::{ReadEmbeddings, StorageWrap, VocabWrap};

    let files = finalfusion_files();
    assert_close(&read(&files[0]).values, &read(CLEAN).values, 1e-6);
    for file in files {
        let model = Model::<VocabWrap, StorageWrap>::read_embeddings(&mut Cursor::new(&file));
        let model = model.unwrap();
        let rows = model.iter_with_norms().map(|(_, row)| row.into_unnormalized().to_vec());
        assert_close(&read(&file).values, &rows.collect::<Vec<_>>().concat(), 1e-6);
        assert_eq!(read(&super::packing::streams(&file)[0]), read(&file));
    }
}

#[test]
fn a_binary_file_cut_anywhere_is_refused() {
    let npy = with_words(&fixture("words.txt"));
    let mut files = vec![(bytes("fasttext.bin"), ReadOptions::default())];
    files.extend(["float32.npy", "float64-big-fortran.npy"].map(|name| (bytes(name), npy.clone())));
    files.extend(finalfusion_files().map(|file| (file, ReadOptions::default())));
    for (file, options) in files {
        for end in (8..file.len()).step_by(3) {
            assert_says(&read_with(&file[..end], &options).unwrap_err(), &["truncated"]);
        }
    }
}

#[test]
fn headers_that_claim_too_much_are_refused() {
    let changed = |mut file: Vec<u8>, place: usize, new: &[u8]| {
        file[place..place + new.len()].copy_from_slice(new);
        refusal(file)
    };
    let [plain, ..] = finalfusion_files();
    assert_says(&changed(plain.clone(), 36, &(1_u64 << 40).to_le_bytes()), &["input:", "again"]);
    assert_says(&changed(plain, 8, &u32::MAX.to_le_bytes()), &["damaged"]);
    assert_says(&changed(bytes("fasttext.bin"), 8, &[0, 0, 0, 64]), &["dimensions"]);
    assert_says(&changed(bytes("fasttext.bin"), 40, &[0, 0, 0, 64]), &["damaged"]);
    assert_says(&changed(bytes("fasttext.bin"), 84, &[0; 8]), &["quantised", ".vec"]);
    assert_says(&refusal(b"1000000000000 300\na \0\0\0\0"), &["1000000000000 rows"]);
}

#[test]
fn a_repeated_word_in_a_finalfusion_file_is_an_error() {
    let mut file = fifu(&Model::read_text_dims(&mut &b"2 1\nab 1\nac 2\n"[..]).unwrap());
    let place = file.windows(2).position(|bytes| bytes == b"ac").unwrap();
    file[place + 1] = b'b';
    assert_says(&refusal(file), &["damaged", "repeated"]);
}

#[test]
fn word2vec_records_that_are_out_of_step_are_refused() {
    let file = |words: [&str; 3], end: &str| {
        let record =
            |word: &str| [word.as_bytes(), b" \0\0\x80\x3f\0\0\x80\x3f", end.as_bytes()].concat();
        [b"3 2\n".to_vec(), words.map(record).concat()].concat()
    };
    assert_says(&refusal(file(["a", "new york", "b"], "\n")), &["row 2", "has a space"]);
    assert_says(&refusal(file(["a", "b", "new york"], "\n")), &["row 3", "has a space"]);
    assert_says(&refusal(file(["a", "b", "c"], "\r\n")), &["row 1", "line ends"]);
}
