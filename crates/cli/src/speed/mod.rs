//! `codekem speed`.

mod families;
mod generator;
mod operations;
mod signatures;
mod timing;

use codekem::{Backend, Hybrid, Scheme};
use codekem_files::{Files, Result, note};

use crate::arguments::Speed;
use crate::name::Name;

/// Takes an operation's name and its time in nanoseconds.
type Report<'a> = &'a mut dyn FnMut(&str, f64) -> Result;
type Measure = fn(Backend, Report<'_>) -> Result;

macro_rules! measures {
    ($($module:ident $scheme:ident,)*) => {
        &[$([
            (Scheme::of::<codekem::$module::$scheme>(), families::$module::<codekem::$module::$scheme>),
            (
                Scheme::of::<Hybrid<codekem::$module::$scheme>>(),
                families::$module::<Hybrid<codekem::$module::$scheme>>,
            ),
        ]),*]
    };
}
/// Each scheme, and its hybrid.
const MEASURES: &[[(Scheme, Measure); 2]] = codekem::with_schemes!(measures);

fn measure_of(name: Name) -> Measure {
    let Name::Kem(kem) = name else { return signatures::measure };
    let found = MEASURES.iter().flatten().find(|(listed, _)| *listed == kem);
    found.expect("both come from one list").1
}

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
        measure_of(scheme)(backend, &mut |operation, nanoseconds| {
            output.line(if arguments.json {
                json(scheme, backend, operation, nanoseconds)
            } else {
                let time = format!("{:.2}", nanoseconds / 1e3);
                let rate = format!("{:.1}", 1e9 / nanoseconds);
                row([scheme.name(), backend.name(), operation, &time, &rate])
            })
        })?;
    }
    Ok(())
}

fn json(scheme: Name, backend: Backend, operation: &str, nanoseconds: f64) -> String {
    let names = format!(r#""scheme":"{scheme}","backend":"{backend}","operation":"{operation}""#);
    format!(r#"{{{names},"nanoseconds":{nanoseconds:.0}}}"#)
}
