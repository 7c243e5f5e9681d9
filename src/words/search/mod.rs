//! Finds where each word of a case starts. [`Strategy`] lists the ways, and chooses among them.

mod automaton;
mod bitboard;
mod frequencies;
mod planes;
mod prefix;
mod small;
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
use small::SmallIndex;
use strategy::{Chooser, Strategy};
use tiny::TinyIndex;

/// The memory that searches reuse from case to case.
#[derive(Default)]
pub(super) struct Search {
    chooser: Chooser,
    /// What the loaded grid is indexed for. A large one is not indexed until its words are known.
    indexed_for: Option<Strategy>,
    tiny: Box<TinyIndex>,
    small: Box<SmallIndex>,
    bitboards: Box<BitboardSearch>,
    /// For the tiles of a large grid, one to a thread.
    tile_bitboards: Pool<Box<BitboardSearch>>,
    starts: Vec<Start>,
}

impl Search {
    /// Answers as [`Rows::is_tidy`] does. A small grid is indexed in the same pass.
    #[inline(always)]
    pub fn load<S: Simd>(
        &mut self,
        context: Context<'_, S>,
        grid: Rows<'_>,
        cells: &Cells,
    ) -> bool {
        self.indexed_for = self.chooser.for_small_grid(grid);
        let is_tidy = match self.indexed_for {
            Some(Strategy::Tiny) => self.tiny.build(context.simd, grid),
            Some(Strategy::Small) if self.small.build(context.simd, grid) => {
                grid.ends_are_in_place()
            }
            // Unlike the small index, this one also takes digits and punctuation.
            Some(_) => {
                self.indexed_for = Some(Strategy::Bitboard);
                self.bitboards.index.build(context.simd, grid);
                !self.bitboards.index.has_other_cells && grid.ends_are_in_place()
            }
            None => false,
        };
        is_tidy || grid.is_tidy(context, *cells)
    }

    /// Each word's start in `grid`, which must be the one last loaded.
    #[inline(always)]
    pub fn run<S: Simd>(
        &mut self,
        Context { simd, executor }: Context<'_, S>,
        grid: Rows<'_>,
        words: WordList<'_>,
    ) -> &[Start] {
        #[cfg(test)]
        self.chooser.finished.extend(self.indexed_for);
        match self.indexed_for {
            Some(Strategy::Tiny) => {
                self.starts.clear();
                for span in words.spans {
                    self.starts.push(self.tiny.first_start(simd, words.text, span.clone()));
                }
            }
            Some(Strategy::Small) => self.small.find(simd, words, &mut self.starts),
            Some(_) => self.bitboards.find(simd, words, |_| 0..bitboard::SIDE, &mut self.starts),
            None => self.search_in_stages(executor, grid, words),
        }
        &self.starts
    }
}
