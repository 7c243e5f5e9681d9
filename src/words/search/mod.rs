//! Finds where each word of a case starts. [`Strategy`] lists the ways, and chooses among them.

mod automaton;
mod bitboard;
mod frequencies;
mod prefix;
mod stage;
mod strategy;
#[cfg(test)]
mod tests;
mod tiles;
mod tiny;

use fearless_simd::Simd;

use super::grid::{Start, WordList};
use crate::parallel::{Context, Pool};
use crate::text::{Cells, Rows};
use bitboard::BitboardSearch;
use strategy::{Chooser, Strategy};
use tiny::TinyGrid;

/// The memory that searches reuse from case to case.
#[derive(Default)]
pub(super) struct Search {
    chooser: Chooser,
    bitboards: Box<BitboardSearch>,
    /// For the tiles of a large grid, one to a thread.
    tile_bitboards: Pool<Box<BitboardSearch>>,
    starts: Vec<Start>,
}

impl Search {
    /// Answers as [`Rows::is_tidy`] does. A small grid is indexed in the same pass.
    #[inline(always)]
    pub fn load<S: Simd>(&mut self, context: Context<'_, S>, grid: Rows<'_>, cells: Cells) -> bool {
        if self.chooser.for_small_grid(grid) == Some(Strategy::Bitboard) {
            self.bitboards.index.build(context.simd, grid);
            if !self.bitboards.index.has_other_cells {
                return grid.ends_are_in_place();
            }
        }
        grid.is_tidy(context, cells)
    }

    /// Each word's start in `grid`, which must be the one last loaded.
    #[inline(always)]
    pub fn run<S: Simd>(
        &mut self,
        Context { simd, executor }: Context<'_, S>,
        grid: Rows<'_>,
        words: WordList<'_>,
    ) -> &[Start] {
        let strategy = self.chooser.for_small_grid(grid);
        #[cfg(test)]
        self.chooser.finished.extend(strategy);
        match strategy {
            Some(Strategy::Tiny) => {
                let grid = TinyGrid::new(simd, grid);
                self.starts.clear();
                for word in words.iter() {
                    self.starts.push(grid.find(simd, word));
                }
            }
            Some(_) => self.bitboards.find(simd, words, |_| 0..bitboard::SIDE, &mut self.starts),
            None => self.search_in_stages(executor, grid, words),
        }
        &self.starts
    }
}
