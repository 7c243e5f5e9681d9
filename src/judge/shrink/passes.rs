//! The ways in which an input gets simpler, from whole stretches of cases down to single cells.

use std::num::NonZero;
use std::ops::Range;

use anyhow::Result;

use super::search::{Search, Standard};
use crate::Input;
use crate::generate::{Generator, Overrides, Profile};
use crate::judge::case_list::CaseList;
use crate::judge::problems::plain_case;
use crate::judge::test_case::{Case, stretches};

/// Of more different cases than this, only the first and the last are edited.
const FEW_CASES: usize = 16;
/// Above this size runs are slow, so fewer stretches of cases are tried.
const SMALL_FILE: u64 = 256 << 10;
/// A rough search for a threshold stops within this share of it.
const ROUGH: u64 = 8;
const EXACT: u64 = u64::MAX;
/// Stock cases are tried for inputs up to this size, which has room for any one-row case.
const LARGEST_STOCK_CASE: u64 = 500;

impl<'a> Search<'a, '_> {
    pub fn reduce(&mut self) -> Result<()> {
        self.run_passes()?;
        if self.standard == Standard::ONCE {
            self.restart_from_stock()?;
        }
        Ok(())
    }

    fn run_passes(&mut self) -> Result<()> {
        loop {
            let steps = self.history.len();
            self.isolate_wrong_case()?;
            self.trim_ends(ROUGH)?;
            self.swap_in_plain_cases()?;
            self.trim_ends(EXACT)?;
            self.drop_stretches()?;
            self.edit_cases()?;
            if self.history.len() == steps {
                return Ok(());
            }
        }
    }

    fn cases(&self) -> CaseList<'a> {
        self.best().cases.clone()
    }

    /// The case with the wrong answer: alone, after its neighbour, or after all before it.
    fn isolate_wrong_case(&mut self) -> Result<()> {
        let (cases, Some(wrong)) = (self.cases(), self.best().failure.case) else { return Ok(()) };
        let starts = [wrong, wrong.saturating_sub(1), 0];
        self.first_failing(starts.len(), |index| cases.slice(starts[index]..wrong + 1).map(Some))?;
        Ok(())
    }

    fn trim_ends(&mut self, precision: u64) -> Result<()> {
        let cases = self.cases();
        self.bisect(cases.len(), precision, |count| cases.slice(0..count).map(Some))?;
        let (cases, end) = (self.cases(), self.cases().len());
        self.bisect(end, precision, |count| cases.slice(end - count..end).map(Some))
    }

    /// Finds the least size below `failing` at which `candidate` still fails.
    fn bisect(
        &mut self,
        mut failing: u64,
        precision: u64,
        candidate: impl Fn(u64) -> Result<Option<CaseList<'a>>> + Sync,
    ) -> Result<()> {
        // Most often either very little is needed or nearly all, so those are tried first.
        let (mut passing, mut sizes) =
            (0, vec![1, 2, failing - (failing / precision).max(1).min(failing)]);
        while failing - passing > (failing / precision).max(1) && self.has_time() {
            sizes.retain(|size| (passing + 1..failing).contains(size));
            sizes.dedup();
            let found = self.first_failing(sizes.len(), |index| candidate(sizes[index]))?;
            passing = sizes[..found.unwrap_or(sizes.len())].iter().fold(passing, |a, &b| a.max(b));
            failing = found.map_or(failing, |index| sizes[index]);
            let parts = self.threads() as u64 + 1;
            sizes = (1..parts).map(|part| passing + (failing - passing) * part / parts).collect();
        }
        Ok(())
    }

    /// Where only the number of cases or of bytes matters, the plainest cases do as well.
    fn swap_in_plain_cases(&mut self) -> Result<()> {
        let (cases, count) = (self.cases(), self.cases().len());
        if count < 2 {
            return Ok(());
        }
        let plain = plain_case(cases.problem, 1, 1);
        let swapped = [0..count, 0..count - 1, 1..count, 1..count - 1];
        self.first_failing(swapped.len(), |index| {
            let Range { start, end } = swapped[index];
            let list = cases.splice(start..end, &cases.only(&plain, end - start))?;
            Ok(Some(list).filter(|list| list.bytes() < cases.bytes()))
        })?;
        for kept in [0, 1] {
            let (cases, bytes) = (self.cases(), self.cases().bytes());
            let tail = cases.slice(cases.len() - kept..cases.len())?;
            // Padding is no simpler than a few small cases.
            if bytes > tail.bytes() + LARGEST_STOCK_CASE && cases.len() > 1 {
                if cases.groups().nth(FEW_CASES).is_some() {
                    self.first_failing(1, |_| Ok(tail.padded(bytes)))?;
                }
                self.bisect(bytes, EXACT, |bytes| Ok(tail.padded(bytes)))?;
            }
        }
        Ok(())
    }

    fn drop_stretches(&mut self) -> Result<()> {
        let mut next = 0;
        loop {
            let cases = self.cases();
            let (most, levels) = if cases.bytes() <= SMALL_FILE { (64, 8) } else { (4, 3) };
            let all = stretches(cases.len() as usize, most).into_iter().take(levels).flatten();
            let (left, nothing) = (Vec::from_iter(all.skip(next)), cases.slice(0..0)?);
            let without = |index: usize| {
                cases.splice(left[index].start as u64..left[index].end as u64, &nothing).map(Some)
            };
            match self.first_failing(left.len(), without)? {
                Some(index) => next += index,
                None => return Ok(()),
            }
        }
    }

    /// The last case goes first, as it is the likeliest to be the one that matters.
    fn edit_cases(&mut self) -> Result<()> {
        let mut groups = Vec::from_iter(self.cases().groups().rev().take(FEW_CASES + 1));
        if groups.len() > FEW_CASES {
            groups.splice(1.., self.cases().groups().take(1));
        }
        groups.into_iter().try_for_each(|group| self.edit_case(group))
    }

    /// After a success it goes on from the same place in the new list of edits, so that the bold
    /// ones that failed are not tried again until the next pass.
    fn edit_case(&mut self, repeats: Range<u64>) -> Result<()> {
        let (solver, mut next) = (self.trial.referee.solver, 0);
        while self.has_time() {
            let cases = self.cases();
            let case = cases.case(repeats.start)?;
            let (rank, has_rules, edits) =
                (case.rank(), case.keeps_rules(solver), case.edits(solver));
            let is_better =
                |edited: &Case| edited.rank() < rank && (!has_rules || edited.keeps_rules(solver));
            let edited = |index: usize| {
                let edited = edits[next + index]().filter(is_better);
                edited
                    .map(|case| {
                        cases.splice(
                            repeats.clone(),
                            &cases.only(&case, repeats.end - repeats.start),
                        )
                    })
                    .transpose()
            };
            match self.first_failing(edits.len().saturating_sub(next), edited)? {
                Some(index) => next += index,
                None => break,
            }
        }
        Ok(())
    }

    /// Edits can end at an input that no single one improves, though a quite different one is
    /// simpler. So thousands of small cases, the same for every seed, are run in a few files, and
    /// the first that fails is shrunk too.
    fn restart_from_stock(&mut self) -> Result<()> {
        let best = self.cases();
        if best.len() > FEW_CASES as u64 || !self.has_time() {
            return Ok(());
        }
        let stock = self.stock(LARGEST_STOCK_CASE.min(2 * best.bytes()))?;
        let (mut count, mut found) = (8, None);
        // The limits are for the file that failed, so the stock stops before it gets near them.
        while found.is_none() && count / 8 < stock.len() && self.has_time() {
            match self.trial.run(&stock.slice(0..count)?, self.limits)? {
                Err(finding) if finding.failure.verdict == self.best().failure.verdict => {
                    found = Some(*finding)
                }
                Ok(run) if run.cost() * 16 < self.limits.cpu.max(self.trial.limits.cpu) => {
                    count *= 8
                }
                _ => break,
            }
        }
        let Some(finding) = found else { return Ok(()) };
        let mut other = self.branch(finding);
        other.run_passes()?;
        let rank = |list: &CaseList<'_>| -> Result<_> {
            let clutter = list
                .slice(0..FEW_CASES as u64)?
                .cases()?
                .iter()
                .map(|case| case.clutter())
                .sum::<u64>();
            Ok((list.bytes(), clutter))
        };
        if rank(&other.cases())? < rank(&best)? {
            self.keep(other.best().clone());
        }
        Ok(())
    }

    /// Different legal cases of up to this many bytes, simplest first.
    fn stock(&self, largest: u64) -> Result<CaseList<'a>> {
        const RANDOM_CASES: u64 = 3000;
        let (solver, problem) = (self.trial.referee.solver, self.cases().problem);
        let mut stock = Vec::new();
        for profile in Profile::ALL.iter().filter(|profile| profile.problem() == problem) {
            let small = Overrides { rows: Some(1..=5), cols: Some(1..=3), ..Overrides::default() };
            let shape = if profile.is_extreme() { Overrides::default() } else { small };
            let Some(generator) =
                Generator::new(profile, 0, &shape).ok().filter(|_| profile.is_legal())
            else {
                continue;
            };
            let count = if profile.is_extreme() { generator.period() } else { RANDOM_CASES / 4 };
            let mut text = Vec::new();
            generator.threads(NonZero::new(1)).write(0..count, &mut text, None)?;
            let cases = CaseList::read(solver, Input::bytes(&text))?.cases()?.into_iter();
            stock.extend(
                cases
                    .map(|case| (case.rank(), case))
                    .filter(|((bytes, _), _)| *bytes as u64 <= largest),
            );
        }
        stock.sort_by_key(|(rank, _)| *rank);
        stock.dedup_by_key(|(_, case)| case.text());
        let none = CaseList::new(solver, problem);
        Ok(stock.iter().fold(none.clone(), |list, (_, case)| list.then(&none.only(case, 1))))
    }
}
