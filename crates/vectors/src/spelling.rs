//! The bytes of a word as text: in the encoding that was named, or else in UTF-8.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};
use lexmap_core::error::{Result, ensure};
use lexmap_core::origin::{Repairs, quoted};

use crate::ReadOptions;

/// Decodes the words of one file, and keeps count of how well that went.
#[derive(Clone, Default)]
pub(crate) struct Decoder {
    /// None if UTF-8 is only assumed.
    named: Option<&'static Encoding>,
    words: usize,
    /// Words beyond ASCII that are sound.
    sound: usize,
    broken: usize,
    /// Those of the broken words that are not merely cut inside their last character.
    foreign: usize,
    first_foreign: Option<String>,
}

impl Decoder {
    pub fn new(named: Option<&'static Encoding>) -> Self {
        Self { named, ..Self::default() }
    }

    /// For words that stand between the numbers of a file, whose separators are ASCII.
    pub fn of(options: &ReadOptions) -> Result<Self> {
        let named = options.named_encoding()?;
        if let Some(encoding) = named {
            ensure!(
                encoding.is_ascii_compatible(),
                "`encoding`: vectors cannot be read in {}; save the file as UTF-8",
                encoding.name()
            );
        }
        Ok(Self::new(named))
    }

    /// The word, and whether U+FFFD had to stand for some of it.
    pub fn decode<'a>(&self, word: &'a [u8]) -> (Cow<'a, str>, bool) {
        self.named.unwrap_or(UTF_8).decode_without_bom_handling(word)
    }

    /// As [`Self::decode`], for a word that is being added.
    pub fn take<'a>(&mut self, bytes: &'a [u8], repairs: &mut Repairs) -> Cow<'a, str> {
        let (word, broken) = self.decode(bytes);
        self.words += 1;
        if !broken {
            self.sound += usize::from(!bytes.is_ascii());
            return word;
        }
        let name = self.named.unwrap_or(UTF_8).name();
        repairs.note(&format!("words with broken {name}, mended"), || quoted(&word));
        self.broken += 1;
        if str::from_utf8(bytes).is_err_and(|error| error.error_len().is_some()) {
            self.foreign += 1;
            self.first_foreign.get_or_insert_with(|| quoted(&word));
        }
        word
    }

    /// Fails if the words are largely not UTF-8, and gives advice if only some are not.
    pub fn verdict(&self) -> Result<Option<String>, String> {
        const HOW: &str = "name it with `encoding`, such as windows-1252, gbk or shift_jis";
        if self.named.is_some() || self.broken == 0 {
            return Ok(None);
        }
        // In Latin-1 most words are ASCII, so the measure is the other words beyond ASCII.
        let largely = self.foreign > self.sound.max(1) && 100 * self.foreign >= self.words;
        match self.first_foreign.as_ref().filter(|_| largely) {
            Some(example) => Err(format!(
                "{} of its {} words are not UTF-8, such as {example}; find out the file's encoding \
                 and {HOW}, or name utf-8 to read the words garbled",
                self.broken, self.words
            )),
            None => Ok(Some(format!("if the file is in an encoding other than UTF-8, {HOW}"))),
        }
    }
}
