//! The named workloads.

use super::Overrides;
use super::glyphs::Layout::{self, *};
use super::glyphs::Shape::{self, *};
use super::glyphs::{self, Recipe as GlyphRecipe};
use super::recipe::{Interval, Kind, Recipe};
use super::words::{self, Pick, Recipe as WordRecipe};
use crate::Problem;
use crate::words::Direction;

/// A named workload.
#[derive(Clone, Copy)]
pub struct Profile {
    /// Such as `words-max`.
    pub name: &'static str,
    /// What each case is like.
    pub about: &'static str,
    recipes: Recipes,
}

#[derive(Clone, Copy)]
enum Recipes {
    Words(&'static [Kind<WordRecipe>]),
    Glyphs(&'static [Kind<GlyphRecipe>]),
    ExtremeWords,
    ExtremeGlyphs,
}

impl Profile {
    /// Every profile.
    pub const ALL: &[Self] = &[
        words(
            "words-max",
            "50x50, 26 letters in mixed case, 20 words of 3-15",
            &[("random", WORDS_MAX)],
        ),
        words("words-tiny", "sides 3-8, 1-5 words of 1-5", &[("tiny", WORDS_TINY)]),
        words("words-binary", "50x50, two letters, 20 words of 10-25", &[("two-letters", BINARY)]),
        words(
            "words-near-miss",
            "50x50 of `a` with one `b`, 20 words `aa..ab` of 10-50",
            &[("near-miss", near_misses(50, 20, 10..=50))],
        ),
        words(
            "words-edge",
            "each direction, ties, palindromes, borders, extreme lengths and sizes",
            WORDS_EDGE,
        ),
        Self {
            name: "words-extreme",
            about: "listed, not sampled: each extreme size, border, corner, direction and near miss",
            recipes: Recipes::ExtremeWords,
        },
        words("words-giant", "10,000x10,000, 10,000 words of 6-20", &[("giant", WORDS_GIANT)]),
        words(
            "words-giant-near-miss",
            "10,000x10,000 of `a` with one `b`, 1,000 words of 10-1,000",
            &[("giant", near_misses(10_000, 1000, 10..=1000))],
        ),
        glyphs("glyphs-max", "200x200, 1-12 rounded glyphs", &[("rounded", GLYPHS_MAX)]),
        glyphs(
            "glyphs-drawn",
            "line drawings of the six hieroglyphs, turned and stretched, at any legal size",
            &[("drawn", image(1..=200, 1..=50, Scattered(1..=6), Drawn))],
        ),
        glyphs("glyphs-tiny", "up to 16x16, one glyph", &[("tiny", GLYPHS_TINY)]),
        glyphs("glyphs-dense", "200x200, about 120 glyphs", &[("dense", DENSE)]),
        glyphs("glyphs-maze", "200x200, one maze with one-pixel walls", &[("maze", MAZE)]),
        glyphs(
            "glyphs-edge",
            "borders, notches, thin walls, all black, spirals, each hole count, extreme sizes",
            GLYPHS_EDGE,
        ),
        Self {
            name: "glyphs-extreme",
            about: "listed, not sampled: each extreme size, border and corner; the most of everything",
            recipes: Recipes::ExtremeGlyphs,
        },
        glyphs(
            "glyphs-giant",
            "20,000x20,000, glyphs of 50-120 pixels",
            &[("giant", GLYPHS_GIANT)],
        ),
    ];

    /// The profile of that name.
    pub fn named(name: &str) -> Option<&'static Self> {
        Self::ALL.iter().find(|profile| profile.name == name)
    }

    /// The profiles of a problem that keep the judge rules.
    pub(crate) fn legal(problem: Problem) -> impl Iterator<Item = &'static Self> {
        Self::ALL.iter().filter(move |profile| profile.problem() == problem && profile.is_legal())
    }

    /// The problem that its cases belong to.
    pub fn problem(&self) -> Problem {
        match self.recipes {
            Recipes::Words(_) | Recipes::ExtremeWords => Problem::Words,
            Recipes::Glyphs(_) | Recipes::ExtremeGlyphs => Problem::Glyphs,
        }
    }

    /// Whether its cases keep the judge rules; the giant ones are past the judge's sizes.
    pub fn is_legal(&self) -> bool {
        match self.recipes {
            Recipes::Words(recipes) => recipes.iter().all(|(_, it)| it.largest().is_legal()),
            Recipes::Glyphs(recipes) => recipes.iter().all(|(_, it)| it.largest().is_legal()),
            Recipes::ExtremeWords | Recipes::ExtremeGlyphs => true,
        }
    }

