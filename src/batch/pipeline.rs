//! Runs chunks through the two parallel steps and hands on the results in order.

use std::ops::{ControlFlow, Range};

use fearless_simd::{Simd, dispatch};

use super::Opening;
use super::chunks::{Chunk, Chunks, Cut};
use super::ledger::Ledger;
use super::numbering::number;
use crate::parallel::{Context, Executor, Ordered, Pool};
use crate::problem::{CaseSolver, ChunkResult, Task};
use crate::text::{Cursor, Parsed, Stop};
use crate::{Error, Problem, Summary};

/// With this much text for each thread under way, the pipeline waits before it takes more.
const BYTES_PER_THREAD: usize = 16 << 20;

/// Consecutive whole cases and their answers.
#[cfg_attr(
    not(feature = "cli"),
    expect(dead_code, reason = "only the command looks past `output`")
)]
pub(crate) struct SolvedChunk<'a> {
    pub problem: Problem,
    pub input: &'a [u8],
    pub output: &'a [u8],
    /// The bytes of text read so far.
    pub read: usize,
    /// Which of the file's cases and answers these are, from 0.
    pub cases: Range<u64>,
    pub answers: Range<u64>,
}

pub(crate) struct Pipeline<'a, M> {
    pub executor: &'a Executor,
    pub mills: &'a Pool<M>,
    pub buffers: &'a Buffers,
    pub task: Task,
    /// What goes before the case number on each line, if lines are numbered.
    pub label: Option<&'a [u8]>,
}

/// Numbered answers can be several times larger than bare ones, and few exist at a time. Keeping
/// the two apart stops every buffer from growing to that size.
#[derive(Default)]
pub(crate) struct Buffers {
    bare: Pool<Vec<u8>>,
    numbered: Pool<Vec<u8>>,
}

/// A chunk that the ledger has placed.
struct Placed<'a> {
    chunk: Chunk<'a>,
    result: ChunkResult,
    cases: Range<u64>,
    answers: Range<u64>,
}

