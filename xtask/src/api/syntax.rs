//! Types, bounds and generics, written as a user of `codekem` would write them.

use std::collections::HashMap;

use serde_json::Value;

use super::items::{Item, PACKAGES, list, text, variant};
use crate::Result;

/// Where a user finds the other crates that appear in our signatures.
const FOREIGN: [(&str, &str); 13] = [
    ("const_oid", "pkcs8"),
    ("crypto_common", "rustcrypto::kem::common"),
    ("der", "pkcs8::der::asn1"),
    ("digest", "cfs::signature::digest"),
    ("hybrid_array", "hybrid_array"),
    ("kem", "rustcrypto::kem"),
    ("pkcs8", "pkcs8"),
    ("rand_core", "rand_core"),
    ("serde_core", "serdect::serde"),
    ("signature", "cfs::signature"),
    ("spki", "pkcs8::spki"),
    ("subtle", "subtle"),
    ("zeroize", "zeroize"),
];

const PRELUDE: &str = "AsMut AsRef Clone Copy Default Eq From Into Option PartialEq Result Send \
    Sized Sync TryFrom";

#[derive(Clone)]
pub struct Syntax<'a> {
    /// The public path of each definition.
    pub names: &'a HashMap<Vec<&'a str>, &'a str>,
    pub item: Item<'a>,
    /// What `Self` stands for.
    pub this: String,
    /// What an elided lifetime stands for.
    pub elided: &'static str,
}

/// The generics of a function.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Generics {
    pub lifetimes: Vec<String>,
    /// Those that are not lifetimes, with their bounds.
    pub parameters: Vec<String>,
    pub predicates: Vec<String>,
}

pub fn joined(
    values: &[Value],
    separator: &str,
    write: impl Fn(&Value) -> Result<String>,
) -> Result<String> {
    Ok(values.iter().map(write).collect::<Result<Vec<_>>>()?.join(separator))
}

pub fn angled(arguments: &[String]) -> String {
    if arguments.is_empty() { String::new() } else { format!("<{}>", arguments.join(", ")) }
}

