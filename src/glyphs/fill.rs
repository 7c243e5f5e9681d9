//! The flood fill: an explicit stack walks the graph of an image, one shape at a time.
//!
//! A connected graph has `edges - nodes + 1` independent cycles, and each cycle goes round a hole.
//! The white background is never visited.
//!
//! The obvious version walks every edge, and waits for memory at each. But contracting an edge, so
//! that its two nodes become one, leaves the cycles as they are. So each node first takes an earlier
//! neighbour as its parent, in one pass, and the stack walks only the edges that are left.

use std::hint::select_unpredictable as select;
use std::mem::replace;

const NONE: u32 = u32::MAX;

#[derive(Default)]
pub(crate) struct Graph {
    /// Each shape's holes. Shapes are numbered in the order of their first nodes.
    pub holes: Vec<u64>,
    /// For each node, an earlier one of its shape or else itself; after the fill, its shape.
    parents: Vec<u32>,
    /// A node on each cycle that has been found.
    cycles: Vec<u32>,
    edges: Vec<[u32; 2]>,
    /// Edge `e` has the ends `2 * e` and `2 * e + 1`, and the ends at one node form a list.
    first_end: Vec<u32>,
    next_end: Vec<u32>,
    stack: Vec<u32>,
}

impl Graph {
    #[inline(always)]
    pub fn shape_of(&self, node: u32) -> usize {
        self.parents[node as usize] as usize
    }

    #[inline(always)]
    pub fn fill(&mut self, nodes: u32, edges: impl ExactSizeIterator<Item = [u32; 2]>) {
        self.parents.clear();
        self.parents.extend(0..nodes);
        let left = self.contract(edges);
        if left > 0 {
            self.list_ends(left);
            self.walk();
        }
        self.number_shapes();
    }

    /// Keeps only the edges that are not loops and give no node its parent, and returns their number.
    #[inline(never)]
    fn contract(&mut self, edges: impl ExactSizeIterator<Item = [u32; 2]>) -> usize {
        self.cycles.resize(edges.len(), 0);
        self.edges.resize(self.edges.len().max(edges.len()), [0; 2]);
        let (parents, cycles, kept) =
            (&mut self.parents[..], &mut self.cycles[..], &mut self.edges[..]);
        let (mut loops, mut left) = (0, 0);
        for [one, other] in edges {
            if one == other {
                cycles[loops] = one;
                loops += 1;
                continue;
            }
            let (earlier, later) = (one.min(other), one.max(other));
            let parent = parents[later as usize];
            parents[later as usize] = select(parent == later, earlier, parent);
            kept[left] = [one, other];
            left += usize::from(parent != later);
        }
        self.cycles.truncate(loops);
        left
    }

    /// Moves the ends of the first `count` edges to nodes without a parent, and lists them there.
    fn list_ends(&mut self, count: usize) {
        let parents = &mut self.parents[..];
        (0..parents.len()).for_each(|node| parents[node] = parents[parents[node] as usize]);
        self.first_end.clear();
        self.first_end.resize(parents.len(), NONE);
        self.next_end.clear();
        for edge in 0..count {
            let ends = self.edges[edge].map(|node| parents[node as usize]);
            if ends[0] == ends[1] {
                self.cycles.push(ends[0]);
                continue;
            }
            let first = self.next_end.len();
            self.edges[first / 2] = ends;
            let enlist = |side: usize| {
                replace(&mut self.first_end[ends[side] as usize], (first + side) as u32)
            };
            self.next_end.extend([0, 1].map(enlist));
        }
    }

    /// Makes the first node of each shape the parent of all that it reaches.
    fn walk(&mut self) {
        self.stack.resize(self.next_end.len() + 2, NONE);
        let (parents, stack, ends) =
            (&mut self.parents[..], &mut self.stack[..], self.edges.as_flattened());
        let (first_end, next_end) = (&mut self.first_end[..], &self.next_end[..]);
        for seed in 0..first_end.len() {
            if first_end[seed] == NONE {
                continue;
            }
            // The stack holds the ends that are still to be followed, above one `NONE`. A node gives
            // up its list when it is first reached.
            let mut end = replace(&mut first_end[seed], NONE);
            let (mut depth, mut followed, mut reached) = (1, 0, 0);
            while end != NONE {
                let (neighbour, next) = (ends[end as usize ^ 1] as usize, next_end[end as usize]);
                let list = replace(&mut first_end[neighbour], NONE);
                parents[neighbour] = seed as u32;
                // A push and a pop are always prepared, and kept only if needed, which spares branches.
                stack[depth] = next;
                depth += usize::from(next != NONE);
                end = select(list == NONE, stack[depth - 1], list);
                depth -= usize::from(list == NONE);
                (followed, reached) = (followed + 1, reached + usize::from(list != NONE));
            }
            self.cycles.extend(std::iter::repeat_n(seed as u32, followed / 2 - reached));
        }
    }

    fn number_shapes(&mut self) {
        let (parents, mut shapes) = (&mut self.parents[..], 0);
        for node in 0..parents.len() {
            let parent = parents[node] as usize;
            parents[node] = select(parent == node, shapes, parents[parent]);
            shapes += u32::from(parent == node);
        }
        self.holes.clear();
        self.holes.resize(shapes as usize, 0);
        let holes = &mut self.holes[..];
        self.cycles.iter().for_each(|&node| holes[parents[node as usize] as usize] += 1);
    }
}
