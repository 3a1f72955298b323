//! Configs that stand for many runs: a sweep, or several source languages.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use lexmap_core::error::{Result, require};
use lexmap_core::limits::MAX_SWEEP_CELLS;
use lexmap_io::paths::{file_of, relative};
use serde_json::{Value, json};

use super::axes::{self, Axis};
use super::edit::{self, Change};
use super::{Checked, Config, Fault, Plan, Source, below, emit, place, real_folder};

pub(crate) struct Sweep {
    /// The names of the axes.
    pub keys: Vec<String>,
    /// No two have the same plan.
    pub cells: Vec<SweepCell>,
    pub output: PathBuf,
    /// The config with its overrides made, as it is saved in `output`.
    saved: Value,
    /// What the paths in `saved` are relative to.
    folder: PathBuf,
}

impl Sweep {
    /// A config that repeats the sweep from within its folder, which must exist by now.
    pub fn to_yaml(&self) -> String {
        let mut tree = self.saved.clone();
        let way = relative(&self.output, &self.folder).unwrap_or_else(|| self.folder.clone());
        let way = Some(way.to_string_lossy()).filter(|way| !way.is_empty()).unwrap_or(".".into());
        tree["recorded"] = json!({ "version": env!("CARGO_PKG_VERSION"), "folder": way });
        emit::to_yaml(&tree)
    }
}

pub(crate) struct SweepCell {
    /// For each axis; empty where its key does not apply to the cell's method.
    pub labels: Vec<String>,
    /// Its `output` is the sweep's.
    pub plan: Plan,
}

impl Config {
    pub(crate) fn sweep(&self) -> Result<Sweep> {
        let axes = self.axes().map_err(|fault| self.locate(fault))?;
        let mut base = self.clone();
        base.tree["sweep"].take();
        base.tree["recorded"].take();
        let (mut cells, mut seen) = (Vec::new(), HashSet::new());
        for number in 0..axes::size(&axes) {
            let cell = base.cell(&axes, &axes::combination(&axes, number))?;
            if seen.insert(blake3::hash(format!("{:?}", cell.plan).as_bytes())) {
                cells.push(cell);
            }
        }
        let output = cells[0].plan.output.clone().unwrap_or_default();
        let keys = axes.into_iter().map(|axis| axis.name).collect();
        Ok(Sweep { keys, saved: self.to_save(&cells)?, cells, output, folder: self.folder.clone() })
    }

    /// The tree without `output`. Paths that came as arguments are made absolute, since they are
    /// relative to the working folder and not to the config's.
    fn to_save(&self, cells: &[SweepCell]) -> Result<Value> {
        let (mut tree, working) = (self.tree.clone(), real_folder(Path::new(""))?);
        if working != self.folder {
            let mut paths = HashSet::new();
            for cell in cells {
                paths.extend(cell.plan.clone().inputs().map(|input| input.1.clone()));
            }
            let files = paths.iter().filter_map(|path| file_of(path)).collect();
            for (place, _) in &self.overrides {
                let value = place.iter().try_fold(&mut tree, |value, key| value.get_mut(key));
                value.into_iter().for_each(|value| anchor(value, &working, &files));
            }
        }
        tree.as_object_mut().map(|block| block.shift_remove("output"));
        Ok(tree)
    }

    fn axes(&self) -> Checked<Vec<Axis>> {
        require!(!self.has("sources"), "sources", "cannot be swept; list the pairs under `sweep:`");
        let block = self.tree["sweep"].as_object().cloned().unwrap_or_default();
        require!(
            !block.is_empty(),
            "sweep",
            "must list values to try, as in `sweep: {{seed: [0, 1, 2]}}`; for one \
             experiment use `lexmap run`"
        );
        let axes = axes::read(&block, &place("sweep"), 10)?;
        require!(
            axes::size(&axes) <= MAX_SWEEP_CELLS,
            "sweep",
            "has more than {MAX_SWEEP_CELLS} combinations; shorten its lists"
        );
        for axis in &axes {
            let labels = axis.options.iter().filter_map(|option| option.get("label"));
            if labels.clone().count() != labels.map(label).collect::<HashSet<_>>().len() {
                return Err(Fault::about(&axis.place, "has the same `label` twice; change one"));
            }
            if (0..axis.options.len()).any(|option| axis.settings(option).contains_key("output")) {
                let message = "`output` cannot be swept; each cell gets a folder inside it";
                return Err(Fault::new(&axis.place, message));
            }
        }
        Ok(axes)
    }

