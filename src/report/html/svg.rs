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
    // The first line is plotters' opening tag. Quotes in text are escaped, so only attributes
    // match.
    let mut body = drawing.split_once('\n').unwrap_or_default().1.replace(" opacity=\"1\"", "");
    for ink in Ink::PLAIN.into_iter().chain(Ink::SERIES) {
        let (code, variable) = (ink as u8, ink.variable());
        body = body.replace(&format!("=\"#0000{code:02X}\""), &format!("=\"{variable}\""));
    }
    let halo =
        format!("<text stroke=\"{}\" stroke-width=\"{}\" ", Ink::Card.variable(), units(3.0));
    Ok(format!(
        "<svg width=\"{WIDTH}\" height=\"{height}\" viewBox=\"0 0 {} {}\" paint-order=\"stroke\" \
         stroke-linejoin=\"round\" stroke-linecap=\"round\">\n{}",
        size.0,
        size.1,
        body.replace("<text ", &halo)
    ))
}

fn draw_chart(plot: &Plot, root: &DrawingArea<SVGBackend, Shift>) -> Drawn<()> {
    let Margins { left, right, top, bottom } = plot.margins();
    let mut chart = ChartBuilder::on(root)
        .margin_top(units(top))
        .margin_right(units(right))
        .x_label_area_size(units(bottom))
        .y_label_area_size(units(left))
        .build_cartesian_2d(plot.x.clone(), plot.y.clone())?;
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
        }?;
    }
    Ok(())
}

fn draw_legend(plot: &Plot, root: &DrawingArea<SVGBackend, Shift>) -> Drawn<()> {
    let style = font(Ink::Text).pos(Pos::new(HPos::Left, VPos::Center));
    for ((ink, name), (x, y)) in plot.legend.iter().zip(plot.legend_places()) {
        root.draw(&Circle::new(at((x + 5.0, y)), units(4.5), color(*ink).filled()))?;
        root.draw_text(&legible(name), &style, at((x + SWATCH, y)))?;
    }
    Ok(())
}

fn at((x, y): Point) -> (i32, i32) {
    (units(x), units(y))
}

/// plotters knows only RGB, so each ink has a code that [`draw`] swaps for its variable.
fn color(ink: Ink) -> RGBColor {
    RGBColor(0, 0, ink as u8)
}

fn font(ink: Ink) -> TextStyle<'static> {
    let size = FONT_SIZE * UNITS_PER_PIXEL * FONT_SCALE;
    ("system-ui, sans-serif", size).into_font().color(&color(ink))
}

/// Without the characters that XML forbids, which would make a saved plot unreadable.
fn legible(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), "\u{fffd}")
}
