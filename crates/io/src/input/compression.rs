//! The stream compressions: known by content when reading, and by extension when writing.

use std::io::{self, Read, Write};
use std::path::Path;

use lexmap_core::error::{Error, Result};

use super::stream::ByteStream;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Compression {
    Gzip,
    Bzip2,
    Xz,
    Zstd,
}

impl Compression {
    pub(super) fn sniff(head: &[u8]) -> Option<Self> {
        match head {
            [0x1F, 0x8B, 8, ..] => Some(Self::Gzip),
            // "BZh" alone could begin a word, so the first block's mark is required too.
            [b'B', b'Z', b'h', _, b'1', b'A', b'Y', b'&', ..]
            | [b'B', b'Z', b'h', _, 0x17, 0x72, ..] => Some(Self::Bzip2),
            [0xFD, b'7', b'z', b'X', b'Z', 0, ..] => Some(Self::Xz),
            // pzstd opens with a skippable frame.
            [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => Some(Self::Zstd),
            _ => None,
        }
    }

    pub fn from_path(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "gz" => Some(Self::Gzip),
            "bz2" => Some(Self::Bzip2),
            "xz" => Some(Self::Xz),
            "zst" | "zstd" => Some(Self::Zstd),
            _ => None,
        }
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Gzip => "gzip",
            Self::Bzip2 => "bzip2",
            Self::Xz => "xz",
            Self::Zstd => "zstd",
        }
    }

    /// Each decoder reads on past the end of a stream: parallel compressors write several.
    pub(super) fn decoder(self, packed: impl Read + Send + 'static) -> io::Result<ByteStream> {
        let packed = io::BufReader::with_capacity(super::HEAD_BYTES, packed);
        Ok(match self {
            Self::Gzip => Box::new(flate2::bufread::MultiGzDecoder::new(packed)),
            Self::Bzip2 => Box::new(bzip2::bufread::MultiBzDecoder::new(packed)),
            Self::Xz => {
                // Several times what `xz -9` needs. A damaged header can ask for gigabytes.
                let flags = liblzma::stream::CONCATENATED;
                let stream = liblzma::stream::Stream::new_stream_decoder(512 << 20, flags)?;
                Box::new(liblzma::bufread::XzDecoder::new_stream(packed, stream))
            }
            Self::Zstd => Box::new(zstd::Decoder::with_buffer(packed)?),
        })
    }

    /// Compresses what `write` writes. Levels are low, as digits gain little from higher ones.
    pub fn encode(
        self,
        out: &mut dyn Write,
        path: &Path,
        write: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        let finished = match self {
            Self::Gzip => {
                let mut encoder = flate2::write::GzEncoder::new(out, flate2::Compression::new(3));
                write(&mut encoder)?;
                encoder.finish()
            }
            Self::Bzip2 => {
                let mut encoder = bzip2::write::BzEncoder::new(out, bzip2::Compression::default());
                write(&mut encoder)?;
                encoder.finish()
            }
            Self::Xz => {
                let mut encoder = liblzma::write::XzEncoder::new(out, 1);
                write(&mut encoder)?;
                encoder.finish()
            }
            Self::Zstd => {
                let mut encoder = zstd::Encoder::new(out, 3).map_err(Error::writing(path))?;
                encoder.include_checksum(true).map_err(Error::writing(path))?;
                write(&mut encoder)?;
                encoder.finish()
            }
        };
        finished.map(drop).map_err(Error::writing(path))
    }
}
