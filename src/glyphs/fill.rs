//! The flood fill: an explicit stack walks the graph of an image, one shape at a time.
//!
//! A connected graph has `links - nodes + 1` independent cycles, and each cycle goes round a hole.
//! The white background is never visited.

const NONE: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Graph {
    pub node_count: usize,
    /// Only the first `link_count` are in use.
    pub links: Vec<[u32; 2]>,
    pub link_count: usize,
    /// After [`Self::fill`], each node's shape and each shape's holes. Shapes are numbered in the
    /// order of their first nodes.
    pub shape_of: Vec<u32>,
    pub holes: Vec<u64>,
    /// Each link has two ends, and the ends at one node form a list.
    first_end: Vec<u32>,
    next_end: Vec<u32>,
    stack: Vec<u32>,
}

impl Graph {
    pub fn fill(&mut self) {
        self.holes.clear();
        self.shape_of.clear();
        let ends = self.links[..self.link_count].as_flattened();
        self.shape_of.resize(self.node_count, NONE);
        self.first_end.clear();
        self.first_end.resize(self.node_count, NONE);
        self.next_end.clear();
        let first_end = &mut self.first_end[..];
        self.next_end.extend(
            (0..)
                .zip(ends)
                .map(|(end, &node)| std::mem::replace(&mut first_end[node as usize], end)),
        );
        self.stack.resize(self.node_count + 1, 0);
        let (shape_of, stack) = (&mut self.shape_of[..], &mut self.stack[..]);

        for seed in 0..self.node_count {
            if shape_of[seed] != NONE {
                continue;
            }
            let shape = self.holes.len() as u32;
            let (mut nodes, mut link_ends, mut depth) = (0, 0, 1);
            (shape_of[seed], stack[0]) = (shape, seed as u32);
            while depth > 0 {
                depth -= 1;
                nodes += 1;
                let mut end = first_end[stack[depth] as usize];
                while end != NONE {
                    let neighbour = ends[end as usize ^ 1];
                    // Pushed always, and kept only if it is new, which spares a branch.
                    stack[depth] = neighbour;
                    depth += usize::from(
                        std::mem::replace(&mut shape_of[neighbour as usize], shape) == NONE,
                    );
                    link_ends += 1;
                    end = self.next_end[end as usize];
                }
            }
            self.holes.push(link_ends / 2 + 1 - nodes);
        }
    }
}
