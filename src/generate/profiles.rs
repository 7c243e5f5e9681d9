//! The named workloads.

use super::Overrides;
use super::glyphs::{self, Layout, Recipe as GlyphRecipe, Shape};
use super::recipe::Recipe;
use super::words::{self, Pick, Recipe as WordRecipe};
use crate::Problem;
use crate::text::{Count, MAX_CASE_BYTES};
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
    Words(&'static [(&'static str, WordRecipe)]),
    Glyphs(&'static [(&'static str, GlyphRecipe)]),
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
        words(
            "words-tiny",
            "sides 3-8, 1-5 words of 1-5",
            &[(
                "tiny",
                WordRecipe { rows: 3..=8, cols: 3..=8, words: 1..=5, length: 1..=5, ..WORDS_MAX },
            )],
        ),
        words(
            "words-binary",
            "50x50, two letters, 20 words of 10-25",
            &[(
                "two-letters",
                WordRecipe { alphabet: 2, mixed_case: false, length: 10..=25, ..WORDS_MAX },
            )],
        ),
        words(
            "words-near-miss",
            "50x50 of `a` with one `b`, 20 words `aa..ab` of 10-50",
            &[("near-miss", NEAR_MISS)],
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
        words(
            "words-giant",
            "10,000x10,000, 10,000 words of 6-20",
            &[(
                "giant",
                WordRecipe {
                    rows: 10_000..=10_000,
                    cols: 10_000..=10_000,
                    words: 10_000..=10_000,
                    length: 6..=20,
                    ..WORDS_MAX
                },
            )],
        ),
        words(
            "words-giant-near-miss",
            "10,000x10,000 of `a` with one `b`, 1,000 words of 10-1,000",
            &[(
                "giant",
                WordRecipe {
                    rows: 10_000..=10_000,
                    cols: 10_000..=10_000,
                    words: 1000..=1000,
                    length: 10..=1000,
                    ..NEAR_MISS
                },
            )],
        ),
        glyphs("glyphs-max", "200x200, 1-12 rounded glyphs", &[("rounded", GLYPHS_MAX)]),
        glyphs(
            "glyphs-drawn",
            "line drawings of the six hieroglyphs, turned and stretched, at any legal size",
            &[(
                "drawn",
                GlyphRecipe {
                    rows: 1..=200,
                    cols: 1..=50,
                    layout: Layout::Scattered(1..=6),
                    shape: Shape::Drawn,
                    ..GLYPHS_MAX
                },
            )],
        ),
        glyphs(
            "glyphs-tiny",
            "up to 16x16, one glyph",
            &[(
                "tiny",
                GlyphRecipe {
                    rows: 1..=16,
                    cols: 1..=4,
                    layout: Layout::Scattered(1..=1),
                    ..GLYPHS_MAX
                },
            )],
        ),
        glyphs("glyphs-dense", "200x200, about 120 glyphs", &[("dense", DENSE)]),
        glyphs(
            "glyphs-maze",
            "200x200, one maze with one-pixel walls",
            &[("maze", GlyphRecipe { layout: Layout::Whole, shape: Shape::Maze, ..GLYPHS_MAX })],
        ),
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
            &[(
                "giant",
                GlyphRecipe {
                    rows: 20_000..=20_000,
                    cols: 5000..=5000,
                    layout: Layout::Packed(50..=120),
                    ..GLYPHS_MAX
                },
            )],
        ),
    ];

    /// The profile of that name.
    pub fn named(name: &str) -> Option<&'static Self> {
        Self::ALL.iter().find(|profile| profile.name == name)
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
            Recipes::Words(recipes) => recipes.iter().all(|(_, recipe)| recipe.is_legal()),
            Recipes::Glyphs(recipes) => recipes.iter().all(|(_, recipe)| recipe.is_legal()),
            Recipes::ExtremeWords | Recipes::ExtremeGlyphs => true,
        }
    }

    /// Whether it lists its cases, so that it takes a whole
    /// [`period`](super::Generator::period) to meet them all.
    pub fn is_extreme(&self) -> bool {
        matches!(self.recipes, Recipes::ExtremeWords | Recipes::ExtremeGlyphs)
    }

    pub(super) fn kinds(&self) -> Vec<&'static str> {
        match self.recipes {
            Recipes::Words(recipes) => recipes.iter().map(|&(kind, _)| kind).collect(),
            Recipes::Glyphs(recipes) => recipes.iter().map(|&(kind, _)| kind).collect(),
            Recipes::ExtremeWords => words::extreme::kinds().collect(),
            Recipes::ExtremeGlyphs => glyphs::extreme::kinds().collect(),
        }
    }

    /// The recipes of one period, each with the name of its kind. A mix goes on without the kinds
    /// that cannot take the overrides, and fails only if none can.
    pub(super) fn recipes(
        &self,
        overrides: &Overrides,
    ) -> Result<Vec<(&'static str, Recipe)>, String> {
        let words = |recipe: &WordRecipe| {
            let recipe = recipe.clone().with(overrides)?;
            require_size(recipe.largest().bytes()).map(|()| recipe)
        };
        let glyphs = |recipe: &GlyphRecipe| {
            let recipe = recipe.clone().with(overrides)?;
            require_size(recipe.largest().bytes()).map(|()| recipe)
        };
        match self.recipes {
            Recipes::Words(kinds) => mix(kinds, |recipe| words(recipe).map(Recipe::Words)),
            Recipes::Glyphs(kinds) => mix(kinds, |recipe| glyphs(recipe).map(Recipe::Glyphs)),
            Recipes::ExtremeWords => Ok(words::extreme::variants(words(&ANY_GRID)?)
                .map(|(kind, variant)| (kind, Recipe::ExtremeWords(variant)))
                .collect()),
            Recipes::ExtremeGlyphs => Ok(glyphs::extreme::variants(glyphs(&ANY_IMAGE)?)
                .map(|(kind, variant)| (kind, Recipe::ExtremeGlyphs(variant)))
                .collect()),
        }
    }
}

