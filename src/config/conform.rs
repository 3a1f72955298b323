//! Checks a tree against the schema, and forgives what can only mean one thing.

use lexmap_core::origin::quoted;
use serde_json::{Map, Value};

use super::schema::SchemaNode;
use super::{Checked, Fault, below};

/// What other programs call a setting, and what lexmap calls it.
const OTHER_NAMES: [(&str, &str); 4] =
    [("k", "neighbors"), ("alpha", "lambda"), ("lr", "learning_rate"), ("max_vocab", "max_words")];

pub(super) fn conform(value: &mut Value, node: SchemaNode, place: &[String]) -> Checked<()> {
    let forms = node.forms();
    let blocks: Vec<SchemaNode> = forms.iter().copied().filter(|form| form.is("object")).collect();
    if node.0 == &Value::Bool(true) {
        return Ok(());
    }
    if let Some(list) = forms.iter().find(|form| form.is("array") && !value.is_null()) {
        return conform_list(value, *list, place);
    }
    match value {
        Value::Object(block) if !blocks.is_empty() => conform_block(block, &blocks, place),
        _ => {
            *value = scalar(value, &forms).ok_or_else(|| mismatch(value, &forms, place))?;
            Ok(())
        }
    }
}

/// A name as the schema spells it.
pub(super) fn fold(name: &str) -> String {
    name.trim().to_lowercase().replace(['-', ' '], "_")
}

fn conform_list(value: &mut Value, list: SchemaNode, place: &[String]) -> Checked<()> {
    let mut items = match value.take() {
        Value::Array(items) => items,
        single => vec![single],
    };
    if let Some(length) = list.0["maxItems"].as_u64().filter(|&n| n != items.len() as u64) {
        return Err(Fault::about(place, format!("must be a list of {length}")));
    }
    for (index, item) in items.iter_mut().enumerate() {
        conform(item, SchemaNode(&list.0["items"]), &below(place, index))?;
    }
    *value = items.into();
    Ok(())
}

fn conform_block(
    block: &mut Map<String, Value>,
    forms: &[SchemaNode],
    place: &[String],
) -> Checked<()> {
    let form = choose(block, forms, place)?;
    let others =
        form.0.get("additionalProperties").filter(|others| **others != false).map(SchemaNode);
    let is_list = |key: &str| form.property(key).map(|node| node.is("array") && !node.is("null"));
    // An empty value asks for the default, but an empty list is too easily meant.
    block.retain(|key, value| !value.is_null() || is_list(key) != Some(false));
    for (key, value) in block.iter_mut() {
        let node = form.property(key).or(others).ok_or_else(|| unknown(key, form, forms, place))?;
        conform(value, node, &below(place, key))?;
    }
    match form.required().find(|key| !block.contains_key(*key)) {
        Some(key) => Err(Fault::about(&below(place, key), "is missing; add it")),
        None => Ok(()),
    }
}

/// The kind of block that its `method` or `kind` names.
fn choose(
    block: &mut Map<String, Value>,
    forms: &[SchemaNode],
    place: &[String],
) -> Checked<SchemaNode> {
    let Some((tag, first)) = forms[0].tag() else { return Ok(forms[0]) };
    let name = block.entry(tag).or_insert(Value::Null);
    if name.is_null() && tag == "method" {
        *name = first.into();
    }
    let folded = name.as_str().map(fold);
    let chosen = forms.iter().find(|form| form.tag().map(|tag| tag.1) == folded.as_deref());
    chosen.copied().ok_or_else(|| {
        let names: Vec<SchemaNode> = forms.iter().filter_map(|form| form.property(tag)).collect();
        mismatch(name, &names, &below(place, tag))
    })
}

fn scalar(value: &Value, forms: &[SchemaNode]) -> Option<Value> {
    let allows = |kind| forms.iter().any(|form| form.is(kind));
    let free_text = forms.iter().find(|form| form.is("string") && form.names().next().is_none());
    let text = match value {
        Value::Null => return allows("null").then_some(Value::Null),
        Value::Array(_) | Value::Object(_) => return None,
        Value::String(text) => text.clone(),
        _ => value.to_string(),
    };
    let as_text = || {
        let most = free_text?.0["maxLength"].as_u64().unwrap_or(u64::MAX);
        (1..=most).contains(&(text.chars().count() as u64)).then(|| text.as_str().into())
    };
    let as_name = || {
        let folded = fold(&text);
        forms.iter().flat_map(|form| form.names()).find(|name| *name == folded).map(Value::from)
    };
    let number = text.replace('_', "").parse::<f64>().ok().filter(|number| number.is_finite());
    let as_whole = || {
        let exact = number.filter(|n| n.fract() == 0.0 && (0.0..9e15).contains(n));
        value.as_u64().or(exact.map(|n| n as u64)).filter(|_| allows("integer")).map(Value::from)
    };
    (value.is_string().then(as_text).flatten())
        .or_else(as_name)
        .or_else(as_whole)
        .or_else(|| number.filter(|_| allows("number")).map(Value::from))
        .or_else(|| switch(&text).filter(|_| allows("boolean")).map(Value::from))
        .or_else(as_text)
}