    fn cell(&self, axes: &[Axis], options: &[usize]) -> Result<SweepCell> {
        let mut changes = Vec::new();
        for (axis, &option) in axes.iter().zip(options) {
            for (key, value) in axis.settings(option) {
                let mut origin = below(&axis.place, option);
                origin.extend((!axis.is_key()).then(|| key.clone()));
                changes.push((Change::new(&key, value), Source::Config(origin)));
            }
        }
        let made: Vec<Change> = changes.iter().map(|change| change.0.clone()).collect();
        let label = |(axis, &option): (&Axis, &usize)| match &axis.options[option] {
            _ if edit::is_dropped(&axis.name, &made) => String::new(),
            value => label(value.get("label").unwrap_or(value)),
        };
        let mut config = self.clone();
        config.change(changes);
        Ok(SweepCell {
            labels: axes.iter().zip(options).map(label).collect(),
            plan: config.plan()?,
        })
    }

    /// A plan for each of `sources`, if the config has them.
    pub(crate) fn languages(&self) -> Result<Option<Vec<(String, Plan)>>> {
        if !self.has("sources") {
            return Ok(None);
        }
        let configs = self.language_configs().map_err(|fault| self.locate(fault))?;
        let plan = |(name, config): (String, Self)| {
            let mut plan = config.plan()?;
            plan.keep_target = true;
            plan.source.name = Some(name.clone());
            plan.output = plan.output.map(|folder| folder.join(&name));
            Ok((name, plan))
        };
        configs.into_iter().map(plan).collect::<Result<_>>().map(Some)
    }

    fn language_configs(&self) -> Checked<Vec<(String, Self)>> {
        for key in ["source", "dictionary"] {
            require!(
                !self.has(key),
                "{key}",
                "cannot stand beside `sources`; give it per language"
            );
        }
        require!(
            !self.has("corpus"),
            "corpus",
            "joins two languages, so it cannot stand beside `sources`; write a config for each"
        );
        let is_reversed = self.tree["reverse"] == true;
        require!(!is_reversed, "reverse", "cannot stand beside `sources`, which share one target");
        let languages = self.tree["sources"].as_object().cloned().unwrap_or_default();
        require!(
            !languages.is_empty(),
            "sources",
            "must name languages, as in `de: {{path: de.vec, dictionary: de-en.tsv}}`"
        );
        let config = |(name, mut space): (String, Value)| {
            let at = below(&place("sources"), &name);
            if name.starts_with('.') || Path::new(&name).file_name() != Some(name.as_ref()) {
                return Err(Fault::about(&at, "names a folder, so it must be plain, such as `de`"));
            }
            let pairs = space.as_object_mut().and_then(|space| space.shift_remove("dictionary"));
            let pairs = pairs.ok_or_else(|| Fault::about(&at, "needs a `dictionary`"))?;
            let mut config = self.clone();
            config.tree["sources"].take();
            config.change(vec![
                (Change::new("dictionary", pairs), Source::Config(below(&at, "dictionary"))),
                (Change::new("source", space), Source::Config(at)),
            ]);
            Ok((name, config))
        };
        languages.into_iter().map(config).collect()
    }
}

/// Puts `folder` before each text that names one of the `files` from there.
fn anchor(value: &mut Value, folder: &Path, files: &HashSet<PathBuf>) {
    match value {
        Value::String(text)
            if file_of(&folder.join(&*text)).is_some_and(|f| files.contains(&f)) =>
        {
            *text = folder.join(&*text).to_string_lossy().into_owned();
        }
        Value::Array(items) => items.iter_mut().for_each(|item| anchor(item, folder, files)),
        Value::Object(block) => block.values_mut().for_each(|item| anchor(item, folder, files)),
        _ => {}
    }
}

/// A value as it might be typed, without quotes.
fn label(value: &Value) -> String {
    let joined = |parts: Vec<String>| parts.join(", ");
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => format!("[{}]", joined(items.iter().map(label).collect())),
        Value::Object(block) => {
            let entry = |(key, value)| format!("{key}: {}", label(value));
            format!("{{{}}}", joined(block.iter().map(entry).collect()))
        }
        _ => value.to_string(),
    }
}