/// The kinds that `adapt` accepts, or else its first refusal.
fn mix<T>(
    kinds: &[(&'static str, T)],
    adapt: impl Fn(&T) -> Result<Recipe, String>,
) -> Result<Vec<(&'static str, Recipe)>, String> {
    let attempts = kinds.iter().map(|(kind, recipe)| Ok((*kind, adapt(recipe)?)));
    match Vec::from_iter(attempts.clone().flatten()) {
        recipes if recipes.is_empty() => attempts.collect(),
        recipes => Ok(recipes),
    }
}

fn require_size(bytes: u64) -> Result<(), String> {
    match bytes {
        ..=MAX_CASE_BYTES => Ok(()),
        _ => Err(format!(
            "a case of {} bytes is over the limit of {} GiB",
            Count(bytes),
            MAX_CASE_BYTES >> 30
        )),
    }
}

const fn words(
    name: &'static str,
    about: &'static str,
    recipes: &'static [(&'static str, WordRecipe)],
) -> Profile {
    Profile { name, about, recipes: Recipes::Words(recipes) }
}

const fn glyphs(
    name: &'static str,
    about: &'static str,
    recipes: &'static [(&'static str, GlyphRecipe)],
) -> Profile {
    Profile { name, about, recipes: Recipes::Glyphs(recipes) }
}

const WORDS_MAX: WordRecipe = WordRecipe {
    rows: 50..=50,
    cols: 50..=50,
    alphabet: 26,
    mixed_case: true,
    words: 20..=20,
    length: 3..=15,
    pick: Pick::Anywhere,
};
const ANY_GRID: WordRecipe =
    WordRecipe { rows: 1..=50, cols: 1..=50, words: 1..=20, length: 1..=50, ..WORDS_MAX };
const NEAR_MISS: WordRecipe =
    WordRecipe { mixed_case: false, length: 10..=50, pick: Pick::NearMiss, ..WORDS_MAX };
const SMALL_GRID: WordRecipe =
    WordRecipe { rows: 4..=12, cols: 4..=12, words: 1..=6, length: 2..=8, ..WORDS_MAX };

const fn toward(direction: Direction) -> WordRecipe {
    WordRecipe { pick: Pick::Toward(direction), ..SMALL_GRID }
}

