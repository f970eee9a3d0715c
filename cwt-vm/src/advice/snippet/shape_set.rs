//! Matches a text against many shapes at once. A regex for each would take time by shapes times texts.

use std::collections::{HashMap, HashSet};

use super::parameters::Parameters;
use super::shape::{ANYTHING, Part, Shape};

/// A tree in which shapes that start alike share their first nodes.
pub struct ShapeSet<'p> {
    /// The first is the root.
    nodes: Vec<Node>,
    parameters: &'p Parameters,
}

#[derive(Default)]
struct Node {
    /// The node that follows each byte of text.
    bytes: Vec<(u8, usize)>,
    /// The node that follows a value of each parameter type.
    parameters: Vec<(&'static str, usize)>,
    /// The numbers of the shapes that end here.
    shapes: Vec<usize>,
}

impl Node {
    fn after(&self, byte: u8) -> Option<usize> {
        self.bytes.iter().find(|(own, _)| *own == byte).map(|(_, next)| *next)
    }

    /// A quick look at whether a match could go on from here with this text.
    fn may_take(&self, rest: &[u8]) -> bool {
        !self.parameters.is_empty() || rest.first().map_or(!self.shapes.is_empty(), |byte| self.after(*byte).is_some())
    }
}

/// Follows the edge with this label, and adds a node for it if there is none.
fn grow<T: PartialEq>(
    nodes: &mut Vec<Node>,
    from: usize,
    edges: fn(&mut Node) -> &mut Vec<(T, usize)>,
    label: T,
) -> usize {
    let new = nodes.len();
    let edges = edges(&mut nodes[from]);
    if let Some((_, next)) = edges.iter().find(|(own, _)| *own == label) {
        return *next;
    }
    edges.push((label, new));
    nodes.push(Node::default());
    new
}

impl<'p> ShapeSet<'p> {
    /// Numbers the shapes from 0.
    pub fn new<'s>(shapes: impl IntoIterator<Item = &'s Shape>, parameters: &'p Parameters) -> Self {
        let mut nodes = vec![Node::default()];
        for (number, shape) in shapes.into_iter().enumerate() {
            let end = shape.parts().iter().fold(0, |at, part| match part {
                Part::Text(text) | Part::Code(text) => {
                    text.bytes().fold(at, |at, byte| grow(&mut nodes, at, |node| &mut node.bytes, byte))
                }
                Part::Parameter(name) => grow(&mut nodes, at, |node| &mut node.parameters, *name),
            });
            nodes[end].shapes.push(number);
        }
        Self { nodes, parameters }
    }

    /// The numbers of the shapes that match the whole text.
    pub fn matching(&self, text: &str) -> Vec<usize> {
        let mut found = Vec::new();
        let mut seen = HashSet::new();
        let mut waiting = vec![(0, 0)];
        // For the node after each `{}`, the byte from which on every end has been tried.
        let mut tried_from = HashMap::new();
        while let Some((node, at)) = waiting.pop() {
            let node = &self.nodes[node];
            match text.as_bytes().get(at) {
                Some(byte) => waiting.extend(node.after(*byte).map(|next| (next, at + 1))),
                None => found.extend(&node.shapes),
            }
            for &(name, next) in &node.parameters {
                let mut limit = usize::MAX;
                if name == ANYTHING {
                    let from = tried_from.entry(next).or_insert(limit);
                    limit = std::mem::replace(from, at.min(*from));
                }
                let ends = self.parameters.possible_lengths(name, &text[at..]).map(|length| at + length);
                for end in ends.take_while(|end| *end < limit) {
                    if self.nodes[next].may_take(&text.as_bytes()[end..])
                        && self.parameters.takes(name, &text[at..end])
                        && seen.insert((next, end))
                    {
                        waiting.push((next, end));
                    }
                }
            }
        }
        found
    }
}
