//! The lists and ranges of a `tune:` or `sweep:` block.

use lexmap_core::limits::MAX_TRIALS;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::conform::nearest;
use super::schema::SchemaNode;
use super::{Checked, ConfigPath, Fault, below, place};

/// One thing that is varied.
pub(super) struct Axis {
    /// A config key, or any other name for a list of blocks that set several keys together.
    pub name: String,
    pub place: ConfigPath,
    pub options: Vec<Value>,
}

impl Axis {
    pub fn is_key(&self) -> bool {
        SchemaNode::root().property(self.name.split('.').next().unwrap_or_default()).is_some()
    }

    /// The keys that one option sets.
    pub fn settings(&self, option: usize) -> Map<String, Value> {
        match &self.options[option] {
            Value::Object(block) if !self.is_key() => {
                block.clone().into_iter().filter(|(key, _)| key != "label").collect()
            }
            value => Map::from_iter([(self.name.clone(), value.clone())]),
        }
    }
}

/// A range with neither `step` nor `count` takes every whole number, or else `points` values.
pub(super) fn read(block: &Map<String, Value>, at: &[String], points: usize) -> Checked<Vec<Axis>> {
    let mut axes = Vec::new();
    for (key, value) in block {
        let at = below(at, key);
        let name = at[1..].join(".");
        let is_range = |block: &Map<_, _>| block.contains_key("from") || block.contains_key("to");
        let options = match value {
            Value::Array(options) if !options.is_empty() => options.clone(),
            Value::Object(range) if is_range(range) => {
                let whole = SchemaNode::at(&place(&name)).iter().any(|node| node.is("integer"));
                let range = Range::deserialize(value).map_err(|error| error.to_string());
                range.and_then(|range| range.values(whole, points)).map_err(|reason| {
                    Fault::about(&at, format!("is not a usable range: {reason}"))
                })?
            }
            Value::Object(nested) if !nested.is_empty() => {
                axes.extend(read(nested, &at, points)?);
                continue;
            }
            _ => {
                check_key(&name, &at)?;
                let forms = "needs a list, as in [1, 10], or a range: {from: 1, to: 9, step: 2}";
                return Err(Fault::about(&at, forms));
            }
        };
        let axis = Axis { name, place: at, options };
        for option in 0..axis.options.len() {
            let at = below(&axis.place, option);
            let at = if axis.options[option].is_object() { &at } else { &axis.place };
            axis.settings(option).keys().try_for_each(|key| check_key(key, at))?;
        }
        axes.push(axis);
    }
    Ok(axes)
}

fn check_key(key: &str, at: &[String]) -> Checked<()> {
    if key.starts_with("tune.") || !SchemaNode::at(&place(key)).is_empty() {
        return Ok(());
    }
    let mut paths = SchemaNode::root().paths();
    paths.retain(|path| !path.starts_with("recorded"));
    paths.sort_by_key(|path| path.matches('.').count());
    if at[0] == "tune" {
        paths.extend(
            SchemaNode::at(&at[..1]).iter().flat_map(|tune| tune.keys()).map(str::to_owned),
        );
    }
    let unprefixed = paths.iter().find(|path| path.ends_with(&format!(".{key}")));
    let nearest = unprefixed.map(String::as_str).or(nearest(key, paths.iter().map(String::as_str)));
    let nearest = nearest.unwrap_or_default();
    Err(Fault::new(at, format!("unknown key `{key}`; the nearest valid key is `{nearest}`")))
}

/// How many combinations there are, or `usize::MAX`.
pub(super) fn size(axes: &[Axis]) -> usize {
    axes.iter().fold(1, |size, axis| size.saturating_mul(axis.options.len()))
}

/// The option of each axis in one combination. The last axis changes fastest.
pub(super) fn combination(axes: &[Axis], mut number: usize) -> Vec<usize> {
    let mut options = vec![0; axes.len()];
    for (option, axis) in options.iter_mut().zip(axes).rev() {
        (number, *option) = (number / axis.options.len(), number % axis.options.len());
    }
    options
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Range {
    from: f64,
    to: f64,
    step: Option<f64>,
    count: Option<usize>,
    #[serde(default)]
    log: bool,
}

impl Range {
    fn values(self, whole: bool, points: usize) -> Result<Vec<Value>, String> {
        let Self { from, to, step, count, log } = self;
        let step = step.or((whole && count.is_none() && !log).then_some(1.0));
        // The slack keeps `to` in when the steps fall a rounding error short of it.
        let steps = step.map(|step| (((to - from) / step + 1e-9) as usize).saturating_add(1));
        let length = steps.or(count).unwrap_or(points);
        let faults = [
            (to < from, "`to` must not be below `from`".to_owned()),
            (
                step.is_some() && (count.is_some() || log),
                "`step` excludes `count` and `log`".into(),
            ),
            (step.is_some_and(|step| step <= 0.0), "`step` must be above 0".into()),
            (log && from <= 0.0, "with `log`, `from` must be above 0".into()),
            (!(1..=MAX_TRIALS).contains(&length), format!("it must have 1 to {MAX_TRIALS} values")),
        ];
        if let Some((_, reason)) = faults.into_iter().find(|fault| fault.0) {
            return Err(reason);
        }
        let value = |index: usize| {
            let share = index as f64 / (length - 1).max(1) as f64;
            let exact = match step {
                Some(step) => from + step * index as f64,
                None if log => from * (to / from).powf(share),
                None => from + (to - from) * share,
            };
            match whole {
                true => Value::from(exact.round() as i64),
                // Ten digits give 0.3, not 0.30000000000000004, and the same on every platform.
                false => Value::from(format!("{exact:.9e}").parse().unwrap_or(exact)),
            }
        };
        let mut values: Vec<Value> = (0..length).map(value).collect();
        values.dedup();
        Ok(values)
    }
}
