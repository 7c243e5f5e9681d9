//! `glyphmill show`

use std::num::NonZero;
use std::path::PathBuf;

use anyhow::{Result, bail};

use super::args::{SolverFlags, display_name, open};
use super::console;
use super::output::Output;
use crate::Solver;
use crate::draw::terminal::Terminal;
use crate::draw::{IMAGE_ROOM, png, svg};
use crate::judge::scan::{cases_in, find_in};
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
    let is_png = match args
        .output
        .as_ref()
        .map(|path| path.extension().unwrap_or_default().to_ascii_lowercase())
    {
        Some(extension) if extension != "png" && extension != "svg" => {
            bail!("the picture's name must end in .png or .svg")
        }
        extension => extension.is_some_and(|extension| extension == "png"),
    };
    let output =
        args.output.as_deref().map(|path| Output::create(Some(path), &[&args.file])).transpose()?;
    let (solver, wanted) = (Solver::new(args.solver.options())?, args.case.get() - 1);
    let (found, summary) = find_in(&solver, open(&args.file)?, |piece| {
        piece
            .cases
            .contains(&wanted)
            .then(|| cases_in(&solver, &piece))?
            .find(|(number, _)| *number == wanted)
    })?;
    let Some((_, case)) = found else {
        bail!(
            "there is no case {}: {} has {}",
            Count(wanted + 1),
            display_name(&args.file),
            plural(summary.cases, "case")
        );
    };

    let terminal = Terminal::stdout();
    let mut picture =
        case.picture(&solver, if output.is_some() { IMAGE_ROOM } else { terminal.room() });
    picture.title = format!("Case {}: {}", Count(wanted + 1), picture.title);
    match output {
        Some(output) if is_png => output.finish_with(&png::render(&picture)?)?,
        Some(output) => output.finish_with(svg::render(&picture).as_bytes())?,
        None => console::say(terminal.render(&picture))?,
    }
    Ok(0)
}
