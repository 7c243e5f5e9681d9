//! The ways in which an input gets simpler, from whole stretches of cases down to single cells.

use std::ops::Range;

use anyhow::Result;

use super::search::{Search, Standard};
use crate::judge::case_list::CaseList;
use crate::judge::problems::plain_case;
use crate::judge::test_case::{Case, stretches};

/// Of more different cases than this, only the first and the last are edited.
pub(super) const FEW_CASES: usize = 16;
/// Above this size runs are slow, so fewer stretches of cases are tried.
const SMALL_FILE: u64 = 256 << 10;
/// A rough search for a threshold stops within this share of it.
const ROUGH: u64 = 8;
const EXACT: u64 = u64::MAX;
/// Padding is no simpler than a few small cases, so it takes the place only of more bytes than this.
const LEAST_PADDING: u64 = 500;

impl<'a> Search<'a, '_> {
    pub fn reduce(&mut self) -> Result<()> {
        self.run_passes()?;
        if self.standard == Standard::ONCE {
            self.restart_from_stock()?;
        }
        Ok(())
    }

    pub fn run_passes(&mut self) -> Result<()> {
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
            if bytes > tail.bytes() + LEAST_PADDING && cases.len() > 1 {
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
            let (left, nothing) = (Vec::from_iter(all.skip(next)), cases.emptied());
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
                let Some(case) = edits[next + index]().filter(is_better) else { return Ok(None) };
                let middle = cases.only(&case, repeats.end - repeats.start);
                cases.splice(repeats.clone(), &middle).map(Some)
            };
            match self.first_failing(edits.len().saturating_sub(next), edited)? {
                Some(index) => next += index,
                None => break,
            }
        }
        Ok(())
    }
}
