//! What a plot shows and where, in CSS pixels.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::axis::ChartAxis;

pub(super) const WIDTH: f64 = 500.0;
pub(super) const FONT_SIZE: f64 = 12.5;
pub(super) const LINE_HEIGHT: f64 = 18.0;
/// The room in a legend for a colour's dot.
pub(super) const SWATCH: f64 = 14.0;
/// How many letters fit on a line across the plot.
pub(super) const LINE_COLUMNS: usize = 56;
/// The most points of a line that are worth their bytes.
const DETAIL: usize = 400;

pub(super) type Point = (f64, f64);

/// A colour, by the name of its variable in page.css.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Ink {
    Card,
    Text,
    Muted,
    Faint,
    Rule,
    Blue,
    Orange,
    Green,
    Purple,
    Pink,
    Gold,
}

impl Ink {
    pub const SERIES: [Self; 6] =
        [Self::Blue, Self::Orange, Self::Green, Self::Purple, Self::Pink, Self::Gold];

    pub const ALL: [Self; 11] = {
        use Ink::*;
        [Card, Text, Muted, Faint, Rule, Blue, Orange, Green, Purple, Pink, Gold]
    };

    /// Its value in the light theme, as 0xRRGGBB.
    pub fn rgb(self) -> u32 {
        const LIGHT: [u32; 11] = [
            0xFFFFFF, 0x1A202C, 0x5D6677, 0xD9DDE5, 0xE6E9EE, 0x2463D1, 0xC8540A, 0x0C8062,
            0x7C4DCC, 0xC42F76, 0x8F7200,
        ];
        LIGHT[self as usize]
    }

    pub fn variable(self) -> String {
        format!("var(--{self:?})").to_lowercase()
    }
}

pub(super) enum Mark {
    Line(Vec<Point>),
    /// A thin line.
    Thread(Point, Point),
    /// With its radius.
    Dot(Point, f64),
    /// A pale dot, one of a crowd.
    Speck(Point),
    /// Between two corners.
    Bar(Point, Point),
    /// Centred on a place in pixels.
    Label(Point, String),
    /// Starting at a place in pixels.
    Caption(Point, String),
}

pub(super) struct Plot {
    pub x: ChartAxis,
    pub y: ChartAxis,
    /// Of the area between the axes.
    pub height: f64,
    pub legend: Vec<(Ink, String)>,
    /// Later marks cover earlier ones.
    pub marks: Vec<(Ink, Mark)>,
}

/// The room around the area between the axes.
pub(super) struct Margins {
    pub left: f64,
    pub right: f64,
    pub top: f64,
    pub bottom: f64,
}

impl Plot {
    pub fn new(x: ChartAxis, y: ChartAxis) -> Self {
        Self { x, y, height: 230.0, legend: Vec::new(), marks: Vec::new() }
    }

    pub fn add(&mut self, ink: Ink, mark: Mark) {
        self.marks.push((ink, mark));
    }

    /// A line, with a dot on each point if they are few. A name puts it in the legend.
    pub fn series(&mut self, ink: Ink, name: &str, points: &[Point]) {
        let mut points = points.to_vec();
        points.retain(|point| point.0.is_finite() && point.1.is_finite());
        let Some(&last) = points.last() else { return };
        let thinned = points.iter().copied().step_by(points.len().div_ceil(DETAIL));
        self.add(ink, Mark::Line(thinned.chain([last]).collect()));
        if points.len() <= 25 {
            self.marks.extend(points.into_iter().map(|point| (ink, Mark::Dot(point, 3.5))));
        }
        if !name.is_empty() {
            self.legend.push((ink, clipped(name, LINE_COLUMNS)));
        }
    }

    pub fn margins(&self) -> Margins {
        let title = |axis: &ChartAxis| if axis.title.is_empty() { 0.0 } else { LINE_HEIGHT + 2.0 };
        let widest = self.y.ticks.iter().map(|tick| text_width(&tick.1) + 12.0).fold(2.0, f64::max);
        let ticks = !self.x.ticks.is_empty();
        let overhang = |tick: Option<&(f64, String)>| {
            tick.map_or(2.0, |tick| (text_width(&tick.1) / 2.0).max(20.0))
        };
        Margins {
            left: (title(&self.y) + widest).max(overhang(self.x.ticks.first())),
            right: overhang(self.x.ticks.last()),
            top: 10.0 + LINE_HEIGHT * self.legend.len() as f64,
            bottom: title(&self.x) + if ticks { LINE_HEIGHT + 6.0 } else { 2.0 },
        }
    }

    /// The x axis with every second or third label left out, if they would run together.
    pub fn legible_x(&self) -> ChartAxis {
        let extent = |tick: &(f64, String)| {
            let (middle, half) = (self.place((tick.0, 0.0)).0, text_width(&tick.1) / 2.0 + 5.0);
            [middle - half, middle + half]
        };
        let is_clear = |stride: &usize| {
            let extents: Vec<[f64; 2]> = self.x.ticks.iter().step_by(*stride).map(extent).collect();
            extents.windows(2).all(|pair| pair[0][1] <= pair[1][0])
        };
        let stride = (1..).find(is_clear).unwrap_or(1);
        let mut axis = self.x.clone();
        axis.ticks = axis.ticks.into_iter().step_by(stride).collect();
        axis
    }

    /// Where a point is drawn, from the top left corner.
    pub fn place(&self, (x, y): Point) -> Point {
        let Margins { left, right, top, .. } = self.margins();
        let across = self.x.share(x) * (WIDTH - left - right);
        (left + across, top + (1.0 - self.y.share(y)) * self.height)
    }
}

/// An estimate, as the reader's fonts are unknown.
pub(super) fn text_width(text: &str) -> f64 {
    text.width() as f64 * FONT_SIZE * 0.62
}

/// At most so many columns wide.
pub(super) fn clipped(text: &str, columns: usize) -> String {
    if text.width() <= columns {
        return text.into();
    }
    let mut used = 0;
    let fits = |letter: &char| {
        used += letter.width().unwrap_or(1);
        used < columns
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

/// The whole text in lines of at most so many columns, broken after a separator where there is one.
pub(super) fn wrapped(text: &str, columns: usize) -> Vec<String> {
    let mut lines = vec![String::new()];
    let parts = text.split_inclusive([' ', '/']).flat_map(|part| match part.width() > columns {
        true => part.split_inclusive(|_| true).collect(),
        false => vec![part],
    });
    for part in parts {
        match lines.last_mut().filter(|line| line.width() + part.width() <= columns) {
            Some(line) => line.push_str(part),
            None => lines.push(part.to_owned()),
        }
    }
    lines
}
