//! Changing the tree: shorthands to their long form, and overrides by dotted key.

use lexmap_vectors::Format;
use serde_json::{Map, Value, json};

use super::conform::fold;
use super::fault::is_opaque;
use super::schema::{SHORTHANDS, SchemaNode};
use super::{ConfigPath, below};

/// One override.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Change {
    pub place: ConfigPath,
    pub value: Value,
}

impl Change {
    /// A shorthand changes only the key it stands for. A block replaces the whole block.
    pub fn new(key: &str, mut value: Value) -> Self {
        let mut place = super::place(key);
        place.extend(main_key(&place, &value).map(str::to_owned));
        expand(&mut value, &place);
        Self { place, value }
    }
}

fn main_key(place: &[String], value: &Value) -> Option<&'static str> {
    let is_single = value.is_string() || value.is_boolean() || value.is_number();
    let main = match place {
        [first, ..] if is_opaque(first) => None,
        [first, _] if first == "sources" => Some("path"),
        [first, _, ..] if first == "corpus" => None,
        [.., last] => SHORTHANDS.iter().find(|short| short.0 == last).map(|short| short.1),
        [] => None,
    };
    main.filter(|_| is_single)
}

pub(super) fn expand(value: &mut Value, place: &[String]) {
    if let Some(key) = main_key(place, value) {
        *value = json!({ key: value.take() });
    }
    if place == ["corpus"] && value.is_array() {
        *value = json!({ "parts": value.take() });
    }
    match (place.last().map(String::as_str), &mut *value) {
        (Some("parts"), Value::Array(parts)) => {
            for part in parts.iter_mut().filter(|part| part.is_string()) {
                *part = json!({ "path": part.take() });
            }
        }
        (_, Value::Object(block)) => {
            block.iter_mut().for_each(|(key, value)| expand(value, &below(place, key)));
        }
        (Some("delimiter"), Value::String(text)) if ["tab", "\\t"].contains(&text.as_str()) => {
            *text = "\t".to_owned();
        }
        // The schema does not list a format's other names.
        (Some("format"), Value::String(text)) => {
            if let Ok(format) = serde_json::from_value::<Format>(fold(text).into()) {
                *text = format.to_string();
            }
        }
        _ => {}
    }
}

/// Makes changes that belong together. A new method drops the keys of other methods.
pub(super) fn apply(tree: &mut Value, changes: &[Change]) {
    let mut ordered: Vec<&Change> = changes.iter().collect();
    ordered.sort_by_key(|change| change.place.len());
    for change in ordered {
        if let [first, last] = change.place.as_slice()
            && let Some(block) = tree.get_mut(first).and_then(Value::as_object_mut)
            && first == "dictionary"
            && !change.value.is_null()
        {
            // `train` and `path` are two ways to name the seed pairs, so one replaces the other.
            block.retain(|key, _| ![["train", "path"], ["path", "train"]].contains(&[last, key]));
        }
        if let [first, last] = change.place.as_slice()
            && let Some(block) = tree.get_mut(first).and_then(Value::as_object_mut)
            && first == "corpus"
            && last != "phrases"
        {
            // One way to name the text replaces the others.
            let is_side = |key: &str| key == "source" || key == "target";
            block.retain(|key, _| key == "phrases" || (is_side(key) && is_side(last)));
        }
        *slot(tree, &change.place) = change.value.clone();
    }
    for change in changes {
        let Some((place, name)) = chosen_kind(change) else { continue };
        if let Some(block) = slot(tree, place).as_object_mut() {
            // A key typed in one block with the method is a mistake to report, not a leftover.
            block
                .retain(|key, _| change.value.get(key).is_some() || !is_foreign(place, &name, key));
        }
    }
    drop_from_tuning(tree, changes);
}

/// Stops a sweep or a tuning from varying the key of this change, which they would otherwise undo.
pub(super) fn pin(tree: &mut Value, change: &Change) {
    let is_pinned = |key: &str| Change::new(key, change.value.clone()).place == change.place;
    for (key, options) in tree.get_mut("sweep").and_then(Value::as_object_mut).into_iter().flatten()
    {
        if is_pinned(key) {
            *options = json!([change.value]);
        }
    }
    stop_tuning(tree, is_pinned);
}

/// Tuning loses the keys of other methods too.
fn drop_from_tuning(tree: &mut Value, changes: &[Change]) {
    let Some(tune) = tree["tune"].as_object() else { return };
    // What tuning varies itself is not settled by these changes.
    let varied = self::changes(tune);
    let is_settled = |change: &&Change| !varied.iter().any(|v| change.place.starts_with(&v.place));
    let settled: Vec<Change> = changes.iter().filter(is_settled).cloned().collect();
    stop_tuning(tree, |key| is_dropped(key, &settled));
}

/// Takes keys out of the tuning, which is off if that leaves it none.
fn stop_tuning(tree: &mut Value, is_settled: impl Fn(&str) -> bool) {
    let Some(tune) = tree.get_mut("tune").and_then(Value::as_object_mut) else { return };
    let before = tune.len();
    tune.retain(|key, _| !is_settled(key));
    let is_own = |key: &String| !SchemaNode::at(&below(&super::place("tune"), key)).is_empty();
    if tune.len() < before && tune.keys().all(is_own) {
        tree["tune"].take();
    }
}

/// The block whose `method` or `kind` a change sets, and the name it is set to.
fn chosen_kind(change: &Change) -> Option<(&[String], String)> {
    let (place, name) = match &change.value {
        Value::Object(block) => (&change.place[..], block.get("method").or(block.get("kind"))?),
        name => match change.place.split_last()? {
            (tag, place) if tag == "method" || tag == "kind" => (place, name),
            _ => return None,
        },
    };
    Some((place, fold(name.as_str()?)))
}

fn is_foreign(place: &[String], name: &str, key: &str) -> bool {
    let forms = SchemaNode::at(place);
    let owners = forms.iter().filter(|form| form.property(key).is_some());
    let owners: Vec<&str> = owners.filter_map(|form| Some(form.tag()?.1)).collect();
    // An unknown name drops nothing, so that it is still there to be reported.
    let known = forms.iter().any(|form| form.tag().is_some_and(|tag| tag.1 == name));
    known && !owners.is_empty() && !owners.contains(&name)
}

pub(super) fn changes(settings: &Map<String, Value>) -> Vec<Change> {
    settings.iter().map(|(key, value)| Change::new(key, value.clone())).collect()
}

/// Whether a key means nothing under the methods that these changes choose.
pub(super) fn is_dropped(key: &str, changes: &[Change]) -> bool {
    let key = super::place(key);
    changes.iter().filter_map(chosen_kind).any(|(place, name)| {
        let own = key.strip_prefix(place).and_then(<[String]>::first);
        own.is_some_and(|own| is_foreign(place, &name, own))
    })
}

/// The value at a place, with blocks made on the way to it.
fn slot<'a>(tree: &'a mut Value, place: &[String]) -> &'a mut Value {
    place.iter().fold(tree, |value, key| {
        if !value.is_object() {
            *value = json!({});
        }
        &mut value[key]
    })
}
