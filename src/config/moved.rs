//! The config.yaml of a run whose folder has been moved or copied.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::io::paths::{file_of, relative};

/// Points `output` at the folder that the config is in now, so that the original run is left
/// alone, and finds the inputs that have moved along with it.
pub(super) fn follow(tree: &mut Value, file: &Path, folder: &Path) {
    let is_saved = !tree["recorded"].is_null() && file.ends_with("config.yaml");
    let before = tree["output"].as_str().map(PathBuf::from).filter(|path| path.is_absolute());
    let Some(before) = before.filter(|_| is_saved && folder.join("results.json").is_file()) else {
        return;
    };
    tree["output"] = json!(folder.to_string_lossy());
    for key in ["source", "target", "dictionary"] {
        let values = tree.get_mut(key).and_then(Value::as_object_mut).into_iter().flatten();
        let paths = values.flat_map(|(_, value)| match value {
            Value::Array(list) => &mut list[..],
            value => std::slice::from_mut(value),
        });
        for value in paths {
            let lost = value.as_str().map(Path::new);
            let lost = lost.filter(|path| path.is_absolute() && file_of(path).is_none());
            let way = lost.and_then(|path| relative(&before, path));
            if let Some(way) = way.filter(|way| file_of(&folder.join(way)).is_some()) {
                *value = json!(way.to_string_lossy());
            }
        }
    }
}
