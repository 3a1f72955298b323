//! Files that people hand over by mistake, and what to tell them.

use lexmap_core::error::Result;
use memchr::memmem;

use super::{HEAD_BYTES, Input};

/// Recognises files that no reader here can use.
pub struct Foreign;

impl Foreign {
    /// Fails, saying what the file is and what to do, if it is one of these.
    pub fn refuse(input: &mut Input) -> Result<()> {
        Self::explain(input.peek(HEAD_BYTES)?).map_or(Ok(()), |message| Err(input.error(message)))
    }

    fn explain(head: &[u8]) -> Option<&'static str> {
        let holds = |text: &str| memmem::find(head, text.as_bytes()).is_some();
        let text = head.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(head).trim_ascii_start();
        let opening = String::from_utf8_lossy(&text[..text.len().min(1024)]).to_lowercase();
        let pickle = matches!(head, [0x80, 2..=5, ..]) || head.starts_with(b"(dp0\n");
        let page = opening.starts_with("<!doctype html")
            || (opening.starts_with('<') && opening.contains("<html") && opening.contains("</"));

        Some(if text.is_empty() && head.len() < HEAD_BYTES {
            "the file is empty; check the download or the step that made it"
        } else if pickle && holds("gensim") {
            "this is a gensim model (a Python pickle); load it in gensim and export it with \
             save_word2vec_format"
        } else if pickle {
            "this is a Python pickle, which only Python can load; export its content as text, \
             or with numpy.save"
        } else if opening.starts_with("version https://git-lfs") {
            "this is a Git LFS pointer, not the file itself; run `git lfs pull`"
        } else if page {
            "this is an HTML page; name the table that it was made from, or, if it is an error or a \
             sign-in page from a failed download, download the file again"
        } else if head.get(257..263).is_some_and(|mark| mark == b"ustar\0" || mark == b"ustar ") {
            "this is a tar archive; unpack it and name a file inside it"
        } else if head.starts_with(b"7z\xBC\xAF") || head.starts_with(b"Rar!\x1A") {
            "this is a 7z or RAR archive; unpack it and name a file inside it"
        } else if head.starts_with(b"\x89HDF\r\n") {
            "this is an HDF5 file; export its content as text, or with numpy.save"
        } else if head.starts_with(b"PAR1\x15") {
            "this is a Parquet file; export its content as text"
        } else if head.starts_with(b"SQLite format 3\0") {
            "this is an SQLite database; export its content as text"
        } else if head.starts_with(b"%PDF-") {
            "this is a PDF document; check that it is the right file"
        } else {
            return None;
        })
    }
}
