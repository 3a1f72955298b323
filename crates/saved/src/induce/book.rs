//! Making a book of the pairs: one entry for each headword, with nothing lost that a person wrote.

use hashbrown::{HashMap, HashSet};
use lexmap_core::error::Result;
use lexmap_dictionary::{Alphabet, EarlierKind, EarlierVerdict, survives_a_sheet};
use lexmap_learn::glossary::{Noted, PairOrigin, are_typed_alike};
use lexmap_learn::space::WordId;

use crate::annotate::Annotator;
use crate::editor::Editor;
use crate::entries::ReviewedEditor;
use crate::pair::Pair;

/// `listed` are the headwords that must be there.
pub(super) fn arrange(
    mut pairs: Vec<Pair>,
    listed: &[String],
    annotator: &Annotator,
    language: &str,
) -> Result<Vec<Pair>> {
    let editor = annotator.editor;
    let ([source, target], known) = (&*editor.sides, &editor.known);
    let is_allowed = |id: &WordId| !known.is_dropped(id) && !editor.filter.excludes(0, id);
    pairs.retain(|pair| {
        pair.origin != PairOrigin::Induced
            || [&pair.source, &pair.target].iter().all(|word| survives_a_sheet(word))
    });

    // An inflected headword meets its pairs twice: as its own, and as those of its lemma.
    let mut present = HashMap::<[WordId; 2], Vec<[String; 2]>>::new();
    pairs.retain(|pair| {
        let earlier =
            present.entry([source.id(&pair.source), target.id(&pair.target)]).or_default();
        let is_same =
            |own| pair.origin == PairOrigin::Induced || are_typed_alike(own, &pair.words());
        let is_new = !earlier.iter().any(is_same);
        earlier.extend(is_new.then(|| pair.words()));
        is_new
    });

    // A pair that an editor has written beside stays, whatever the cut. A remark on a sheet goes to
    // the headword if its pair is cut.
    let mut of_headwords = Vec::new();
    for noted @ Noted { words, ids, .. } in known.notes.all().filter(|own| is_allowed(&own.ids[0]))
    {
        if words[1].is_empty() {
            of_headwords.push(noted);
        } else if !known.is_rejected(&ids[0], &ids[1]) && !editor.filter.excludes(1, &ids[1]) {
            let rows = present.entry(ids.clone()).or_default();
            let is_known = || known.of(&source.lemma(&ids[0])).iter().any(|pair| pair.ids == *ids);
            let gives_way = |row: &[String; 2]| {
                are_typed_alike(row, words) || !is_known() || !differs_from_known(noted, row)
            };
            if noted.is_pinned() && !rows.iter().any(gives_way) {
                rows.push(words.clone());
                pairs.push(Pair::bare(&words[0], &words[1]));
            } else if !noted.is_pinned() && rows.is_empty() {
                of_headwords.push(noted);
            }
        }
    }

    let mut headwords: HashSet<WordId> = pairs.iter().map(|pair| source.id(&pair.source)).collect();
    for word in listed.iter().chain(of_headwords.iter().map(|noted| &noted.words[0])) {
        let id = source.id(word);
        pairs.extend((is_allowed(&id) && headwords.insert(id)).then(|| Pair::bare(word, "")));
    }
    let mut rows: Vec<Pair> = pairs.into_iter().flat_map(|pair| annotator.senses(pair)).collect();
    respell(&mut rows, &of_headwords, editor);

    // `to water` keeps its blank beside the entry for `water`.
    let mut spelled: HashSet<String> = rows.iter().map(|row| row.source.clone()).collect();
    for Noted { words, .. } in of_headwords.iter().filter(|noted| noted.is_pinned()) {
        if spelled.insert(words[0].clone()) {
            rows.extend(annotator.senses(Pair::bare(&words[0], "")));
        }
    }

    Alphabet::of(language)?.sort(&mut rows, |row| &row.source);
    let mut notes = HashMap::<&WordId, Vec<&Noted>>::new();
    of_headwords.iter().for_each(|noted| notes.entry(&noted.ids[0]).or_default().push(noted));
    for entry in rows.chunk_by_mut(|a, b| a.source == b.source) {
        let first = &mut entry[0];
        let is_own = |noted: &mut &Noted| {
            noted.words[0] == first.source || !spelled.contains(&noted.words[0])
        };
        let own = notes.get_mut(&source.id(&first.source));
        let own = own.map_or(Vec::new(), |all| all.extract_if(.., is_own).collect());
        for noted in own.iter().flat_map(|noted| &noted.details) {
            // What a person wrote goes before what lexmap has found.
            let earlier = std::mem::take(&mut first.details);
            let [sooner, later] =
                if first.is_noted { [&earlier, noted] } else { [noted, &earlier] };
            first.details = sooner.clone();
            first.details.fill_from(later);
        }
        first.is_noted |= own.iter().any(|noted| noted.is_pinned() || !noted.details.is_empty());
        let guid = entry
            .iter()
            .map(|row| row.details.guid.clone())
            .find(|guid| !guid.is_empty())
            .unwrap_or_default();
        for (rank, row) in (1..).zip(entry) {
            row.rank = rank;
            row.details.guid.clone_from(&guid);
        }
    }
    Ok(rows)
}

/// A guess stays beside a known pair with its words only if that is of another headword, such as
/// `camp (fig.)`, or if a person has written beside the guess.
fn differs_from_known(guess: &Noted, known: &[String; 2]) -> bool {
    guess.words[0] != known[0]
        || guess.details.iter().any(|own| !own.sense.is_empty() || !own.comment.is_empty())
}

/// Gives each induced row its headword as a person has spelled it: in that row, or else in another.
fn respell(rows: &mut [Pair], of_headwords: &[&Noted], editor: &Editor) {
    let [source, target] = &*editor.sides;
    let (guesses, known): (Vec<&mut Pair>, Vec<_>) =
        rows.iter_mut().partition(|row| row.origin == PairOrigin::Induced);
    let pinned = of_headwords.iter().filter(|noted| noted.is_pinned()).map(|noted| &noted.words[0]);
    let mut typed = HashMap::<WordId, Vec<&String>>::new();
    for word in known.iter().map(|row| &row.source).chain(pinned) {
        typed.entry(source.id(word)).or_default().push(word);
    }
    for row in guesses {
        let ids = [source.id(&row.source), target.id(&row.target)];
        let noted = editor.known.notes.of(&ids, &row.words(), row.origin);
        let own = noted.filter(|noted| noted.is_pinned()).map(|noted| &noted.words[0]);
        let others = typed.get(&ids[0]).filter(|all| !all.contains(&&row.source));
        if let Some(word) = own.or(others.map(|all| all[0])) {
            row.source.clone_from(word);
        }
    }
}

/// What the next book must remember: what to leave out, the samples that confidence rests on, and
/// the sheets that it has taken in.
pub(super) fn earlier_verdicts(reviewed: &ReviewedEditor) -> Vec<EarlierVerdict> {
    let removed = reviewed.editor.known.removed.iter().map(|(words, is_headword)| {
        let kind = if *is_headword { EarlierKind::Dropped } else { EarlierKind::Rejected };
        EarlierVerdict { words: words.clone(), kind }
    });
    let sheets = reviewed.editor.known.sheets.iter().map(|fingerprint| EarlierVerdict {
        words: Default::default(),
        kind: EarlierKind::Sheet { fingerprint: fingerprint.clone() },
    });
    removed.chain(reviewed.sampled.iter().cloned()).chain(sheets).collect()
}