    /// Whether it lists its cases, so that it takes a whole
    /// [`period`](super::Generator::period) to meet them all.
    pub fn is_extreme(&self) -> bool {
        matches!(self.recipes, Recipes::ExtremeWords | Recipes::ExtremeGlyphs)
    }

    pub(super) fn kinds(&self) -> Vec<&'static str> {
        fn names<T>(kinds: &[Kind<T>]) -> Vec<&'static str> {
            kinds.iter().map(|&(name, _)| name).collect()
        }
        match self.recipes {
            Recipes::Words(recipes) => names(recipes),
            Recipes::Glyphs(recipes) => names(recipes),
            Recipes::ExtremeWords => names(words::extreme::KINDS),
            Recipes::ExtremeGlyphs => names(glyphs::extreme::KINDS),
        }
    }

    /// The recipes of one period, each with the name of its kind. A mix goes on without the kinds
    /// that cannot take the overrides, and fails only if none can.
    pub(super) fn recipes(&self, overrides: &Overrides) -> Result<Vec<Kind<Recipe>>, String> {
        match self.recipes {
            Recipes::Words(kinds) => mix(kinds, |it| it.with(overrides).map(Recipe::Words)),
            Recipes::Glyphs(kinds) => mix(kinds, |it| it.with(overrides).map(Recipe::Glyphs)),
            Recipes::ExtremeWords => ANY_GRID.with(overrides).map(words::extreme::list),
            Recipes::ExtremeGlyphs => ANY_IMAGE.with(overrides).map(glyphs::extreme::list),
        }
    }
}

/// The kinds that `adapt` accepts, or else its first refusal.
fn mix<T>(
    kinds: &[Kind<T>],
    adapt: impl Fn(&T) -> Result<Recipe, String>,
) -> Result<Vec<Kind<Recipe>>, String> {
    let attempts = kinds.iter().map(|(kind, recipe)| Ok((*kind, adapt(recipe)?)));
    match Vec::from_iter(attempts.clone().flatten()) {
        recipes if recipes.is_empty() => attempts.collect(),
        recipes => Ok(recipes),
    }
}

const fn words(
    name: &'static str,
    about: &'static str,
    recipes: &'static [Kind<WordRecipe>],
) -> Profile {
    Profile { name, about, recipes: Recipes::Words(recipes) }
}

const fn glyphs(
    name: &'static str,
    about: &'static str,
    recipes: &'static [Kind<GlyphRecipe>],
) -> Profile {
    Profile { name, about, recipes: Recipes::Glyphs(recipes) }
}

/// Words from anywhere in a grid of 26 letters in mixed case.
const fn grid(rows: Interval, cols: Interval, words: Interval, length: Interval) -> WordRecipe {
    WordRecipe { rows, cols, words, length, alphabet: 26, mixed_case: true, pick: Pick::Anywhere }
}

const fn square(side: usize, words: usize, length: Interval) -> WordRecipe {
    grid(side..=side, side..=side, words..=words, length)
}

const fn near_misses(side: usize, words: usize, length: Interval) -> WordRecipe {
    WordRecipe { mixed_case: false, pick: Pick::NearMiss, ..square(side, words, length) }
}

const fn small_grid(pick: Pick) -> WordRecipe {
    WordRecipe { pick, ..SMALL_GRID }
}

const WORDS_MAX: WordRecipe = square(50, 20, 3..=15);
const WORDS_TINY: WordRecipe = grid(3..=8, 3..=8, 1..=5, 1..=5);
const WORDS_GIANT: WordRecipe = square(10_000, 10_000, 6..=20);
const BINARY: WordRecipe = WordRecipe { alphabet: 2, mixed_case: false, ..square(50, 20, 10..=25) };
const ANY_GRID: WordRecipe = grid(1..=50, 1..=50, 1..=20, 1..=50);
const SMALL_GRID: WordRecipe = grid(4..=12, 4..=12, 1..=6, 2..=8);

