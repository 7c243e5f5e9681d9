//! A glyph case as the judge sees it: read and explained.

pub(super) mod edits;
mod picture;

use std::collections::BTreeMap;

use fearless_simd::{Fallback, dispatch};

use crate::Solver;
use crate::draw::{Picture, Room};
use crate::glyphs::glyph::Tally;
use crate::glyphs::labeler::{Labeler, Need};
use crate::glyphs::{Bitmap, format, hex, reference, rules};
use crate::judge::test_case::{Edit, Neighbours, TestCase, quote, quote_or_end};
use crate::parallel::Context;
use crate::text::{Count, Cursor, Rows};

pub(super) fn read(context: Context<'_, Fallback>, cursor: &mut Cursor<'_>) -> Option<Bitmap> {
    let mut bitmap = Bitmap::default();
    let decode = |digits: Rows<'_>, cells| hex::decode(context.simd, digits, cells, &mut bitmap);
    format::read(context, cursor, &mut Vec::new(), decode).ok()?.map(|_| bitmap)
}

impl TestCase for Bitmap {
    fn write(&self, out: &mut Vec<u8>) {
        format::write(self, out);
    }

    fn write_answer(&self, out: &mut Vec<u8>) {
        Tally::from_iter(reference::glyphs(self).iter().map(|glyph| glyph.holes)).write_answer(out);
    }

    fn answers(&self) -> usize {
        1
    }

    fn explain(&self, _: usize, expected: &[u8], got: Option<&[u8]>) -> Option<String> {
        let (label, right) = split_answer(expected)?;
        let Some((_, letters)) = got.and_then(split_answer).filter(|(other, _)| *other == label)
        else {
            return Some(format!(": expected {}, got {}", quote(expected), quote_or_end(got)));
        };
        let mut surplus = BTreeMap::<u8, i64>::new();
        right.iter().for_each(|&letter| *surplus.entry(letter).or_default() -= 1);
        letters.iter().for_each(|&letter| *surplus.entry(letter).or_default() += 1);
        let describe = |(&letter, &count): (&u8, &i64)| {
            let way = if count > 0 { "too many" } else { "too few" };
            (count != 0)
                .then(|| format!("{} {} {way}", Count(count.unsigned_abs()), char::from(letter)))
        };
        let differences = Vec::from_iter(surplus.iter().filter_map(describe)).join(", ");
        let remark = if differences.is_empty() { "out of order" } else { &differences };
        let show = |letters: &[u8]| {
            if letters.is_empty() { "nothing".into() } else { quote(letters).replace('`', "") }
        };
        Some(format!(": expected {}, got {} ({remark})", show(right), show(letters)))
    }

    fn keeps_rules(&self, solver: &Solver) -> bool {
        let mut labeler = Labeler::default();
        labeler.bitmap.copy_rows(self, 0..self.height());
        dispatch!(solver.executor.level, simd => {
            labeler.label(simd, Need::Holes);
            rules::check(simd, &mut labeler, &mut Labeler::default()).is_ok()
        })
    }

    /// Black runs count most, then black pixels, and then how late they come.
    fn clutter(&self) -> u64 {
        let mut clutter = 0u64;
        self.for_each_run(|row, cols| {
            let place = (row * self.width() + cols.start).min(1 << 12);
            clutter = clutter.saturating_add((1 << 24) + (cols.len() << 14) as u64 + place as u64);
        });
        clutter
    }

    fn edits<'a>(&'a self, solver: &'a Solver) -> Vec<Edit<'a>> {
        edits::of(self, solver)
    }

    fn neighbours(&self, solver: &Solver) -> Vec<Neighbours> {
        edits::neighbours(self, solver)
    }

    fn picture(&self, solver: &Solver, room: Room) -> Picture {
        picture::of(self, solver.executor.level, room)
    }
}

/// `Case N` and the letters, if the line has the form of an answer.
fn split_answer(line: &[u8]) -> Option<(&[u8], &[u8])> {
    let (label, rest) = line.split_at(memchr::memchr(b':', line)?);
    let letters = rest[1..].trim_ascii();
    let is_sound = (letters.is_empty() || rest[1] == b' ')
        && letters.iter().all(|&letter| letter.is_ascii_alphabetic() || letter == b'?');
    is_sound.then_some((label, letters))
}
