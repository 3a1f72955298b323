//! Draws a plot with plotters, in colours that follow the page's theme.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::plot::{FONT_SIZE, Ink, Margins, Mark, Plot, Point, SWATCH, WIDTH};

/// plotters rounds to whole units, which makes curves ragged unless a pixel has several.
const UNITS_PER_PIXEL: f64 = 4.0;
/// plotters divides font sizes by this.
const FONT_SCALE: f64 = 1.24;

type Drawn<T> = Result<T, DrawingAreaErrorKind<std::io::Error>>;

/// A length in the units of the SVG's `viewBox`.
pub(super) fn units(pixels: f64) -> i32 {
    (pixels * UNITS_PER_PIXEL).round() as i32
}

pub(super) fn draw(plot: &Plot) -> Drawn<String> {
    let Margins { top, bottom, .. } = plot.margins();
    let height = top + plot.height + bottom;
    let size = (units(WIDTH) as u32, units(height) as u32);
    let mut drawing = String::new();
    {
        let root = SVGBackend::with_string(&mut drawing, size).into_drawing_area();
        draw_chart(plot, &root)?;
        draw_legend(plot, &root)?;
        root.present()?;
    }
    Ok(drawing)
}

/// The style rules that let the plots' colours follow the page's theme.
pub(super) fn theme_rules() -> String {
    let rules = Ink::ALL.into_iter().flat_map(|ink| {
        let (rgb, variable) = (ink.rgb(), ink.variable());
        ["fill", "stroke"]
            .map(|paint| format!("svg [{paint}=\"#{rgb:06X}\"] {{ {paint}: {variable}; }}\n"))
    });
    rules.collect()
}

fn draw_chart(plot: &Plot, root: &DrawingArea<SVGBackend, Shift>) -> Drawn<()> {
    let Margins { left, right, top, bottom } = plot.margins();
    let mut chart = ChartBuilder::on(root)
        .margin_top(units(top))
        .margin_right(units(right))
        .x_label_area_size(units(bottom))
        .y_label_area_size(units(left))
        .build_cartesian_2d(plot.legible_x(), plot.y.clone())?;
    let mut mesh = chart.configure_mesh();
    if !plot.x.grid {
        mesh.disable_x_mesh();
    }
    if !plot.x.title.is_empty() {
        mesh.x_desc(legible(&plot.x.title));
    }
    if !plot.y.title.is_empty() {
        mesh.y_desc(legible(&plot.y.title));
    }
    mesh.x_label_formatter(&|&value| legible(&plot.x.label(value)))
        .y_label_formatter(&|&value| legible(&plot.y.label(value)))
        .label_style(font(Ink::Muted))
        .axis_desc_style(font(Ink::Muted))
        .axis_style(TRANSPARENT)
        .bold_line_style(color(Ink::Rule).stroke_width(units(1.0) as u32))
        .set_all_tick_mark_size(units(3.5))
        .draw()?;

    let area = chart.plotting_area();
    for (ink, mark) in &plot.marks {
        let color = color(*ink);
        match mark {
            Mark::Line(points) => {
                area.draw(&PathElement::new(points.clone(), color.stroke_width(units(2.0) as u32)))
            }
            Mark::Thread(from, to) => {
                let style = color.stroke_width(units(1.0) as u32);
                area.draw(&PathElement::new([*from, *to], style))
            }
            Mark::Dot(point, radius) => {
                area.draw(&Circle::new(*point, units(*radius), color.filled()))
            }
            Mark::Speck(point) => {
                area.draw(&Circle::new(*point, units(2.25), color.mix(0.45).filled()))
            }
            Mark::Bar(from, to) => area.draw(&Rectangle::new([*from, *to], color.filled())),
            Mark::Label(place, text) => {
                let style = font(*ink).pos(Pos::new(HPos::Center, VPos::Center));
                root.draw_text(&legible(text), &style, at(*place))
            }
            Mark::Caption(place, text) => {
                let style = font(*ink).pos(Pos::new(HPos::Left, VPos::Center));
                root.draw_text(&legible(text), &style, at(*place))
            }
        }?;
    }
    Ok(())
}

/// The legend gets an empty chart of its own above the plot, so that it covers no data.
fn draw_legend(plot: &Plot, root: &DrawingArea<SVGBackend, Shift>) -> Drawn<()> {
    let mut chart = ChartBuilder::on(root).build_cartesian_2d(plot.x.clone(), plot.y.clone())?;
    for (ink, name) in &plot.legend {
        let dot = |(x, y)| Circle::new((x + units(5.0), y), units(4.5), color(*ink).filled());
        chart
            .draw_series(std::iter::empty::<Circle<Point, i32>>())?
            .label(legible(name))
            .legend(dot);
    }
    let mut labels = chart.configure_series_labels();
    labels.position(SeriesLabelPosition::Coordinate(units(plot.margins().left), 0)).margin(0);
    labels.legend_area_size(units(SWATCH)).label_font(font(Ink::Text)).draw()
}

fn at((x, y): Point) -> (i32, i32) {
    (units(x), units(y))
}

fn color(ink: Ink) -> RGBColor {
    let [_, red, green, blue] = ink.rgb().to_be_bytes();
    RGBColor(red, green, blue)
}

fn font(ink: Ink) -> TextStyle<'static> {
    let size = FONT_SIZE * UNITS_PER_PIXEL * FONT_SCALE;
    ("system-ui, sans-serif", size).into_font().color(&color(ink))
}

/// Without the characters that XML forbids, which would make a saved plot unreadable.
fn legible(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), "\u{fffd}")
}
