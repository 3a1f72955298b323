//! YAML text to a tree of bounded size, and from a place in the tree back to its line.

use std::cell::Cell;
use std::fmt;

use lexmap_core::limits::{MAX_CONFIG_BYTES, MAX_CONFIG_DEPTH};
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Number, Value};

/// Why a text is not usable YAML.
pub(super) struct Syntax {
    pub line: Option<u64>,
    pub message: String,
}

pub(super) fn parse(text: &str) -> Result<Value, Syntax> {
    check_brackets(text)?;
    // Aliases multiply what a small file holds, so the tree has a budget of its own.
    let budget = Cell::new(MAX_CONFIG_BYTES as usize);
    let refusal = Cell::new(None);
    let tree = Tree { budget: &budget, refusal: &refusal, depth: 0 };
    tree.deserialize(serde_yaml::Deserializer::from_str(text)).map_err(|error| {
        let line = error.location().map(|place| place.line() as u64);
        let typed = line.and_then(|line| text.lines().nth((line as usize).checked_sub(1)?));
        let error = error.to_string();
        let message = match refusal.take() {
            Some(message) => message,
            None if error.starts_with("repetition limit") => TOO_LARGE.to_owned(),
            None => format!("this is not valid YAML: {error}{}", hint(text, typed.unwrap_or(""))),
        };
        Syntax { line, message }
    })
}

const TOO_LARGE: &str = "the config is too large once its aliases are expanded; use fewer";

fn too_deep() -> String {
    format!("this is nested more than {MAX_CONFIG_DEPTH} levels deep; no setting needs that")
}

fn hint(text: &str, line: &str) -> &'static str {
    match line {
        _ if line.trim_start_matches(' ').starts_with('\t') => "; indent with spaces, not tabs",
        _ if line.contains('"') && line.contains('\\') => {
            "; put a path with backslashes in single quotes"
        }
        _ if line.trim_end().ends_with(": -") => "; for standard input, write '-' in quotes",
        _ if text.contains('\u{a0}') => {
            "; the file has no-break spaces, so retype them as plain ones"
        }
        _ => "",
    }
}

/// The parser's time grows with the square of the depth, and it looks at no limit until the end.
fn check_brackets(text: &str) -> Result<(), Syntax> {
    let mut depth = 0usize;
    for (number, line) in (1..).zip(text.lines()).filter(|l| !l.1.trim_start().starts_with('#')) {
        for byte in line.bytes() {
            depth += usize::from(b"[{".contains(&byte));
            depth = depth.saturating_sub(usize::from(b"]}".contains(&byte)));
            if depth > MAX_CONFIG_DEPTH {
                return Err(Syntax { line: Some(number), message: too_deep() });
            }
        }
    }
    Ok(())
}

#[derive(Clone, Copy)]
struct Tree<'a> {
    budget: &'a Cell<usize>,
    /// Why the text was refused, if the reason is ours. The parser's error gives only the line.
    refusal: &'a Cell<Option<String>>,
    depth: usize,
}

impl Tree<'_> {
    fn refuse<T, E: de::Error>(self, message: impl fmt::Display) -> Result<T, E> {
        self.refusal.set(Some(message.to_string()));
        Err(E::custom("refused"))
    }

    fn spend<E: de::Error>(self, bytes: usize) -> Result<(), E> {
        let Some(left) = self.budget.get().checked_sub(bytes) else {
            return self.refuse(TOO_LARGE);
        };
        self.budget.set(left);
        Ok(())
    }

    fn inner(self) -> Self {
        Self { depth: self.depth + 1, ..self }
    }
}

impl<'de> DeserializeSeed<'de> for Tree<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<Value, D::Error> {
        if self.depth > MAX_CONFIG_DEPTH {
            return self.refuse(too_deep());
        }
        self.spend(2)?;
        input.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Tree<'_> {
    type Value = Value;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a plain value with no `!tag`, and no number beyond 64 bits")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_none<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Value, E> {
        let finite = Number::from_f64(value).map(Value::Number);
        finite.map_or_else(|| self.refuse(format_args!("a number must be finite, not {value}")), Ok)
    }

    fn visit_str<E: de::Error>(self, value: &str) -> Result<Value, E> {
        self.spend(value.len()).map(|()| value.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut input: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| input.next_element_seed(self.inner()).transpose()).collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut input: A) -> Result<Value, A::Error> {
        let (mut block, mut merged) = (Map::new(), Vec::new());
        let is_repeated = |block: &Map<String, Value>, key: &str| {
            let message =
                block.contains_key(key).then(|| format!("`{key}` is given twice; keep one"));
            self.refusal.set(message);
            block.contains_key(key)
        };
        while let Some(key) = input.next_key_seed(Key(&|key| is_repeated(&block, key)))? {
            self.spend(key.len())?;
            match input.next_value_seed(self.inner())? {
                Value::Object(shared) if key == "<<" => merged.extend(shared),
                Value::Array(list) if key == "<<" && list.iter().all(Value::is_object) => {
                    merged.extend(list.iter().filter_map(Value::as_object).flat_map(Map::clone));
                }
                value => drop(block.insert(key, value)),
            }
        }
        for (key, value) in merged {
            block.entry(key).or_insert(value);
        }
        Ok(block.into())
    }
}

/// Reads a key, and fails on one that the test picks, so that the error has that key's position.
struct Key<'a>(&'a dyn Fn(&str) -> bool);

impl<'de> DeserializeSeed<'de> for Key<'_> {
    type Value = String;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<String, D::Error> {
        input.deserialize_str(self)
    }
}

impl Visitor<'_> for Key<'_> {
    type Value = String;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a key")
    }

    fn visit_str<E: de::Error>(self, key: &str) -> Result<String, E> {
        if self.0(key) {
            return Err(E::custom("here"));
        }
        Ok(key.to_owned())
    }
}

/// The line of a key or list item, or else of the nearest block around it.
///
/// The parser gives positions only with errors, so this parses again and fails at that place.
pub(super) fn line_of(text: &str, place: &[String]) -> Option<u64> {
    (1..=place.len()).rev().find_map(|length| {
        let error = Seek(&place[..length]).deserialize(serde_yaml::Deserializer::from_str(text));
        Some(error.err()?.location()?.line() as u64)
    })
}

/// Any scalar that it meets is an error too: the place is there, written as a shorthand.
struct Seek<'a>(&'a [String]);

impl<'de> DeserializeSeed<'de> for Seek<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<(), D::Error> {
        input.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Seek<'_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a block or a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut input: A) -> Result<(), A::Error> {
        let Some((wanted, rest)) = self.0.split_first() else {
            return Err(de::Error::custom("here"));
        };
        for _ in 0..wanted.parse().unwrap_or(0usize) {
            input.next_element::<IgnoredAny>()?;
        }
        input.next_element_seed(Seek(rest))?;
        IgnoredAny.visit_seq(input).map(drop)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut input: A) -> Result<(), A::Error> {
        let Some((wanted, rest)) = self.0.split_first() else {
            return Err(de::Error::custom("here"));
        };
        while let Some(key) = input.next_key_seed(Key(&|key| key == wanted && rest.is_empty()))? {
            if key == *wanted {
                input.next_value_seed(Seek(rest))?;
            } else {
                input.next_value::<IgnoredAny>()?;
            }
        }
        Ok(())
    }
}
