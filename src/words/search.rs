//! Picks the search that suits a grid.

use fearless_simd::{Simd, dispatch};

use super::grid::{Start, Words};
use super::index::{self, Sieve};
use super::tiny::{self, TinyGrid};
use super::{Match, large};
use crate::parallel::{Context, Executor, Pool};
use crate::text::{Cells, Rows};

#[derive(Default)]
pub(super) struct Search {
    sieve: Box<Sieve>,
    /// For the tiles of large grids, one to a thread.
    sieves: Pool<Box<Sieve>>,
    starts: Vec<Start>,
}

impl Search {
    /// Indexes the grid if its size calls for that, and says whether it did.
    #[inline(always)]
    fn index<S: Simd>(&mut self, simd: S, grid: Rows<'_>) -> bool {
        let fits = (tiny::SIDE + 1..=index::SIDE).contains(&grid.rows.max(grid.cols));
        if fits {
            self.sieve.index.build(simd, grid);
        }
        fits
    }

    /// [`Self::index`] for rows that are unchecked. Says whether they are tidy.
    #[inline(always)]
    pub fn take<S: Simd>(&mut self, context: Context<'_, S>, grid: Rows<'_>, cells: Cells) -> bool {
        if self.index(context.simd, grid) && self.sieve.index.has_only_letters() {
            grid.ends_are_in_place()
        } else {
            grid.is_tidy(context, cells)
        }
    }

    /// Searches the grid last offered to [`Self::index`].
    #[inline(always)]
    pub fn run<S: Simd>(
        &mut self,
        Context { simd, executor }: Context<'_, S>,
        grid: Rows<'_>,
        words: Words<'_>,
    ) -> &[Start] {
        let side = grid.rows.max(grid.cols);
        if side <= tiny::SIDE {
            let grid = TinyGrid::new(simd, grid);
            self.starts.clear();
            for word in words.iter() {
                self.starts.push(grid.find(simd, word));
            }
        } else if side <= index::SIDE {
            self.sieve.find(simd, words, |_| 0..index::SIDE, &mut self.starts);
        } else {
            self.starts = large::search(executor, &self.sieves, grid, words);
        }
        &self.starts
    }

    pub fn matches(
        &mut self,
        executor: &Executor,
        grid: Rows<'_>,
        words: Words<'_>,
    ) -> Vec<Option<Match>> {
        dispatch!(executor.level, simd => {
            self.index(simd, grid);
            self.run(Context { simd, executor }, grid, words);
        });
        words.iter().zip(&self.starts).map(|(word, start)| start.complete(grid, word)).collect()
    }
}
