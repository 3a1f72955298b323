//! Results as tables and HTML.

pub(crate) mod html;
pub(crate) mod review;
pub(crate) mod sweep_table;
pub(crate) mod table;
pub(crate) mod text;
