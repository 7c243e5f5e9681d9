//! Turns an image's events into a graph with a node for each birth and a link for each merge.
//!
//! A queue holds the node of every run that the scan has open: at the front those of the row above
//! that are still to come, at the back those of this row so far. A run that merely continues moves
//! from front to back, so between two events the queue turns once for each link, and rows without
//! events turn it full circle and cost nothing.

use fearless_simd::Simd;

use super::Bitmap;
use super::events::{BLOCK, Block};
use super::fill::Graph;

/// Nodes moved by one fixed-size copy.
const STEP: usize = 8;

#[derive(Default)]
pub(super) struct Tracer {
    block: Block,
    /// The queue is `nodes[open]`.
    nodes: Vec<u32>,
    open: (usize, usize),
}

impl Tracer {
    /// With `KEEP`, the queue never skips or forgets a turn, so that it leaves [`Self::all_runs`].
    #[inline(always)]
    pub fn trace<S: Simd, const KEEP: bool>(
        &mut self,
        simd: S,
        bitmap: &Bitmap,
        graph: &mut Graph,
    ) {
        let (mut head, mut tail) = (1, 1);
        let (mut node_count, mut link_count) = (0, 0);
        // Links passed by the scan, and by the queue.
        let (mut passed, mut turned) = (0, 0);
        let mut ranks = [0; BLOCK];
        let end = bitmap.row_start(bitmap.height());
        for first in (bitmap.row_start(0)..end).step_by(BLOCK) {
            let length = BLOCK.min(end - first);
            self.block.scan(simd, bitmap, first, length);
            for (rank, links) in ranks.iter_mut().zip(&self.block.links[..length]) {
                *rank = passed;
                passed += links.count_ones();
            }
            let mut busy = self.block.busy;
            if busy != 0 && graph.links.len() < link_count + 64 * BLOCK {
                graph.links.resize(2 * link_count + 64 * BLOCK, [0; 2]);
            }
            while busy != 0 {
                let word = busy.trailing_zeros() as usize;
                let (mut events, links, in_lower) =
                    (self.block.events[word], self.block.links[word], self.block.in_lower[word]);
                while events != 0 {
                    let event = events & events.wrapping_neg();
                    let rank = ranks[word] + (links & (event - 1)).count_ones();
                    turn::<KEEP>(&mut self.nodes, &mut head, &mut tail, rank - turned);
                    turned = rank;

                    // The kind of event is unpredictable, so all four are prepared and one is kept.
                    let (is_lower, is_bridge) = (in_lower & event != 0, links & event != 0);
                    let (is_birth, is_merge) = (is_lower & !is_bridge, is_lower & is_bridge);
                    let (is_death, is_split) = (!is_lower & !is_bridge, !is_lower & is_bridge);
                    let (front, back) = (self.nodes[head], self.nodes[tail - 1]);
                    graph.links[link_count] = [front, back];
                    self.nodes[tail] = node_count;
                    if !KEEP {
                        self.nodes[head - 1] = back;
                    }
                    node_count += u32::from(is_birth);
                    link_count += usize::from(is_merge);
                    head = head + usize::from(is_death) - usize::from(is_split);
                    tail = tail + usize::from(is_birth) - usize::from(is_merge);
                    events ^= event;
                }
                busy &= busy - 1;
            }
        }
        turn::<KEEP>(&mut self.nodes, &mut head, &mut tail, passed - turned);
        self.open = (head, tail);
        (graph.node_count, graph.link_count) = (node_count as usize, link_count);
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

/// Moves `count` nodes from the front of the queue to its back, and leaves room at both ends.
#[inline(always)]
fn turn<const KEEP: bool>(
    nodes: &mut Vec<u32>,
    head: &mut usize,
    tail: &mut usize,
    mut count: u32,
) {
    let length = *tail - *head;
    if !KEEP && count as usize > length {
        count %= (length as u32).max(1);
    }
    let count = count as usize;
    if *head == 0 || *tail + count + STEP >= nodes.len() {
        *head = make_room(nodes, *head, length, count, KEEP);
        *tail = *head + length;
    }
    if KEEP && count > length && length < STEP {
        // A short queue that goes round several times reads what it has only just written.
        for offset in 0..count {
            nodes[*tail + offset] = nodes[*head + offset];
        }
    } else {
        let mut offset = 0;
        loop {
            nodes.copy_within(*head + offset..*head + offset + STEP, *tail + offset);
            offset += STEP;
            if offset >= count {
                break;
            }
        }
    }
    *head += count;
    *tail += count;
}

/// Returns the queue's new head.
#[cold]
fn make_room(nodes: &mut Vec<u32>, head: usize, length: usize, count: usize, keep: bool) -> usize {
    let new_head = if keep { head } else { STEP };
    let needed = 2 * (new_head + length + count) + 1024;
    nodes.resize(nodes.len().max(needed), 0);
    nodes.copy_within(head..head + length, new_head);
    new_head
}
