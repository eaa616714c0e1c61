//! Gives the items of a summary their labels in another language. Their order stays the original's.

use foldhash::HashMap;

use super::site_path;
use super::summary::{Item, Target};

/// Takes each label from the `translated` summary, if that has the item, or else from `fallback`.
pub fn translate(
    summary: &mut [Item],
    translated: &mut [Item],
    fallback: &dyn Fn(&Item) -> String,
) {
    let mut labels = HashMap::<_, Vec<_>>::default();
    visit(translated, &mut |item| {
        labels.entry(name(item)).or_default().insert(0, item.label.clone())
    });
    // Titles of parts are known only by their order, which says nothing once one has been added.
    let mut counts = HashMap::<_, usize>::default();
    visit(summary, &mut |item| *counts.entry(name(item)).or_default() += 1);
    labels.retain(|name, labels| counts.get(name) == Some(&labels.len()));

    visit(summary, &mut |item| {
        let given = labels.get_mut(&name(item)).and_then(Vec::pop);
        item.label = given.unwrap_or_else(|| fallback(item));
    });
}

/// What an item is known by in every language.
fn name(item: &Item) -> (std::mem::Discriminant<Target>, String) {
    let address = match &item.target {
        Target::Chapter { path, .. } => site_path(path),
        Target::Url(url) => url.clone(),
        Target::Draft | Target::Part | Target::Separator => String::new(),
    };
    (std::mem::discriminant(&item.target), address)
}

fn visit(items: &mut [Item], look: &mut dyn FnMut(&mut Item)) {
    for item in items {
        look(item);
        visit(&mut item.children, look);
    }
}
