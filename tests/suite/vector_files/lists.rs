//! Vectors that stand in one field, and word lists that are not one word a line.

use std::io::Write;

use super::*;

const WORDS: [&str; 3] = ["house", "Straße", "猫"];
const VECTORS: [&str; 3] = ["0.5,-1.25,2,0", "0.125,3,-4,0.75", "-8,0.25,1,6"];

/// A line for each word `W` with its vector `V`, whose numbers are parted by `between`.
fn lines(pattern: &str, between: &str) -> String {
    let line = |(word, vector): (&str, &str)| {
        pattern.replace('W', word).replace('V', &vector.replace(',', between))
    };
    WORDS.into_iter().zip(VECTORS).map(line).collect()
}

#[test]
fn a_vector_may_be_one_field() {
    for (heading, pattern, between) in [
        ("", "W\tV\n", ","),
        ("3 4\n", "W V\r\n", ","),
        ("word,vector\n", "W,V\n", " "),
        ("id,embedding\n", "W,\"[V]\"\n", ","),
        (",embedding,word\n", "7,\"[V]\",W\n", "\n "),
        ("", "W\t{V}\n", ", "),
        ("", "{\"text\": \"a [1.5, 2]\", \"vector\": [V], \"id\": \"W\"}\n", ", "),
    ] {
        assert_eq!(read(format!("{heading}{}", lines(pattern, between))), read(CLEAN), "{pattern}");
    }
    assert_says(&refusal(lines("W,\"[V]\"\n", ",") + "x,\"[0.5,1]\"\n"), &[":4", "2 numbers"]);
}

fn npy(descr: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': '{descr}', 'fortran_order': False, 'shape': ({shape})}}\n");
    [b"\x93NUMPY\x01\0", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data].concat()
}

fn matrix() -> Vec<u8> {
    npy(
        "<f4",
        "3, 4",
        &Vec::from_iter(read(CLEAN).values.iter().flat_map(|value| value.to_le_bytes())),
    )
}

fn strings() -> Vec<u8> {
    let letters = WORDS.iter().flat_map(|word| word.chars().chain(std::iter::repeat('\0')).take(6));
    npy("<U6", "3,", &Vec::from_iter(letters.flat_map(|letter| u32::from(letter).to_le_bytes())))
}

#[test]
fn a_matrix_may_have_any_of_numpys_names_for_its_type() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("list"), WORDS.join("\n")).unwrap();
    let listed = options(|options| options.words = Some(folder.path().join("list")));
    let data = Vec::from_iter(read(CLEAN).values.iter().flat_map(|value| value.to_ne_bytes()));
    for name in ["=f4", "f4", "float32"] {
        assert_eq!(read_with(npy(name, "3, 4", &data), &listed).unwrap(), read(CLEAN));
    }
}

#[test]
fn each_word_gets_the_row_that_its_list_names() {
    let folder = TempDir::new().unwrap();
    let with_list = |list: &[u8]| {
        fs::write(folder.path().join("list"), list).unwrap();
        read_with(matrix(), &options(|options| options.words = Some(folder.path().join("list"))))
    };
    for list in [
        "猫\t2\nhouse\t0\nStraße\t1\n",
        "猫\t2\t9\nhouse\t0\t70\nStraße\t1\t9\n",
        "id,word\n2,Straße\n1,house\n3,猫\n",
        "house 3\nStraße 2\n猫 1\n",
        r#"{"猫": 2, "house": 0, "Straße": 1}"#,
        r#"["house", "Straße", "猫"]"#,
        "house Straße 猫\n",
    ] {
        assert_eq!(with_list(list.as_bytes()), Ok(read(CLEAN)), "{list}");
    }
    assert_eq!(with_list(&strings()), Ok(read(CLEAN)));
    assert_says(&with_list(",word\n2,a\n0,b\n1,c\n".as_bytes()).unwrap_err(), &["another order"]);
}

#[test]
fn the_member_of_an_npz_that_the_error_advises_opens() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("e.npz");
    let mut archive = zip::ZipWriter::new(fs::File::create(&path).unwrap());
    // The matrix is padded, since a real one is far larger than its words.
    for (name, bytes) in [("ids.npy", strings()), ("data.npy", [matrix(), vec![0; 99]].concat())] {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(&bytes).unwrap();
    }
    archive.finish().unwrap();
    let advised = path.join("data.npy");
    assert_says(
        &read_path(&path, &ReadOptions::default()).unwrap_err(),
        &[advised.to_str().unwrap()],
    );
    assert_eq!(read_path(&advised, &ReadOptions::default()), Ok(read(CLEAN)));
}
