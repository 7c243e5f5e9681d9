//! Runs chunks through the two parallel steps and hands on the results in order.

use std::ops::{ControlFlow, Range};

use fearless_simd::{Simd, dispatch};

use super::chunks::{Chunk, Chunks, Cut};
use super::ledger::Ledger;
use super::numbering::number;
use super::{Opening, strips};
use crate::parallel::{Context, Executor, Ordered, Pool};
use crate::problem::{CaseSolver, ChunkResult, Head, Task};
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
    /// Lacks the rows that were solved in strips.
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
    sheet: ChunkResult,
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
        let Opening { mut ledger, rest, .. } = opening;
        let in_strips = chunks.in_strips;
        self.executor.scope(rest.cut != Cut::End, |crew| {
            let (mut solving, mut numbering) = (Ordered::new(crew), Ordered::new(crew));
            let (mut next, mut under_way) = (Ok(rest), 0);
            let mut head = None;
            'input: loop {
                let cut = next.as_ref().map_or(Cut::End, |chunk| chunk.cut);
                let read = next.map(|chunk| {
                    under_way += chunk.text.len();
                    solving.push(move || {
                        (
                            self.fill(&chunk, u64::MAX, None),
                            in_strips.then(|| self.strip(&chunk)).flatten(),
                            chunk,
                        )
                    });
                });
                let drain = matches!(cut, Cut::Stall | Cut::End);
                let must_wait = |bytes| drain || bytes > BYTES_PER_THREAD * self.executor.threads();

                // A fault is held back until the answers before it are out.
                let mut outcome = Ok(());
                while outcome.is_ok()
                    && let Some((sheet, strip, mut chunk)) =
                        solving.pop(solving.is_full() || must_wait(under_way))
                {
                    under_way -= chunk.text.len();
                    outcome = self
                        .confirm(&mut ledger, &mut head, &mut chunk, (sheet, strip))
                        .and_then(|sheet| {
                            let Some(mut sheet) = sheet else {
                                chunks.give_back(chunk);
                                return Ok(());
                            };
                            let (cases, answers) = (ledger.cases, ledger.answers);
                            let entered = ledger.enter(&mut chunk, &mut sheet, M::NOTE);
                            let (cases, answers) = (cases..ledger.cases, answers..ledger.answers);
                            let placed = Placed { chunk, sheet, cases, answers };
                            match self.label {
                                Some(label) => numbering.push(move || self.number(label, placed)),
                                None => numbering.push_done(placed),
                            }
                            entered
                        });
                }

                let must_wait = outcome.is_err() || must_wait(under_way);
                while let Some(placed) = numbering.pop(must_wait || numbering.is_full()) {
                    if sink(self.piece(&placed))?.is_break() {
                        break 'input;
                    }
                    self.final_buffers().give(placed.sheet.text);
                    chunks.give_back(placed.chunk);
                }
                outcome?;
                read.map_err(|cause| ledger.unreadable(cause))?;
                if cut == Cut::End {
                    break;
                }
                next = chunks.next();
            }
            Ok(Summary { problem: M::PROBLEM, cases: ledger.cases, notes: ledger.notes })
        })
    }

    /// The true sheet of a chunk, or `None` if the chunk only adds to a case that is still open.
    /// The guessed sheet is wrong if the chunk starts inside a case or runs past the last one.
    fn confirm(
        &self,
        ledger: &mut Ledger,
        head: &mut Option<Head<M::Strip>>,
        chunk: &mut Chunk<'_>,
        (guess, strip): (ChunkResult, Option<M::Strip>),
    ) -> Result<Option<ChunkResult>, Error> {
        if !ledger.is_carrying() && ledger.allows(&guess) {
            return Ok(Some(guess));
        }
        self.buffers.bare.give(guess.text);
        let absorbed = strips::rows_of(chunk).zip(strip).and_then(|strip| {
            self.mills.with(|mill| {
                strips::absorb((self.executor, mill), (&mut ledger.carry, head), strip)
            })
        });
        if absorbed.is_some() || !ledger.join(chunk)? {
            return Ok(None);
        }
        let sheet = self.fill(chunk, ledger.quota(), head.as_ref());
        head.take_if(|_| sheet.cases > 0);
        Ok(Some(sheet))
    }

    fn strip(&self, chunk: &Chunk<'_>) -> Option<M::Strip> {
        let rows = strips::rows_of(chunk)?;
        self.mills.with(|mill| strips::reduce(self.executor, mill, rows))
    }

    /// Solves up to `quota` cases of a chunk, the first of which goes on from `head`.
    fn fill(&self, chunk: &Chunk<'_>, quota: u64, head: Option<&Head<M::Strip>>) -> ChunkResult {
        let mut sheet = ChunkResult { text: emptied(&self.buffers.bare), ..ChunkResult::default() };
        let mut cursor =
            Cursor::new(&chunk.text, chunk.cut == Cut::End, self.task == Task::Validate);
        cursor.rows_before = head.map_or(0, |head| head.rows_before);
        let head = head.map(|head| &head.strip);
        sheet.stop = self.mills.with(|mill| {
            dispatch!(self.executor.level, simd => self.solve_cases(simd, mill, quota, head, &mut cursor, &mut sheet)).err()
        });
        let size = (chunk.text.len() - sheet.consumed) as u64;
        if let (Some(Stop::NeedMore), Err(too_large)) =
            (&sheet.stop, cursor.limit_size(sheet.consumed, size))
        {
            sheet.stop = Some(too_large);
        }
        sheet
    }

    #[inline(always)]
    fn solve_cases<S: Simd>(
        &self,
        simd: S,
        mill: &mut M,
        mut quota: u64,
        mut head: Option<&M::Strip>,
        cursor: &mut Cursor<'_>,
        sheet: &mut ChunkResult,
    ) -> Parsed<()> {
        loop {
            cursor.skip_blank_lines();
            (sheet.consumed, sheet.lines) = (cursor.at, cursor.lines);
            if cursor.is_at_end() {
                return Ok(());
            }
            if sheet.cases == quota {
                cursor.start_line();
                return Err(cursor.unexpected("the end of the input after the last case"));
            }
            if mill.solve_case(
                Context { simd, executor: self.executor },
                self.task,
                head.take(),
                cursor,
                sheet,
            )? {
                sheet.cases += 1;
            } else {
                (sheet.saw_terminator, quota) = (true, sheet.cases);
            }
        }
    }

    fn number<'a>(&self, label: &[u8], mut placed: Placed<'a>) -> Placed<'a> {
        let mut numbered = emptied(&self.buffers.numbered);
        number(label, placed.cases.start + 1, &placed.sheet.text, &mut numbered);
        self.buffers.bare.give(std::mem::replace(&mut placed.sheet.text, numbered));
        placed
    }

    fn piece<'a>(&self, placed: &'a Placed<'_>) -> SolvedChunk<'a> {
        let opens_file = self.label.is_none() && placed.cases.start == 0;
        SolvedChunk {
            problem: M::PROBLEM,
            input: &placed.chunk.text[..placed.sheet.consumed],
            output: placed.sheet.text.get(usize::from(opens_file)..).unwrap_or_default(),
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
