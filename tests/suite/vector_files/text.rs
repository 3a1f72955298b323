//! word2vec text, GloVe and `.vec`.

use lexmap::Format;

use super::*;

#[test]
fn a_clean_file_gives_its_words_and_values() {
    let space = read(CLEAN);
    assert_eq!(space.words, ["house", "Straße", "猫"]);
    assert_eq!(space.values, [0.5, -1.25, 2., 0., 0.125, 3., -4., 0.75, -8., 0.25, 1., 6.]);
    assert_eq!(space.warning, "");
}

#[test]
fn other_ways_of_typing_it_give_the_same() {
    let headless = CLEAN.split_once('\n').unwrap().1;
    for text in [CLEAN, headless] {
        let variants = [
            text.to_owned(),
            text.replace(' ', "\t"),
            text.replace(' ', "   "),
            text.replace("house ", "house\t"),
            text.replace('\n', " \n"),
            text.replace('\n', "\r\n"),
            text.replace('\n', "\n\n \n"),
            format!("\n{text}"),
            format!("\u{FEFF}{text}"),
            text.trim_end().to_owned(),
            text.replace(" 0.5", " +.5").replace("0.125", "1.25e-01").replace(" 6", " 6E0"),
            text.replace('.', ","),
        ];
        for variant in variants {
            assert_eq!(read(&variant), read(CLEAN), "{variant:?}");
        }
    }
}

#[test]
fn a_first_row_of_one_dimension_is_not_taken_for_a_header() {
    let space = read("2020 5\na 0.5\nb 0.25\n");
    assert_eq!((space.words[0].as_str(), space.values), ("2020", vec![5.0, 0.5, 0.25]));
    assert_eq!(read("7 1\na 0.5\nb 0.25\n").words, ["7", "a", "b"]);

    let ambiguous = "2 1\na 0.5\nb 0.25\n";
    assert_eq!(read(ambiguous).words, ["a", "b"]);
    let glove = options(|options| options.format = Some(Format::Glove));
    assert_eq!(read_with(ambiguous, &glove).unwrap().words, ["2", "a", "b"]);
}

#[test]
fn only_ascii_spaces_and_tabs_separate() {
    let words = ["\u{A0}", "a\u{A0}b", "\u{2009}", "c\u{2009}", "\u{85}", "\u{85}d", "#", "\""];
    let space = read(words.map(|word| format!("{word} 1 2\n")).concat());
    assert_eq!((space.words, space.warning.as_str()), (words.map(String::from).to_vec(), ""));
}

#[test]
fn a_phrase_keeps_its_spaces() {
    let space = read("new york 0.1 0.2 0.3\n. . . 1 2 3\nto infinity 4 5 6\n1984 7 8 9\n");
    assert_eq!(space.words, ["new york", ". . .", "to infinity", "1984"]);
    assert_eq!(space.values[..6], [0.1, 0.2, 0.3, 1.0, 2.0, 3.0]);
}

#[test]
fn a_row_whose_word_is_a_space_is_skipped() {
    for header in ["3 3\n", ""] {
        let space = read(format!("{header}  0.1 0.2 0.3\na 1 2 3\nb 4 5 6\n"));
        assert_eq!(space.words, ["a", "b"]);
        assert_eq!(space.values, [1., 2., 3., 4., 5., 6.]);
        assert_says(&space.warning, &["without a word, skipped: 1"]);
    }
}

#[test]
fn a_ragged_row_is_refused_with_its_line_and_both_widths() {
    let short_then_long = "3 3\na 1 2 3\nb 1 2\nc 1 2 3 4\n";
    assert_says(&refusal(short_then_long), &["input:3:", "\"b\" has 2 numbers", "have 3"]);
    assert_says(&refusal("2 3\na 1 2 3\nc 1 2 3 4\n"), &["input:3:", "has 4 numbers", "have 3"]);
    assert_says(&refusal("a 1 2\nb 1 2 3\nc 1 2 3\n"), &["input:1:", "has 2 numbers", "have 3"]);
    assert_says(&refusal("2 3\na 1 2 3\nnew york 1 2\n"), &["input:3:", "has 2 numbers"]);
    assert_says(&refusal("2 3\na 1 2 3\nb 1 x 3\n"), &["input:3:", "\"x\"", "not a number"]);
}

#[test]
fn rows_that_would_pass_for_one_long_phrase_are_refused() {
    assert_says(&refusal("3 3\na 1 2 3\nb 1 2 3 c 4 5 6\n"), &["input:3:", "runs into the next"]);
    assert_says(&refusal(CLEAN.replace('\n', "\r")), &["input:1:", "carriage return"]);
    assert_eq!(read("a, 0.5, 0.25\nb, 1.5, 2.5\n"), read("a 0.5 0.25\nb 1.5 2.5\n"));
}

#[test]
fn a_wrong_count_in_the_header_is_a_warning_with_both_counts() {
    let cut = read(CLEAN.replace("3 4", "1000 4"));
    assert_eq!(cut.values, read(CLEAN).values);
    assert_says(&cut.warning, &["header says 1000", "has 3"]);
    let grown = read(CLEAN.replace("3 4", "2 4"));
    assert_eq!(grown.words.len(), 3);
    assert_says(&grown.warning, &["header says 2", "has 3"]);
}

