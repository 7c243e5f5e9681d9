//! The flood fill: an explicit stack walks the graph of an image, one shape at a time.
//!
//! A connected graph has `edges - nodes + 1` independent cycles, and each cycle goes round a hole.
//! The white background is never visited.
//!
//! The walk waits for memory at each edge, so a large graph is made smaller first. Contracting an
//! edge, so that its two nodes become one, leaves the shapes and their cycles as they are.

use std::hint::select_unpredictable as select;
use std::mem::replace;

const NONE: u32 = u32::MAX;
/// A graph with no more edges than this is walked as it is.
const FEW_EDGES: usize = 64;

#[derive(Default)]
pub(crate) struct Graph {
    /// Each shape's holes. Shapes are numbered in the order of their first nodes. Until the walk,
    /// it has each node's edges, which are counted at one of their two ends.
    pub holes: Vec<u64>,
    /// If the graph was contracted, the node that each of its first nodes has become.
    contracted: Vec<u32>,
    shapes: Vec<u32>,
    edges: Vec<[u32; 2]>,
    /// Edge `e` has the ends `2 * e` and `2 * e + 1`, and the ends at one node form a list.
    first_end: Vec<u32>,
    next_end: Vec<[u32; 2]>,
    stack: Vec<u32>,
}

impl Graph {
    #[inline(always)]
    pub fn shape_of(&self, node: u32) -> usize {
        let node = *self.contracted.get(node as usize).unwrap_or(&node);
        self.shapes[node as usize] as usize
    }

    #[inline(never)]
    pub fn fill(&mut self, nodes: u32, edges: impl ExactSizeIterator<Item = [u32; 2]>) {
        self.contracted.clear();
        if edges.len() > FEW_EDGES {
            self.contract(nodes, edges);
        } else {
            reset(&mut self.holes, nodes as usize, 0);
            self.edges.clear();
            self.edges.extend(edges);
        }
        self.list_ends();
        self.walk();
    }

    /// Contracts one edge from each node to an earlier one, its parent, in a single pass.
    #[inline(never)]
    fn contract(&mut self, nodes: u32, edges: impl ExactSizeIterator<Item = [u32; 2]>) {
        self.contracted.extend(0..nodes);
        self.edges.resize(edges.len(), [0; 2]);
        let (parents, list) = (&mut self.contracted[..], &mut self.edges[..]);
        // The edges that are kept fill the list from its start. Loops, which need only be counted,
        // fill it from its end.
        let (mut kept, mut loops) = (0, list.len());
        for [one, other] in edges {
            if one == other {
                loops -= 1;
                list[loops][0] = one;
                continue;
            }
            let (earlier, later) = (one.min(other), one.max(other));
            let parent = parents[later as usize];
            parents[later as usize] = select(parent == later, earlier, parent);
            list[kept] = [one, other];
            kept += usize::from(parent != later);
        }
        // A node without a parent gets the next number, and any other its parent's.
        let mut left = 0;
        for node in 0..parents.len() {
            let parent = parents[node] as usize;
            parents[node] = select(parent == node, left, parents[parent]);
            left += u32::from(parent == node);
        }
        let counts = reset(&mut self.holes, left as usize, 0);
        list[loops..].iter().for_each(|&[node, _]| counts[parents[node as usize] as usize] += 1);
        list[..kept].as_flattened_mut().iter_mut().for_each(|end| *end = parents[*end as usize]);
        self.edges.truncate(kept);
    }

    #[inline(always)]
    fn list_ends(&mut self) {
        let first_end = reset(&mut self.first_end, self.holes.len(), NONE);
        self.next_end.resize(self.next_end.len().max(self.edges.len()), [NONE; 2]);
        for (edge, (ends, next)) in (0..).zip(self.edges.iter().zip(&mut self.next_end)) {
            let [one, other] = ends.map(|node| node as usize);
            self.holes[one] += 1;
            *next = [first_end[one], first_end[other]];
            // A loop leads nowhere, and so stays out of the lists.
            first_end[one] = 2 * edge;
            first_end[other] = select(one == other, next[0], 2 * edge + 1);
        }
    }

    #[inline(always)]
    fn walk(&mut self) {
        let (nodes, holes) = (self.holes.len(), &mut self.holes[..]);
        self.stack.resize(self.stack.len().max(self.edges.len() + 2), 0);
        let (shapes, stack) = (reset(&mut self.shapes, nodes, NONE), &mut self.stack[..]);
        let (first_end, next_end) = (&self.first_end[..nodes], self.next_end.as_flattened());
        let (ends, mut shape) = (self.edges.as_flattened(), 0);
        for seed in 0..nodes {
            if shapes[seed] != NONE {
                continue;
            }
            shapes[seed] = shape;
            let (mut end, mut edges, mut depth, mut reached) = (first_end[seed], holes[seed], 0, 0);
            while end != NONE {
                while end != NONE {
                    // A neighbour is always pushed, and kept only if it is new, which spares a branch.
                    let neighbour = ends[end as usize ^ 1];
                    stack[depth] = neighbour;
                    depth += usize::from(replace(&mut shapes[neighbour as usize], shape) == NONE);
                    end = next_end[end as usize];
                }
                // A node on the stack has at least the end that it was reached by.
                if let Some(&node) = stack[..depth].last() {
                    (end, edges) = (first_end[node as usize], edges + holes[node as usize]);
                    (depth, reached) = (depth - 1, reached + 1);
                }
            }
            holes[shape as usize] = edges - reached;
            shape += 1;
        }
        self.holes.truncate(shape as usize);
    }
}

#[inline(always)]
fn reset<T: Clone>(items: &mut Vec<T>, length: usize, value: T) -> &mut [T] {
    items.clear();
    items.resize(length, value);
    &mut items[..length]
}
