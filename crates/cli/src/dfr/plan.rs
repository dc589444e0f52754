//! From the flags to a checked decoder for each point of the sweep.

use codekem::Scheme;
use codekem_files::{At, Failure, Result};
use codekem_lab::{Algorithm, Decoder, Settings};

use super::arguments::Subject;
use super::run::{Label, MAX_POINTS};
use super::values::{OwnedThresholds, Sweep};

/// In the order of the flags' lists: by scheme, then by decoder, by r, and by t.
pub fn decoders(subject: &Subject) -> Result<Vec<(Label, Decoder)>> {
    let mut points = Vec::new();
    for scheme in each(&subject.scheme) {
        let own = scheme.map(settings_of).transpose()?;
        for algorithm in each(&subject.decoder) {
            for r in swept(&subject.r) {
                for t in swept(&subject.t) {
                    if points.len() == MAX_POINTS {
                        let cause = format!("a run may have at most {MAX_POINTS} points");
                        return Err(Failure::Message(cause));
                    }
                    let decoder = check(&settings(subject, own, algorithm, r, t))?;
                    points.push((Label::new(scheme, &decoder), decoder));
                }
            }
        }
    }
    Ok(points)
}

/// Each value of a flag, or a single `None` if it was not given.
fn each<T: Copy>(values: &[T]) -> impl Iterator<Item = Option<T>> {
    values.iter().copied().map(Some).chain(values.is_empty().then_some(None))
}

fn swept(sweep: &Option<Sweep>) -> impl Iterator<Item = Option<usize>> {
    each(sweep.as_ref().map_or(&[], |Sweep(values)| values))
}

fn settings_of(scheme: Scheme) -> Result<Settings<'static>> {
    let cause = match scheme.name().split_once('+') {
        Some((bare, _)) if Settings::of_scheme(bare).is_some() => {
            format!("a hybrid has the decoder of its bare scheme; use --scheme {bare}")
        }
        _ => "it has no bit-flipping decoder; name a bike, cake, ouroboros or qcmdpc scheme".into(),
    };
    Settings::of_scheme(scheme.name()).ok_or(cause).at(scheme)
}

/// The flags, over a scheme's `own` settings. Without a scheme, the parser has required the first four.
fn settings<'a>(
    subject: &'a Subject,
    own: Option<Settings<'a>>,
    algorithm: Option<Algorithm>,
    r: Option<usize>,
    t: Option<usize>,
) -> Settings<'a> {
    let own = own.unwrap_or(Settings::new(Algorithm::A, 0, 0, 0));
    let algorithm = algorithm.unwrap_or(own.algorithm);
    // Another decoder takes the scheme's code, and none of its tuning.
    let mut new = if algorithm == own.algorithm { own } else { Settings::new(algorithm, 0, 0, 0) };
    new.r = r.unwrap_or(own.r);
    new.w = subject.w.unwrap_or(own.w);
    new.t = t.unwrap_or(own.t);
    new.blocks = subject.blocks.unwrap_or(own.blocks);
    new.noise = subject.noise.unwrap_or(own.noise);
    new.iterations = subject.iterations.or(new.iterations);
    new.margin = subject.margin.or(new.margin);
    new.discount = subject.discount.or(new.discount);
    new.delta = subject.delta;
    new.thresholds = subject.thresholds.as_ref().map(OwnedThresholds::borrowed);
    new.line = subject.line;
    new.reduced_weight = subject.reduced_weight.unwrap_or(0);
    new
}

fn check(settings: &Settings<'_>) -> Result<Decoder> {
    let Settings { algorithm, r, blocks, w, t, .. } = settings;
    let name = algorithm.name();
    Decoder::new(settings).at(format!("decoder {name}, r = {r}, {blocks} blocks, w = {w}, t = {t}"))
}
