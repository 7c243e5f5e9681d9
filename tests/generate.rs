//! Generated files are legal, rightly answered, and the same bytes in every release.

mod common;

use std::num::NonZero;

use common::{at_every_level, generated, solve};
use glyphmill::generate::{Generator, Overrides, Profile};
use glyphmill::{Input, Solver};
use sha2::{Digest, Sha256};

/// Users keep seeds instead of files. These digests must never change; add a profile instead.
const DIGESTS: &str = include_str!("digests.txt");

fn file(
    profile: &Profile,
    overrides: &Overrides,
    cases: std::ops::Range<u64>,
    threads: usize,
) -> Vec<u8> {
    let (generator, mut text) = (Generator::new(profile, 42, overrides).unwrap(), Vec::new());
    generator.threads(NonZero::new(threads)).write(cases, &mut text, None).unwrap();
    text
}

#[test]
fn a_profile_and_a_seed_give_the_same_bytes_for_ever() {
    let line = |profile: &Profile| {
        let mut resized = Overrides::default();
        (resized.rows, resized.cols) = (Some(1..=300), Some(1..=70));
        let generator = Generator::new(profile, 42, &Overrides::default()).unwrap();
        let digest = |overrides, cases| {
            format!("{:.16x}", Sha256::digest(file(profile, overrides, cases, 2)))
        };
        let (cases, count) =
            if profile.is_legal() { (250, generator.cases_for_size(100_000)) } else { (1, 0) };
        format!(
            "{} {} {} {count}\n",
            profile.name,
            digest(&Overrides::default(), 0..cases),
            digest(&resized, 1 << 40..(1 << 40) + 25)
        )
    };
    let digests =
        String::from_iter(Profile::ALL.iter().filter(|profile| !profile.is_extreme()).map(line));
    assert!(digests == DIGESTS, "found:\n{digests}");
}

#[test]
fn legal_profiles_validate_and_their_answers_are_right() {
    for profile in Profile::ALL.iter().filter(|profile| profile.is_legal()) {
        let cases = if profile.name.ends_with("edge") || profile.name.ends_with("tiny") {
            1500
        } else {
            40
        };
        for (seed, (level, solver)) in (0..).zip(at_every_level()) {
            let (text, answers) = generated(profile.name, seed, cases, |_| ());
            assert_eq!(solver.validate(Input::bytes(&text)).unwrap().cases, cases);
            assert!(
                solve(&solver, Input::bytes(&text)).0 == answers,
                "{} at {level}",
                profile.name
            );
        }
    }
}

#[test]
fn every_profile_stays_legal_at_any_legal_size() {
    for profile in Profile::ALL.iter().filter(|profile| profile.is_legal()) {
        for side in [1, 2, 5, 30] {
            let (text, answers) = generated(profile.name, 9, 100, |overrides| {
                (overrides.rows, overrides.cols) = (Some(1..=side), Some(1..=side))
            });
            Solver::default().validate(Input::bytes(&text)).unwrap();
            assert!(
                solve(&Solver::default(), Input::bytes(&text)).0 == answers,
                "{} up to {side}",
                profile.name
            );
        }
    }
}

#[test]
fn extreme_profiles_keep_the_rules_and_the_ranges_they_are_given() {
    let sides = [1..=1, 1..=2, 2..=3, 5..=5, 3..=11, 26..=27];
    let shapes = sides.iter().flat_map(|rows| sides.iter().map(move |cols| (rows, cols)));
    let shapes = shapes.map(|(rows, cols)| (Some(rows.clone()), Some(cols.clone())));
    for (seed, (rows, cols)) in (0..).zip(shapes.chain([(None, None)])) {
        for profile in Profile::ALL.iter().filter(|profile| profile.is_extreme()) {
            let mut overrides = Overrides::default();
            (overrides.rows, overrides.cols) = (rows.clone(), cols.clone());
            let period = Generator::new(profile, seed, &overrides).unwrap().period();
            let (text, answers) = generated(profile.name, seed, period, |all| *all = overrides);
            let context = format!("{} at {rows:?} by {cols:?}", profile.name);
            Solver::default().validate(Input::bytes(&text)).expect(&context);
            assert!(solve(&Solver::default(), Input::bytes(&text)).0 == answers, "{context}");
            let text = String::from_utf8(text).unwrap();
            for size in
                text.lines().filter(|&line| line != "0 0").flat_map(|line| line.split_once(' '))
            {
                for (range, side) in [(&rows, size.0), (&cols, size.1)] {
                    assert!(range.iter().all(|range| range.contains(&side.parse().unwrap())));
                }
            }
        }
    }
}

#[test]
fn a_case_depends_only_on_the_seed_and_its_number() {
    let (profile, plain) = (Profile::named("glyphs-max").unwrap(), Overrides::default());
    let whole = file(profile, &plain, 0..700, 1);
    assert!(whole == file(profile, &plain, 0..700, 5));
    assert!(whole.ends_with(&file(profile, &plain, 699..700, 1)));
}

#[test]
fn impossible_requests_are_refused() {
    let refusal = |profile, change: fn(&mut Overrides)| {
        let mut overrides = Overrides::default();
        change(&mut overrides);
        Generator::new(Profile::named(profile).unwrap(), 1, &overrides).err().unwrap().to_string()
    };
    let long_word = |overrides: &mut Overrides| {
        (overrides.rows, overrides.cols, overrides.word_length) =
            (Some(5..=5), Some(5..=5), Some(60..=60))
    };
    assert_eq!(refusal("words-edge", long_word), "a word of 60 letters does not fit in a 5x5 grid");
    assert_eq!(
        refusal("words-max", |overrides| overrides.alphabet = Some(27)),
        "the alphabet must be from 1 to 26"
    );
    assert_eq!(
        refusal("glyphs-max", |overrides| overrides.rows = Some(0..=3)),
        "rows must be from 1 to 1,000,000"
    );
    assert!(
        refusal("glyphs-max", |overrides| overrides.words = Some(1..=1))
            .contains("only to words profiles")
    );
    assert!(
        refusal("words-giant", |overrides| overrides.rows = Some(1..=1_000_000))
            .contains("limit of 8 GiB")
    );
}
