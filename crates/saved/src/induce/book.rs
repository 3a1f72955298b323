//! Making a book of the pairs: one entry for each headword, with nothing lost that a person wrote.

use hashbrown::{HashMap, HashSet};
use lexmap_core::error::Result;
use lexmap_dictionary::{Alphabet, EarlierKind, EarlierVerdict, survives_a_sheet};
use lexmap_learn::glossary::{Noted, PairOrigin, are_typed_alike};
use lexmap_learn::space::WordId;

use crate::annotate::Annotator;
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
        earlier.push(pair.words());
        is_new
    });

    // A pair that somebody has commented on stays, whatever the cut.
    let noted = known.notes.all().iter().filter(|noted| is_allowed(&noted.ids[0]));
    let (of_headwords, of_pairs): (Vec<&Noted>, Vec<&Noted>) =
        noted.partition(|noted| noted.words[1].is_empty());
    for Noted { words, ids, .. } in of_pairs {
        if present.insert(ids.clone(), Vec::new()).is_none()
            && !known.is_rejected(&ids[0], &ids[1])
            && !editor.filter.excludes(1, &ids[1])
        {
            pairs.push(Pair::bare(&words[0], &words[1]));
        }
    }

    // Induced translations join a headword as a person has spelled it.
    let mut typed = HashMap::<WordId, String>::new();
    let people =
        pairs.iter().filter(|pair| pair.origin != PairOrigin::Induced).map(|pair| &pair.source);
    for word in people.chain(of_headwords.iter().map(|noted| &noted.words[0])) {
        typed.entry(source.id(word)).or_insert_with(|| word.clone());
    }
    let headwords: HashSet<WordId> = pairs.iter().map(|pair| source.id(&pair.source)).collect();
    let (mut seen, wanted) =
        (HashSet::new(), listed.iter().chain(of_headwords.iter().map(|noted| &noted.words[0])));
    for (word, id) in wanted.map(|word| (word, source.id(word))) {
        if is_allowed(&id) && !headwords.contains(&id) && seen.insert(id) {
            pairs.push(Pair::bare(word, ""));
        }
    }
    let mut rows: Vec<Pair> = pairs.into_iter().flat_map(|pair| annotator.senses(pair)).collect();
    for row in rows.iter_mut().filter(|row| row.origin == PairOrigin::Induced) {
        typed.get(&source.id(&row.source)).inspect(|word| row.source.clone_from(word));
    }

    Alphabet::of(language)?.sort(&mut rows, |row| &row.source);
    let blank = target.id("");
    for entry in rows.chunk_by_mut(|a, b| a.source == b.source) {
        let notes = known.notes.last_of(&[source.id(&entry[0].source), blank.clone()]);
        for noted in notes.unwrap_or_default() {
            // What a person wrote goes before what lexmap has found.
            let earlier = std::mem::take(&mut entry[0].details);
            let [first, second] =
                if entry[0].is_noted { [&earlier, noted] } else { [noted, &earlier] };
            entry[0].details = first.clone();
            entry[0].details.fill_from(second);
        }
        entry[0].is_noted |= notes.is_some();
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

/// What the next book must remember: what to leave out, and the samples that confidence rests on.
pub(super) fn earlier_verdicts(reviewed: &ReviewedEditor) -> Vec<EarlierVerdict> {
    let removed = reviewed.editor.known.removed.iter().map(|(words, is_headword)| {
        let kind = if *is_headword { EarlierKind::Dropped } else { EarlierKind::Rejected };
        EarlierVerdict { words: words.clone(), kind }
    });
    removed.chain(reviewed.sampled.iter().cloned()).collect()
}
