//! Named tensors and settings in one safetensors file: the container of a saved model.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use ndarray::{Array, Array1, ArrayD, ArrayView, Dimension};
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::error::{Error, Result};

/// safetensors keeps its metadata in a hash map, so only a single key gives stable bytes.
const METADATA_KEY: &str = "lexmap";
/// The header may have 100 MB in all, so a longer value is kept as a tensor of its JSON's bytes.
const LONGEST_IN_HEADER: usize = if cfg!(test) { 100 } else { 8 << 20 };

#[derive(Default)]
pub struct Store {
    path: PathBuf,
    /// The version of the layout, in a store that was read.
    pub format: u32,
    tensors: BTreeMap<String, ArrayD<f32>>,
    values: BTreeMap<String, Value>,
}

#[derive(Serialize, Deserialize)]
struct Metadata {
    format: u32,
    /// Lets the loaders trust that shapes fit together as they did when saved.
    #[serde(default)]
    checksum: String,
    #[serde(flatten)]
    values: BTreeMap<String, Value>,
}

impl Store {
    pub fn put<D: Dimension>(&mut self, name: &str, tensor: ArrayView<f32, D>) {
        self.tensors.insert(name.into(), tensor.as_standard_layout().into_owned().into_dyn());
    }

    /// For rows that are too many for the header. Tensors hold only f32, so they keep the bits.
    pub fn put_rows(&mut self, name: &str, rows: impl Iterator<Item = u32>) {
        self.put(name, rows.map(f32::from_bits).collect::<Array1<f32>>().view());
    }

    pub fn put_value(&mut self, name: &str, value: &impl Serialize) {
        self.values.insert(name.into(), serde_json::to_value(value).unwrap_or_default());
    }

    pub fn has(&self, name: &str) -> bool {
        self.tensors.contains_key(name) || self.values.contains_key(name)
    }

    pub fn get<D: Dimension>(&self, name: &str) -> Result<Array<f32, D>> {
        let tensor = self.tensors.get(name).and_then(|t| t.clone().into_dimensionality().ok());
        tensor.ok_or_else(|| damaged(&self.path, &format!("tensor `{name}` is missing")))
    }

    pub fn get_rows(&self, name: &str) -> Result<Vec<u32>> {
        let bits: Array1<f32> = self.get(name)?;
        Ok(bits.iter().map(|bits| bits.to_bits()).collect())
    }

    pub fn get_value<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        T::deserialize(self.values.get(name).unwrap_or(&Value::Null))
            .map_err(|error| damaged(&self.path, &format!("`{name}`: {error}")))
    }

    pub fn value_mut(&mut self, name: &str) -> Option<&mut Value> {
        self.values.get_mut(name)
    }

    pub fn error(&self, message: &str) -> Error {
        Error::in_file(&self.path, message)
    }

    pub fn checksum(&self) -> String {
        let mut hasher = blake3::Hasher::new();
        for (name, value) in &self.values {
            hasher.update(format!("{name}={value};").as_bytes());
        }
        for (name, tensor) in &self.tensors {
            hasher.update(format!("{name}{:?}", tensor.shape()).as_bytes());
            hasher.update(bytes(tensor));
        }
        hasher.finalize().to_hex().to_string()
    }

    /// `format` is the version of the layout, which is the caller's to define.
    pub fn to_bytes(&self, format: u32) -> Result<Vec<u8>> {
        let failed = |error: &dyn std::error::Error| {
            Error::invalid(format!("the model cannot be saved: {error}"))
        };
        let mut views = Vec::new();
        for (name, tensor) in &self.tensors {
            let view = TensorView::new(Dtype::F32, tensor.shape().to_vec(), bytes(tensor));
            views.push((name, view.map_err(|error| failed(&error))?));
        }
        let texts: Vec<_> = self.values.iter().map(|value| (value, value.1.to_string())).collect();
        let mut values = BTreeMap::new();
        for ((name, value), text) in &texts {
            if text.len() > LONGEST_IN_HEADER && !self.tensors.contains_key(*name) {
                let view = TensorView::new(Dtype::U8, vec![text.len()], text.as_bytes());
                views.push((name, view.map_err(|error| failed(&error))?));
            } else {
                values.insert((*name).clone(), (*value).clone());
            }
        }
        let metadata = Metadata { format, checksum: self.checksum(), values };
        let metadata = serde_json::to_string(&metadata).map_err(|error| failed(&error))?;
        safetensors::serialize(views, Some(HashMap::from([(METADATA_KEY.into(), metadata)])))
            .map_err(|error| failed(&error))
    }

    pub fn read(path: &Path, newest: u32) -> Result<Self> {
        Self::from_bytes(&std::fs::read(path).map_err(Error::reading(path))?, path, newest)
    }

    /// `path` names the bytes in errors. A format after `newest` is refused.
    pub fn from_bytes(file: &[u8], path: &Path, newest: u32) -> Result<Self> {
        let broken = |error: safetensors::SafeTensorError| damaged(path, &error.to_string());
        let (_, header) = SafeTensors::read_metadata(file).map_err(broken)?;
        let metadata: Metadata = (header.metadata().as_ref())
            .and_then(|map| serde_json::from_str(map.get(METADATA_KEY)?).ok())
            .ok_or_else(|| damaged(path, "it has no lexmap metadata"))?;
        if metadata.format > newest {
            let message = format!(
                "the model has format {}, and this lexmap reads up to {newest}; upgrade lexmap",
                metadata.format
            );
            return Err(Error::in_file(path, message));
        }
        let mut store = Self {
            path: path.into(),
            format: metadata.format,
            values: metadata.values,
            ..Self::default()
        };
        for (name, view) in SafeTensors::deserialize(file).map_err(broken)?.tensors() {
            if view.dtype() == Dtype::U8 {
                store.values.insert(name, serde_json::from_slice(view.data()).unwrap_or_default());
                continue;
            }
            let values = view.data().as_chunks().0.iter().map(|&b| f32::from_le_bytes(b));
            let tensor = ArrayD::from_shape_vec(view.shape(), values.collect())
                .map_err(|_| damaged(path, &format!("tensor `{name}` is not f32")))?;
            store.tensors.insert(name, tensor);
        }
        if store.checksum() != metadata.checksum {
            return Err(damaged(path, "its checksum does not match"));
        }
        Ok(store)
    }
}

