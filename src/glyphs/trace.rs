//! Turns an image's events into a graph with a node for each birth and an edge for each merge.
//!
//! The obvious version goes through the runs in reading order, and gives each the node of the first
//! run that it touches above, or else a new one. The nodes that are still needed form a queue: at the
//! head those of the row above that are still to come, at the tail those of this row so far.
//!
//! ```text
//! above   aa..bb..cc     queue before b:  b c | a
//! below   aa..bb..cc     after b:           c | a b
//! ```
//!
//! A run that merely continues *turns* the queue, moving one node from head to tail. So all the runs
//! between two events are one copy, and rows without events turn it full circle and cost nothing.

use std::cell::Cell;

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::events::Event;
use super::fill::Graph;

/// Nodes moved by one fixed-size copy.
const STEP: usize = 8;

/// Where the queue is, and how many births and merges have been. With counts of `u32`, the compiler
/// sees that one bounds check stands for the others.
#[derive(Clone, Copy, Default)]
struct State {
    head: u32,
    length: u32,
    births: u32,
    merges: u32,
}

/// What a death, a birth, a split and a merge add to each field of [`State`].
const EFFECTS: [[i32; 4]; 4] = [[1, 0, -1, 0], [-1, 1, 1, -1], [0, 1, 0, 0], [0, 0, 0, 1]];

impl State {
    #[inline(always)]
    fn head_and_tail(self) -> (usize, usize) {
        (self.head as usize, self.head as usize + self.length as usize)
    }

    /// Moves past `turns` nodes that were copied, and then past an event. Its kind is unpredictable,
    /// so this writes both a birth's node and a merge's place, and counts only the one it is.
    #[inline(always)]
    fn advance(&mut self, turns: u32, event: Event, nodes: &mut [u32], places: &mut [u32]) {
        nodes[self.head_and_tail().1 + turns as usize] = self.births;
        self.head += turns;
        places[self.merges as usize] = self.head;
        let Self { head, length, births, merges } = self;
        for (field, effects) in [head, length, births, merges].into_iter().zip(&EFFECTS) {
            *field = field.wrapping_add_signed(effects[event.kind() as usize]);
        }
    }

    /// Takes events for as long as each needs only one copy, and returns how many. Out of line, this
    /// loop keeps everything in registers.
    #[simd]
    #[inline(never)]
    fn advance_through_close_events<S: Simd>(
        &mut self,
        _simd: S,
        mut previous: Event,
        events: &[Event],
        nodes: &mut [u32],
        places: &mut [u32],
    ) -> usize {
        let (mut state, mut taken) = (*self, 0);
        while let Some(&event) = events.get(taken)
            && let turns = event.overlaps_since(previous)
            && state.needs_one_copy(turns, nodes)
        {
            let (head, tail) = state.head_and_tail();
            nodes.copy_within(head..head + STEP, tail);
            state.advance(turns, event, nodes, places);
            (previous, taken) = (event, taken + 1);
        }
        *self = state;
        taken
    }

    #[inline(always)]
    fn needs_one_copy(self, turns: u32, nodes: &[u32]) -> bool {
        self.length >= STEP as u32
            && turns <= STEP as u32
            && self.head_and_tail().1 + STEP < nodes.len()
    }
}

#[derive(Default)]
pub(crate) struct Tracer {
    /// The queue moves along this, and what has left it stays where it was.
    nodes: Vec<u32>,
    /// Where the head was at each merge, which joins the runs on both sides of it.
    places: Vec<u32>,
    end: State,
}

impl Tracer {
    /// With `KEEP`, the queue never skips a turn, so that it leaves [`Self::all_runs`].
    #[simd]
    #[inline(never)]
    pub fn trace<S: Simd, const KEEP: bool>(&mut self, simd: S, mut events: &[Event]) {
        if self.places.len() < events.len() {
            self.places.resize(events.len(), 0);
        }
        let (places, mut nodes) = (&mut self.places[..], &mut self.nodes[..]);
        let (mut state, mut previous) = (State::default(), Event::default());
        while let [event, later @ ..] = events {
            let mut turns = event.overlaps_since(previous);
            if state.needs_one_copy(turns, nodes) {
                let mut copy = state;
                let taken =
                    copy.advance_through_close_events(simd, previous, events, nodes, places);
                (state, previous, events) = (copy, events[taken - 1], &events[taken..]);
                continue;
            }
            if !KEEP {
                // A last full circle is kept, so that a split finds its node just before the head.
                turns = turns.min(turns.wrapping_sub(1) % state.length.max(1) + 1);
            }
            let (head, tail) = state.head_and_tail();
            if tail + turns as usize + STEP >= nodes.len() {
                nodes = grow(&mut self.nodes, tail + turns as usize + STEP);
                continue;
            }
            turn::<KEEP>(nodes, head, tail, turns as usize);
            state.advance(turns, *event, nodes, places);
            (previous, events) = (*event, later);
        }
        // The last event's birth is not a real one.
        self.end = State { length: state.length - 1, births: state.births - 1, ..state };
    }

    /// Fills the graph of the last trace. Its edges are looked up only now, because reading a node
    /// straight after the copy that wrote it would stall.
    pub fn fill(&self, graph: &mut Graph) {
        let nodes = &self.nodes[..];
        let edge = |&head: &u32| [nodes[head as usize], nodes[head as usize - 1]];
        graph.fill(self.end.births, self.places[..self.end.merges as usize].iter().map(edge));
    }

    /// The node of each run in the last row. Those of the first row are 0, 1, 2 and so on.
    pub fn last_runs(&self) -> &[u32] {
        &self.all_runs()[self.end.head as usize..]
    }

    /// The node of every run in reading order, after a trace with `KEEP`.
    pub fn all_runs(&self) -> &[u32] {
        &self.nodes[..self.end.head_and_tail().1]
    }
}

/// Copies `count` nodes from `head` to `tail`, and perhaps a few more.
#[inline(always)]
fn turn<const KEEP: bool>(nodes: &mut [u32], head: usize, tail: usize, count: usize) {
    if tail - head < STEP {
        // A short queue reads what it has only just written, which a vector would have to wait for.
        let nodes = Cell::from_mut(nodes).as_slice_of_cells();
        let (from, to) = (&nodes[head..head + STEP], &nodes[tail..tail + STEP]);
        (0..STEP - 1).for_each(|offset| to[offset].set(from[offset].get()));
        if KEEP {
            (STEP - 1..count)
                .for_each(|offset| nodes[tail + offset].set(nodes[head + offset].get()));
        }
        return;
    }
    nodes.copy_within(head..head + STEP, tail);
    let mut offset = STEP;
    while offset < count {
        nodes.copy_within(head + offset..head + offset + STEP, tail + offset);
        offset += STEP;
    }
}

#[cold]
fn grow(nodes: &mut Vec<u32>, length: usize) -> &mut [u32] {
    nodes.resize(length + length / 2, 0);
    nodes
}
