//! Every group of features, and the choice of them that a model keeps.

use lexmap_core::error::Result;
use lexmap_core::vocabulary::Vocabulary;
use serde_json::Value;

use super::affixes::Affixes;
use super::evidence::Outside;
use super::families::Families;
use super::frequency::Frequency;
use super::geometry::Geometry;
use super::group::{FeatureGroup, Heading};
use super::headword::HeadwordScore;
use super::known_pairs::Precedents;
use super::list::{FeatureContext, is_withheld};
use super::reach::Reach;
use super::spelling::Spelling;
use super::standing::Standing;
use super::text::Text;
use crate::rerank::evidence::Evidence;
use crate::rerank::known::KnownPairs;
use crate::rerank::shortlist::Shortlist;

const NEITHER: Switches = Switches { spelling: false, frequency: false };
const SPELLING: Switches = Switches { spelling: true, ..NEITHER };
const FREQUENCY: Switches = Switches { frequency: true, ..NEITHER };

/// In the order of their columns, each with the switches that it needs. A new run uses all that its
/// [`Switches`] allow.
const GROUPS: &[Registered] = &[
    Registered::of::<Geometry>("geometry", NEITHER),
    Registered::of::<Precedents>("known_pairs", NEITHER),
    Registered::of::<Frequency>("frequency", FREQUENCY),
    Registered::of::<Spelling>("spelling", SPELLING),
    Registered::of::<Standing>("standing", NEITHER),
    Registered::of::<HeadwordScore>("headword", NEITHER),
    Registered::of::<Reach>("reach", FREQUENCY),
    Registered::of::<Affixes>("affixes", SPELLING),
    Registered::of::<Families>("families", SPELLING),
];
const EVIDENCE: &Registered = &Registered::of::<Outside>("evidence", NEITHER);

const TEXT: &Registered = &Registered::of::<Text>("text", NEITHER);

type Made = Result<Box<dyn FeatureGroup>>;

struct Registered {
    name: &'static str,
    needs: Switches,
    headings: fn() -> Vec<Heading>,
    tables: fn(&KnownPairs, [&Vocabulary; 2]) -> Option<Value>,
    new: fn(&FeatureContext, Option<&Value>) -> Made,
}

impl Registered {
    const fn of<G: FeatureGroup + 'static>(name: &'static str, needs: Switches) -> Self {
        let new: fn(&FeatureContext, Option<&Value>) -> Made =
            |context, tables| Ok(Box::new(G::new(context, tables)?));
        Self { name, needs, headings: G::headings, tables: G::tables, new }
    }
}

/// Which of the groups that can mislead may be used.
#[derive(Clone, Copy)]
pub struct Switches {
    pub spelling: bool,
    pub frequency: bool,
}

impl Switches {
    pub const ALL: [Self; 4] =
        [Self { spelling: true, frequency: true }, SPELLING, FREQUENCY, NEITHER];

    /// The features of a new run that has no evidence.
    pub fn names(self) -> Vec<String> {
        Features::new(self.groups(), KnownPairs::default(), Shortlist::default()).names()
    }

    fn allow(self, needs: Self) -> bool {
        (self.spelling || !needs.spelling) && (self.frequency || !needs.frequency)
    }

    /// The groups of a new run.
    pub fn groups(self) -> Vec<Group> {
        let allowed = GROUPS.iter().filter(|group| self.allow(group.needs));
        allowed.map(|registered| Group { registered, tables: None }).collect()
    }
}

/// A group that a model uses.
#[derive(Clone)]
pub struct Group {
    registered: &'static Registered,
    /// What it has learned from the known pairs. Without them, it learns when it is first used.
    pub tables: Option<Value>,
}

impl Group {
    pub fn named(name: &str, tables: Option<Value>) -> Option<Self> {
        let registered = GROUPS.iter().chain([EVIDENCE, TEXT]).find(|group| group.name == name)?;
        Some(Self { registered, tables })
    }

    pub fn name(&self) -> &'static str {
        self.registered.name
    }

    pub(super) fn headings(&self) -> Vec<Heading> {
        (self.registered.headings)()
    }

    pub(super) fn start(&self, context: &FeatureContext) -> Made {
        (self.registered.new)(context, self.tables.as_ref())
    }
}

/// All that the features depend on, apart from the two mapped spaces.
#[derive(Clone)]
pub struct Features {
    pub groups: Vec<Group>,
    pub known: KnownPairs,
    pub shortlist: Shortlist,
    pub evidence: Vec<Evidence>,
    /// In training, some words get no evidence, so that the re-ranker learns to do without it.
    pub withholds: bool,
}

impl Features {
    pub fn new(groups: Vec<Group>, known: KnownPairs, shortlist: Shortlist) -> Self {
        Self { groups, known, shortlist, evidence: Vec::new(), withholds: false }
    }

    /// Adds a group for each source of evidence.
    pub fn with_evidence(mut self, evidence: &[Evidence]) -> Self {
        let group = |(number, source): (usize, &Evidence)| match source {
            Evidence::Text(_) => Group { registered: TEXT, tables: None },
            _ => Group { registered: EVIDENCE, tables: Some(number.into()) },
        };
        self.groups.extend(evidence.iter().enumerate().map(group));
        Self { evidence: evidence.to_vec(), ..self }
    }

    /// Whether this word is one that gets no evidence.
    pub fn withholds_from(&self, row: u32) -> bool {
        self.withholds && !self.evidence.is_empty() && is_withheld(row)
    }

    pub fn switches(&self) -> Switches {
        let uses = |name| self.groups.iter().any(|group| group.name() == name);
        Switches { spelling: uses("spelling"), frequency: uses("frequency") }
    }

    /// Lets each group learn its tables now, so that they can be saved.
    pub fn with_tables(mut self, vocabularies: [&Vocabulary; 2]) -> Self {
        for group in self.groups.iter_mut().filter(|group| group.tables.is_none()) {
            group.tables = (group.registered.tables)(&self.known, vocabularies);
        }
        self
    }

    /// The network's inputs: the compared features, their leads, and then the plain ones.
    pub fn names(&self) -> Vec<String> {
        let headings: Vec<Heading> = self.groups.iter().flat_map(Group::headings).collect();
        let those = |compared, suffix: &'static str| {
            let chosen = headings.iter().filter(move |heading| heading.compared == compared);
            chosen.map(move |heading| format!("{}{suffix}", heading.name))
        };
        those(true, "").chain(those(true, "_lead")).chain(those(false, "")).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_features_have_one_name() {
        let names = Switches::ALL[0].names();
        assert_eq!(names.iter().collect::<std::collections::HashSet<_>>().len(), names.len());
    }
}
