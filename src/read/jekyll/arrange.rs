//! Turns a site's items into its pages, files, redirects and outline.

use std::sync::Arc;

use super::config::Config;
use super::expand::Expander;
use super::includes::Includes;
use super::item::{self, Item, Role};
use super::layouts::{End, Layouts};
use super::variables::Variables;
use super::{sidebar, unsupported, zone};
use crate::base::diagnostic::Diagnostic;
use crate::base::url;
use crate::disk::input::{Found, Input};
use crate::expand::liquid::{self, Moment, Zone};
use crate::read::{
    Asset, Content, Destination, Frame, Material, Page, PageId, Redirect, Sources, redirects,
};

pub fn sources(config: &Arc<Config>, material: &Material, faults: &mut Vec<Diagnostic>) -> Sources {
    let input = material.input;
    let includes = Includes::new(config, input);
    let (layouts, zone) = (Layouts::read(config, &includes, input), zone::of(config, faults));
    let (items, copies) = item::sort_out(config, &layouts, zone.as_ref(), material, faults);
    let mut assets = [material.assets, &copies].concat();
    faults.extend(unsupported::survey(config, &includes.files, input));
    faults.extend(unsupported::lost_layouts(&items, &layouts));

    let page_items: Vec<_> = (0..items.len()).filter(|&id| items[id].role == Role::Page).collect();
    let pages =
        page_items.iter().map(|&id| page(config, &layouts, zone.as_ref(), &items[id])).collect();
    let page_ids: Vec<_> = (0..items.len()).map(|id| page_items.binary_search(&id).ok()).collect();
    let outline = sidebar::outline(config, &items, &page_ids, faults);
    let redirects =
        items.iter().zip(page_ids).flat_map(|(item, id)| redirects(item, id, faults)).collect();

    let variables = Variables::new(config, items, &assets, zone, material);
    let mut expander = Expander::new(variables, includes, layouts, page_items, material.settings);
    assets.extend(files(&expander, input, faults));
    let Frame { head, footer } = expander.site_frame(input, faults);
    let (folder, expander) = (config.folder.clone(), Box::new(expander));
    Sources { key: material.key, folder, pages, assets, redirects, outline, head, footer, expander }
}

fn page(config: &Config, layouts: &Layouts, zone: Option<&Zone>, item: &Item) -> Page {
    let front_matter = &item.front_matter;
    let mut page = item.manuscript.page(item.route.clone(), front_matter.clone());
    let collection = item.collection.map_or("", |at| &config.collections.all[at].name);
    let options = config.get("just_the_docs").get("collections").get(collection);
    page.in_search &= page.title.is_some() && options.get("search_exclude").as_bool() != Some(true);
    // A heading with Liquid in it makes a better title once that has been run.
    if item.manuscript.front_matter.get("title").is_nil() {
        page.title.take_if(|title| liquid::is_template(title));
    }
    let chain = layouts.chain(item.layout.as_deref());
    let is_minimal = item.layout.as_deref() == Some("minimal")
        || matches!(&chain.end, End::Theme(name) if name == "minimal");
    let by_default = !is_minimal && !config.is_off("nav_enabled");
    let places = [front_matter, &chain.variables()];
    page.has_sidebar =
        places.iter().find_map(|place| place.get("nav_enabled").as_bool()).unwrap_or(by_default);
    let format =
        config.text("last_edit_time_format").filter(|_| config.is_on("last_edit_timestamp"));
    page.modified = page.modified.zip(format).map(|(written, format)| {
        Moment::parse_in(&written.as_str().into(), zone)
            .map_or(written, |date| date.format(&format))
    });
    page
}

/// What an item's `redirect_from` and `redirect_to` ask for.
fn redirects(item: &Item, page: Option<PageId>, faults: &mut Vec<Diagnostic>) -> Vec<Redirect> {
    let Item { manuscript, front_matter, route, role, .. } = item;
    if *role == Role::Data {
        return Vec::new();
    }
    let onward = redirects::onward(front_matter).map(|to| {
        // Jekyll takes every path from the root, with a slash or without.
        let is_relative = !to.starts_with(['/', '.']) && !url::is_external(&to);
        manuscript.redirect(route.clone(), if is_relative { format!("/{to}") } else { to })
    });
    let by_url = || Destination::Url(format!("/{}", url::encode(&route.path)));
    let to = || page.map_or_else(by_url, Destination::Page);
    onward.into_iter().chain(manuscript.aliases(front_matter, to, faults)).collect()
}

/// The items that are written without the theme, with their Liquid run.
fn files(expander: &Expander, input: &Input, faults: &mut Vec<Diagnostic>) -> Vec<Asset> {
    let (mut assets, mut left_out) = (Vec::new(), Vec::new());
    let items = expander.variables.items.iter().enumerate();
    for (id, Item { manuscript, route, .. }) in items.filter(|(_, item)| item.role == Role::File) {
        let (path, file) = (&manuscript.path, manuscript.file.clone());
        let is_sass = url::has_extension(path, &["scss", "sass"]);
        if is_sass
            && manuscript
                .body
                .quote(input)
                .is_ok_and(|sass| unsupported::needs_theme(sass.as_str()))
        {
            left_out.push(Found { path: path.clone(), file });
            continue;
        }
        let text = expander.file(id, input, faults);
        let content = if is_sass {
            Content::Sass("\n".repeat(manuscript.body.line - 1) + &text)
        } else {
            // Jekyll takes the blank lines after front matter as part of it, and XML needs that.
            Content::Text(text.trim_start_matches('\n').into())
        };
        assets.push(Asset { path: route.file.clone(), file, content });
    }
    faults.extend(unsupported::theme_assets(&left_out));
    assets
}
