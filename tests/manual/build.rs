//! Makes a test of each Rust block of the manual. What a page takes as given is in `given/PAGE.rs`.

#[allow(dead_code)]
mod pages;

use std::path::Path;
use std::{env, fs};

fn main() {
    let (root, mut tests, mut places) = (pages::root(), String::new(), Vec::new());
    let given = root.join("tests/manual/given");
    println!("cargo::rerun-if-env-changed=CODEKEM_MANUAL");
    for folder in [&root.join("docs"), &given] {
        println!("cargo::rerun-if-changed={}", folder.display());
    }
    for page in pages::all() {
        println!("cargo::rerun-if-changed={}", root.join(&page.name).display());
        let stem = Path::new(&page.name).file_stem().unwrap().to_str().unwrap().to_lowercase();
        let given = fs::read_to_string(given.join(format!("{stem}.rs"))).unwrap_or_default();
        for pages::Block { line, text, .. } in page.blocks_of("rust") {
            tests += &format!(
                "#[test] fn {}_line_{line}() -> Result<(), Box<dyn std::error::Error>> {{\n\
                 {given}{{\n{text}}}\nOk(())\n}}\n\n",
                stem.replace('-', "_")
            );
            places.push(format!("{}:{line}", page.name));
        }
    }
    tests += &format!("pub const PLACES: &[&str] = &{places:?};\n");
    fs::write(Path::new(&env::var_os("OUT_DIR").unwrap()).join("blocks.rs"), tests).unwrap();
}
