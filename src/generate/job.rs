//! One thread's share of a file: some consecutive cases and their answers.

use std::ops::Range;

use super::glyphs::{HoleCounter, ImageBuilder};
use super::recipe::Recipe;
use super::words::{Audit, Puzzle};
use super::{Answers, Generator, Random};
use crate::os::reserve;
use crate::{Error, Problem, batch};

/// In one case of this many, the reference counts the holes of drawings again.
const RECOUNTED: u64 = 512;

/// Writes the answers to a whole file of word cases.
pub(super) type Solve<'a> = &'a (dyn Fn(&[u8], &mut Vec<u8>) -> Result<(), Error> + Sync);

/// The memory that is used again from case to case.
#[derive(Default)]
pub(super) struct Workspace {
    puzzle: Puzzle,
    audit: Audit,
    image: ImageBuilder,
}

impl Workspace {
    /// Appends a case to `text`, and keeps it as `puzzle` or `image`.
    pub fn write_case(&mut self, generator: &Generator, case: u64, text: &mut Vec<u8>) {
        let (random, Self { puzzle, image, .. }) = (&mut Random::new(generator.seed, case), self);
        match generator.recipe(case) {
            Recipe::Words(recipe) => recipe.make(random, puzzle),
            Recipe::ExtremeWords(variant) => variant.make(random, puzzle),
            Recipe::Glyphs(recipe) => recipe.make(random, image),
            Recipe::ExtremeGlyphs(variant) => variant.make(random, image),
        }
        match generator.problem {
            Problem::Words => puzzle.write(random, text),
            Problem::Glyphs => image.write(text),
        }
    }
}

/// What the jobs of one file have in common.
pub(super) struct Jobs<'a> {
    pub generator: &'a Generator,
    /// The file's first case.
    pub first: u64,
    pub answers: Option<Answers>,
    pub solve: Solve<'a>,
}

impl Jobs<'_> {
    /// Fills `text` with an opening and the cases. Returns the opening's length, and the answers as
    /// they stand in the file.
    pub fn run(
        &self,
        cases: Range<u64>,
        workspace: &mut Workspace,
        text: &mut Vec<u8>,
    ) -> Result<(usize, Vec<u8>), Error> {
        let Self { generator, answers: source, .. } = *self;
        let (framing, mut answers) = (generator.problem.framing(), Vec::new());
        // With the opening, the text is a file that the solver can read.
        text.clear();
        reserve(text, generator.estimate(cases.start).bytes() as usize);
        text.extend_from_slice(framing.opening(cases.end - cases.start).as_bytes());
        let opening = text.len();
        workspace.audit.clear();
        for case in cases.clone() {
            workspace.image.sketcher.counter = match source {
                Some(Answers::Reference) => HoleCounter::Reference,
                _ if case % RECOUNTED == RECOUNTED - 1 => HoleCounter::Both,
                _ => HoleCounter::Solver,
            };
            workspace.write_case(generator, case, text);
            let Workspace { puzzle, audit, image } = workspace;
            if image.sketcher.has_disagreed {
                return Err(disagreement(case, "the solver and the reference differ on a drawing"));
            }
            match (generator.problem, source) {
                (_, None) => {}
                (Problem::Glyphs, _) => image.tally.write_answer(&mut answers),
                (Problem::Words, Some(Answers::Reference)) => puzzle.write_answer(&mut answers),
                (Problem::Words, Some(Answers::Audited)) => audit.record(puzzle),
            }
        }
        if (generator.problem, source) == (Problem::Words, Some(Answers::Audited)) {
            // As with the other sources, each answer then has a blank line before it.
            answers.push(b'\n');
            (self.solve)(text, &mut answers)?;
            let random = &mut Random::new(!generator.seed, cases.start);
            let checked = workspace.audit.check(text, &answers, random);
            checked.map_err(|(case, why)| disagreement(cases.start + case as u64, &why))?;
        }
        Ok((opening, batch::frame_answers(framing, cases.start - self.first, answers)))
    }
}

fn disagreement(case: u64, why: &str) -> Error {
    Error::Audit(format!("the audit failed at case {} of the seed: {why}", case + 1))
}
