//! What `codekem` exports, from rustdoc's JSON, with re-exports followed into our other crates.

use std::collections::HashMap;
use std::fs;

use serde_json::Value;

use super::{cargo, nightly_cargo};
use crate::Result;
use crate::process::{read, run, target_folder};

pub const PACKAGES: [&str; 6] =
    ["codekem", "codekem-core", "codekem-hqc", "gf2m", "goppa-mcbits", "qcmdpc"];

/// The JSON of each package, with `codekem` first.
pub struct Library(Vec<Value>);

/// An item, and the JSON of the crate that gives its numbers their meaning.
#[derive(Clone, Copy)]
pub struct Item<'a> {
    pub home: &'a Value,
    pub json: &'a Value,
}

/// A path below `codekem`, and its item unless that is somebody else's.
pub type Export<'a> = (String, Option<Item<'a>>);

impl Library {
    pub fn document(all_features: bool) -> Result<Self> {
        let mut doc = nightly_cargo("doc");
        doc.env("RUSTDOCFLAGS", "-Z unstable-options --output-format json --cap-lints allow");
        doc.args(["--no-deps", "--no-default-features"]);
        doc.args(PACKAGES.map(|name| format!("--package={name}")));
        if all_features {
            doc.args(features()?.iter().map(|name| format!("--features={name}")));
        }
        run(&mut doc)?;
        let load = |name: &&str| -> Result<Value> {
            let file = format!("api/doc/{}.json", name.replace('-', "_"));
            let bytes = fs::read(target_folder().join(file))?;
            let mut reader = serde_json::Deserializer::from_slice(&bytes);
            // The numbers of `typenum` nest deeply.
            reader.disable_recursion_limit();
            Ok(reader.into_iter().next().ok_or("rustdoc wrote nothing")??)
        };
        Ok(Self(PACKAGES.iter().map(load).collect::<Result<_>>()?))
    }

    pub fn exports(&self) -> Vec<Export<'_>> {
        let mut defined = HashMap::new();
        for home in &self.0 {
            for json in home["index"].as_object().into_iter().flat_map(|index| index.values()) {
                let item = Item { home, json };
                if json["crate_id"] == 0 {
                    defined.extend(item.definition(&json["id"]).map(|path| (path, item)));
                }
            }
        }
        let (home, mut exports) = (&self.0[0], Vec::new());
        walk(Item { home, json: home }.at(&home["root"]), "", &defined, &mut exports);
        exports
    }
}

/// Those of `codekem` alone: the crates below it have some that users never get.
fn features() -> Result<Vec<String>> {
    let text = read(cargo("metadata").args(["--no-deps", "--format-version=1"]))?;
    let metadata: Value = serde_json::from_str(&text)?;
    let package = list(&metadata["packages"]).iter().find(|package| package["name"] == "codekem");
    let features = package.and_then(|package| package["features"].as_object());
    Ok(features.ok_or("codekem has no features")?.keys().cloned().collect())
}

fn walk<'a>(
    module: Item<'a>,
    prefix: &str,
    defined: &HashMap<Vec<&'a str>, Item<'a>>,
    exports: &mut Vec<Export<'a>>,
) {
    for child in module.children(&module.inner()["items"]) {
        let (name, target) = match child.kind() {
            "use" => {
                let path = child.definition(&child.inner()["id"]).unwrap_or_default();
                let target = defined.get(&path).copied();
                if let Some(target) = target.filter(|_| child.inner()["is_glob"] == true) {
                    walk(target, prefix, defined, exports);
                    continue;
                }
                (text(&child.inner()["name"]), target)
            }
            _ => (child.name(), Some(child)),
        };
        exports.push((format!("{prefix}{name}"), target));
        if let Some(module) = target.filter(|target| target.kind() == "module") {
            walk(module, &format!("{prefix}{name}::"), defined, exports);
        }
    }
}

impl<'a> Item<'a> {
    fn at(self, id: &Value) -> Self {
        Self { json: &self.home["index"][id.to_string()], ..self }
    }

    /// The items with these numbers, but for the hidden ones.
    pub fn children(self, ids: &'a Value) -> impl Iterator<Item = Self> {
        list(ids).iter().map(move |id| self.at(id)).filter(|item| !item.json.is_null())
    }

    /// Where an item is defined, which may be in a private module.
    pub fn definition(self, id: &Value) -> Option<Vec<&'a str>> {
        Some(self.home["paths"][id.to_string()]["path"].as_array()?.iter().map(text).collect())
    }

    pub fn name(self) -> &'a str {
        text(&self.json["name"])
    }

    pub fn kind(self) -> &'a str {
        variant(&self.json["inner"]).0
    }

    pub fn inner(self) -> &'a Value {
        variant(&self.json["inner"]).1
    }

    pub fn is_exhaustive(self) -> bool {
        !list(&self.json["attrs"]).iter().any(|attribute| attribute == "non_exhaustive")
    }
}

/// The tag and the contents of an enum, as serde writes it.
pub fn variant(json: &Value) -> (&str, &Value) {
    let tagged = json.as_object().and_then(|object| object.iter().next());
    tagged.map_or((text(json), &Value::Null), |(tag, contents)| (tag, contents))
}

pub fn list(json: &Value) -> &[Value] {
    json.as_array().map_or(&[], Vec::as_slice)
}

pub fn text(json: &Value) -> &str {
    json.as_str().unwrap_or_default()
}
