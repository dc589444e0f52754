//! Tells `stack` the optimisation level and the target, for which there is no `cfg`.

use std::env::var;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(codekem_level_3, codekem_budgeted)");
    let is = |name: &str, value: &str| var(name).is_ok_and(|actual| actual == value);
    if is("OPT_LEVEL", "3") {
        println!("cargo::rustc-cfg=codekem_level_3");
        if is("TARGET", "thumbv7em-none-eabihf") {
            println!("cargo::rustc-cfg=codekem_budgeted");
        }
    }
}
