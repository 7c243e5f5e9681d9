//! Turns an image's events into a graph with a node for each birth and an edge for each merge.
//!
//! A queue holds the node of every run that the scan has open: at the front those of the row above
//! that are still to come, at the back those of this row so far. A run that merely continues moves
//! from front to back, so between two events the queue turns once for each overlap, and rows without
//! events turn it full circle and cost nothing.

use std::cell::Cell;

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::events::Event;
use super::fill::Graph;

/// Nodes moved by one fixed-size copy.
const STEP: usize = 8;

/// What an event adds to the graph, and how it moves the queue.
struct Effect {
    nodes: u32,
    edges: u32,
    front: i32,
    length: i32,
}

/// By [`Event::kind`]: a death, a birth, a split and a merge.
const EFFECTS: [Effect; 4] = [
    Effect { nodes: 0, edges: 0, front: 1, length: -1 },
    Effect { nodes: 1, edges: 0, front: 0, length: 1 },
    Effect { nodes: 0, edges: 0, front: -1, length: 1 },
    Effect { nodes: 0, edges: 1, front: 0, length: -1 },
];

#[derive(Default)]
pub(crate) struct Tracer {
    /// The queue is `nodes[open.0..open.1]`. What has left it stays where it was.
    nodes: Vec<u32>,
    open: (usize, usize),
}

impl Tracer {
    /// With `KEEP`, the queue never skips a turn, so that it leaves [`Self::all_runs`].
    #[simd]
    #[inline(never)]
    pub fn trace<S: Simd, const KEEP: bool>(
        &mut self,
        _simd: S,
        mut events: &[Event],
        graph: &mut Graph,
    ) {
        if graph.edges.len() < events.len() {
            graph.edges.resize(events.len(), [0; 2]);
        }
        let (edges, mut nodes) = (&mut graph.edges[..], &mut self.nodes[..]);
        // The length is counted apart, so that no division waits for the one before. With counts of
        // `u32`, the compiler sees that one bounds check stands for the others.
        let (mut front, mut length, mut node_count, mut edge_count) = (0u32, 0u32, 0u32, 0u32);
        let mut previous = Event::default();
        while let [event, later @ ..] = events {
            let turns = event.overlaps_since(previous);
            // A last full circle is kept, so that a split finds the node it repeats just before the head.
            let fewest = turns.min(turns.wrapping_sub(1) % length.max(1) + 1);
            let turns = if KEEP { turns } else { fewest };
            let (head, count) = (front as usize, turns as usize);
            let tail = head + length as usize;
            if tail + count + STEP > nodes.len() {
                nodes = grow(&mut self.nodes, tail + count + STEP);
                continue;
            }
            turn::<KEEP>(nodes, head, tail, count);

            // The kind of event is unpredictable, so all four are prepared and one is kept.
            front += turns;
            nodes[tail + count] = node_count;
            edges[edge_count as usize][0] = front;
            let effect = &EFFECTS[event.kind() as usize];
            front = front.wrapping_add_signed(effect.front);
            length = length.wrapping_add_signed(effect.length);
            (node_count, edge_count) = (node_count + effect.nodes, edge_count + effect.edges);
            (previous, events) = (*event, later);
        }
        // A merge joins the runs on both sides of the head. Reading them at once would stall.
        for edge in &mut edges[..edge_count as usize] {
            let head = edge[0] as usize;
            *edge = [nodes[head], nodes[head - 1]];
        }
        // The last event's birth is not a real one.
        self.open = (front as usize, (front + length - 1) as usize);
        (graph.node_count, graph.edge_count) = (node_count as usize - 1, edge_count as usize);
    }

    /// The node of each run in the last row. Those of the first row are 0, 1, 2 and so on.
    pub fn last_runs(&self) -> &[u32] {
        &self.nodes[self.open.0..self.open.1]
    }

    /// The node of every run in reading order, after a trace with `KEEP`.
    pub fn all_runs(&self) -> &[u32] {
        &self.nodes[..self.open.1]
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
    nodes.resize(length + length / 2 + 256, 0);
    nodes
}
