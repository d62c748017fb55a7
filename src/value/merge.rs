//! Makes one value of many alternatives, and keeps it small.

use std::cmp::Reverse;
use std::hash::Hash;

use rustc_hash::FxHashSet;

use super::{Alt, Interest, Origin, Shape, Tag, Unknown, Value};

/// Past this many alternatives, those that say least are dropped.
const MAX_ALTERNATIVES: usize = 64;

impl FromIterator<Alt> for Value {
    fn from_iter<I: IntoIterator<Item = Alt>>(alts: I) -> Self {
        let mut alts: Vec<Alt> = alts.into_iter().collect();
        if alts.len() > 1 {
            merge_wrappers(&mut alts);
            drop_repeats(&mut alts);
        }
        if alts.len() > MAX_ALTERNATIVES {
            cut_down(&mut alts);
        }
        match alts.len() {
            0 | 1 => alts.pop().map_or(Value::Never, Value::One),
            _ => Value::Many(alts.into()),
        }
    }
}

fn drop_repeats(alts: &mut Vec<Alt>) {
    const FEW: usize = 24;
    if alts.len() > FEW {
        let mut seen = FxHashSet::with_capacity_and_hasher(alts.len(), Default::default());
        return alts.retain(|alt| seen.insert(alt.likeness));
    }
    let (mut seen, mut count) = ([0; FEW], 0);
    alts.retain(|alt| {
        let is_new = !seen[..count].contains(&alt.likeness);
        seen[count] = alt.likeness;
        count += usize::from(is_new);
        is_new
    });
}

/// Makes one `Ok` of all `Ok`s, and likewise for `Err` and `Some`.
fn merge_wrappers(alts: &mut Vec<Alt>) {
    let mut counts = [0; 3];
    for record in alts.iter().filter_map(|alt| alt.record()) {
        match record.tag {
            Tag::Ok => counts[0] += 1,
            Tag::Err => counts[1] += 1,
            Tag::Some => counts[2] += 1,
            _ => {}
        }
    }
    for (wrapper, count) in [Tag::Ok, Tag::Err, Tag::Some].into_iter().zip(counts) {
        if count > 1 {
            let payload = Value::union(alts.iter().filter_map(|alt| alt.payload(wrapper).cloned()));
            alts.retain(|alt| alt.tag() != Some(wrapper));
            alts.extend_from_slice(&payload.wrapped(wrapper));
        }
    }
}

fn cut_down(alts: &mut Vec<Alt>) {
    let mut classes = FxHashSet::default();
    let mut ranked: Vec<_> =
        alts.drain(..).map(|alt| ((classes.insert(class(&alt)), alt.interest, alt.brevity()), alt)).collect();
    ranked.sort_by_key(|(rank, _)| Reverse(*rank));
    // Branches that test for a dropped plain value must stay reachable.
    let dropped_plain = ranked[MAX_ALTERNATIVES - 1..].iter().find(|(_, alt)| alt.interest == Interest::Plain);
    let stand_in = dropped_plain.map(|(_, alt)| Alt::derived(Shape::Unknown(Unknown::of(alt.ty(), Origin::Own))));
    alts.extend(ranked.into_iter().take(MAX_ALTERNATIVES - 1).map(|(_, alt)| alt).chain(stand_in));
}

/// What tells apart alternatives that must all survive when a set is cut down.
fn class(alt: &Alt) -> impl Hash + Eq + use<> {
    (std::mem::discriminant(&alt.shape), alt.tag(), alt.history.cause, alt.history.last_exit())
}