fn bytes(tensor: &ArrayD<f32>) -> &[u8] {
    bytemuck::cast_slice(tensor.as_slice().unwrap_or_default())
}

fn damaged(path: &Path, reason: &str) -> Error {
    Error::in_file(path, format!("the model is damaged ({reason}); run its config.yaml again"))
}

#[cfg(test)]
mod tests {
    use ndarray::{Ix2, array};

    use super::*;

    fn store() -> Store {
        let mut store = Store::default();
        store.put("matrix", array![[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]].t());
        store.put("empty", ndarray::Array2::zeros((0, 3)).view());
        store.put_value("settings", &serde_json::json!({ "rate": 0.1 + 0.2, "name": "é" }));
        store.put_value("long", &["a value that has no room in the header"; 3]);
        store
    }

    fn read(bytes: &[u8]) -> Result<Store, String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        Store::read(file.path(), 1).map_err(|error| error.to_string())
    }

    fn complaint(bytes: &[u8]) -> String {
        read(bytes).err().expect("the file is refused")
    }

    #[test]
    fn tensors_and_values_survive_a_file() {
        let loaded = read(&store().to_bytes(1).unwrap()).unwrap();
        assert_eq!(loaded.to_bytes(1).unwrap(), store().to_bytes(1).unwrap());
        assert_eq!(loaded.get("matrix").unwrap(), array![[1.0, 4.0], [2.0, 5.0], [3.0, 6.0]]);
        assert!(loaded.get::<Ix2>("other").unwrap_err().to_string().contains("`other` is missing"));
    }

    #[test]
    fn a_cut_or_altered_file_is_called_damaged() {
        let bytes = store().to_bytes(1).unwrap();
        for place in 0..bytes.len() {
            assert!(complaint(&bytes[..place]).contains("damaged"));
            let mut altered = bytes.clone();
            altered[place] ^= 1;
            match read(&altered) {
                // Such as a change in a number's seventeenth digit.
                Ok(same) => assert_eq!(same.to_bytes(1).unwrap(), bytes),
                Err(message) => assert!(message.contains("damaged"), "{message}"),
            }
        }
    }

    #[test]
    fn a_newer_format_asks_for_an_upgrade() {
        let mut bytes = store().to_bytes(1).unwrap();
        let key = br#"format\":"#;
        let place = bytes.windows(key.len()).position(|window| window == key).unwrap();
        bytes[place + key.len()] += 1;
        assert!(complaint(&bytes).contains("upgrade lexmap"));
    }
}