fn switch(text: &str) -> Option<bool> {
    match fold(text).as_str() {
        "true" | "yes" | "on" => Some(true),
        "false" | "no" | "off" => Some(false),
        _ => None,
    }
}

fn mismatch(value: &Value, forms: &[SchemaNode], place: &[String]) -> Fault {
    let names: Vec<&str> = forms.iter().flat_map(|form| form.names()).collect();
    let typed = value.as_str().map(fold).unwrap_or_default();
    let is_step = place.iter().any(|key| key == "normalize");
    if is_step && typed == "pca" {
        return Fault::new(place, "`pca` needs a size, as in `{pca: 100}`");
    }
    let describe = |form: &SchemaNode| match () {
        () if form.is("array") => Some("a list"),
        () if form.is("object") => Some("a block of `key: value`"),
        () if form.is("integer") => Some("a whole number, 0 or more"),
        () if form.is("number") => Some("a number"),
        () if form.is("boolean") => Some("true or false"),
        () if form.0["maxLength"] == 1 => Some("one character"),
        () => form.is("string").then_some("text"),
    };
    let mut kinds: Vec<&str> = forms.iter().filter_map(describe).collect();
    kinds.dedup();
    let wanted = match names.is_empty() {
        true => kinds.join(" or "),
        false => format!("one of {}{}", names.join(", "), if is_step { ", {pca: N}" } else { "" }),
    };
    let found = match value {
        Value::Null => "empty".to_owned(),
        Value::Array(_) => "a list".to_owned(),
        Value::Object(_) => "a block".to_owned(),
        Value::String(text) => quoted(text),
        _ => value.to_string(),
    };
    let hint = match nearest(&typed, names.iter().copied()) {
        Some(name) if strsim::jaro_winkler(&typed, name) > 0.8 => {
            format!("; did you mean `{name}`?")
        }
        _ if is_step => "; `[]` leaves the vectors as read".to_owned(),
        _ if value.is_array() => "; to try several, list them under `tune:` or `sweep:`".to_owned(),
        _ => String::new(),
    };
    Fault::about(place, format!("must be {wanted}, not {found}{hint}"))
}

fn unknown(key: &str, form: SchemaNode, forms: &[SchemaNode], place: &[String]) -> Fault {
    let owners = forms.iter().filter(|other| other.property(key).is_some());
    let owners: Vec<&str> = owners.filter_map(|other| Some(other.tag()?.1)).collect();
    let place = below(place, key);
    if let Some((tag, name)) = form.tag().filter(|_| !owners.is_empty()) {
        let owners = owners.join(", ");
        let message = format!("belongs to {owners}, not to {name}; remove it or change `{tag}`");
        return Fault::about(&place, message);
    }
    let folded = fold(key);
    let ours = OTHER_NAMES.iter().find(|names| names.0 == folded).map(|names| names.1);
    let ours = ours.filter(|name| form.property(name).is_some());
    let nearest = ours.or_else(|| nearest(&folded, form.keys())).unwrap_or_default();
    let mut paths = SchemaNode::root().paths();
    paths.sort_by_key(|path| path.matches('.').count());
    let elsewhere = paths.iter().find(|path| path.rsplit('.').next() == Some(key) || *path == key);
    let hint = match elsewhere {
        _ if key.contains('\u{a0}') => "; retype its no-break spaces as plain ones".to_owned(),
        Some(_) if key.contains('.') => "; outside `tune:` and `sweep:`, nest keys".to_owned(),
        Some(path) => format!(", or you may mean `{path}`"),
        None => String::new(),
    };
    let typed = quoted(&place.join("."));
    let typed = typed.trim_matches('"');
    Fault::new(&place, format!("unknown key `{typed}`; the nearest valid key is `{nearest}`{hint}"))
}

pub(super) fn nearest<'a>(typed: &str, valid: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let typed: String = typed.chars().take(60).collect();
    let likeness = |name: &str| {
        strsim::jaro_winkler(&typed, name) + strsim::normalized_damerau_levenshtein(&typed, name)
    };
    valid.max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
}
