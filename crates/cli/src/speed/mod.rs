//! `codekem speed`.

mod generator;
mod operations;
mod signatures;
mod timing;

use codekem_files::{Files, Result, note};
use serde_json::json;

use crate::arguments::Speed;
use crate::name::Name;

/// Takes an operation's name and its time in nanoseconds.
type Report<'a> = &'a mut dyn FnMut(&str, f64) -> Result;

pub fn run(arguments: &Speed) -> Result {
    let mut output = Files::default().standard_output()?;
    let backend = arguments.backend;
    let schemes = match &arguments.schemes[..] {
        [] => {
            Name::all().filter(|name| !matches!(name, Name::Kem(kem) if kem.is_hybrid())).collect()
        }
        chosen => chosen.to_vec(),
    };
    if cfg!(debug_assertions) {
        note("warning: this is not a release build, so its times mean little");
    }
    let width = schemes.iter().map(|scheme| scheme.name().len()).max().unwrap_or(0);
    let row = |[scheme, backend, operation, time, rate]: [&str; 5]| {
        format!("{scheme:width$}  {backend:8}  {operation:22}  {time:>12}  {rate:>10}")
    };
    if !arguments.json {
        output.line(row(["scheme", "backend", "operation", "microseconds", "per second"]))?;
    }
    for scheme in schemes {
        let report: Report<'_> = &mut |operation, nanoseconds| {
            output.line(if arguments.json {
                json!({
                    "scheme": scheme.name(),
                    "backend": backend.name(),
                    "operation": operation,
                    "nanoseconds": nanoseconds.round() as u64,
                })
                .to_string()
            } else {
                let time = format!("{:.2}", nanoseconds / 1e3);
                let rate = format!("{:.1}", 1e9 / nanoseconds);
                row([scheme.name(), backend.name(), operation, &time, &rate])
            })
        };
        match scheme {
            Name::Kem(scheme) => operations::measure(scheme, backend, report)?,
            _ => signatures::measure(backend, report)?,
        }
    }
    Ok(())
}