impl Syntax<'_> {
    /// Fails for what a user cannot name.
    pub fn name(&self, id: &Value) -> Result<String> {
        let path = self.item.definition(id).ok_or("a private item")?;
        let foreign = FOREIGN.iter().find(|(name, _)| *name == path[0]);
        Ok(match (self.names.get(&path), foreign, &path[..]) {
            (Some(name), ..) => name.to_string(),
            (_, Some((_, home)), [.., name]) => format!("{home}::{name}"),
            (.., ["core", .., name]) if PRELUDE.split(' ').any(|known| known == *name) => {
                name.to_string()
            }
            (.., [home @ ("core" | "alloc" | "std"), module, .., name]) => {
                format!("{home}::{module}::{name}")
            }
            _ => return Err(format!("{}, which users cannot name", path.join("::")).into()),
        })
    }

    /// Whether an item is ours, and not exported.
    pub fn is_hidden(&self, id: &Value) -> bool {
        let is_ours = |path: Vec<&str>| PACKAGES.contains(&&*path[0].replace('_', "-"));
        self.name(id).is_err() && self.item.definition(id).is_none_or(is_ours)
    }

    /// A type's or a trait's path and arguments, with `more` after those.
    pub fn path(&self, path: &Value, more: Vec<String>) -> Result<String> {
        let (name, (kind, inner)) = (self.name(&path["id"])?, variant(&path["args"]));
        if kind == "parenthesized" {
            let inputs = joined(list(&inner["inputs"]), ", ", |input| self.ty(input))?;
            return Ok(format!("{name}({inputs}){}", self.output(&inner["output"])?));
        }
        let mut arguments = Vec::new();
        for argument in list(&inner["args"]) {
            arguments.push(match variant(argument) {
                ("lifetime", lifetime) => self.lifetime(lifetime).into(),
                ("const", constant) => text(&constant["expr"]).into(),
                (_, ty) => self.ty(ty)?,
            });
        }
        for constraint in list(&inner["constraints"]) {
            let name = text(&constraint["name"]);
            arguments.push(match variant(&constraint["binding"]) {
                ("equality", term) => format!("{name} = {}", self.ty(&term["type"])?),
                (_, bounds) => format!("{name}: {}", self.bounds(bounds)?),
            });
        }
        arguments.extend(more);
        Ok(name + &angled(&arguments))
    }

    fn lifetime<'b>(&self, lifetime: &'b Value) -> &'b str {
        lifetime.as_str().filter(|&name| name != "'_").unwrap_or(self.elided)
    }

    pub fn output(&self, ty: &Value) -> Result<String> {
        Ok(if ty.is_null() { String::new() } else { format!(" -> {}", self.ty(ty)?) })
    }

    pub fn ty(&self, ty: &Value) -> Result<String> {
        Ok(match variant(ty) {
            ("generic", name) if name == "Self" => self.this.clone(),
            ("generic" | "primitive", name) => text(name).into(),
            ("resolved_path", path) => self.path(path, Vec::new())?,
            ("tuple", types) => format!("({})", joined(list(types), ", ", |ty| self.ty(ty))?),
            ("slice", ty) => format!("[{}]", self.ty(ty)?),
            ("array", array) => format!("[{}; {}]", self.ty(&array["type"])?, text(&array["len"])),
            ("impl_trait", bounds) => format!("impl {}", self.bounds(bounds)?),
            ("dyn_trait", object) => {
                let path = |bound: &Value| self.path(&bound["trait"], Vec::new());
                format!("dyn {}", joined(list(&object["traits"]), " + ", path)?)
            }
            ("borrowed_ref", borrow) => {
                let lifetime = format!("{} ", self.lifetime(&borrow["lifetime"]));
                let mutable = if borrow["is_mutable"] == true { "mut " } else { "" };
                format!("&{}{mutable}{}", lifetime.replace("'_ ", ""), self.ty(&borrow["type"])?)
            }
            ("qualified_path", path) => {
                let owner = self.ty(&path["self_type"])?;
                let source = self.path(&path["trait"], Vec::new())?;
                format!("<{owner} as {source}>::{}", text(&path["name"]))
            }
            _ => return Err(format!("a type that this task cannot write: {ty}").into()),
        })
    }

    pub fn bound(&self, bound: &Value) -> Result<String> {
        match variant(bound) {
            ("outlives", lifetime) => Ok(text(lifetime).into()),
            (_, bound) => {
                let maybe = if bound["modifier"] == "maybe" { "?" } else { "" };
                Ok(format!("{maybe}{}", self.path(&bound["trait"], Vec::new())?))
            }
        }
    }

    fn bounds(&self, bounds: &Value) -> Result<String> {
        joined(list(bounds), " + ", |bound| self.bound(bound))
    }

    /// Adds an item's generics to `all`, and returns the names of its lifetimes and of the rest.
    pub fn generics(&self, json: &Value, all: &mut Generics) -> Result<[Vec<String>; 2]> {
        let [mut lifetimes, mut others] = [Vec::new(), Vec::new()];
        for parameter in list(&json["params"]) {
            let name = text(&parameter["name"]).to_owned();
            all.parameters.push(match variant(&parameter["kind"]) {
                ("lifetime", _) => {
                    lifetimes.push(name);
                    continue;
                }
                (_, ty) if ty["is_synthetic"] == true => continue,
                ("const", constant) => format!("const {name}: {}", self.ty(&constant["type"])?),
                (_, ty) if list(&ty["bounds"]).is_empty() => name.clone(),
                (_, ty) => format!("{name}: {}", self.bounds(&ty["bounds"])?),
            });
            others.push(name);
        }
        for predicate in list(&json["where_predicates"]) {
            let (_, predicate) = variant(predicate);
            let (ty, bounds) = (self.ty(&predicate["type"])?, self.bounds(&predicate["bounds"])?);
            all.predicates.push(format!("{ty}: {bounds}"));
        }
        all.lifetimes.extend(lifetimes.clone());
        Ok([lifetimes, others])
    }
}

impl Generics {
    /// A function with these generics, and the lifetime `'x` if it needs that.
    pub fn function(&self, signature: &str, body: &str) -> String {
        let mut all = [&self.lifetimes[..], &self.parameters].concat();
        if signature.contains("'x") {
            all.insert(0, "'x".into());
        }
        let keyword = if self.predicates.is_empty() { "" } else { " where " };
        format!(
            "fn f{}{signature}{keyword}{} {{ {body} }}",
            angled(&all),
            self.predicates.join(", ")
        )
    }
}
