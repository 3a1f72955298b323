//! The config.yaml of a run or a sweep, whose folder may have been moved or copied.

use std::path::{Path, PathBuf};

use lexmap_io::paths::{file_of, relative};
use serde_json::{Value, json};

/// Points `output` at the folder that the config is in now, so that the original run is left
/// alone, and finds the inputs that have moved along with it.
pub(super) fn follow(tree: &mut Value, file: &Path, folder: &Path) {
    let is_saved = !tree["recorded"].is_null() && file.ends_with("config.yaml");
    let before = tree["output"].as_str().map(PathBuf::from).filter(|path| path.is_absolute());
    let Some(before) = before.filter(|_| is_saved && folder.join("results.json").is_file()) else {
        return;
    };
    tree["output"] = json!(folder.to_string_lossy());
    for key in ["source", "target", "corpus", "dictionary", "evaluation", "rerank"] {
        tree.get_mut(key).into_iter().for_each(|block| find_again(block, &before, folder));
    }
}

/// Points each path that leads nowhere at the file that lies in the same direction from `folder`.
fn find_again(value: &mut Value, before: &Path, folder: &Path) {
    match value {
        Value::Array(list) => list.iter_mut().for_each(|value| find_again(value, before, folder)),
        Value::Object(block) => {
            block.values_mut().for_each(|value| find_again(value, before, folder))
        }
        _ => {
            let lost = value.as_str().map(Path::new);
            let lost = lost.filter(|path| path.is_absolute() && !is_there(path));
            let way = lost.and_then(|path| relative(before, path));
            if let Some(way) = way.filter(|way| is_there(&folder.join(way))) {
                *value = json!(way.to_string_lossy());
            }
        }
    }
}

/// For a sweep's saved config, points `output` at the folder that it is in, and gives the folder
/// that its other paths are relative to. Those stay as they were typed, since they name the cells.
pub(super) fn follow_sweep(tree: &mut Value, folder: &Path) -> Option<PathBuf> {
    let base = folder.join(tree["recorded"]["folder"].as_str()?);
    tree["output"] = json!(folder.to_string_lossy());
    Some(base)
}

fn is_there(path: &Path) -> bool {
    path.is_dir() || file_of(path).is_some()
}
