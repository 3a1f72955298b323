//! Zip archives: choosing the one file that is meant, and streaming it.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use flate2::CrcReader;
use lexmap_core::error::{Error, Result};
use zip::{CompressionMethod, ZipArchive};

use super::stream::ByteStream;

const PYTORCH: &str = "this is a PyTorch checkpoint; save its matrix with \
        numpy.save, and its words, one a line, beside it";
pub(super) const MAGIC: &[u8] = b"PK\x03\x04";

pub(super) struct Content {
    pub stream: ByteStream,
    /// Spreadsheets are zip archives too. They are passed on whole.
    pub spreadsheet: bool,
}

/// Splits `glove.6B.zip/glove.6B.300d.txt` into the file on disk and the name inside it.
pub(super) fn split_path(path: &Path) -> (&Path, Option<String>) {
    let is_archive = |file: &&Path| {
        file.extension()
            .is_some_and(|end| ["zip", "npz"].iter().any(|zip| end.eq_ignore_ascii_case(zip)))
            && file.is_file()
    };
    match path.ancestors().skip(1).find(is_archive) {
        Some(file) => {
            let member = path.strip_prefix(file).unwrap_or(path);
            (file, Some(member.to_string_lossy().replace('\\', "/")))
        }
        None => (path, None),
    }
}

pub(super) fn open(file: File, member: Option<&str>, path: &Path) -> Result<Content> {
    let damaged = |error| {
        let message = format!("this zip archive is damaged or truncated ({error}); get it again");
        Error::in_file(path, message)
    };
    let mut archive = ZipArchive::new(file).map_err(damaged)?;
    let names: Vec<String> =
        archive.file_names_raw().map(|name| String::from_utf8_lossy(name).into()).collect();

    if names.iter().any(|name| name.starts_with("xl/") || name == "content.xml") {
        let mut file = archive.into_inner();
        file.rewind().map_err(Error::reading(path))?;
        return Ok(Content { stream: Box::new(file), spreadsheet: true });
    }
    if names.iter().any(|name| name.ends_with("/data.pkl")) {
        return Err(Error::in_file(path, PYTORCH));
    }
    if names.iter().any(|name| name == "word/document.xml") {
        return Err(Error::in_file(path, "this is a Word document; save it as plain text"));
    }

    let sizes = (0..names.len()).map(|index| archive.by_index_raw(index).map_or(0, |f| f.size()));
    let sizes: Vec<u64> = sizes.collect();
    let entry = archive.by_index_raw(choose(&names, &sizes, member, path)?).map_err(damaged)?;
    let (method, checksum, size) = (entry.compression(), entry.crc32(), entry.compressed_size());
    let known = matches!(method, CompressionMethod::Stored | CompressionMethod::Deflated);
    let Some(start) = entry.data_start().filter(|_| known && !entry.encrypted()) else {
        let message = "this zip archive is encrypted or packed in an unusual way; unzip it first";
        return Err(Error::in_file(path, message));
    };
    drop(entry);

    // The zip crate's reader borrows the archive, so it cannot outlive this call.
    let mut file = archive.into_inner();
    file.seek(SeekFrom::Start(start)).map_err(Error::reading(path))?;
    let stream: ByteStream = match method {
        CompressionMethod::Stored => Box::new(file.take(size)),
        _ => Box::new(flate2::read::DeflateDecoder::new(file.take(size))),
    };
    let stream = Box::new(Checked { stream: CrcReader::new(stream), checksum });
    Ok(Content { stream, spreadsheet: false })
}

/// The other files of the archive that this path leads into.
pub fn fellow_members(path: &Path) -> Vec<PathBuf> {
    let (file, Some(member)) = split_path(path) else { return Vec::new() };
    let Some(archive) = File::open(file).ok().and_then(|file| ZipArchive::new(file).ok()) else {
        return Vec::new();
    };
    let names = archive.file_names_raw().map(String::from_utf8_lossy);
    names.filter(|name| *name != member && is_data(name)).map(|name| file.join(&*name)).collect()
}

fn choose(names: &[String], sizes: &[u64], member: Option<&str>, path: &Path) -> Result<usize> {
    let is_wanted = |name: &str| member.map_or_else(|| is_data(name), |member| name == member);
    let wanted: Vec<usize> = (0..names.len()).filter(|&index| is_wanted(&names[index])).collect();
    if let [only] = wanted[..] {
        return Ok(only);
    }
    let files: Vec<&str> = names.iter().map(String::as_str).filter(|name| is_data(name)).collect();
    // The largest is the likeliest to be the vectors, and not their words or a note.
    let largest = names.iter().zip(sizes).rev().filter(|file| is_data(file.0)).max_by_key(|f| f.1);
    let message = match largest {
        None => "this zip archive holds no data; check that it is the right file".to_owned(),
        Some((largest, _)) => format!(
            "this zip archive holds {}; name one of them, as in {}",
            files[..files.len().min(10)].join(", "),
            split_path(path).0.join(largest).display()
        ),
    };
    Err(Error::in_file(path, message))
}

/// False for folders, and for what people and archivers put beside the data.
fn is_data(name: &str) -> bool {
    let file = name.rsplit('/').next().unwrap_or(name).to_ascii_lowercase();
    let beside = [".", "readme", "license", "licence", "meta.json"];
    !file.is_empty() && !beside.iter().any(|start| file.starts_with(start))
}

/// Fails at the end of the stream unless its checksum is the archive's.
struct Checked {
    stream: CrcReader<ByteStream>,
    checksum: u32,
}

impl Read for Checked {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let count = self.stream.read(out)?;
        if count == 0 && !out.is_empty() && self.stream.crc().sum() != self.checksum {
            return Err(io::Error::new(io::ErrorKind::InvalidData, "wrong checksum"));
        }
        Ok(count)
    }
}
