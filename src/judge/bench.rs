//! Measures programs on one input, and compares records. Presenting them is the command's job.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::num::NonZero;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::Failure;
use super::process::{Limits, Program, Run, Runner};
use super::referee::Referee;
use super::scan::scan;
use crate::{Error, Input, Options, Solver};

const VERSION: u32 = 1;
/// A peer is first tried on this much, and then gets what it should finish in about a second.
const PROBE_BYTES: u64 = 512 << 10;
/// Two records of one program differ by up to this much on a quiet machine.
const LEAST_NOISE: f64 = 0.05;

/// The saved form of a benchmark.
#[derive(Serialize, Deserialize)]
pub(crate) struct Record {
    version: u32,
    pub setup: Setup,
    pub results: Vec<Timing>,
}

#[derive(Serialize, Deserialize, PartialEq)]
pub(crate) struct Setup {
    pub cpu: String,
    pub simd: String,
    pub threads: usize,
    pub seed: u64,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Timing {
    pub workload: String,
    pub program: String,
    pub bytes: u64,
    pub cases: u64,
    /// The wall time of each run.
    pub seconds: Vec<f64>,
    pub peak_bytes: u64,
}

impl Record {
    pub fn new(setup: Setup) -> Self {
        Self { version: VERSION, setup, results: Vec::new() }
    }

    pub fn load(path: &Path) -> Result<Self> {
        let read = || -> Result<Self> {
            let mut input = Input::open(path)?;
            let value: serde_json::Value =
                serde_json::from_reader(std::io::BufReader::new(input.text(true)?))?;
            ensure!(
                value["version"] == VERSION,
                "expected version {VERSION}, found {}",
                value["version"]
            );
            let record: Self = serde_json::from_value(value)?;
            let is_sound = |timing: &Timing| {
                !timing.seconds.is_empty() && timing.seconds.iter().all(|&time| time > 0.0)
            };
            ensure!(record.results.iter().all(is_sound), "a result has no positive times");
            Ok(record)
        };
        read().with_context(|| format!("{} is no usable benchmark record", path.display()))
    }
}

impl Timing {
    pub fn median(&self) -> f64 {
        median(self.seconds.clone())
    }

    /// The median distance from the median, as a share of it.
    pub fn spread(&self) -> f64 {
        let middle = self.median();
        median(self.seconds.iter().map(|time| (time - middle).abs()).collect()) / middle
    }

    pub fn bytes_per_second(&self) -> f64 {
        self.bytes as f64 / self.median()
    }

    /// The change in time per byte since `earlier`, and how much of a change would be noise.
    pub fn change_since(&self, earlier: &Self) -> (f64, f64) {
        (
            earlier.bytes_per_second() / self.bytes_per_second() - 1.0,
            LEAST_NOISE.max(3.0 * (self.spread() + earlier.spread())),
        )
    }
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    (values[(values.len() - 1) / 2] + values[values.len() / 2]) / 2.0
}

/// A program gave no right answer, and so gets no time.
#[derive(Debug, thiserror::Error)]
#[error("{program} on {workload}: {failure}")]
pub(crate) struct Disqualified {
    program: String,
    workload: String,
    failure: Failure,
}

pub(crate) struct Bench<'a> {
    pub runner: Runner,
    pub referee: Referee<'a>,
    pub limits: Limits,
    pub runs: NonZero<usize>,
    /// `glyphmill solve`, the program that only reads its input, and the user's programs.
    pub own: Program,
    pub reader: Program,
    pub peers: &'a [Program],
}

