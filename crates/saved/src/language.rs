//! Finding one side's vectors, making sure they are the run's, and mapping them once.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use lexmap_core::error::{Error, Result, ensure};
use lexmap_core::parallel;
use lexmap_core::progress::Progress;
use lexmap_core::store::Store;
use lexmap_core::vocabulary::Vocabulary;
use lexmap_io::input::shards;
use lexmap_io::paths::file_of;
use lexmap_learn::space::{Mapped, Side, Space};
use lexmap_mapping::Projection;
use lexmap_search::Matrix;
use lexmap_vectors::{Embeddings, Format, ReadOptions, Subwords, UNNAMED_INDEX};
use ndarray::Array2;
use serde::{Deserialize, Serialize};

use crate::cache::{self, Cache};
use lexmap_model::ModelSide;

/// How far along the way to the shared space vectors are wanted.
#[derive(Clone, Copy)]
pub(crate) enum Stage {
    Normalized,
    Mapped,
}

/// One side of an opened run.
pub(crate) struct Language {
    pub saved: ModelSide,
    pub folder: PathBuf,
    given: Option<Vectors>,
    /// The hash of the vectors in use, once they are known to be acceptable.
    hash: Option<String>,
    /// The hash of what a translated text adds to them.
    text_hash: Option<String>,
    /// Kept, because calibration may follow and a pipe can be read only once.
    loaded: Option<(Space, Option<Arc<Subwords>>)>,
    /// The normalised vectors and the mapped ones, once they have been asked for.
    ready: [Option<Mapped>; 2],
}

/// What the cache knows of a file as it was at one time.
#[derive(Serialize, Deserialize)]
struct Listing {
    hash: String,
    words: Vec<String>,
}

impl Language {
    pub fn new(saved: ModelSide, folder: &Path) -> Self {
        let folder = folder.to_owned();
        let text_hash = saved.text.as_ref().map(|rows| rows.hash());
        Self {
            saved,
            folder,
            text_hash,
            given: None,
            hash: None,
            loaded: None,
            ready: [None, None],
        }
    }

    pub fn replace(&mut self, vectors: Vectors) {
        self.given = Some(vectors);
        (self.hash, self.loaded, self.ready) = (None, None, [None, None]);
    }

    /// The files that may hold the vectors, in the order they are tried.
    pub fn places(&self) -> Vec<PathBuf> {
        match &self.given {
            Some(Vectors::File(path)) => vec![path.clone()],
            Some(Vectors::Memory(_)) => Vec::new(),
            None if !self.saved.file.exists() => Vec::new(),
            None => {
                let relative = self.saved.relative_path.as_ref().map(|path| self.folder.join(path));
                let all = [self.saved.file.path.clone()].into_iter().chain(relative);
                let mut found: Vec<PathBuf> = all.filter(|path| stamp(path).is_some()).collect();
                found.dedup_by_key(|path| stamp(path));
                found
            }
        }
    }

    /// Changes with anything that the vectors of this stage depend on. Runs that share a side, as
    /// the cells of a sweep share their target, also share its entries in the cache.
    pub fn identity(&self, stage: Stage) -> String {
        self.identity_with(self.hash.as_deref().or(self.saved.hash.as_deref()), stage)
    }

    fn identity_with(&self, hash: Option<&str>, stage: Stage) -> String {
        let mut store = Store::default();
        self.saved.transform.normalizer.save(&mut store, "normalize");
        self.projection(stage).save(&mut store, "map");
        cache::key(&(hash, self.reading(), store.checksum()))
    }

    /// All that decides which vectors a file gives.
    fn reading(&self) -> impl Serialize {
        let ModelSide { file, words_hash, dimension, tables_as_plain_text, .. } = &self.saved;
        (file.settings(), words_hash, dimension, tables_as_plain_text, &self.text_hash)
    }

    fn projection(&self, stage: Stage) -> &Projection {
        match stage {
            Stage::Normalized => &Projection::Identity,
            Stage::Mapped => &self.saved.transform.projection,
        }
    }

    pub fn vectors(
        &mut self,
        stage: Stage,
        side: Side,
        cache: &Cache,
        progress: &dyn Progress,
    ) -> Result<Mapped> {
        if let Some(ready) = &self.ready[stage as usize] {
            return Ok(ready.clone());
        }
        let cached =
            self.places().iter().find_map(|path| self.cached(path, stage, cache, progress));
        let shared = match cached {
            Some(shared) => shared,
            None => {
                let shared =
                    Mapped::of(self.space(side, cache, progress)?, self.projection(stage))?;
                if self.places().iter().any(|path| stamp(path).is_some()) {
                    let bytes = bytemuck::cast_slice(shared.vectors.elements());
                    cache.put_blob(&self.identity(stage), bytes, progress);
                }
                shared
            }
        };
        Ok(self.ready[stage as usize].insert(shared).clone())
    }

