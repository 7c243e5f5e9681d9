//! `glyphmill show`

use std::num::NonZero;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::args::{SolverFlags, display_name, open};
use super::console;
use super::output::Output;
use crate::Solver;
use crate::draw::terminal::Terminal;
use crate::draw::{IMAGE_ROOM, png, svg};
use crate::judge::scan::{cases_in, find_in};
use crate::problem::Task;
use crate::text::{Count, plural};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  glyphmill show big.in --case 8214 -o case.png")]
pub(super) struct Args {
    /// The input; `-` is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Which case, from 1
    #[arg(long, value_name = "N", default_value = "1")]
    case: NonZero<u64>,
    /// Write a .png or .svg file instead of drawing in the terminal
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    solver: SolverFlags,
}

pub(super) fn run(args: Args) -> Result<u8> {
    let (path, wanted) = (args.output.as_deref(), args.case.get() - 1);
    let has = |extension| {
        path.and_then(Path::extension).is_some_and(|it| it.eq_ignore_ascii_case(extension))
    };
    ensure!(
        path.is_none() || has("png") || has("svg"),
        "the picture's name must end in .png or .svg"
    );
    let output = Output::create_if(&args.output, &[&args.file])?;
    let solver = Solver::new(args.solver.options())?;
    let (found, summary) = find_in(&solver, open(&args.file)?, Task::Read, |chunk| {
        let mut cases = chunk.cases.contains(&wanted).then(|| cases_in(&solver, &chunk))?;
        cases.find(|(number, _)| *number == wanted)
    })?;
    let Some((_, case)) = found else {
        let (name, cases) = (display_name(&args.file), plural(summary.cases, "case"));
        bail!("there is no case {}: {name} has {cases}", Count(wanted + 1));
    };

    let terminal = Terminal::stdout();
    let mut picture =
        case.picture(&solver, if output.is_some() { IMAGE_ROOM } else { terminal.room() });
    picture.title = format!("Case {}: {}", Count(wanted + 1), picture.title);
    match output {
        Some(output) if has("png") => output.finish_with(&png::render(&picture)?)?,
        Some(output) => output.finish_with(svg::render(&picture).as_bytes())?,
        None => console::say(terminal.render(&picture))?,
    }
    Ok(0)
}