impl Bench<'_> {
    /// Checks everyone's answers, and then times them in turns, so that all meet the same noise.
    pub fn measure(
        &mut self,
        workload: &str,
        input: &Path,
        answer: Option<&Path>,
    ) -> Result<Vec<Timing>> {
        let (bytes, cases) = tally(self.referee.solver, input)?;
        let entrant = |program: &Program, input: &Path, (bytes, cases)| {
            let timing = Timing {
                workload: workload.into(),
                program: program.name.clone(),
                bytes,
                cases,
                seconds: vec![],
                peak_bytes: 0,
            };
            (program.clone(), input.to_owned(), timing)
        };
        let limits = self.limits;
        sound(
            self.referee.judge(&mut self.runner, &self.own, (input, answer), limits)?,
            &self.own,
            workload,
        )?;
        let mut entrants = vec![
            entrant(&self.own, input, (bytes, cases)),
            entrant(&self.reader, input, (bytes, cases)),
        ];
        for (index, peer) in self.peers.iter().enumerate() {
            let sample = self.runner.scratch(&format!("sample-{index}"));
            let (mut size, mut wanted) = ((0, 0), PROBE_BYTES);
            while wanted > 2 * size.0 && size.1 < cases {
                write_start(input, wanted, &sample)
                    .with_context(|| format!("cannot write {}", sample.display()))?;
                size = tally(self.referee.solver, &sample)?;
                let run = sound(
                    self.referee.judge(&mut self.runner, peer, (&sample, None), limits)?,
                    peer,
                    workload,
                )?;
                wanted = (size.0 as f64 / run.wall.as_secs_f64()) as u64;
            }
            entrants.push(entrant(peer, if cases == 0 { input } else { &sample }, size));
        }
        for _ in 0..self.runs.get() {
            for (program, input, timing) in &mut entrants {
                let run = sound(self.runner.time(program, input, limits)?, program, workload)?;
                timing.seconds.push(run.wall.as_secs_f64());
                timing.peak_bytes = timing.peak_bytes.max(run.peak_bytes);
            }
        }
        Ok(entrants.into_iter().map(|(.., timing)| timing).collect())
    }

    /// Makes a scratch input and its answers.
    pub fn stage(
        &self,
        write: impl FnOnce(File, &mut dyn Write) -> Result<(), Error>,
    ) -> Result<(PathBuf, PathBuf)> {
        let (input, answer) = (self.runner.scratch("input"), self.runner.scratch("answer"));
        write(File::create(&input)?, &mut File::create(&answer)?)?;
        // Otherwise the system would be writing the file out while it is being timed.
        File::open(&input)?.sync_data()?;
        Ok((input, answer))
    }
}

fn sound(run: Run, program: &Program, workload: &str) -> Result<Run, Disqualified> {
    match run.failure {
        Some(failure) => {
            Err(Disqualified { program: program.name.clone(), workload: workload.into(), failure })
        }
        None => Ok(run),
    }
}

/// The bytes of text and the cases in a file.
fn tally(solver: &Solver, path: &Path) -> Result<(u64, u64)> {
    let (input, mut bytes) = (Input::open(path)?, 0);
    let size = input.size();
    let summary = scan(solver, input, |piece| {
        bytes += piece.input.len() as u64;
        Ok(ControlFlow::Continue(()))
    })?;
    Ok((size.unwrap_or(bytes), summary.cases))
}

/// Writes the first cases of `input`, about `size` bytes of them, as a plain file of their own.
fn write_start(input: &Path, size: u64, sample: &Path) -> Result<()> {
    let solver = Solver::new(Options { chunk_size: NonZero::new(64 << 10), ..Options::default() })?;
    // The count comes first but is known last, so the cases are gone through twice.
    let pass = |out: &mut dyn Write| -> Result<_, Error> {
        let (mut bytes, mut cases, mut is_cut_short) = (0, 0, false);
        let summary = scan(&solver, Input::open(input)?, |piece| {
            is_cut_short = bytes >= size && !piece.cases.is_empty();
            if is_cut_short {
                return Ok(ControlFlow::Break(()));
            }
            (bytes, cases) = (bytes + piece.input.len() as u64, piece.cases.end);
            out.write_all(piece.input).map(ControlFlow::Continue).map_err(Error::Write)
        })?;
        Ok((summary.problem.framing(), cases, is_cut_short))
    };
    let (framing, cases, is_cut_short) = pass(&mut std::io::sink())?;
    let mut file = BufWriter::with_capacity(2 << 20, File::create(sample)?);
    file.write_all(framing.opening(cases).as_bytes())?;
    pass(&mut file)?;
    if is_cut_short {
        file.write_all(framing.closing().as_bytes())?;
    }
    file.flush()?;
    Ok(file.get_ref().sync_data()?)
}
