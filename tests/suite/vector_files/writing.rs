//! What is written reads back.

use ndarray::{Array2, array};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

fn space(words: &[&str], vectors: Array2<f32>) -> lexmap::Result<Embeddings> {
    Embeddings::new(words.iter().map(|&word| word.to_owned()).collect(), vectors)
}

/// The vectors of `text`, written to a file of this name.
pub fn written(text: &str, name: &str) -> Vec<u8> {
    let folder = TempDir::new().unwrap();
    let (from, to) = (folder.path().join("input"), folder.path().join(name));
    fs::write(&from, text).unwrap();
    Embeddings::read(from, &ReadOptions::default(), &lexmap::Silent).unwrap().write(&to).unwrap();
    fs::read(to).unwrap()
}

fn round_trip(space: &Embeddings, name: &str) -> Read {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join(name);
    space.write(&path).unwrap();
    read_path(&path, &ReadOptions::default()).unwrap()
}

#[test]
fn text_and_npy_are_what_gensim_and_numpy_write() {
    assert_eq!(written(CLEAN, "out.vec"), fs::read(fixture("gensim.txt")).unwrap());
    // NumPy's header differs only in a last comma, which takes the place of padding.
    let mut numpy = fs::read(fixture("float32.npy")).unwrap();
    let end = numpy.windows(3).position(|window| window == b", }").unwrap();
    numpy[end..end + 3].copy_from_slice(b"}  ");
    assert_eq!(written(CLEAN, "out.npy"), numpy);
}

#[test]
fn finalfusion_is_byte_for_byte_what_its_own_writer_gives() {
    use finalfusion::io::WriteEmbeddings;
    use finalfusion::prelude::{Embeddings as Model, ReadTextDims};

    for word in ["a", "ab", "abc", "abcd"] {
        let text = format!("2 2\n{word} 0 -2\nb 4 0\n");
        let mut expected = std::io::Cursor::new(Vec::new());
        let model = Model::read_text_dims(&mut text.as_bytes()).unwrap();
        model.write_embeddings(&mut expected).unwrap();
        assert_eq!(written(&text, "out.fifu"), expected.into_inner());
    }
}

#[test]
fn the_extension_picks_the_compression() {
    let marks =
        [("gz", &b"\x1F\x8B"[..]), ("bz2", b"BZh"), ("xz", b"\xFD7z"), ("zst", b"\x28\xB5")];
    for (extension, mark) in marks {
        let file = written(CLEAN, &format!("out.bin.{extension}"));
        assert!(file.starts_with(mark));
        assert_eq!(read(file), read(CLEAN));
    }
    let error = space(&["a"], array![[1.0]]).unwrap().write("out.h5").unwrap_err();
    assert_says(&error.to_string(), &["out.h5", ".vec"]);
}

#[test]
fn a_large_space_keeps_its_order() {
    let text = large_text();
    assert!(read(written(&text, "out.vec")) == read(&text));
}

#[test]
fn spaces_in_words_never_shift_a_column() {
    let phrases = space(&["new york", "route 66", "a\nb"], Array2::ones((3, 2))).unwrap();
    assert_eq!(round_trip(&phrases, "out.vec").words, ["new york", "route_66", "a_b"]);
    assert_eq!(round_trip(&phrases, "out.bin").words, ["new_york", "route_66", "a_b"]);
    assert_eq!(round_trip(&phrases, "out.npy").words, ["new york", "route 66", "a_b"]);
    assert_eq!(round_trip(&phrases, "out.fifu").words, ["new york", "route 66", "a\nb"]);
}

#[test]
fn a_space_made_in_memory_is_checked() {
    let refused = |words, vectors| space(words, vectors).unwrap_err().to_string();
    assert_says(&refused(&["a"], array![[1.0], [2.0]]), &["1 words for 2 vectors"]);
    assert_says(&refused(&["a", "b"], array![[1.0], [f32::NAN]]), &["\"b\"", "NaN"]);
    assert_says(&refused(&["a"], Array2::zeros((1, 0))), &["0 dimensions"]);

    let by_column = array![[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]].reversed_axes();
    let repeated = space(&["a", "a", "b"], by_column).unwrap();
    assert_eq!(repeated.words().collect::<Vec<_>>(), ["a", "b"]);
    assert_eq!(repeated.vectors().as_slice().unwrap(), [1.0, 4.0, 3.0, 6.0]);
}

fn spaces(value: impl Strategy<Value = f32> + Clone) -> impl Strategy<Value = Embeddings> {
    let words = prop::collection::btree_set("[^ \t\r\n\x0C]{1,6}|[0-9]{1,2}", 1..12);
    (words, 1..20_usize).prop_flat_map(move |(words, dimension)| {
        prop::collection::vec(value.clone(), words.len() * dimension).prop_map(move |values| {
            let vectors = Array2::from_shape_vec((words.len(), dimension), values).unwrap();
            Embeddings::new(words.iter().cloned().collect(), vectors).unwrap()
        })
    })
}

proptest! {
    #![proptest_config(Config {
        cases: 48,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn every_bit_survives_a_round_trip(space in spaces(prop_oneof![any::<f32>(), -2.0..2.0_f32])) {
        for name in ["out.vec", "out.bin", "out.npy", "out.npy.zst"] {
            let back = round_trip(&space, name);
            prop_assert!(space.words().eq(&back.words), "{name}");
            let bits = |value: &f32| value.to_bits();
            prop_assert!(space.vectors().iter().map(bits).eq(back.values.iter().map(bits)), "{name}");
        }
    }

    #[test]
    fn finalfusion_round_trips_within_rounding(space in spaces(-4.0..4.0_f32)) {
        let back = round_trip(&space, "out.fifu");
        prop_assert!(space.words().eq(&back.words));
        assert_close(&back.values, space.vectors().as_slice().unwrap(), 1e-6);
    }
}
