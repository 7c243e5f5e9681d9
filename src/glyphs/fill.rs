//! The flood fill: an explicit stack walks the graph of an image, one shape at a time.
//!
//! A connected graph has `edges - nodes + 1` independent cycles, and each cycle goes round a hole.
//! The white background is never visited.

use std::hint::select_unpredictable;

const NONE: u32 = u32::MAX;

#[derive(Default)]
pub(crate) struct Graph {
    pub node_count: usize,
    /// Only the first `edge_count` are in use.
    pub edges: Vec<[u32; 2]>,
    pub edge_count: usize,
    /// After [`Self::fill`], each shape's holes. Shapes are numbered in the order of their first nodes.
    pub holes: Vec<u64>,
    nodes: Vec<Node>,
    /// Each edge has two ends, and the ends at one node form a list.
    next_end: Vec<[u32; 2]>,
    stack: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Node {
    shape: u32,
    first_end: u32,
    /// Each edge is counted at one of its nodes.
    edges: u32,
}

impl Graph {
    #[inline(always)]
    pub fn shape_of(&self, node: u32) -> usize {
        self.nodes[node as usize].shape as usize
    }

    pub fn fill(&mut self) {
        let edges = &self.edges[..self.edge_count];
        self.holes.clear();
        self.nodes.clear();
        self.nodes.resize(self.node_count, Node { shape: NONE, first_end: NONE, edges: 0 });
        self.next_end.resize(self.next_end.len().max(edges.len()), [NONE; 2]);
        self.stack.resize(self.stack.len().max(self.node_count + 1), 0);
        let (nodes, stack) = (&mut self.nodes[..], &mut self.stack[..]);
        for (edge, (&[from, to], next)) in (0..).zip(edges.iter().zip(&mut self.next_end)) {
            let (from, to) = (from as usize, to as usize);
            nodes[from].edges += 1;
            *next = [nodes[from].first_end, nodes[to].first_end];
            // Most edges are loops, which lead nowhere and so stay out of the lists.
            nodes[from].first_end = 2 * edge;
            nodes[to].first_end = select_unpredictable(from == to, next[0], 2 * edge + 1);
        }

        let (ends, next_end) = (edges.as_flattened(), self.next_end.as_flattened());
        for seed in 0..nodes.len() {
            if nodes[seed].shape != NONE {
                continue;
            }
            let shape = self.holes.len() as u32;
            let (mut cycles, mut depth) = (1i64, 1);
            (nodes[seed].shape, stack[0]) = (shape, seed as u32);
            while depth > 0 {
                depth -= 1;
                let Node { first_end: mut end, edges, .. } = nodes[stack[depth] as usize];
                cycles += i64::from(edges) - 1;
                while end != NONE {
                    let neighbour = ends[end as usize ^ 1];
                    // Pushed always, and kept only if it is new, which spares a branch.
                    stack[depth] = neighbour;
                    depth += usize::from(
                        std::mem::replace(&mut nodes[neighbour as usize].shape, shape) == NONE,
                    );
                    end = next_end[end as usize];
                }
            }
            self.holes.push(cycles as u64);
        }
    }
}
