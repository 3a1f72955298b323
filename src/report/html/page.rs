//! Filling the templates.

use lexmap_core::error::Result;
use minijinja::syntax::SyntaxConfig;
use minijinja::{Environment, Value};

use super::numbers::{self, link};
use super::panel::failed;
use super::svg::theme_rules;

macro_rules! templates {
    ($($name:literal),+) => { [$(($name, include_str!(concat!("templates/", $name)))),+] };
}

pub(super) fn render(template: &str, page: Value) -> Result<String> {
    let render = || {
        let mut engine = Environment::new();
        engine.set_syntax(SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build()?);
        engine.add_filter("percent", numbers::percent);
        engine.add_filter("decimal", numbers::decimal);
        engine.add_filter("grouped", crate::report::text::count);
        engine.add_filter("points", crate::report::text::points);
        engine.add_filter("threshold", crate::report::text::threshold);
        engine.add_filter("link", link);
        let pages = templates!("page.html", "parts.html", "run.html", "items.html", "sweep.html");
        let sections = templates!("results.html", "spaces.html", "mistakes.html", "training.html");
        for (name, source) in pages.into_iter().chain(sections) {
            engine.add_template(name, source)?;
        }
        for (name, source) in [
            ("style", include_str!("templates/page.css").to_owned() + &theme_rules()),
            ("script", include_str!("templates/page.js").to_owned()),
        ] {
            engine.add_global(name, Value::from_safe_string(source));
        }
        engine.add_global("version", env!("CARGO_PKG_VERSION"));
        engine.get_template(template)?.render(page)
    };
    render().map_err(failed)
}
