//! Numbers and names as people read them.

use crate::text::Count;

/// At least three significant digits, and no exponent unless it is tiny.
pub(super) fn figure(value: f64) -> String {
    match value {
        99.95.. => Count(value.round() as u64).to_string(),
        9.995.. => format!("{value:.1}"),
        0.1.. => format!("{value:.2}"),
        1e-6.. => format!("{value:.*}", (1.0 - value.log10().floor()) as usize),
        _ => "0".into(),
    }
}

pub(super) fn time(seconds: f64) -> String {
    match seconds {
        0.9995.. => format!("{} s", figure(seconds)),
        _ => format!("{} ms", figure(seconds * 1e3)),
    }
}

pub(super) fn size(bytes: u64) -> String {
    let units = [(1e12, "TB"), (1e9, "GB"), (1e6, "MB"), (1e3, "KB")];
    match units.into_iter().find(|(unit, _)| bytes as f64 >= unit * 0.9995) {
        Some((unit, name)) => format!("{} {name}", short(bytes as f64 / unit)),
        None => format!("{bytes} B"),
    }
}

/// A [`figure`] without zeros at the end of its fraction.
pub(super) fn short(value: f64) -> String {
    match figure(value) {
        text if text.contains('.') => text.trim_end_matches('0').trim_end_matches('.').into(),
        text => text,
    }
}

/// The first few of many things, and how many more there are.
pub(crate) fn some_of(items: &[impl AsRef<str>]) -> String {
    const SHOWN: usize = 5;
    let first = Vec::from_iter(items.iter().take(SHOWN).map(AsRef::as_ref)).join(", ");
    match items.len().saturating_sub(SHOWN) {
        0 => first,
        more => format!("{first} and {} more", Count(more as u64)),
    }
}

/// The folder that all these programs are in, with its slash, for a title to say once.
pub(super) fn shared_folder<'a>(names: impl Iterator<Item = &'a str> + Clone) -> &'a str {
    let first = names.clone().next().unwrap_or_default();
    let mut folders = first.rmatch_indices('/').map(|(at, _)| &first[..=at]);
    let is_shared = |folder: &&str| names.clone().all(|name| name.starts_with(folder));
    folders.find(is_shared).filter(|it| *it != "./" && !it.contains(' ')).unwrap_or_default()
}
