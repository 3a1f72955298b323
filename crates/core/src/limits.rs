//! Bounds on what is read, far above real use. Past one, the input is refused before memory is
//! spent on it. `docs/inputs.md` lists them.

/// Numbers in one vector.
pub const MAX_DIMENSION: usize = 65_536;
/// Rows in one vector file. Rows are numbered in 32 bits.
pub const MAX_WORDS: usize = 1_000_000_000;
/// Bytes in one word. Crawled vocabularies hold whole URLs, of up to about a thousand.
pub const MAX_WORD_BYTES: usize = 16 << 10;
/// Bytes in one line of a vector file: room for the widest vector at full precision.
pub const MAX_LINE_BYTES: usize = 4 << 20;
/// Characters in a subword model's longest n-gram. Models use about six.
pub const MAX_NGRAM_CHARS: usize = 64;
/// Bytes in a dictionary or word list, after decompression.
pub const MAX_TABLE_BYTES: u64 = 256 << 20;
/// Lines in a dictionary or word list.
pub const MAX_TABLE_LINES: usize = 10_000_000;
/// Columns of a dictionary that are looked at.
pub const MAX_COLUMNS: usize = 256;
/// Bytes in one entry of an XML dictionary, whose tree takes many times as much memory.
pub const MAX_XML_ENTRY_BYTES: u64 = 8 << 20;
/// Levels of elements in XML. The readers descend into an entry by recursion.
pub const MAX_XML_DEPTH: usize = 100;
/// Bytes in one line of Wiktionary, which holds a word with all its forms and translations.
pub const MAX_WIKTIONARY_LINE_BYTES: usize = 16 << 20;
/// Bytes in one file of a translated text, after decompression.
pub const MAX_TEXT_BYTES: u64 = 2 << 30;
/// Words and marks in a segment that is aligned. The work grows with their square.
pub const MAX_SEGMENT_TOKENS: usize = 500;
/// Different words on one side of a translated text that get entries. The rarest are left out.
pub const MAX_TEXT_WORDS: usize = 200_000;
/// Bytes in a config file.
pub const MAX_CONFIG_BYTES: u64 = 1 << 20;
/// Experiments in one sweep.
pub const MAX_SWEEP_CELLS: usize = 100_000;
/// Levels of blocks and lists in a config.
pub const MAX_CONFIG_DEPTH: usize = 32;
/// Trials in one tuning, and values in one range.
pub const MAX_TRIALS: usize = 10_000;
/// Rows below the header of an Excel sheet.
pub const MAX_WORKBOOK_ROWS: usize = 1_048_575;
/// Bytes in one cell of a workbook. Excel itself allows 32,767 characters.
pub const MAX_CELL_BYTES: usize = 1 << 20;
/// Entries in one review sheet.
pub const MAX_SHEET_ENTRIES: usize = 100_000;
/// Sources of evidence for one re-ranker.
pub const MAX_EVIDENCE: usize = 16;
/// With sentences of the greatest length, so many still fit a cell of a workbook.
pub const MAX_EXAMPLES: usize = 50;
