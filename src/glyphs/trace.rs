//! Turns an image's events into a graph with a node for each birth and a link for each merge.
//!
//! A queue holds the node of every run that the scan has open: at the front those of the row above
//! that are still to come, at the back those of this row so far. A run that merely continues moves
//! from front to back, so between two events the queue turns once for each link, and rows without
//! events turn it full circle and cost nothing.

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::events::Event;
use super::fill::Graph;

/// Nodes moved by one fixed-size copy.
const STEP: usize = 8;

#[derive(Default)]
pub(super) struct Tracer {
    /// The queue is `nodes[open.0..open.1]`.
    nodes: Vec<u32>,
    open: (usize, usize),
}

impl Tracer {
    /// `end` counts the image's links. With `KEEP`, the queue never skips or forgets a turn, so
    /// that it leaves [`Self::all_runs`].
    #[simd]
    #[inline(never)]
    pub fn trace<S: Simd, const KEEP: bool>(
        &mut self,
        _simd: S,
        events: &[Event],
        end: Event,
        graph: &mut Graph,
    ) {
        if graph.links.len() <= events.len() {
            graph.links.resize(events.len() + 1, [0; 2]);
        }
        let (links, mut nodes) = (&mut graph.links[..], &mut self.nodes[..]);
        // The length is counted apart, so that no division waits for the one before.
        let (mut head, mut length, mut node_count, mut link_count) = (1, 0, 0, 0);
        let mut previous = Event::default();
        for index in 0..=events.len() {
            let event = events.get(index).copied().unwrap_or(end);
            let turns = event.links_since(previous);
            // A last full circle is kept, so that a split finds the node it repeats just before the head.
            let fewest = turns.min(turns.wrapping_sub(1) % (length as u32).max(1) + 1);
            let turns = if KEEP { turns } else { fewest } as usize;
            if head + length + turns + STEP > nodes.len() {
                head = make_room(&mut self.nodes, head, length, turns, KEEP);
                nodes = &mut self.nodes;
            }
            turn::<KEEP>(nodes, head, head + length, turns);
            (head, previous) = (head + turns, event);
            if index == events.len() {
                break;
            }

            // The kind of event is unpredictable, so all four are prepared and one is kept.
            let tail = head + length;
            nodes[tail] = node_count as u32;
            links[link_count] = [nodes[head], nodes[tail - 1]];
            let is = |kind| usize::from(event.kind() == kind);
            (node_count, link_count) =
                (node_count + is(Event::BIRTH), link_count + is(Event::MERGE));
            head = head + is(Event::DEATH) - is(Event::SPLIT);
            length =
                length + is(Event::BIRTH) + is(Event::SPLIT) - is(Event::DEATH) - is(Event::MERGE);
        }
        self.open = (head, head + length);
        (graph.node_count, graph.link_count) = (node_count, link_count);
    }

    /// The node of each run in the last row. Those of the first row are 0, 1, 2 and so on.
    pub fn last_runs(&self) -> &[u32] {
        &self.nodes[self.open.0..self.open.1]
    }

    /// The node of every run in reading order, after a trace with `KEEP`.
    pub fn all_runs(&self) -> &[u32] {
        &self.nodes[1..self.open.1]
    }
}

/// Copies `count` nodes from `head` to `tail`, and perhaps a few more.
#[inline(always)]
fn turn<const KEEP: bool>(nodes: &mut [u32], head: usize, tail: usize, count: usize) {
    if KEEP && tail - head < STEP.min(count) {
        // A short queue that goes round several times reads what it has only just written.
        return (0..count).for_each(|offset| nodes[tail + offset] = nodes[head + offset]);
    }
    nodes.copy_within(head..head + STEP, tail);
    let mut offset = STEP;
    while offset < count {
        nodes.copy_within(head + offset..head + offset + STEP, tail + offset);
        offset += STEP;
    }
}

/// Leaves room behind the queue, and returns its new head.
#[cold]
fn make_room(nodes: &mut Vec<u32>, head: usize, length: usize, count: usize, keep: bool) -> usize {
    let new_head = if keep { head } else { 1 };
    let needed = 2 * (new_head + length + count) + 1024;
    nodes.resize(nodes.len().max(needed), 0);
    nodes.copy_within(head..head + length, new_head);
    new_head
}
