//! For each public item, code that compiles only while the item can be used as it can today.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde_json::Value;

use super::items::{Item, Library, list, text, variant};
use super::syntax::{Generics, Syntax, angled};
use crate::Result;

/// Traits that are unstable, or that are no part of the promise.
const UNLISTED: &str =
    "Drop Freeze RefUnwindSafe StructuralPartialEq TrivialClone Unpin UnsafeUnpin UnwindSafe";

#[derive(Default)]
struct Pins {
    lines: BTreeSet<String>,
    /// The traits that a type has under the same conditions, which share a line.
    traits: BTreeMap<(String, Generics), BTreeSet<String>>,
}

pub fn of(library: &Library) -> Result<BTreeSet<String>> {
    let (exports, mut names, mut pins) = (library.exports(), HashMap::new(), Pins::default());
    for (path, item) in &exports {
        names.extend(item.and_then(|item| Some((item.definition(&item.json["id"])?, &path[..]))));
    }
    for (path, item) in &exports {
        match *item {
            Some(item) if item.kind() != "module" => {
                let syntax = Syntax { names: &names, item, this: path.clone(), elided: "'_" };
                pins.item(path, syntax).map_err(|error| format!("{path} has {error}"))?;
            }
            _ => pins.add(path, format!("use codekem::{path};")),
        }
    }
    for ((ty, generics), traits) in std::mem::take(&mut pins.traits) {
        let traits = Vec::from_iter(traits).join(" + ");
        let label = ty.split('<').next().unwrap_or_default();
        pins.add(label, generics.function(&format!("(x: {ty}) -> impl {traits}"), "x"));
    }
    Ok(pins.lines)
}

impl Pins {
    fn add(&mut self, label: &str, code: String) {
        self.lines.insert(format!("pin!({label:?}, {code});"));
    }

    fn item(&mut self, path: &str, mut syntax: Syntax) -> Result {
        let (item, inner, mut generics) = (syntax.item, syntax.item.inner(), Generics::default());
        match item.kind() {
            "function" => return self.function(path, path, &syntax, generics),
            "constant" => {
                self.add(path, format!("const C: {} = {path};", syntax.ty(&inner["type"])?));
                return Ok(());
            }
            "struct" | "enum" => {
                syntax.this +=
                    &angled(&syntax.generics(&inner["generics"], &mut generics)?.concat());
                self.add(path, generics.function(&format!("(_: {})", syntax.this), ""));
                self.shape(path, &syntax, &generics)?;
            }
            "trait" => {
                syntax.this = "This".into();
                generics.parameters.push(format!("This: {path}"));
                self.implied(path, "This", &inner["bounds"], &syntax, &generics);
                self.members(path, &format!("<This as {path}>"), &syntax, &generics)?;
            }
            kind => return Err(format!("a kind that this task cannot list: {kind}").into()),
        }
        for item in item.children(&inner["impls"]).chain(item.children(&inner["implementations"])) {
            self.implementation(path, Syntax { item, ..syntax.clone() }, &generics)?;
        }
        Ok(())
    }

    /// The bounds that `ty` is known to meet, without those that seal a trait.
    fn implied(&mut self, label: &str, ty: &str, bounds: &Value, syntax: &Syntax, all: &Generics) {
        let bounds = Vec::from_iter(list(bounds).iter().flat_map(|bound| syntax.bound(bound)));
        let bounds = if bounds.is_empty() { "Sized".into() } else { bounds.join(" + ") };
        self.add(label, all.function(&format!("(x: {ty}) -> impl {bounds}"), "x"));
    }

    fn implementation(&mut self, path: &str, mut syntax: Syntax, own: &Generics) -> Result {
        let (item, inner, mut generics) = (syntax.item, syntax.item.inner(), Generics::default());
        let source = &inner["trait"];
        let name = text(&source["path"]).rsplit("::").next();
        let is_unlisted = UNLISTED.split(' ').any(|unlisted| Some(unlisted) == name);
        let is_hidden = !source.is_null() && syntax.is_hidden(&source["id"]);
        if is_unlisted
            || is_hidden
            || !inner["blanket_impl"].is_null()
            || inner["is_negative"] == true
        {
            return Ok(());
        }
        syntax.elided = "'x";
        syntax.this = syntax.ty(&inner["for"])?;
        syntax.generics(&inner["generics"], &mut generics)?;
        if inner["is_synthetic"] == true {
            // Rustdoc leaves out the type's own bounds.
            generics.parameters.clone_from(&own.parameters);
        }
        if source.is_null() {
            let owner = format!("<{}>", syntax.this);
            return self.members(path, &owner, &Syntax { elided: "'_", ..syntax }, &generics);
        }
        let mut types = Vec::new();
        for member in item.children(&inner["items"]).filter(|item| item.kind() == "assoc_type") {
            // Sizes at the level of types are left to the listing of schemes.
            let ty = syntax.ty(&member.inner()["type"]).ok().filter(|ty| !ty.contains("; "));
            types.extend(ty.map(|ty| format!("{} = {ty}", member.name())));
        }
        let bound = syntax.path(source, types)?;
        self.traits.entry((syntax.this, generics)).or_default().insert(bound);
        Ok(())
    }

