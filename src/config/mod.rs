//! From YAML, as people type it, to validated plans.

mod axes;
mod build;
mod conform;
mod corpus;
mod edit;
mod emit;
mod fault;
mod many;
mod moved;
mod plan;
mod schema;
mod shared;
mod trials;
mod tune;
mod yaml;

pub(crate) use corpus::CorpusPlan;
pub(crate) use many::{Sweep, SweepCell};
pub(crate) use plan::{
    DictionaryPlan, EvidencePlan, Files, Plan, Recorded, RerankPlan, Saving, Shared, SpacePlan,
};
pub(crate) use schema::json_schema;
pub(crate) use tune::{Tune, TuneMetric};

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use edit::Change;
use fault::{Checked, ConfigPath, Fault, below, place};
use lexmap_core::error::{Error, Result, ensure, require};
use lexmap_core::limits::{MAX_CONFIG_BYTES, MAX_CONFIG_DEPTH};
use lexmap_io::input::read_text;
use lexmap_io::paths::{is_standard, relative};
use serde_json::{Value, json};

/// The settings of an experiment. They are checked when it is run.
#[derive(Debug, Clone)]
pub struct Config {
    file: Option<PathBuf>,
    text: Arc<str>,
    /// What the text's paths are relative to.
    folder: PathBuf,
    /// The text's settings, with the overrides made.
    tree: Value,
    /// Where each override came from, oldest first.
    overrides: Vec<(ConfigPath, Source)>,
    force: bool,
}

#[derive(Debug, Clone)]
enum Source {
    /// As typed.
    Argument(String),
    /// Another part of the config, such as an axis of its sweep.
    Config(ConfigPath),
}