    fn cached(
        &mut self,
        path: &Path,
        stage: Stage,
        cache: &Cache,
        progress: &dyn Progress,
    ) -> Option<Mapped> {
        let listing = cache.blob(&self.listing_key(path)?)?;
        let Listing { hash, words } = serde_json::from_slice(listing.bytes()).ok()?;
        let key = self.identity_with(Some(&hash), stage);
        let (vocabulary, blob) = parallel::join(
            || Vocabulary::from_words(words.iter().map(String::as_str)),
            || cache.blob(&key),
        );
        let dimension = blob.as_ref()?.as_ref().len().checked_div(vocabulary.len())?;
        let vectors = Matrix::new(blob?, dimension);
        self.accept(path, hash, progress).then(|| Mapped { vocabulary: vocabulary.into(), vectors })
    }

    fn listing_key(&self, path: &Path) -> Option<String> {
        let (file, size, modified) = stamp(path)?;
        let place = (file.to_string_lossy(), path.file_name()?.to_string_lossy());
        let modified = format!("{modified:?}");
        Some(cache::key(&(place, size, modified, self.reading())))
    }

    /// The normalised vectors, from the file itself.
    pub fn space(&mut self, side: Side, cache: &Cache, progress: &dyn Progress) -> Result<Space> {
        if let Some((space, _)) = &self.loaded {
            return Ok(space.clone());
        }
        if let Some(rows) = self.saved.text.as_ref().filter(|_| !self.saved.file.exists()) {
            ensure!(
                self.given.is_none(),
                "the run's {0} vectors come from its text; leave out --{0}",
                side.name()
            );
            return Ok(self.loaded.insert((rows.extend(None), None)).0.clone());
        }
        if let Some(Vectors::Memory(given)) = &self.given {
            let selected = given.select(self.saved.file.max_words, self.saved.file.lowercase)?;
            let name = format!("the {} vectors in memory", side.name());
            return self.take(selected, Path::new(&name), side, progress);
        }
        let mut first_error = None;
        let attempts: Vec<_> = self.places().iter().flat_map(|path| self.readings(path)).collect();
        for (path, options) in attempts {
            // Before reading, so that a change in the meantime is noticed next time.
            let key = self.listing_key(&path);
            let read = Embeddings::read(&path, &options, progress);
            match read.and_then(|embeddings| self.take(embeddings, &path, side, progress)) {
                Ok(space) => {
                    let words = space.vocabulary.iter().map(str::to_owned).collect();
                    let listing = Listing { hash: self.hash.clone().unwrap_or_default(), words };
                    if let (Some(key), Ok(bytes)) = (key, serde_json::to_vec(&listing)) {
                        cache.put_blob(&key, &bytes, progress);
                    }
                    return Ok(space);
                }
                Err(Error::Interrupted) => return Err(Error::Interrupted),
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        Err(first_error.unwrap_or_else(|| {
            let message = format!(
                "the run's {0} vectors are not here; say where they are with --{0}",
                side.name()
            );
            Error::in_file(&self.saved.file.path, message)
        }))
    }

    /// The ways to read a file, in the order they are tried. The run's hash of its words tells the
    /// right one, so words that are not UTF-8 need no refusal here.
    fn readings(&self, path: &Path) -> Vec<(PathBuf, ReadOptions)> {
        let planned = self.read_options(path);
        let mut utf8 = planned.clone();
        utf8.encoding = Some("utf-8".to_owned());

        // A copy of a file in another encoding may have been converted.
        let mut all = Vec::from_iter(planned.encoding.is_some().then_some(planned));
        all.push(utf8.clone());
        let is_text = utf8.words.is_none() && matches!(utf8.format, None | Some(Format::Text));
        if self.saved.tables_as_plain_text && is_text {
            utf8.format = Some(Format::Glove);
            all.push(utf8);
        }
        // A model that does not name its column of ids may have taken pandas's index.
        if self.saved.file.read_options().id_column.is_none()
            && path.extension().is_none_or(|end| end == "parquet")
        {
            let mut indexed = self.read_options(path);
            indexed.id_column = Some(UNNAMED_INDEX.to_owned());
            all.push(indexed);
        }
        // A pipe can be read only once.
        all.truncate(if stamp(path).is_some() { all.len() } else { 1 });
        all.into_iter().map(|options| (path.to_owned(), options)).collect()
    }

    /// A copy may be in another format, and a word list may have moved along with its matrix.
    fn read_options(&self, path: &Path) -> ReadOptions {
        let mut options = self.saved.file.read_options();
        let same_kind = path.extension() == self.saved.file.path.extension();
        options.format = options.format.filter(|_| same_kind);
        options.words = options.words.and_then(|list| {
            let beside = path.with_file_name(list.file_name()?);
            [list, beside].into_iter().find(|list| same_kind && list.exists())
        });
        options
    }

    fn take(
        &mut self,
        embeddings: Embeddings,
        path: &Path,
        side: Side,
        progress: &dyn Progress,
    ) -> Result<Space> {
        let hash = embeddings.origin.hash.clone().unwrap_or_default();
        let subwords = embeddings.subwords.clone();
        // A file with too few rows for the order is refused below, for its size.
        let last = self.saved.order.iter().max();
        let sorts = last.is_some_and(|&row| (row as usize) < embeddings.vocabulary.len());
        let embeddings = if sorts { embeddings.rows(&self.saved.order) } else { embeddings };
        let (vocabulary, mut vectors): (_, Array2<f32>) = embeddings.without_zero_rows();
        let (words, dimension, side) = (self.saved.words, self.saved.dimension, side.name());
        let fault = if vectors.dim() != (words, dimension) {
            let (found, width) = vectors.dim();
            format!("they have {found} words of {width} dimensions, not {words} of {dimension}")
        } else if vocabulary.hash() != self.saved.words_hash {
            "their words differ".to_owned()
        } else if self.saved.probes.as_ref().is_some_and(|probes| {
            probes.agree(&vocabulary, vectors.view(), &self.saved.transform.normalizer)
                == Some(false)
        }) {
            "the same words have other vectors".to_owned()
        } else if !self.accept(path, hash, progress) {
            "the file has changed".to_owned()
        } else {
            self.saved.transform.normalizer.apply(&mut vectors);
            let mut space = Space { vocabulary, vectors: vectors.into() };
            if let Some(rows) = &self.saved.text {
                space = rows.extend(Some(space));
            }
            return Ok(self.loaded.insert((space, subwords)).0.clone());
        };
        let message = format!(
            "these are not the {side} vectors that the run was trained on ({fault}); give the \
             original with --{side}, or run the config again"
        );
        Err(Error::in_file(path, message))
    }

    /// Whether vectors with the right words and this hash may be used. Only the user can vouch
    /// for another hash, by naming the file.
    fn accept(&mut self, path: &Path, hash: String, progress: &dyn Progress) -> bool {
        let differs = self.saved.hash.as_ref().is_some_and(|saved| *saved != hash);
        if differs && self.given.is_none() {
            return false;
        }
        if differs && self.hash.is_none() {
            progress.warn(&format!(
                "{}: the words and dimension are the run's, but the bytes differ; translations \
                 are right only if this is a copy of the vectors it was trained on",
                path.display()
            ));
        }
        self.hash = Some(hash);
        true
    }

    /// The n-grams, if the run asked for them. They are too large to cache, so this reads the file.
    pub fn subwords(
        &mut self,
        side: Side,
        cache: &Cache,
        progress: &dyn Progress,
    ) -> Result<Option<Arc<Subwords>>> {
        if !self.saved.file.subwords {
            return Ok(None);
        }
        self.space(side, cache, progress)?;
        Ok(self.loaded.as_ref().and_then(|(_, subwords)| subwords.clone()))
    }
}

/// The real place, size and modification time of a file, of the archive that it is in, or of a
/// folder's shards together.
fn stamp(path: &Path) -> Option<(PathBuf, u64, SystemTime)> {
    let (mut files, mut size, mut modified) = (shards(path), 0, SystemTime::UNIX_EPOCH);
    let place = if files.is_empty() { file_of(path)? } else { path.canonicalize().ok()? };
    // A folder's own time changes when a shard is renamed.
    files.push(place.clone());
    for file in files {
        let metadata = fs::metadata(file).ok()?;
        (size, modified) = (size + metadata.len(), modified.max(metadata.modified().ok()?));
    }
    Some((place, size, modified))
}

/// Where a side's vectors are, when they are not where the run recorded them.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Vectors {
    /// A file in any format that [`Embeddings::read`] takes.
    File(PathBuf),
    /// Vectors that are loaded already.
    Memory(Embeddings),
}
