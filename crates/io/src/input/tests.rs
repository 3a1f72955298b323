use lexmap_core::origin::{Origin, Repairs};
use std::io::Write;
use std::path::Path;

use lexmap_core::error::Error;
use lexmap_core::limits::MAX_TABLE_LINES;
use tempfile::NamedTempFile;

use super::*;

fn file(bytes: &[u8]) -> NamedTempFile {
    let mut file = NamedTempFile::new().unwrap();
    file.write_all(bytes).unwrap();
    file
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    let write = |out: &mut dyn Write| out.write_all(bytes).map_err(Error::writing(Path::new("")));
    Compression::Gzip.encode(&mut packed, Path::new(""), write).unwrap();
    packed
}

#[test]
fn text_is_decoded_however_it_was_saved() {
    let text = "source: größe.vec\ntarget: Übung für Bäcker.vec\n";
    let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
    let variants = [
        format!("\u{FEFF}{}", text.replace('\n', "\r\n")).into_bytes(),
        text.replace('\n', "\r").into_bytes(),
        [&b"\xFF\xFE"[..], &little].concat(),
        [&b"\xFE\xFF"[..], &big].concat(),
        encoding_rs::WINDOWS_1252.encode(text).0.into_owned(),
        gzip(text.as_bytes()),
    ];
    for bytes in variants {
        assert_eq!(read_text(file(&bytes).path(), 1000).unwrap(), text, "{bytes:?}");
    }
    assert_eq!(read_text(file(b"").path(), 1000).unwrap(), "");
}

#[test]
fn text_whose_encoding_is_in_doubt_is_refused_with_the_cause() {
    let refusal = |bytes: &[u8]| read_text(file(bytes).path(), 1000).unwrap_err().to_string();
    let broken = refusal(&["größe süß\nStra".as_bytes(), b"\xC3\n"].concat());
    assert!(broken.contains(":2: this line is not UTF-8"), "{broken}");
    let unmarked: Vec<u8> = "größe\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(refusal(&unmarked).contains("UTF-16 without a byte order mark"));
}

#[test]
fn the_size_limit_applies_after_decompression() {
    let text = [b'a'; 1001];
    for bytes in [&text[..], &gzip(&text)] {
        let error = read_text(file(bytes).path(), 1000).unwrap_err();
        assert!(error.to_string().contains("larger than 1000 bytes"), "{error}");
        assert_eq!(read_text(file(bytes).path(), 1001).unwrap().len(), 1001);
    }
}

#[test]
fn too_many_lines_are_refused() {
    let lines = file(&vec![b'\n'; MAX_TABLE_LINES + 1]);
    assert!(read_text(lines.path(), u64::MAX).unwrap_err().to_string().contains("more lines"));
}

#[test]
fn an_origin_has_the_hash_of_the_packed_bytes() {
    let packed = gzip(b"a 1\n");
    let origin = Input::open(file(&packed).path()).unwrap().finish("text", Repairs::default());
    let hash = Some(format!("blake3:{}", blake3::hash(&packed)));
    assert_eq!(origin.unwrap(), Origin { format: "text, gzip".into(), hash, ..Origin::default() });
}

#[test]
fn endless_layers_of_compression_are_refused() {
    let packed = (0..5).fold(b"a 1\n".to_vec(), |bytes, _| gzip(&bytes));
    assert!(read_text(file(&packed).path(), 1000).unwrap_err().to_string().contains("many times"));
}
