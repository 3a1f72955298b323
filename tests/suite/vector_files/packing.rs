//! Compression, pipes, and files that are something else altogether.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::*;

fn zipped(files: &[(&str, &[u8])], method: CompressionMethod) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive.start_file(*name, SimpleFileOptions::default().compression_method(method)).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// In gzip, bzip2, xz and zstd.
pub fn streams(bytes: &[u8]) -> [Vec<u8>; 4] {
    let encoders: [Box<dyn std::io::Read>; 4] = [
        Box::new(flate2::read::GzEncoder::new(bytes, flate2::Compression::fast())),
        Box::new(bzip2::read::BzEncoder::new(bytes, bzip2::Compression::fast())),
        Box::new(liblzma::read::XzEncoder::new(bytes, 0)),
        Box::new(zstd::stream::read::Encoder::new(bytes, 1).unwrap()),
    ];
    encoders.map(|mut encoder| {
        let mut packed = Vec::new();
        encoder.read_to_end(&mut packed).unwrap();
        packed
    })
}

fn packings(bytes: &[u8]) -> Vec<Vec<u8>> {
    let methods = [CompressionMethod::Deflated, CompressionMethod::Stored];
    streams(bytes).into_iter().chain(methods.map(|m| zipped(&[("en.vec", bytes)], m))).collect()
}

#[test]
fn compression_is_told_by_content() {
    for name in ["gensim.txt", "gensim.bin", "fasttext.bin"] {
        let bytes = fs::read(fixture(name)).unwrap();
        for packed in packings(&bytes) {
            assert_eq!(read(packed), read(&bytes), "{name}");
        }
    }
}

#[test]
fn streams_that_were_joined_are_read_to_the_end() {
    let (start, end) = CLEAN.as_bytes().split_at(24);
    for (start, end) in streams(start).into_iter().zip(streams(end)) {
        assert_eq!(read([start, end].concat()), read(CLEAN));
    }
}

#[test]
fn a_cut_stream_is_truncated() {
    let text = large_text();
    for text in [CLEAN, &text[..text.find("word1000 ").unwrap()]] {
        for packed in packings(text.as_bytes()) {
            for end in [packed.len() / 2, packed.len() - 1] {
                assert_says(&refusal(&packed[..end]), &["input:", "truncated"]);
            }
        }
    }
}

#[test]
fn a_changed_byte_in_an_archive_is_noticed() {
    let mut packed = zipped(&[("en.vec", CLEAN.as_bytes())], CompressionMethod::Stored);
    let place = packed.windows(4).position(|bytes| bytes == b"1.25").unwrap();
    packed[place] = b'7';
    assert_says(&refusal(packed), &["damaged"]);
}

#[test]
fn an_archive_gives_its_one_data_file_or_the_one_that_is_named() {
    let clean = CLEAN.as_bytes();
    let beside = [("README.txt", &b"hello"[..]), ("__MACOSX/._en.vec", b"x"), ("a/en.vec", clean)];
    assert_eq!(read(zipped(&beside, CompressionMethod::Deflated)), read(CLEAN));

    let folder = TempDir::new().unwrap();
    let path = folder.path().join("glove.zip");
    let several = [("1d.txt", &b"a 1\n"[..]), ("4d.txt", clean)];
    fs::write(&path, zipped(&several, CompressionMethod::Deflated)).unwrap();
    let read_at = |path: &Path| read_path(path, &ReadOptions::default());
    assert_says(&read_at(&path).unwrap_err(), &["1d.txt, 4d.txt", "name one of them"]);
    assert_says(&read_at(&path.join("9d.txt")).unwrap_err(), &["1d.txt, 4d.txt"]);
    assert_eq!(read_at(&path.join("4d.txt")).unwrap(), read(CLEAN));
}

#[cfg(unix)]
#[test]
fn a_pipe_reads_like_a_file() {
    use std::os::fd::AsRawFd;

    let mut files = packings(CLEAN.as_bytes());
    files.extend([large_text().into_bytes(), fs::read(fixture("fasttext.bin")).unwrap()]);
    files.push(super::writing::written(CLEAN, "out.fifu"));
    for bytes in files {
        let expected = read(&bytes);
        let (reader, mut writer) = std::io::pipe().unwrap();
        let feeder = std::thread::spawn(move || writer.write_all(&bytes).unwrap());
        let path = PathBuf::from(format!("/dev/fd/{}", reader.as_raw_fd()));
        assert!(read_path(&path, &ReadOptions::default()).unwrap() == expected);
        feeder.join().unwrap();
    }
}

#[test]
fn other_kinds_of_file_are_named_with_a_remedy() {
    let lfs = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n";
    let torch = zipped(&[("model/data.pkl", b"\x80\x02")], CompressionMethod::Stored);
    let tar = [&b"en.vec"[..], &[0; 251], b"ustar\x0000", &[0; 247]].concat();
    let cases: [(&[u8], &[&str]); 14] = [
        (b"\xFF\xFEa\0 \x001\0\n\0", &["UTF-16", "save it as UTF-8"]),
        (b"\x80\x04\x95\x05\0\0\0\0\0\0\0}\x94.", &["pickle", "export"]),
        (&fs::read(fixture("gensim.model")).unwrap(), &["gensim", "save_word2vec_format"]),
        (b"<!DOCTYPE html>\n<title>404</title>", &["HTML", "download"]),
        (b"<html><body>Forbidden</body></html>", &["HTML", "download"]),
        (lfs.as_bytes(), &["Git LFS", "git lfs pull"]),
        (b"", &["empty"]),
        (&streams(b"")[0], &["empty"]),
        (b"3 300\n", &["no vectors"]),
        (&torch, &["PyTorch", "numpy.save"]),
        (&streams(&tar)[0], &["tar archive", "unpack"]),
        (&fs::read(fixture("glossary.xlsx")).unwrap(), &["spreadsheet"]),
        (b"house\tHaus\ncat\tKatze\n", &["input:1:", "not a dictionary"]),
        (b"\x01\x02\0\x03 \xFF\n", &["binary data"]),
    ];
    for (bytes, parts) in cases {
        assert_says(&refusal(bytes), parts);
    }
    let refused = |path: &Path| read_path(path, &ReadOptions::default()).unwrap_err();
    assert_says(&refused(&fixture("")), &["folder", "name a file"]);
    assert_says(&refused(&fixture("absent.vec")), &["absent.vec", "check the path"]);
}
