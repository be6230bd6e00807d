//! `mcts:PLAYOUTS`: Monte Carlo tree search with the UCT rule and uniformly random playouts.

use std::cell::Cell;

use super::{Agent, Forfeit, Strategy, Turn};
use crate::error::Result;
use crate::rng::Rng;
use crate::rules::{Game, Move, MoveCount, Position};
use crate::text::counted;

/// The square of UCT's exploration constant, for rewards of 0 and 1.
const EXPLORATION: f32 = 2.0;
/// Past this the tree stops growing, and playouts go on from its leaves.
const LARGEST_TREE: u32 = 1 << 22;
/// Room for more is given back after a move.
const KEPT_NODES: usize = 1 << 16;

thread_local! {
    /// Between moves the room for a tree is the thread's, since a server has many agents that wait for a person.
    static ROOM: Cell<Vec<Node>> = const { Cell::new(Vec::new()) };
}

#[derive(Clone, Copy, Default)]
struct Node {
    /// The move that leads here, by [`Game::nth_move`].
    rank: u32,
    visits: u32,
    /// For the player who moved here.
    wins: u32,
    /// wins / visits and 1 / √visits, kept because choosing a child reads them far more often than they change.
    mean: f32,
    doubt: f32,
    /// The children lie together from `first_child`, the tried ones in front. There are none
    /// until the node's second visit.
    first_child: u32,
    children: u32,
    tried: u32,
}

pub(super) struct Mcts {
    playouts: u64,
    tree: Vec<Node>,
    path: Vec<usize>,
    position: Position,
}

impl Mcts {
    pub(super) fn new(playouts: u64) -> Self {
        Self { playouts, tree: Vec::new(), path: Vec::new(), position: Position::default() }
    }

    fn expand(&mut self, node: usize, game: &Game) {
        let first_child = self.tree.len() as u32;
        let children = game.move_count_up_to(&self.position, LARGEST_TREE.into()) as u32;
        if self.tree.len() + children as usize > KEPT_NODES.max(self.tree.capacity()) {
            // Pages cost nothing until they are used. Allocators keep the middling blocks that doubling would leave behind.
            self.tree.reserve(LARGEST_TREE as usize);
        }
        self.tree.extend((0..children).map(|rank| Node { rank, ..Node::default() }));
        self.tree[node] = Node { first_child, children, ..self.tree[node] };
    }

    fn tried_children(&self, node: usize) -> impl Iterator<Item = (usize, &Node)> {
        let (first, tried) = (self.tree[node].first_child as usize, self.tree[node].tried as usize);
        (first..).zip(&self.tree[first..first + tried])
    }

    /// An untried child at random, or else the one with the highest upper confidence bound.
    fn next_child(&mut self, node: usize, rng: &mut Rng) -> usize {
        let Node { first_child, children, tried, visits, .. } = self.tree[node];
        if tried < children {
            let next = (first_child + tried) as usize;
            self.tree.swap(next, next + rng.below((children - tried).into()) as usize);
            self.tree[node].tried += 1;
            return next;
        }
        let curiosity = (EXPLORATION * (visits as f32).ln()).sqrt();
        // Bounds are positive, so their bits order as they do, and the maximum needs no branch.
        let key = |(index, child): (usize, &Node)| {
            u64::from((child.mean + curiosity * child.doubt).to_bits()) << 32 | index as u64
        };
        self.tried_children(node).map(key).fold(0, u64::max) as u32 as usize
    }

    fn simulate(&mut self, turn: &mut Turn<'_>) {
        self.position.clone_from(turn.position);
        self.path.clear();
        self.path.push(0);
        let mut node = 0;
        while node == 0 || self.tree[node].visits > 0 {
            if self.tree[node].children == 0 && self.tree.len() < LARGEST_TREE as usize {
                self.expand(node, turn.game);
            }
            if self.tree[node].children == 0 {
                break;
            }
            node = self.next_child(node, turn.rng);
            if let Some(chosen) = &turn.game.nth_move(&self.position, self.tree[node].rank.into()) {
                self.position.apply(chosen);
            }
            self.path.push(node);
        }
        let (mut last_mover_won, mut count) = (!turn.game.is_misere(), MoveCount::default());
        while turn.game.play_at_random(&mut self.position, turn.rng, &mut count) {
            last_mover_won = !last_mover_won;
        }
        for &index in self.path.iter().rev() {
            let node = &mut self.tree[index];
            node.visits += 1;
            node.wins += u32::from(last_mover_won);
            let per_visit = 1.0 / node.visits as f32;
            (node.mean, node.doubt) = (node.wins as f32 * per_visit, per_visit.sqrt());
            last_mover_won = !last_mover_won;
        }
    }
}

impl Agent for Mcts {
    fn choose(&mut self, turn: &mut Turn<'_>) -> std::result::Result<Move, Forfeit> {
        self.tree = ROOM.take();
        self.tree.push(Node::default());
        for _ in 0..self.playouts {
            self.simulate(turn);
            if turn.job.is_cancelled() {
                break;
            }
        }
        let favourite = self.tried_children(0).max_by_key(|(_, child)| (child.visits, child.wins));
        let chosen = favourite.and_then(|(_, child)| turn.game.nth_move(turn.position, child.rank.into()));
        self.tree.clear();
        self.tree.shrink_to(KEPT_NODES);
        ROOM.set(std::mem::take(&mut self.tree));
        Ok(chosen.expect("a turn has a move"))
    }
}

impl Strategy for Mcts {
    fn agent(&self) -> Result<Box<dyn Agent>> {
        Ok(Box::new(Self::new(self.playouts)))
    }

    fn explain(&self, _: &Game, _: &Position, _: &Move) -> String {
        let games = counted(self.playouts, "random game");
        format!("It played {games} from here, favouring moves that had won so far, and tried this move most often.")
    }
}