const WORDS_EDGE: &[(&str, WordRecipe)] = &[
    ("direction-right", toward(Direction::Right)),
    ("direction-down-right", toward(Direction::DownRight)),
    ("direction-down", toward(Direction::Down)),
    ("direction-down-left", toward(Direction::DownLeft)),
    ("direction-left", toward(Direction::Left)),
    ("direction-up-left", toward(Direction::UpLeft)),
    ("direction-up", toward(Direction::Up)),
    ("direction-up-right", toward(Direction::UpRight)),
    ("ties", WordRecipe { pick: Pick::Twice, ..SMALL_GRID }),
    ("overlaps", WordRecipe { alphabet: 2, ..SMALL_GRID }),
    ("all-one-letter", WordRecipe { alphabet: 1, ..SMALL_GRID }),
    ("palindromes", WordRecipe { pick: Pick::Palindrome, ..SMALL_GRID }),
    ("one-letter-words", WordRecipe { length: 1..=1, ..SMALL_GRID }),
    ("last-row-and-column", WordRecipe { pick: Pick::FromFarSide, ..SMALL_GRID }),
    ("one-row", WordRecipe { rows: 1..=1, cols: 1..=50, length: 1..=50, ..SMALL_GRID }),
    ("one-column", WordRecipe { rows: 1..=50, cols: 1..=1, length: 1..=50, ..SMALL_GRID }),
    (
        "any-size",
        WordRecipe {
            rows: 1..=50,
            cols: 1..=50,
            alphabet: 4,
            words: 1..=20,
            length: 1..=12,
            ..WORDS_MAX
        },
    ),
    ("fifty-letter-words", WordRecipe { length: 50..=50, ..WORDS_MAX }),
    ("one-cell", WordRecipe { rows: 1..=1, cols: 1..=1, length: 1..=1, ..SMALL_GRID }),
    // A large case and then a small one, over the same few letters, shows up stale cells.
    (
        "largest-far-sides",
        WordRecipe { alphabet: 3, length: 6..=15, pick: Pick::FromFarSide, ..WORDS_MAX },
    ),
    (
        "small-three-letters",
        WordRecipe { rows: 1..=4, cols: 1..=4, alphabet: 3, length: 1..=4, ..SMALL_GRID },
    ),
];

const GLYPHS_MAX: GlyphRecipe = GlyphRecipe {
    rows: 200..=200,
    cols: 50..=50,
    layout: Layout::Scattered(1..=12),
    shape: Shape::Rounded,
    holes: 0..=5,
};
const ANY_IMAGE: GlyphRecipe = GlyphRecipe { rows: 1..=200, cols: 1..=50, ..GLYPHS_MAX };
const DENSE: GlyphRecipe = GlyphRecipe { layout: Layout::Packed(14..=20), ..GLYPHS_MAX };
const SMALL_IMAGE: GlyphRecipe =
    GlyphRecipe { rows: 3..=20, cols: 1..=6, layout: Layout::Whole, ..GLYPHS_MAX };

const fn with_holes(holes: usize) -> GlyphRecipe {
    GlyphRecipe {
        rows: 14..=24,
        cols: 4..=6,
        layout: Layout::Scattered(1..=1),
        holes: holes..=holes,
        ..GLYPHS_MAX
    }
}

const GLYPHS_EDGE: &[(&str, GlyphRecipe)] = &[
    ("holes-0", with_holes(0)),
    ("holes-1", with_holes(1)),
    ("holes-2", with_holes(2)),
    ("holes-3", with_holes(3)),
    ("holes-4", with_holes(4)),
    ("holes-5", with_holes(5)),
    ("touching-every-border", SMALL_IMAGE),
    (
        "on-the-borders",
        GlyphRecipe { rows: 8..=40, cols: 2..=10, layout: Layout::Flush(2..=8), ..GLYPHS_MAX },
    ),
    ("notches-open-to-the-border", GlyphRecipe { shape: Shape::Comb, ..SMALL_IMAGE }),
    ("one-pixel-walls", GlyphRecipe { shape: Shape::Boxy, holes: 1..=5, ..SMALL_IMAGE }),
    ("all-black", GlyphRecipe { shape: Shape::Boxy, holes: 0..=0, ..SMALL_IMAGE }),
    ("spirals", GlyphRecipe { shape: Shape::Spiral, ..SMALL_IMAGE }),
    ("ragged", GlyphRecipe { layout: Layout::Flush(1..=3), shape: Shape::Ragged, ..SMALL_IMAGE }),
    (
        "one-row",
        GlyphRecipe { rows: 1..=1, cols: 1..=50, layout: Layout::Flush(1..=12), ..GLYPHS_MAX },
    ),
    (
        "one-digit-wide",
        GlyphRecipe {
            rows: 1..=200,
            cols: 1..=1,
            layout: Layout::Flush(1..=12),
            shape: Shape::Boxy,
            ..GLYPHS_MAX
        },
    ),
    (
        "largest-all-black",
        GlyphRecipe { layout: Layout::Whole, shape: Shape::Boxy, holes: 0..=0, ..GLYPHS_MAX },
    ),
    (
        "smallest",
        GlyphRecipe { rows: 1..=2, cols: 1..=1, layout: Layout::Scattered(1..=1), ..GLYPHS_MAX },
    ),
    ("largest-spiral", GlyphRecipe { layout: Layout::Whole, shape: Shape::Spiral, ..GLYPHS_MAX }),
    ("small-maze", GlyphRecipe { shape: Shape::Maze, ..SMALL_IMAGE }),
    (
        "most-glyphs",
        GlyphRecipe { layout: Layout::Packed(2..=5), shape: Shape::Boxy, ..GLYPHS_MAX },
    ),
];
