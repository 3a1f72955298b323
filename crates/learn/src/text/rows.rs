//! What a text adds to one side's space: the words that its file lacks, and capitals.

use hashbrown::HashMap;
use lexmap_core::error::Result;
use lexmap_core::store::Store;
use lexmap_core::vocabulary::Vocabulary;
use lexmap_linalg as linalg;
use ndarray::{Array2, ArrayView2, Axis};
use serde::{Deserialize, Serialize};

use crate::space::Space;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct TextRows {
    /// The rows of the file that the text writes with capitals.
    pub respelled: Vec<(u32, String)>,
    /// They follow the file's words.
    pub words: Vec<String>,
    dimension: usize,
    /// A signed byte for each element of their vectors, since only the directions count.
    #[serde(skip)]
    bytes: Vec<u8>,
}

impl TextRows {
    pub fn set_vectors(&mut self, vectors: ArrayView2<f32>) {
        self.dimension = vectors.ncols();
        self.bytes.clear();
        for vector in vectors.rows() {
            let scale = 127.0 / vector.fold(f32::MIN_POSITIVE, |most, value| most.max(value.abs()));
            self.bytes.extend(vector.iter().map(|value| (value * scale).round() as i8 as u8));
        }
    }

    /// The words of the `file`, if there is one, and then those of the text.
    pub fn vocabulary(&self, file: Option<&Vocabulary>) -> Vocabulary {
        let respelled: HashMap<u32, &str> =
            self.respelled.iter().map(|(row, word)| (*row, &**word)).collect();
        let own = (0..).zip(file.into_iter().flat_map(Vocabulary::iter));
        let own = own.map(|(row, word)| *respelled.get(&row).unwrap_or(&word));
        Vocabulary::from_words(own.chain(self.words.iter().map(String::as_str)))
    }

    /// Adds these rows to the normalised vectors of the `file`.
    pub fn extend(&self, file: Option<Space>) -> Space {
        let vocabulary = self.vocabulary(file.as_ref().map(|space| &*space.vocabulary)).into();
        let element = |(row, column): (usize, usize)| {
            f32::from(self.bytes[row * self.dimension + column] as i8)
        };
        let mut vectors = Array2::from_shape_fn((self.words.len(), self.dimension), element);
        linalg::unit_rows(&mut vectors);
        if let Some(file) = file {
            let mut all = file.vectors.into_owned();
            all.append(Axis(0), vectors.view()).ok();
            vectors = all;
        }
        Space { vocabulary, vectors: vectors.into() }
    }

    pub fn hash(&self) -> String {
        let mut store = Store::default();
        self.save(&mut store, "rows");
        store.checksum()
    }

    pub fn save(&self, store: &mut Store, name: &str) {
        store.put_value(name, self);
        let packed =
            |four: &[u8]| u32::from_le_bytes(std::array::from_fn(|n| *four.get(n).unwrap_or(&0)));
        store.put_rows(&format!("{name}.vectors"), self.bytes.chunks(4).map(packed));
    }

    pub fn load(store: &Store, name: &str) -> Result<Option<Self>> {
        let Some(rows): Option<Self> = store.get_value(name)? else { return Ok(None) };
        let packed = store.get_rows(&format!("{name}.vectors"))?;
        let bytes: Vec<u8> = packed.into_iter().flat_map(u32::to_le_bytes).collect();
        if bytes.len() < rows.words.len().saturating_mul(rows.dimension) {
            return Err(store.error("it lacks the vectors of its text; run the config again"));
        }
        Ok(Some(Self { bytes, ..rows }))
    }
}
