//! `lexmap neighbors`

use std::io::{self, Write};

use lexmap_core::error::Result;
use lexmap_learn::space::Side;
use lexmap_saved::{NeighborComparison, Neighborhood, neighbors};

use super::{Context, RunArgs, write_columns};

const EXAMPLES: &str = "\
Examples:
  lexmap neighbors runs/demo money
  lexmap neighbors runs/demo bank bank -k 20";

/// Show a word's neighbours beside its translation's
///
/// Each list comes from its own space, before the map. A neighbour is shared when its best
/// translation is on the other side. Density is the mean cosine to the neighbours.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(in crate::cli) struct NeighborsCommand {
    #[command(flatten)]
    run: RunArgs,
    /// A word of the source language
    word: String,
    /// The word to compare it with [default: its best translation]
    translation: Option<String>,
    /// Neighbours on each side
    #[arg(short, value_name = "N", default_value_t = 10, value_parser = super::count)]
    k: usize,
    /// The first word is of the target language
    #[arg(long)]
    reverse: bool,
}

impl NeighborsCommand {
    pub fn run(self, context: &Context) -> Result<()> {
        let (from, counterpart) = (Side::translating(self.reverse), self.translation.as_deref());
        let mut run = self.run.open(context)?;
        let comparison =
            neighbors(&mut run.saved, from, &self.word, counterpart, self.k, context.progress())?;
        match context.json {
            true => context.print_json(&comparison),
            false => context.print(|out| write(out, &comparison)),
        }
    }
}

fn write(out: &mut dyn Write, comparison: &NeighborComparison) -> io::Result<()> {
    let sides = [&comparison.source, &comparison.target];
    let row = |cells: &dyn Fn(&Neighborhood) -> [String; 3]| {
        sides.map(|side| cells(side).to_vec()).join(&String::from("|"))
    };
    let mut rows = vec![row(&|side| {
        [format!("{} ({})", side.word, side.language), "cosine".into(), "translation".into()]
    })];
    for place in 0..sides[0].neighbors.len().max(sides[1].neighbors.len()) {
        rows.push(row(&|side| {
            let Some(near) = side.neighbors.get(place) else { return Default::default() };
            let mark = if near.shared { '*' } else { ' ' };
            let translation = near.translation.clone().unwrap_or_default();
            [format!("{mark} {}", near.word), format!("{:.3}", near.cosine), translation]
        }));
    }
    rows.push(row(&|side| ["density".into(), format!("{:.3}", side.density), String::new()]));
    write_columns(out, &rows)?;
    let overlap = 100.0 * comparison.overlap;
    writeln!(out, "\noverlap {overlap:.0}%: the neighbours (*) that translate into the other list")
}
