//! Writing a config so that YAML 1.1 readers, such as PyYAML, see the same values as lexmap.
//!
//! `serde_yaml` writes YAML 1.2, in which `no` is text and `1e-6` a number. In YAML 1.1 the first
//! is false and the second is text.

use serde_json::Value;

/// The words that YAML 1.1 reads as something other than text, and those that Rust reads as numbers.
const RESERVED: [&str; 12] =
    ["y", "n", "yes", "no", "on", "off", "true", "false", "null", "inf", "infinity", "nan"];

pub(super) fn to_yaml(tree: &Value) -> String {
    lines(tree).iter().map(|line| format!("{line}\n")).collect()
}

fn lines(value: &Value) -> Vec<String> {
    let mut all = Vec::new();
    match value {
        Value::Object(block) if !block.is_empty() => {
            for (key, value) in block {
                let (key, inner) = (text(key), lines(value));
                if is_nested(value) {
                    let indent = if value.is_array() { "" } else { "  " };
                    all.push(format!("{key}:"));
                    all.extend(inner.iter().map(|line| format!("{indent}{line}")));
                } else {
                    all.push(format!("{key}: {}", inner.concat()));
                }
            }
        }
        Value::Array(items) if !items.is_empty() => {
            for (place, line) in items.iter().flat_map(|item| lines(item).into_iter().enumerate()) {
                all.push(format!("{} {line}", if place == 0 { '-' } else { ' ' }));
            }
        }
        Value::String(word) => all.push(text(word)),
        Value::Number(number) if !number.to_string().contains('.') => {
            all.push(number.to_string().replace('e', ".0e"));
        }
        _ => all.push(value.to_string()),
    }
    all
}

fn is_nested(value: &Value) -> bool {
    value.as_object().is_some_and(|block| !block.is_empty())
        || value.as_array().is_some_and(|items| !items.is_empty())
}

/// Quotes everything that is not plainly a name or a path.
fn text(word: &str) -> String {
    let is_plain = word.starts_with(|first: char| first.is_alphabetic() || first == '/')
        && word.chars().all(|next| next.is_alphanumeric() || "/._-:".contains(next))
        && !word.ends_with(':')
        && !RESERVED.contains(&word.to_lowercase().as_str());
    if is_plain {
        return word.to_owned();
    }
    let escape = |character: char| match character {
        '"' | '\\' => format!("\\{character}"),
        '\0'..='\x1f'
        | '\x7f'..='\u{9f}'
        | '\u{2028}'
        | '\u{2029}'
        | '\u{feff}'
        | '\u{fffe}'
        | '\u{ffff}' => {
            format!("\\u{:04x}", u32::from(character))
        }
        _ => character.to_string(),
    };
    format!("\"{}\"", word.chars().map(escape).collect::<String>())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    #[test]
    fn what_yaml_1_1_would_misread_is_spelled_out() {
        let tree = json!({
            "no": ["no", "On", "1_000", "1:30", "2020-01-01", "=", "de"],
            "small": { "a": 1e-7, "b": 1e21, "c": 0.5, "d": [{ "pca": 3, "e": [] }] },
        });
        let expected = "\"no\":\n- \"no\"\n- \"On\"\n- \"1_000\"\n- \"1:30\"\n- \"2020-01-01\"\n\
                        - \"=\"\n- de\nsmall:\n  a: 1.0e-7\n  b: 1.0e+21\n  c: 0.5\n  d:\n  \
                        - pca: 3\n    e: []\n";
        assert_eq!(to_yaml(&tree), expected);
    }

    proptest! {
        #![proptest_config(lexmap_testing::seeded(256))]

        #[test]
        fn any_text_and_number_read_back(word in "(?s).{0,6}|[a-f0-9:._-]{0,4}", number: f64) {
            let tree = json!({ &word: [word, { "number": number }] });
            prop_assert_eq!(serde_yaml::from_str::<Value>(&to_yaml(&tree)).unwrap(), tree);
        }
    }
}
