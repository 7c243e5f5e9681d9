//! Fresh starts from small cases that are the same for every seed. Edits can end at an input that
//! no single one improves, though a quite different one is simpler.

use std::num::NonZero;

use anyhow::Result;

use super::passes::FEW_CASES;
use super::search::Search;
use crate::Input;
use crate::generate::{Generator, Overrides, Profile};
use crate::judge::case_list::CaseList;
use crate::judge::test_case::Case;
use crate::judge::trial::Finding;

/// This has room for any case of one row or one column.
const LARGEST_CASE: u64 = 500;
/// From each profile that is not extreme.
const RANDOM_CASES: u64 = 750;
/// Of each length, this many are also run in a file of their own.
const ALONE_PER_LENGTH: usize = 12;
/// About how long those runs may take in all.
const ALONE_SECONDS: f64 = 2.0;

impl<'a> Search<'a, '_> {
    pub fn restart_from_stock(&mut self) -> Result<()> {
        if self.cases().len() > FEW_CASES as u64 || !self.has_time() {
            return Ok(());
        }
        let stock = self.stock(LARGEST_CASE.min(2 * self.cases().bytes()))?;
        if let Some(finding) = self.fail_together(&stock)? {
            let mut other = self.branch(finding);
            other.run_passes()?;
            if rank(&other.cases())? < rank(&self.cases())? {
                self.keep(other.best().clone());
            }
        }
        if self.fail_alone(&stock)? {
            self.run_passes()?;
        }
        Ok(())
    }

    /// Runs thousands of cases in a few files.
    fn fail_together(&self, stock: &[Case]) -> Result<Option<Finding<'a>>> {
        let none = self.cases().emptied();
        let all = stock.iter().fold(none.clone(), |list, case| list.then(&none.only(case, 1)));
        let mut count = 8;
        // The limits are for the file that failed, so the files stop growing well short of them.
        while count / 8 < all.len() && self.has_time() {
            match self.trial.run(&all.slice(0..count)?, self.limits)? {
                Ok(run) if run.cost() * 16 < self.limits.cpu.max(self.trial.limits.cpu) => {
                    count *= 8
                }
                Err(finding) if finding.failure.verdict == self.best().failure.verdict => {
                    return Ok(Some(*finding));
                }
                _ => break,
            }
        }
        Ok(None)
    }

    /// A program that reads memory it never set may fail on a case only if no other came before.
    fn fail_alone(&mut self, stock: &[Case]) -> Result<bool> {
        let best = self.cases();
        let shorter =
            stock.iter().map(|case| best.only(case, 1)).filter(|it| it.bytes() < best.bytes());
        let shorter = Vec::from_iter(shorter);
        let lengths = shorter.chunk_by(|one, next| one.bytes() == next.bytes());
        let some =
            lengths.flat_map(|equal| equal.iter().step_by(equal.len().div_ceil(ALONE_PER_LENGTH)));
        let most = ALONE_SECONDS / self.best().time.as_secs_f64().max(0.005);
        let some = Vec::from_iter(some.take(most as usize));
        Ok(self.first_failing(some.len(), |index| Ok(Some(some[index].clone())))?.is_some())
    }

    /// Different legal cases of up to this many bytes, simplest first.
    fn stock(&self, largest: u64) -> Result<Vec<Case>> {
        let (solver, problem) = (self.trial.referee.solver, self.cases().problem);
        let mut stock = Vec::new();
        for profile in Profile::legal(problem) {
            let small = Overrides { rows: Some(1..=5), cols: Some(1..=3), ..Overrides::default() };
            let shape = if profile.is_extreme() { Overrides::default() } else { small };
            let Ok(generator) = Generator::new(profile, 0, &shape) else { continue };
            let count = if profile.is_extreme() { generator.period() } else { RANDOM_CASES };
            let mut text = Vec::new();
            generator.threads(NonZero::new(1)).write(0..count, &mut text, None)?;
            stock.extend(CaseList::read(solver, Input::bytes(&text))?.cases()?);
        }
        stock.retain(|case| case.text().len() as u64 <= largest);
        stock.sort_by_cached_key(|case| case.rank());
        stock.dedup_by_key(|case| case.text());
        Ok(stock)
    }
}

fn rank(cases: &CaseList<'_>) -> Result<(u64, u64)> {
    let first = cases.slice(0..FEW_CASES as u64)?.cases()?;
    Ok((cases.bytes(), first.iter().map(|case| case.clutter()).sum()))
}
