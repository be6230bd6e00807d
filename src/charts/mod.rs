//! Charts of results, as SVG, PNG or PDF.

mod accuracy;
#[cfg(feature = "lua")]
mod automaton;
mod canvas;
mod cross_table;
mod file;
mod game_graph;
mod grundy;
mod learning;
mod position_map;
mod running;
mod sweep;
mod theme;
mod timeline;
mod win_rates;

#[cfg(feature = "lua")]
pub use automaton::*;
pub(crate) use canvas::{Axis, Canvas, Frame, NOTE, Point, Text};
pub(crate) use drawing::Drawing;
pub use file::{ChartFile, ChartFormat};
pub use {
    accuracy::*, cross_table::*, game_graph::*, grundy::*, learning::*, position_map::*, running::*, sweep::*,
    timeline::*, win_rates::*,
};

/// A picture of a result. [`ChartFile`] saves one, and [`ChartFormat::encode`] gives its bytes.
pub trait Chart: Drawing {}

impl<T: Drawing> Chart for T {}

mod drawing {
    use super::Canvas;

    /// How a chart is drawn. Lengths are in pixels of the SVG.
    pub trait Drawing {
        /// Width and height.
        fn size(&self) -> (f64, f64);

        fn draw(&self, canvas: &Canvas<'_>);
    }
}
