//! What keys there are and what each may hold, read from the settings types themselves.

use std::sync::LazyLock;

use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use super::Plan;

/// A part of the JSON Schema of [`Plan`], with no references in it.
#[derive(Clone, Copy)]
pub(super) struct SchemaNode(pub &'static Value);

impl SchemaNode {
    pub fn root() -> Self {
        static SCHEMA: LazyLock<Value> = LazyLock::new(|| generate(true));
        Self(&SCHEMA)
    }

    /// What a key may hold, under every method that has it.
    pub fn at(place: &[String]) -> Vec<Self> {
        place.iter().fold(Self::root().forms(), |nodes, key| {
            nodes.iter().filter_map(|node| node.property(key)).flat_map(Self::forms).collect()
        })
    }

    /// The alternatives, none of which has alternatives of its own.
    pub fn forms(self) -> Vec<Self> {
        match self.0.get("oneOf").or(self.0.get("anyOf")).and_then(Value::as_array) {
            Some(forms) => forms.iter().flat_map(|form| Self(form).forms()).collect(),
            None => vec![self],
        }
    }

    pub fn is(self, kind: &str) -> bool {
        let kinds = &self.0["type"];
        kinds == kind || kinds.as_array().is_some_and(|kinds| kinds.iter().any(|k| k == kind))
    }

    pub fn property(self, key: &str) -> Option<Self> {
        self.0["properties"].get(key).map(Self)
    }

    pub fn keys(self) -> impl Iterator<Item = &'static str> {
        self.0["properties"].as_object().into_iter().flat_map(|all| all.keys().map(String::as_str))
    }

    pub fn required(self) -> impl Iterator<Item = &'static str> {
        strings(&self.0["required"])
    }

    /// The only texts allowed, if it is a choice.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        self.0["const"].as_str().into_iter().chain(strings(&self.0["enum"]))
    }

    /// For one kind of a block that has several: the key that tells which, and this kind's name.
    pub fn tag(self) -> Option<(&'static str, &'static str)> {
        self.keys().find_map(|key| Some((key, self.property(key)?.0["const"].as_str()?)))
    }

    /// Every key below this node, with dots.
    pub fn paths(self) -> Vec<String> {
        let mut paths = Vec::new();
        for form in self.forms() {
            for key in form.keys() {
                let below = form.property(key).map(Self::paths).unwrap_or_default();
                paths.push(key.to_owned());
                paths.extend(below.iter().map(|path| format!("{key}.{path}")));
            }
        }
        paths
    }
}

fn strings(list: &'static Value) -> impl Iterator<Item = &'static str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str)
}

fn generate(inline: bool) -> Value {
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = inline);
    let mut schema = settings.into_generator().into_root_schema_for::<Plan>().to_value();
    schema["properties"]["sweep"] = json!({
        "description": "Values for `lexmap sweep` to try: a list or a range for each config key.",
        "type": "object",
    });
    schema["properties"]["sources"] = json!({
        "description": "Several languages by name, in place of `source` and `dictionary`.",
        "type": "object",
    });
    schema
}

/// The JSON Schema of a config as people type it, for editors.
pub(crate) fn json_schema() -> Value {
    let mut schema = generate(false);
    schema["title"] = "lexmap config".into();
    // A sweep's axes may give any key, so none is required of the file.
    schema["required"] = json!([]);

    let types = &mut schema["definitions"];
    let mut language = types["SpacePlan"].clone();
    language["properties"]["dictionary"] = json!({ "$ref": "#/definitions/DictionaryPlan" });
    for (name, example) in [
        ("SpacePlan", "source"),
        ("DictionaryPlan", "dictionary"),
        ("TextFiles", "corpus"),
        ("Corpus", "corpus"),
        ("Method", "mapping"),
        ("Retrieval", "retrieval"),
        ("Basis", "mapping.basis"),
        ("Rerank", "rerank"),
        ("SelfLearning", "self_learning"),
    ] {
        let place = super::place(example);
        let main = SHORTHANDS.iter().find(|short| example.ends_with(short.0)).map_or("", |s| s.1);
        let forms = SchemaNode::at(&place);
        let names: Vec<&str> = forms.iter().filter_map(|form| Some(form.tag()?.1)).collect();
        let short = match main {
            "path" => json!({ "type": "string" }),
            "enabled" => json!({ "type": "boolean" }),
            _ => json!({ "enum": names }),
        };
        let mut long = types[name].take();
        if main == "method" {
            // The first method is the default.
            long["oneOf"][0]["required"] = json!([]);
        }
        types[name] = json!({ "description": long["description"], "anyOf": [short, long] });
        if let Some(block) = types[name].as_object_mut() {
            block.retain(|_, value| !value.is_null());
        }
    }
    if let Some(forms) = types["Corpus"]["anyOf"].as_array_mut() {
        forms.push(json!({ "type": "array", "items": { "$ref": "#/definitions/TextFiles" } }));
    }
    schema["properties"]["sources"]["additionalProperties"] = language;
    schema
}

/// Blocks that may be written as a single value, and the key which that value stands for.
pub(super) const SHORTHANDS: [(&str, &str); 9] = [
    ("corpus", "path"),
    ("source", "path"),
    ("target", "path"),
    ("dictionary", "path"),
    ("mapping", "method"),
    ("retrieval", "method"),
    ("basis", "kind"),
    ("rerank", "enabled"),
    ("self_learning", "enabled"),
];
