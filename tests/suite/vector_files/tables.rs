//! Vectors as pandas, R, NumPy and spreadsheets save them, and words that are not plain UTF-8.

use super::*;

const WORDS: [&str; 3] = ["house", "Straße", "猫"];
const ROWS: [&str; 3] = ["0.5 -1.25 2.0 0.0", "0.125 3.0 -4.0 0.75", "-8.0 0.25 1.0 6.0"];

/// `start` makes what stands before a row's numbers, from its place and its word.
fn table(top: &str, gap: &str, start: impl Fn(usize, &str) -> String) -> String {
    let row = |n: usize| format!("{}{}\n", start(n, WORDS[n]), ROWS[n].replace(' ', gap));
    top.to_owned() + &(0..3).map(row).collect::<String>()
}

fn with_list(matrix: &str, list: impl AsRef<[u8]>) -> Result<Read, String> {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("list"), list).unwrap();
    read_with(matrix, &options(|options| options.words = Some(folder.path().join("list"))))
}

#[test]
fn tables_of_other_programs_read_as_the_clean_file() {
    let tables = [
        table("", ",", |_, word| format!("{word},")),
        table(",0,1,2,3\n", ",", |_, word| format!("{word},")),
        table("word\t0\t1\t2\t3\n", "\t", |_, word| format!("{word}\t")),
        table(",word,a,b,c,d\n", ",", |n, word| format!("{n},{word},")),
        table("\"\",\"V1\",\"V2\",\"V3\",\"V4\"\n", ",", |_, word| format!("\"{word}\",")),
        table("\"V1\" \"V2\" \"V3\" \"V4\"\n", " ", |_, word| format!("\"{word}\" ")),
        table("\u{FEFF}Wort;x1;x2;x3;x4\n", ";", |_, word| format!("{word};")).replace('.', ","),
    ];
    for text in tables {
        assert_eq!(read(&text), read(CLEAN), "{text}");
    }
    assert_eq!(read("a,0.5,1.5\n\"b,c\",2.5,1.5\n\"\"\"\",1.5,2.5\n").words, ["a", "b,c", "\""]);
}

#[test]
fn a_matrix_needs_its_word_list() {
    let bare = |top, gap| table(top, gap, |_, _| String::new());
    for matrix in [bare("", "\t"), bare("", " "), bare("", ","), bare("# saved\n", " ")] {
        assert_says(&refusal(&matrix), &["no words", "`words`"]);
        assert_eq!(with_list(&matrix, WORDS.join("\n")), Ok(read(CLEAN)), "{matrix}");
    }
    assert_says(&with_list(&bare("", " "), "a\nb\n").unwrap_err(), &["3 rows", "2 words"]);
    assert_says(&with_list(CLEAN, "a\nb\nc\n").unwrap_err(), &["words of its own"]);
    // Words may be numbers, as the nodes of a graph are.
    assert_eq!(read("17 0.5 0.25\n4 0.75 0.5\n9 1.5 0.5\n").words, ["17", "4", "9"]);
}

#[test]
fn further_columns_of_a_word_list_are_left_out() {
    let matrix = table("", "\t", |_, _| String::new());
    let lists = [
        "house 90\nStraße 80\n猫 7\n",
        "house\tnoun\nStraße\tnoun\n猫\tnoun\n",
        "word\tcount\nhouse\t90\nStraße\t80\n猫\t7\n",
        "0,house\n1,Straße\n2,猫\n",
    ];
    for list in lists {
        assert_eq!(with_list(&matrix, list), Ok(read(CLEAN)), "{list}");
    }
    assert_eq!(with_list(&matrix, "route 66\nhouse\nnew york\n").unwrap().words[0], "route 66");
}

#[test]
fn a_tab_ends_a_phrase() {
    let space = read("3 2\ncat\t0.5 1\nENTITY/Route 66\t0.25 2\ndog\t1 1\n");
    assert_eq!(
        (space.words[1].as_str(), &space.values[2..4]),
        ("ENTITY/Route 66", &[0.25, 2.0][..])
    );
}

#[test]
fn a_phrase_in_binary_never_shifts_the_rows() {
    for end in ["", "\n"] {
        let mut file = b"3 3\n".to_vec();
        for word in ["cat", "new york", "dog"] {
            file.extend(format!("{word} ").bytes());
            file.extend([0.4f32, 0.5, 0.6].iter().flat_map(|value| value.to_le_bytes()));
            file.extend(end.bytes());
        }
        assert_says(&refusal(file), &["\"new york\"", "has a space"]);
    }
}

#[test]
fn a_legacy_encoding_must_be_named() {
    let files: [(&[u8], _, _); 2] = [
        (b"gr\xF6\xDFer 1 2\nf\xFCr 2 1\nund 1 1\n", "latin-1", "größer"),
        (
            b"\xC3\xA8\xB9\xB7 1 2\n\xD6\xD0\xB9\xFA 2 1\n\xC8\xCB 1 1\n\xB5\xC4 1 3\n",
            "gbk",
            "猫狗",
        ),
    ];
    for (file, name, first) in files {
        assert_says(&refusal(file), &["not UTF-8", "`encoding`"]);
        let space = read_with(file, &options(|o| o.encoding = Some(name.into()))).unwrap();
        assert_eq!((space.words[0].as_str(), space.warning.as_str()), (first, ""));
    }
}

#[test]
fn a_corpus_is_told_how_to_become_vectors() {
    let corpus = "the cat sat on the mat in 1999\nand the dog lay by the door all day\n";
    for text in [corpus.to_owned(), corpus.replace('\n', " ").repeat(100_000)] {
        assert_says(&refusal(text), &["running text", "fasttext skipgram"]);
    }
}

#[test]
fn cutting_an_alphabetical_vocabulary_is_a_warning() {
    let sorted: String = ('a'..='z').map(|letter| format!("{letter}x 1 2\n")).collect();
    assert_eq!(read(&sorted).warning, "");
    let cut = read_with(&sorted, &options(|options| options.max_words = Some(20))).unwrap();
    assert_says(&cut.warning, &["alphabetical", "`max_words`"]);
}
