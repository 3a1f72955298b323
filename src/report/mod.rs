//! Results as tables and HTML.

mod answer;
pub(crate) mod html;
mod item_table;
mod markup;
pub(crate) mod metric;
pub(crate) mod paper_table;
pub(crate) mod sweep_table;
pub(crate) mod table;
pub(crate) mod text;
