//! The two spaces in 2-D, with each word joined to its translation.

use lexmap_core::error::Result;
use lexmap_evaluation::Picture;

use super::axis::{ChartAxis, extent};
use super::panel::Panel;
use super::plot::{Ink, Mark, Plot, Point, WIDTH, clipped, text_width};

const HEIGHT: f64 = 300.0;
const LABELLED_PAIRS: usize = 10;
const LABEL_HEIGHT: f64 = 15.0;
/// From a point to the middle of its label.
const LABEL_OFFSET: f64 = 12.0;
const INKS: [Ink; 2] = [Ink::Blue, Ink::Orange];

/// `dictionary` is where the pairs come from.
pub(super) fn panels(picture: &Picture, names: [&str; 2], dictionary: &str) -> Result<Vec<Panel>> {
    let count = picture.pairs.len();
    let note = |hint: &str| format!("{count} {dictionary} pairs in 2-D by PCA. {hint}");
    let stages = [
        ("before", "Before mapping", "A line joins each pair.", &picture.before),
        ("after", "After mapping", "Shorter lines are better.", &picture.after),
    ];
    let stages: Vec<_> = stages.into_iter().filter(|stage| !stage.3.is_empty()).collect();
    let mut views: Vec<View> = stages.iter().map(|stage| View::new(stage.3, names)).collect();

    // The same pairs are labelled in both views, so that the eye can follow them.
    let mut labelled = 0;
    for pair in views.last().map_or(Vec::new(), View::spread_out) {
        let Some((source, target)) = picture.pairs.get(pair) else { continue };
        let words = [source, target].map(|word| clipped(word, 28));
        let rooms: Option<Vec<_>> = views.iter().map(|view| view.room(pair, &words)).collect();
        if let Some(rooms) = rooms.filter(|_| labelled < LABELLED_PAIRS) {
            views.iter_mut().zip(rooms).for_each(|(view, room)| view.label(pair, &words, room));
            labelled += 1;
        }
    }
    let panel = |((id, title, hint, _), mut view): ((&str, &str, &str, _), View)| {
        view.plot.marks.sort_by_key(|mark| matches!(mark.1, Mark::Label(..)));
        Panel::new(&format!("spaces-{id}"), title, &note(hint), &view.plot)
    };
    stages.into_iter().zip(views).map(panel).collect()
}

struct View {
    plot: Plot,
    pairs: Vec<[Point; 2]>,
    labels: Vec<Room>,
}

/// The place of a label, in pixels.
#[derive(Clone, Copy)]
struct Room {
    middle: Point,
    width: f64,
}

impl Room {
    fn overlaps(&self, other: &Self) -> bool {
        (self.middle.0 - other.middle.0).abs() < (self.width + other.width) / 2.0 + 6.0
            && (self.middle.1 - other.middle.1).abs() < LABEL_HEIGHT + 6.0
    }
}

impl View {
    fn new(pairs: &[[[f32; 2]; 2]], names: [&str; 2]) -> Self {
        let point = |[x, y]: [f32; 2]| (f64::from(x), f64::from(y));
        let pairs: Vec<[Point; 2]> = pairs.iter().map(|pair| pair.map(point)).collect();
        let axis = |coordinate: fn(&Point) -> f64| {
            let [low, high] = extent(pairs.iter().flatten().map(coordinate));
            let room = if high > low { 0.08 * (high - low) } else { 1.0 };
            ChartAxis::bare("", [low - room, high + room])
        };
        let mut plot = Plot { height: HEIGHT, ..Plot::new(axis(|p| p.0), axis(|p| p.1)) };
        plot.legend = INKS.into_iter().zip(names.map(|name| clipped(name, 30))).collect();
        plot.marks.extend(pairs.iter().map(|&[from, to]| (Ink::Faint, Mark::Thread(from, to))));
        for pair in &pairs {
            plot.marks.extend(INKS.into_iter().zip(pair.map(Mark::Speck)));
        }
        Self { plot, pairs, labels: Vec::new() }
    }

    /// Pairs in an order in which each is far from those before it, however well it was mapped.
    fn spread_out(&self) -> Vec<usize> {
        let places: Vec<Point> = self.pairs.iter().map(|pair| self.plot.place(pair[0])).collect();
        let mut gaps = vec![f64::INFINITY; places.len()];
        let mut order = Vec::new();
        for _ in 0..places.len() {
            let farthest = (0..gaps.len()).rev().max_by(|&a, &b| gaps[a].total_cmp(&gaps[b]));
            let Some(next) = farthest else { break };
            for (gap, (x, y)) in gaps.iter_mut().zip(&places) {
                *gap = gap.min((x - places[next].0).powi(2) + (y - places[next].1).powi(2));
            }
            gaps[next] = -1.0;
            order.push(next);
        }
        order
    }

    /// Above the upper point and below the lower one, if both places are free.
    fn room(&self, pair: usize, words: &[String; 2]) -> Option<[Room; 2]> {
        let places = self.pairs.get(pair)?.map(|point| self.plot.place(point));
        let upper = usize::from(places[1].1 < places[0].1);
        let rooms = [0, 1].map(|side| {
            let below = if side == upper { -LABEL_OFFSET } else { LABEL_OFFSET };
            let (width, (x, y)) = (text_width(&words[side]), places[side]);
            Room { middle: (x.clamp(width / 2.0, WIDTH - width / 2.0), y + below), width }
        });
        let free = |room: &Room| !self.labels.iter().any(|label| label.overlaps(room));
        rooms.iter().all(free).then_some(rooms)
    }

    fn label(&mut self, pair: usize, words: &[String; 2], rooms: [Room; 2]) {
        let points = self.pairs[pair];
        self.plot.add(Ink::Muted, Mark::Thread(points[0], points[1]));
        for (side, ink) in INKS.into_iter().enumerate() {
            self.plot.add(Ink::Card, Mark::Dot(points[side], 5.0));
            self.plot.add(ink, Mark::Dot(points[side], 3.75));
            self.plot.add(ink, Mark::Label(rooms[side].middle, words[side].clone()));
        }
        self.labels.extend(rooms);
    }
}
