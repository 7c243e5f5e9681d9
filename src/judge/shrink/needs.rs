//! Says what a failure depends on. Each claim rests on neighbouring inputs that were run and passed.

use anyhow::Result;

use super::search::Search;
use crate::judge::case_list::CaseList;
use crate::judge::problems::plain_case;
use crate::judge::test_case::needs_count;
use crate::text::Count;

pub(super) fn of<'a>(search: &Search<'a, '_>) -> Result<Vec<String>> {
    let (cases, solver) = (&search.best().cases, search.trial.referee.solver);
    let all_pass = |neighbours: &[CaseList<'a>]| -> Result<bool> {
        for neighbour in neighbours {
            if search.trial.run(neighbour, search.limits)?.is_err() {
                return Ok(false);
            }
        }
        Ok(!neighbours.is_empty())
    };
    let (mut needs, count) = (Vec::new(), cases.len());
    let Some(last) = count.checked_sub(1) else { return Ok(needs) };
    let tail = cases.slice(last..count)?;
    if count > 1 && all_pass(&[cases.slice(0..last)?, cases.slice(1..count)?])? {
        // If as many cases pass when they are small, it is not their number that counts.
        let small = cases.only(&plain_case(cases.problem, 1, 1), last).then(&tail);
        let shorter = Vec::from_iter(tail.padded(cases.bytes() - 1));
        needs.push(match count {
            2 if search.best().failure.case == Some(1) => "needs a case before it".into(),
            3.. if small.bytes() < cases.bytes() && all_pass(&[small])? && all_pass(&shorter)? => {
                format!("needs {} bytes; {} pass", Count(cases.bytes()), Count(cases.bytes() - 1))
            }
            _ => needs_count(count, "case"),
        });
    }
    // In a long file, a smaller last case would pass only by making the file shorter.
    if count <= 2 {
        for (need, others) in cases.case(last)?.neighbours(solver) {
            let legal = others.iter().filter(|other| other.keeps_rules(solver));
            let lists = legal.map(|other| cases.splice(last..count, &cases.only(other, 1)));
            if all_pass(&lists.collect::<Result<Vec<_>>>()?)? {
                needs.push(need);
            }
        }
    }
    Ok(needs)
}
