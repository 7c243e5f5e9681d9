//! Generated files are legal, rightly answered, and the same bytes in every release.

mod common;

use std::num::NonZero;

use common::{at_every_level, generated, solve};
use glyphmill::generate::{Answers, Generator, Overrides, Profile};
use glyphmill::{Input, Problem, Solver};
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
        let (cases, resized_cases) = match profile.is_extreme() {
            true => (generator.period(), Generator::new(profile, 42, &resized).unwrap().period()),
            false => (cases, 25),
        };
        format!(
            "{} {} {} {count}\n",
            profile.name,
            digest(&Overrides::default(), 0..cases),
            digest(&resized, 1 << 40..(1 << 40) + resized_cases)
        )
    };
    let digests = String::from_iter(Profile::ALL.iter().map(line));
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
fn extreme_words_keep_the_numbers_lengths_and_letters_they_are_given() {
    let profile = Profile::named("words-extreme").unwrap();
    for (words, length, alphabet) in [(1..=1, 1..=1, 1), (20..=20, 4..=7, 2), (2..=5, 12..=12, 9)] {
        let mut overrides = Overrides::default();
        (overrides.rows, overrides.cols) = (Some(1..=12), Some(1..=9));
        (overrides.words, overrides.word_length) = (Some(words.clone()), Some(length.clone()));
        overrides.alphabet = Some(alphabet);
        let period = Generator::new(profile, 1, &overrides).unwrap().period();
        let text = file(profile, &overrides, 0..period, 1);
        Solver::default().validate(Input::bytes(&text)).unwrap();
        assert!(text.iter().all(|byte| usize::from(byte.to_ascii_lowercase()) < 97 + alphabet));
        for case in str::from_utf8(&text).unwrap().split("\n\n").skip(1) {
            let asked = Vec::from_iter(case.lines().rev().take_while(|line| *line >= "A"));
            assert!(words.contains(&asked.len()), "{case}");
            assert!(asked.iter().all(|word| length.contains(&word.len())), "{case}");
        }
    }
}

#[test]
fn extreme_glyphs_reach_the_most_that_fit() {
    let profile = Profile::named("glyphs-extreme").unwrap();
    let period = Generator::new(profile, 1, &Overrides::default()).unwrap().period();
    let (_, answers) = generated(profile.name, 1, period, |_| ());
    let most = |letter| answers.lines().map(|line| line.matches(letter).count()).max().unwrap();
    // With its white margin a bar takes 6 of 201 x 201 pixels, so no more than 6,733 fit.
    assert_eq!(['W', 'A', 'K', 'J', 'S', 'D'].map(most), [6733, 2500, 1666, 1250, 1089, 832]);
}

#[test]
fn audited_answers_equal_the_reference() {
    for profile in Profile::ALL {
        let mut overrides = Overrides::default();
        (overrides.rows, overrides.cols) = (Some(1..=80), Some(1..=70));
        overrides.words = Some(0..=25).filter(|_| profile.problem() == Problem::Words);
        let [audited, reference] = [Answers::Audited, Answers::Reference].map(|source| {
            let generator = Generator::new(profile, 3, &overrides).unwrap().answers(source);
            let (mut text, mut answers) = (Vec::new(), Vec::new());
            generator.write(100..700, &mut text, Some(&mut answers)).unwrap();
            (text, answers)
        });
        assert!(audited == reference, "{}", profile.name);
    }
}

#[test]
fn a_size_is_met_however_widely_cases_vary() {
    const SIZE: u64 = 12_000_000;
    for (name, side) in
        [("words-max", 900), ("glyphs-tiny", 900), ("words-extreme", 50), ("glyphs-extreme", 50)]
    {
        let (profile, mut overrides) = (Profile::named(name).unwrap(), Overrides::default());
        (overrides.rows, overrides.cols) = (Some(1..=side), Some(1..=side));
        for first in [0, 500, 1000, 77_777] {
            let cases =
                Generator::new(profile, 42, &overrides).unwrap().cases_for_size_from(first, SIZE);
            let size = file(profile, &overrides, first..first + cases, 2).len() as u64;
            assert!(size.abs_diff(SIZE) <= SIZE / 20, "{name} from {first}: {size}");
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