impl Config {
    /// Reads a YAML or JSON file. Paths in it are relative to its folder.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let text = read_text(path, MAX_CONFIG_BYTES)?;
        let is_stream = !path.is_file() || path.starts_with("/dev");
        let folder = path.parent().filter(|_| !is_stream).unwrap_or(Path::new(""));
        Self::new(&text, folder, Some(path))
    }

    /// Parses YAML or JSON. Paths in it are relative to `folder`.
    pub fn parse(text: &str, folder: impl AsRef<Path>) -> Result<Self> {
        let fits = text.len() as u64 <= MAX_CONFIG_BYTES;
        ensure!(fits, "a config may have at most {MAX_CONFIG_BYTES} bytes");
        Self::new(text.trim_start_matches('\u{feff}'), folder.as_ref(), None)
    }

    fn new(text: &str, folder: &Path, file: Option<&Path>) -> Result<Self> {
        let name = file.unwrap_or(Path::new("config"));
        let mut tree = yaml::parse(text)
            .map_err(|yaml::Syntax { line, message }| Error::at_line(name, line, message))?;
        if !tree.is_object() {
            let message = "this is not a config, which has lines such as `source: en.vec`; \
                           `lexmap init` writes one to start from";
            return Err(Error::in_file(name, message));
        }
        edit::expand(&mut tree, &[]);
        let (file, mut folder) = (file.map(Path::to_owned), real_folder(folder)?);
        if let Some(file) = &file {
            moved::follow(&mut tree, file, &folder);
            if let Some(base) = moved::follow_sweep(&mut tree, &folder) {
                folder = real_folder(&base)?;
            }
        }
        Ok(Self { file, text: text.into(), folder, tree, overrides: Vec::new(), force: false })
    }

    /// Overrides a dotted key, such as `mapping.components`, with a value written in YAML.
    ///
    /// A key that was swept or tuned then has this one value. A path given this way is relative
    /// to the working folder.
    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        let argument = format!("--set {key}={value}");
        let parts = key.trim().split('.');
        let usable =
            parts.clone().count() <= MAX_CONFIG_DEPTH && parts.clone().all(|p| !p.is_empty());
        ensure!(usable, "{argument}: the key must look like `mapping.components`");
        let value = match yaml::parse(value) {
            Ok(value) => value,
            Err(syntax) => return Err(Error::invalid(format!("{argument}: {}", syntax.message))),
        };
        let change = Change::new(key.trim(), value);
        edit::pin(&mut self.tree, &change);
        self.change(vec![(change, Source::Argument(argument))]);
        Ok(())
    }

    /// Overrides `output`, with no YAML in between to misread the name.
    pub fn set_output(&mut self, folder: impl AsRef<Path>) {
        let folder = folder.as_ref().to_string_lossy();
        let argument = Source::Argument(format!("--out {folder}"));
        self.change(vec![(Change::new("output", json!(folder)), argument)]);
    }

    /// Lets the run replace tables in its folder that have been edited, and a run of another
    /// config that has the same default folder, as `--force` does.
    pub fn set_force(&mut self, force: bool) {
        self.force = force;
    }

    fn change(&mut self, changes: Vec<(Change, Source)>) {
        let (changes, sources): (Vec<Change>, Vec<Source>) = changes.into_iter().unzip();
        edit::apply(&mut self.tree, &changes);
        self.overrides.extend(changes.into_iter().map(|change| change.place).zip(sources));
    }

    /// The one run that this config describes, with absolute paths.
    pub(crate) fn plan(&self) -> Result<Plan> {
        let mut plan = self.checked_plan().map_err(|fault| self.locate(fault))?;
        for (key, path) in plan.inputs().filter(|input| !is_standard(input.1)) {
            *path = self.absolute(key, path)?;
        }
        let is_default = plan.output.is_none();
        let folder = self.output(plan.output.as_deref())?;
        let file = self.file.as_ref().filter(|file| is_default && file.is_file());
        let owner = file.and_then(|file| relative(&folder, &file.canonicalize().ok()?));
        plan.saving = Saving {
            force: self.force,
            owner: owner.map(|config| (folder.clone(), config)),
            cell: None,
        };
        plan.output = Some(folder);
        Ok(plan)
    }

    fn checked_plan(&self) -> Checked<Plan> {
        require!(!self.has("sweep"), "sweep", "makes this many runs; start it with `lexmap sweep`");
        require!(
            !self.has("sources"),
            "sources",
            "makes this many runs; start it with `lexmap run`"
        );
        let mut tree = self.tree.clone();
        if let Some(block) = tree.as_object_mut() {
            block.retain(|key, _| key != "sweep" && key != "sources");
        }
        let plan = Plan::from_tree(tree)?;
        plan.tune.iter().try_for_each(|tune| tune.check(&plan))?;
        Ok(plan)
    }

    pub(crate) fn has(&self, key: &str) -> bool {
        !self.tree[key].is_null()
    }

    fn output(&self, given: Option<&Path>) -> Result<PathBuf> {
        let stem = self.file.as_deref().and_then(Path::file_stem).unwrap_or("run".as_ref());
        match given {
            Some(path) => self.absolute("output", path),
            None => Ok(real_folder(Path::new(""))?.join("runs").join(stem)),
        }
    }

    fn absolute(&self, key: &str, path: &Path) -> Result<PathBuf> {
        if let (Ok(rest), Some(home)) = (path.strip_prefix("~"), dirs::home_dir()) {
            return Ok(home.join(rest));
        }
        let mut whole = match self.source_of(place(key)) {
            Source::Argument(_) => real_folder(Path::new(""))?,
            Source::Config(_) => self.folder.clone(),
        };
        // The folder has no links in it, so a leading `..` is its parent.
        let mut parts = path.components().filter(|part| *part != Component::CurDir).peekable();
        while parts.next_if_eq(&Component::ParentDir).is_some() {
            whole.pop();
        }
        whole.extend(parts);
        Ok(whole)
    }

    /// Follows the overrides back to where a value was typed.
    fn source_of(&self, mut place: ConfigPath) -> Source {
        for (changed, source) in self.overrides.iter().rev() {
            let shared = changed.len().min(place.len());
            if shared > 0 && changed[..shared] == place[..shared] {
                match source {
                    Source::Argument(_) => return source.clone(),
                    Source::Config(origin) => place = [origin, &place[shared..]].concat(),
                }
            }
        }
        Source::Config(place)
    }

    fn locate(&self, Fault { place, message }: Fault) -> Error {
        match self.source_of(place) {
            Source::Argument(argument) => Error::invalid(format!("{argument}: {message}")),
            Source::Config(place) => Error::at_line(
                self.file.as_deref().unwrap_or(Path::new("config")),
                yaml::line_of(&self.text, &place),
                message,
            ),
        }
    }
}

fn real_folder(folder: &Path) -> Result<PathBuf> {
    let folder = Path::new(".").join(folder);
    // On Windows a canonical path has a prefix that other programs refuse.
    let real = folder.canonicalize().ok().filter(|_| cfg!(unix));
    real.map_or_else(|| std::path::absolute(&folder), Ok).map_err(Error::reading(&folder))
}
