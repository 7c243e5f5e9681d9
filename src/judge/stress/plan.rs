//! What a stress test is asked to cover, and the lanes that cover it.

use std::num::NonZero;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};
use indicatif::DecimalBytes;

use super::lane::{Growth, Lane};
use crate::Problem;
use crate::generate::{Generator, Overrides, Profile};
use crate::judge::Shard;
use crate::judge::case_list::Size;

/// Past 2^24 bytes and 2^17 cases, with room to spare.
pub(super) const DEFAULT_FILE: Size = Size { cases: 250_000, bytes: 32_000_000 };
pub(super) const DEFAULT_TIME: Duration = Duration::from_secs(10);
/// More than there ever are, so that the lanes of two shards never share a stream.
const LANES_PER_SHARD: u64 = 32;

#[derive(Clone)]
pub(crate) struct Plan {
    pub problem: Problem,
    pub seed: u64,
    pub shard: Shard,
    /// `None` is the default time, and as much more as it takes to reach `size` and `shape`.
    pub time: Option<Duration>,
    pub rounds: Option<NonZero<u64>>,
    pub size: Option<u64>,
    /// None stands for all legal ones.
    pub profiles: Vec<&'static Profile>,
    pub shape: Overrides,
}

impl Plan {
    /// Refuses at once what could not be done, such as a size that the disk has no room for.
    pub fn check(&self, threads: usize) -> Result<()> {
        self.sources()?;
        let size = self.cap().bytes;
        // A failure is held three times: as it ran, as a copy to cut from, and as a candidate.
        let needed =
            size.saturating_mul(3).saturating_add(threads as u64 * size.min(DEFAULT_FILE.bytes));
        let folder = std::env::temp_dir();
        let disk = rustix::fs::statvfs(&folder);
        let free = disk.map_or(u64::MAX, |disk| disk.f_bavail.saturating_mul(disk.f_frsize));
        if free < needed {
            let [size, needed, free] = [size, needed, free].map(DecimalBytes);
            bail!(
                "files of {size} need {needed} of scratch space, and {} has {free}; set TMPDIR to a larger disk, or give a smaller --size",
                folder.display()
            );
        }
        Ok(())
    }

    pub(super) fn cap(&self) -> Size {
        let bytes = self.size.unwrap_or(DEFAULT_FILE.bytes);
        let cases = if bytes > DEFAULT_FILE.bytes { u64::MAX } else { DEFAULT_FILE.cases };
        Size { cases, bytes }
    }

    /// The lanes, of which the first has the smallest files; and which goes up to the plan's size.
    pub(super) fn lanes(&self) -> Result<(Vec<Lane>, usize)> {
        let (legal, giant) = self.sources()?;
        let is_kind = |profile: &Profile, kind: &str| profile.name.ends_with(kind);
        let pick = |kind: &str| legal.iter().find(|(profile, _)| is_kind(profile, kind));
        let (cap, mut lanes) = (self.cap(), Vec::<Lane>::new());
        let shard = self.shard.items().next().unwrap_or(0);
        let mut add = |(profile, generator): &Source, growth, weight, cap| {
            let stream = shard * LANES_PER_SHARD + lanes.len() as u64;
            let lane = Lane::new(profile, Arc::clone(generator), stream);
            lanes.push(lane.with(growth, weight, cap));
            lanes.len() - 1
        };
        let (few, usual) = (Size { cases: 3, bytes: u64::MAX }, cap.min(DEFAULT_FILE));
        let tiny = Profile::legal(self.problem).find(|it| is_kind(it, "tiny"));
        let tiny = self.source(tiny.expect("each problem has one"), &Overrides::default())?;
        let smallest = pick("tiny").or(legal.first());
        add(smallest.unwrap_or(&tiny), Growth::Cases, 1.0, few);

        let mut main = None;
        for source @ (profile, _) in &legal {
            let is_main =
                giant.is_empty() && pick("max").unwrap_or(&legal[0]).0.name == profile.name;
            // The first two have the farthest to grow, and the extremes find most bugs.
            let weight = match () {
                () if !giant.is_empty() => 0.5,
                () if is_main => 10.0,
                () if is_kind(profile, "tiny") => 4.0,
                () if profile.is_extreme() => 2.0,
                () => 1.0,
            };
            let lane = add(source, Growth::Steady, weight, if is_main { cap } else { usual });
            main = main.or(is_main.then_some(lane));
        }
        if let Some(smallest) = smallest {
            add(smallest, Growth::Cases, 0.5, usual);
            add(pick("max").unwrap_or(smallest), Growth::Bytes, 0.5, cap);
        }
        // Some bugs show only in a file's first or last case.
        pick("extreme").map(|extreme| add(extreme, Growth::Cases, 1.0, few));
        let giant_main =
            giant.iter().find(|((profile, _), _)| is_kind(profile, "max")).or(giant.first());
        for (source @ (profile, _), shape) in &giant {
            let is_main = giant_main.is_some_and(|((main, _), _)| main.name == profile.name);
            let weight = if profile.is_extreme() { 8.0 } else { 3.0 };
            let growth = Growth::Sides(shape.clone());
            let lane = add(source, growth, weight, if is_main { cap } else { usual });
            main = main.or(is_main.then_some(lane));
        }
        Ok((lanes, main.unwrap_or(0)))
    }

    /// The generators of cases within the judge's sizes, and of larger ones with their shapes.
    fn sources(&self) -> Result<(Vec<Source>, Vec<GiantSource>)> {
        let mut profiles = self.profiles.clone();
        if profiles.is_empty() {
            profiles.extend(Profile::legal(self.problem));
            profiles.sort_by_key(|it| (!it.is_extreme(), !it.name.ends_with("edge")));
        }
        let (mut legal, mut giant, mut refusal) = (Vec::new(), Vec::new(), None);
        for profile in profiles {
            if profile.problem() != self.problem {
                bail!("{} is no profile of {}", profile.name, self.problem);
            }
            match self.source(profile, &self.shape) {
                Ok(source) if source.1.is_legal() => legal.push(source),
                Ok(source) if profile.is_legal() => {
                    legal.push(self.source(profile, &Overrides::default())?);
                    giant.push((source, self.shape.clone()));
                }
                Ok(source) => {
                    let (given, largest) = (self.shape.clone(), source.1.largest());
                    let (rows, cols) =
                        (given.rows.clone().or(largest.rows), given.cols.clone().or(largest.cols));
                    let words = given.words.clone().or(largest.words);
                    giant.push((source, Overrides { rows, cols, words, ..given }));
                }
                // Of all profiles, those that cannot take the shape drop out.
                Err(fault) if self.profiles.is_empty() => refusal = Some(fault),
                Err(fault) => return Err(fault),
            }
        }
        match refusal {
            Some(fault) if legal.is_empty() => Err(fault),
            _ => Ok((legal, giant)),
        }
    }

    fn source(&self, profile: &'static Profile, shape: &Overrides) -> Result<Source> {
        let generator = Generator::new(profile, self.seed, shape)?.threads(NonZero::new(1));
        Ok((profile, Arc::new(generator)))
    }
}

type Source = (&'static Profile, Arc<Generator>);
type GiantSource = (Source, Overrides);