    fn members(&mut self, path: &str, owner: &str, syntax: &Syntax, generics: &Generics) -> Result {
        for item in syntax.item.children(&syntax.item.inner()["items"]) {
            let [label, member] = [path, owner].map(|start| format!("{start}::{}", item.name()));
            let syntax = Syntax { item, ..syntax.clone() };
            match item.kind() {
                "function" => self.function(&label, &member, &syntax, generics.clone())?,
                "assoc_type" => {
                    self.implied(&label, &member, &item.inner()["bounds"], &syntax, generics);
                }
                _ => {
                    let ty = Syntax { elided: "'static", ..syntax }.ty(&item.inner()["type"])?;
                    let code = generics.function(&format!("() -> {ty}"), &member);
                    self.add(&label, format!("const {code}"));
                }
            }
        }
        Ok(())
    }

    /// A function of the same signature that calls this one.
    fn function(
        &mut self,
        label: &str,
        callee: &str,
        syntax: &Syntax,
        mut all: Generics,
    ) -> Result {
        let inner = syntax.item.inner();
        let [_, types] = syntax.generics(&inner["generics"], &mut all)?;
        let (mut names, mut inputs, mut result) = (Vec::new(), Vec::new(), syntax.clone());
        for (index, input) in list(&inner["sig"]["inputs"]).iter().enumerate() {
            // A result borrows from `&self`, which a free function has to spell out.
            let lends = input[0] == "self" && variant(&input[1]).0 == "borrowed_ref";
            if lends {
                result.elided = "'x";
            }
            names.push(char::from(b'a' + index as u8).to_string());
            let ty = if lends { &result } else { syntax }.ty(&input[1])?;
            inputs.push(format!("{}: {ty}", names[index]));
        }
        let signature =
            format!("({}){}", inputs.join(", "), result.output(&inner["sig"]["output"])?);
        let types = if types.is_empty() { String::new() } else { format!("::{}", angled(&types)) };
        let code = all.function(&signature, &format!("{callee}{types}({})", names.join(", ")));
        let constness = if inner["header"]["is_const"] == true { "const " } else { "" };
        self.add(label, format!("{constness}{code}"));
        Ok(())
    }

    /// Fields and variants, and whether a user may rely on there being no others.
    fn shape(&mut self, path: &str, syntax: &Syntax, generics: &Generics) -> Result {
        let (item, mut patterns) = (syntax.item, Vec::new());
        if item.kind() == "struct" {
            return self.fields(path, item, syntax, generics);
        }
        for variant in item.children(&item.inner()["variants"]) {
            let path = format!("{path}::{}", variant.name());
            self.fields(&path, variant, syntax, generics)?;
            patterns.push(format!("{path} {{ .. }}"));
        }
        if item.is_exhaustive() && !patterns.is_empty() {
            let body = format!("let ({}) = x;", patterns.join(" | "));
            self.add(path, generics.function(&format!("(x: {})", syntax.this), &body));
        }
        Ok(())
    }

    fn fields(&mut self, path: &str, item: Item, syntax: &Syntax, generics: &Generics) -> Result {
        let (this, (kind, inner)) = (&syntax.this, variant(&item.inner()["kind"]));
        let ids = if kind == "tuple" { inner } else { &inner["fields"] };
        let (mut inputs, mut values) = (Vec::new(), Vec::new());
        for (index, field) in item.children(ids).enumerate() {
            let (name, ty) = (field.name(), syntax.ty(field.inner())?);
            let body =
                format!("if let {path} {{ {name}: y, .. }} = x {{ Some(y) }} else {{ None }}");
            let code = generics.function(&format!("(x: {this}) -> Option<{ty}>"), &body);
            self.add(&format!("{path}.{name}"), code);
            inputs.push(format!("x{index}: {ty}"));
            values.push(format!("{name}: x{index}"));
        }
        let all_public = inputs.len() == list(ids).len() && inner["has_stripped_fields"] != true;
        if all_public && item.is_exhaustive() {
            let signature = format!("({}) -> {this}", inputs.join(", "));
            let value = format!("{path} {{ {} }}", values.join(", "));
            self.add(
                path,
                generics.function(&signature, if inner.is_null() { path } else { &value }),
            );
        }
        Ok(())
    }
}