#[test]
fn a_file_that_ends_inside_a_row_is_truncated() {
    let text = large_text();
    let row_end = text.match_indices('\n').nth(3).unwrap().0;
    let row_start = text[..row_end].rfind('\n').unwrap() + 1;
    for end in row_start + 1..row_end {
        assert_says(&refusal(&text[..end]), &["input:4:", "truncated"]);
    }
    assert_says(&refusal(&text[..text.len() - 2]), &["input:12001:", "truncated"]);
    assert_says(&refusal("3 4\nhouse 0.5"), &["input:2:", "truncated"]);
}

#[test]
fn sizes_past_the_limits_are_refused() {
    assert_says(&refusal("1000000000000 2\na 1 2\n"), &["input:1:", "1000000000000 rows"]);
    assert_says(&refusal("1 1000000000\na 1 2\n"), &["input:1:", "1000000000 dimensions"]);
    assert_says(&refusal(format!("a{}\n", " 1".repeat(70_000))), &["70000 dimensions"]);
    assert_says(&refusal(format!("a 1 2\n{} 1 2\n", "b".repeat(20_000))), &["input:2:", "limit"]);
    assert_says(&refusal("a".repeat(5 << 20)), &["input:1:", "line is longer"]);
    assert_says(
        &refusal(format!("a 1 2\n{}", "b".repeat(5 << 20))),
        &["input:2:", "line is longer"],
    );
    // Within the limits, a claim still allocates nothing: this one would be 1.2 TB.
    assert_eq!(read(format!("999999999 300\na{}\n", " 1".repeat(300))).words, ["a"]);
}

#[test]
fn the_widest_vectors_are_read() {
    let row = " -0.123456789".repeat(65_536);
    assert_eq!(read(format!("a{row}\nb{row}\n")).values, vec![-0.123_456_79; 2 * 65_536]);
}

#[test]
fn broken_repeated_and_zero_rows_share_one_warning() {
    let space = read(b"Stra\xC3 1 2\na 3 4\na 5 6\nnull 0 -0.0\n");
    assert_eq!(space.words, ["Stra\u{FFFD}", "a", "null"]);
    assert_eq!(space.values, [1., 2., 3., 4., 0., 0.]);
    let parts = ["UTF-8, mended: 1", "the first kept: 1 (\"a\")", "all-zero", "(\"null\")"];
    assert_says(&space.warning, &parts);
}

#[test]
fn a_number_that_is_not_finite_is_refused_with_line_and_word() {
    for number in ["nan", "-nan", "NaN", "inf", "-Infinity", "1e39"] {
        let message = refusal(format!("2 2\na 1 2\nhaus 0.5 {number}\n"));
        assert_says(&message, &["input:3:", "\"haus\"", "NaN or an infinite"]);
    }
}

#[test]
fn max_words_counts_kept_words_and_ignores_what_follows() {
    let two = options(|options| options.max_words = Some(2));
    let space = read_with("9 2\na 1 2\na 1 2\nb 3 4\nc nan\n", &two).unwrap();
    assert_eq!(space.words, ["a", "b"]);
    assert!(!space.warning.contains("header"));
    let none = options(|options| options.max_words = Some(0));
    assert_says(&read_with(CLEAN, &none).unwrap_err(), &["at least 1"]);
}

#[test]
fn lowercase_keeps_the_first_spelling() {
    let lower = options(|options| options.lowercase = true);
    let space = read_with("Über 1 2\nüber 3 4\nHAUS 5 6\n", &lower).unwrap();
    assert_eq!(space.words, ["über", "haus"]);
    assert_eq!(space.values, [1., 2., 5., 6.]);
}

#[test]
fn a_large_file_reads_alike_at_any_thread_count() {
    let text = large_text();
    let fields = text.lines().skip(1).flat_map(|line| line.split(' ').skip(1));
    let expected: Vec<f32> = fields.map(|field| field.parse().unwrap()).collect();
    let faulty = text.replace("word9000 ", "word9000 1 ").replace("word11000 ", "word11000 nan ");
    for threads in [1, 2, 5] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let space = pool.install(|| read(&text));
        assert!(space.values == expected);
        assert!(space.words.iter().zip(0..).all(|(word, row)| *word == format!("word{row}")));
        assert_says(&pool.install(|| refusal(&faulty)), &["input:9002:", "word9000"]);
    }
}

#[test]
fn reading_can_be_cancelled() {
    struct Cancelled;
    impl Progress for Cancelled {
        fn cancelled(&self) -> bool {
            true
        }
    }
    let result = Embeddings::read(fixture("gensim.txt"), &ReadOptions::default(), &Cancelled);
    assert!(matches!(result, Err(lexmap::Error::Interrupted)));
}

#[test]
fn rows_that_were_joined_are_refused() {
    assert_says(&refusal("c 5 6 7\na 0.1 0.2 0.3b 1 2 3\nd 7 8 9\n"), &["input:2:", "runs into"]);
}

#[test]
fn a_header_that_no_row_agrees_with_is_blamed() {
    assert_says(&refusal("2 3\na 1 2\nb 3 4\n"), &["input:1:", "says 3", "have 2"]);
}
