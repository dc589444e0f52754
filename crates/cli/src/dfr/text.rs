//! Lists and JSON objects.

use std::fmt::Display;

use super::run::Label;

/// A point's settings and seed, and then `fields`, whose values are JSON.
pub fn json_object(label: &Label, seed: u64, fields: &[(&str, String)]) -> String {
    let settings = label.settings().map(|(name, value)| match name {
        "scheme" | "decoder" => format!(r#""{name}":"{value}""#),
        "thresholds" | "line" => format!(r#""{name}":[{value}]"#),
        _ => format!(r#""{}":{value}"#, name.replace('-', "_")),
    });
    let fields = fields.iter().map(|(name, value)| format!(r#""{name}":{value}"#));
    format!(r#"{{{},"seed":{seed},{}}}"#, joined(settings, ","), joined(fields, ","))
}

pub fn json_list(items: impl IntoIterator<Item = impl Display>) -> String {
    format!("[{}]", joined(items, ","))
}

pub fn joined(items: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}