impl<M: CaseSolver> Pipeline<'_, M> {
    /// Feeds `sink` until the input ends, a fault is met, or the sink has had enough.
    pub fn run<'a>(
        &self,
        mut chunks: Chunks<'a>,
        opening: Opening<'a>,
        sink: &mut dyn FnMut(SolvedChunk<'_>) -> Result<ControlFlow<()>, Error>,
    ) -> Result<Summary, Error> {
        let Opening { mut ledger, rest, problem } = opening;
        self.executor.scope(rest.cut != Cut::End, |crew| {
            let (mut solving, mut numbering) = (Ordered::new(crew), Ordered::new(crew));
            let (mut next, mut under_way) = (Ok(rest), 0);
            'input: loop {
                let cut = next.as_ref().map_or(Cut::End, |chunk| chunk.cut);
                let read = next.map(|chunk| {
                    under_way += chunk.text.len();
                    solving.push(move || (self.fill(&chunk, u64::MAX), chunk));
                });
                let drain = matches!(cut, Cut::Stall | Cut::End);
                let must_wait = |bytes| drain || bytes > BYTES_PER_THREAD * self.executor.threads();

                // A fault is held back until the answers before it are out.
                let mut outcome = Ok(());
                while outcome.is_ok()
                    && let Some((result, mut chunk)) =
                        solving.pop(solving.is_full() || must_wait(under_way))
                {
                    under_way -= chunk.text.len();
                    outcome = self.confirm(&mut ledger, &mut chunk, result).and_then(|result| {
                        let Some(mut result) = result else {
                            chunks.give_back(chunk);
                            return Ok(());
                        };
                        let (cases, answers) = (ledger.cases, ledger.answers);
                        let entered = ledger.enter(&mut chunk, &mut result, M::NOTE);
                        let (cases, answers) = (cases..ledger.cases, answers..ledger.answers);
                        let placed = Placed { chunk, result, cases, answers };
                        match self.label {
                            Some(label) => numbering.push(move || self.number(label, placed)),
                            None => numbering.push_done(placed),
                        }
                        entered
                    });
                }

                let must_wait = outcome.is_err() || must_wait(under_way);
                while let Some(placed) = numbering.pop(must_wait || numbering.is_full()) {
                    if sink(self.piece(problem, &placed))?.is_break() {
                        break 'input;
                    }
                    self.final_buffers().give(placed.result.output);
                    chunks.give_back(placed.chunk);
                }
                outcome?;
                read.map_err(|cause| ledger.unreadable(cause))?;
                if cut == Cut::End {
                    break;
                }
                next = chunks.next();
            }
            Ok(Summary { problem, cases: ledger.cases, notes: ledger.notes })
        })
    }

    /// The true result of a chunk, or `None` if the chunk only adds to a case that is still open.
    /// The guessed result is wrong if the chunk starts inside a case or runs past the last one.
    fn confirm(
        &self,
        ledger: &mut Ledger,
        chunk: &mut Chunk<'_>,
        guess: ChunkResult,
    ) -> Result<Option<ChunkResult>, Error> {
        if !ledger.is_carrying() && ledger.allows(&guess) {
            return Ok(Some(guess));
        }
        self.buffers.bare.give(guess.output);
        Ok(ledger.join(chunk)?.then(|| self.fill(chunk, ledger.quota())))
    }

    /// Solves up to `quota` cases of a chunk.
    fn fill(&self, chunk: &Chunk<'_>, quota: u64) -> ChunkResult {
        let mut result =
            ChunkResult { output: emptied(&self.buffers.bare), ..ChunkResult::default() };
        let mut cursor =
            Cursor::new(&chunk.text, chunk.cut == Cut::End, self.task == Task::Validate);
        result.stop = self.mills.with(|mill| {
            dispatch!(self.executor.level, simd => self.solve_cases(simd, mill, quota, &mut cursor, &mut result)).err()
        });
        let size = (chunk.text.len() - result.consumed) as u64;
        if let (Some(Stop::NeedMore), Err(too_large)) =
            (&result.stop, cursor.limit_size(result.consumed, size))
        {
            result.stop = Some(too_large);
        }
        result
    }

    #[inline(always)]
    fn solve_cases<S: Simd>(
        &self,
        simd: S,
        mill: &mut M,
        mut quota: u64,
        cursor: &mut Cursor<'_>,
        result: &mut ChunkResult,
    ) -> Parsed<()> {
        loop {
            cursor.skip_blank_lines();
            (result.consumed, result.lines) = (cursor.at, cursor.lines);
            if cursor.is_at_end() {
                return Ok(());
            }
            if result.cases == quota {
                cursor.start_line();
                return Err(cursor.unexpected("the end of the input after the last case"));
            }
            if mill.solve_case(
                Context { simd, executor: self.executor },
                self.task,
                cursor,
                result,
            )? {
                result.cases += 1;
            } else {
                (result.saw_terminator, quota) = (true, result.cases);
            }
        }
    }

    fn number<'a>(&self, label: &[u8], mut placed: Placed<'a>) -> Placed<'a> {
        let mut numbered = emptied(&self.buffers.numbered);
        number(label, placed.cases.start + 1, &placed.result.output, &mut numbered);
        self.buffers.bare.give(std::mem::replace(&mut placed.result.output, numbered));
        placed
    }

    fn piece<'a>(&self, problem: Problem, placed: &'a Placed<'_>) -> SolvedChunk<'a> {
        let opens_file = self.label.is_none() && placed.cases.start == 0;
        SolvedChunk {
            problem,
            input: &placed.chunk.text[..placed.result.consumed],
            output: placed.result.output.get(usize::from(opens_file)..).unwrap_or_default(),
            read: placed.chunk.read,
            cases: placed.cases.clone(),
            answers: placed.answers.clone(),
        }
    }

    fn final_buffers(&self) -> &Pool<Vec<u8>> {
        if self.label.is_some() { &self.buffers.numbered } else { &self.buffers.bare }
    }
}

fn emptied(buffers: &Pool<Vec<u8>>) -> Vec<u8> {
    let mut buffer = buffers.take();
    buffer.clear();
    buffer
}