const WORDS_EDGE: &[Kind<WordRecipe>] = &[
    ("direction-right", small_grid(Pick::Toward(Direction::Right))),
    ("direction-down-right", small_grid(Pick::Toward(Direction::DownRight))),
    ("direction-down", small_grid(Pick::Toward(Direction::Down))),
    ("direction-down-left", small_grid(Pick::Toward(Direction::DownLeft))),
    ("direction-left", small_grid(Pick::Toward(Direction::Left))),
    ("direction-up-left", small_grid(Pick::Toward(Direction::UpLeft))),
    ("direction-up", small_grid(Pick::Toward(Direction::Up))),
    ("direction-up-right", small_grid(Pick::Toward(Direction::UpRight))),
    ("ties", small_grid(Pick::Twice)),
    ("overlaps", WordRecipe { alphabet: 2, ..SMALL_GRID }),
    ("all-one-letter", WordRecipe { alphabet: 1, ..SMALL_GRID }),
    ("palindromes", small_grid(Pick::Palindrome)),
    ("one-letter-words", WordRecipe { length: 1..=1, ..SMALL_GRID }),
    ("last-row-and-column", small_grid(Pick::FromFarSide)),
    ("one-row", grid(1..=1, 1..=50, 1..=6, 1..=50)),
    ("one-column", grid(1..=50, 1..=1, 1..=6, 1..=50)),
    ("any-size", WordRecipe { alphabet: 4, length: 1..=12, ..ANY_GRID }),
    ("fifty-letter-words", square(50, 20, 50..=50)),
    ("one-cell", grid(1..=1, 1..=1, 1..=6, 1..=1)),
    // A large case and then a small one, over the same few letters, shows up stale cells.
    (
        "largest-far-sides",
        WordRecipe { alphabet: 3, pick: Pick::FromFarSide, ..square(50, 20, 6..=15) },
    ),
    ("small-three-letters", WordRecipe { alphabet: 3, ..grid(1..=4, 1..=4, 1..=6, 1..=4) }),
];

/// Glyphs with any number of holes. Columns are hex digits.
const fn image(rows: Interval, cols: Interval, layout: Layout, shape: Shape) -> GlyphRecipe {
    GlyphRecipe { rows, cols, layout, shape, holes: 0..=5 }
}

const fn largest_image(layout: Layout, shape: Shape) -> GlyphRecipe {
    image(200..=200, 50..=50, layout, shape)
}

const fn small_image(layout: Layout, shape: Shape) -> GlyphRecipe {
    image(3..=20, 1..=6, layout, shape)
}

const fn with_holes(holes: usize) -> GlyphRecipe {
    GlyphRecipe { holes: holes..=holes, ..image(14..=24, 4..=6, Scattered(1..=1), Rounded) }
}

const GLYPHS_MAX: GlyphRecipe = largest_image(Scattered(1..=12), Rounded);
const GLYPHS_TINY: GlyphRecipe = image(1..=16, 1..=4, Scattered(1..=1), Rounded);
const GLYPHS_GIANT: GlyphRecipe = image(20_000..=20_000, 5000..=5000, Packed(50..=120), Rounded);
const DENSE: GlyphRecipe = largest_image(Packed(14..=20), Rounded);
const MAZE: GlyphRecipe = largest_image(Whole, Maze);
const ANY_IMAGE: GlyphRecipe = image(1..=200, 1..=50, Whole, Rounded);

const GLYPHS_EDGE: &[Kind<GlyphRecipe>] = &[
    ("holes-0", with_holes(0)),
    ("holes-1", with_holes(1)),
    ("holes-2", with_holes(2)),
    ("holes-3", with_holes(3)),
    ("holes-4", with_holes(4)),
    ("holes-5", with_holes(5)),
    ("touching-every-border", small_image(Whole, Rounded)),
    ("on-the-borders", image(8..=40, 2..=10, Flush(2..=8), Rounded)),
    ("notches-open-to-the-border", small_image(Whole, Comb)),
    ("one-pixel-walls", GlyphRecipe { holes: 1..=5, ..small_image(Whole, Boxy) }),
    ("all-black", GlyphRecipe { holes: 0..=0, ..small_image(Whole, Boxy) }),
    ("spirals", small_image(Whole, Spiral)),
    ("ragged", small_image(Flush(1..=3), Ragged)),
    ("one-row", image(1..=1, 1..=50, Flush(1..=12), Rounded)),
    ("one-digit-wide", image(1..=200, 1..=1, Flush(1..=12), Boxy)),
    ("largest-all-black", GlyphRecipe { holes: 0..=0, ..largest_image(Whole, Boxy) }),
    ("smallest", image(1..=2, 1..=1, Scattered(1..=1), Rounded)),
    ("largest-spiral", largest_image(Whole, Spiral)),
    ("small-maze", small_image(Whole, Maze)),
    ("most-glyphs", largest_image(Packed(2..=5), Boxy)),
];
