//! Takes a book through its own preprocessors.
//!
//! The summary and the manuscripts go in. New ones come out, each with a text that has nothing left
//! to expand, since a preprocessor may also add, remove and move chapters.

use std::path::Path;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::site_path;
use super::summary::{self, Target};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::text::Text;
use crate::base::url;
use crate::disk::input::{Input, normalized};
use crate::expand::directives;
use crate::expand::preprocessors::{Chapter, Context, Item, Step};
use crate::read::{Body, Expand, Manuscript, Material, Page, PageId};

/// The steps of a book that has at least one preprocessor to run.
pub struct Chain {
    pub steps: Vec<Step>,
    pub context: Context,
}

/// A book after its preprocessors.
pub struct Processed {
    pub summary: Vec<summary::Item>,
    pub manuscripts: Vec<Manuscript>,
    pub texts: Texts,
}

/// The finished text of each manuscript.
pub struct Texts(Vec<Arc<Text>>);

/// Manuscripts and their texts so far, by their paths in the site.
type Manuscripts = indexmap::IndexMap<String, (Manuscript, Arc<Text>), foldhash::fast::RandomState>;

impl Expand for Texts {
    fn expand(
        &self,
        id: PageId,
        _: &Page,
        _: &Body,
        _: &Input,
        _: &mut Vec<Diagnostic>,
    ) -> Result<Option<Arc<Text>>> {
        Ok(self.0.get(id).cloned())
    }
}

impl Chain {
    /// `src` is the folder of chapters.
    pub fn run(
        &self,
        summary: &[summary::Item],
        src: &Path,
        material: &Material,
        faults: &mut Vec<Diagnostic>,
    ) -> Result<Processed> {
        let Material { input, package, .. } = *material;
        let with_text =
            |&own: &&Manuscript| Ok((own.path.clone(), (own.clone(), own.body.quote(input)?)));
        let mut manuscripts: Manuscripts =
            material.manuscripts.iter().map(with_text).collect::<Result<_>>()?;
        let mut sent = Sent::default();
        let mut items = sent.items(summary, &[], &manuscripts);
        // The texts as the directives left them.
        let mut linked = HashMap::default();
        for step in &self.steps {
            match step {
                Step::Index => Item::each_chapter(&mut items, &mut rename_readme),
                Step::Links => {
                    for (Manuscript { path, file, .. }, text) in manuscripts.values_mut() {
                        *text = directives::expand(
                            text,
                            file,
                            package,
                            &material.settings.words,
                            &|file| input.text(file),
                            faults,
                        )
                        .into();
                        linked.insert(path.clone(), text.clone());
                    }
                }
                Step::Run(preprocessor) => {
                    Item::each_chapter(&mut items, &mut |chapter| {
                        let own = key(chapter).and_then(|key| manuscripts.get(&key));
                        chapter.content = own.map_or("", |(_, text)| text.as_str()).into();
                    });
                    if let Some(new) = preprocessor.run(&self.context, &items, input, faults)? {
                        items = new;
                        Item::each_chapter(&mut items, &mut |chapter| {
                            take(chapter, src, &mut manuscripts)
                        });
                    }
                }
            }
        }
        let mut removed = std::mem::take(&mut sent.paths);
        Item::each_chapter(&mut items, &mut |chapter| {
            _ = key(chapter).map(|key| removed.remove(&key))
        });
        manuscripts.retain(|path, _| !removed.contains(path));
        // Tabs are a plugin's in mdBook, so a preprocessor may print them after the includes.
        for (path, (_, text)) in &mut manuscripts {
            if linked.get(path).is_none_or(|earlier| !Arc::ptr_eq(earlier, text))
                && let Some(with_tabs) = directives::expand_tabs(text, faults)
            {
                *text = with_tabs.into();
            }
        }
        let (manuscripts, texts) = manuscripts.into_values().unzip();
        Ok(Processed { summary: sent.summary(items), manuscripts, texts: Texts(texts) })
    }
}

/// What was sent to the preprocessors. Their JSON cannot hold all of a summary, so this restores
/// the rest when the items come back.
#[derive(Default)]
struct Sent<'a> {
    /// The chapters that went with their text.
    paths: HashSet<String>,
    /// Links, missing files and repeated chapters, which went as drafts. Each label has a stack.
    drafts: HashMap<&'a str, Vec<&'a summary::Item>>,
}

impl<'a> Sent<'a> {
    fn items(
        &mut self,
        summary: &'a [summary::Item],
        parents: &[String],
        manuscripts: &Manuscripts,
    ) -> Vec<Item> {
        let item = |item: &'a summary::Item| {
            let path = match &item.target {
                Target::Part => return Item::PartTitle(item.label.clone()),
                Target::Separator => return Item::Separator,
                Target::Chapter { path, .. } => Some(path.trim_start_matches("./").to_owned()),
                _ => None,
            };
            let is_first = |path: &String| {
                manuscripts.contains_key(&site_path(path)) && self.paths.insert(site_path(path))
            };
            let path = path.filter(is_first);
            if path.is_none() {
                self.drafts.entry(&item.label).or_default().insert(0, item);
            }
            let numbers =
                |number: &String| number.split('.').filter_map(|n| n.parse().ok()).collect();
            let lineage = [parents, std::slice::from_ref(&item.label)].concat();
            Item::Chapter(Chapter {
                name: item.label.clone(),
                content: String::new(),
                number: item.number.as_ref().map(numbers),
                sub_items: self.items(&item.children, &lineage, manuscripts),
                source_path: path.clone(),
                path,
                parent_names: parents.into(),
            })
        };
        summary.iter().map(item).collect()
    }

    fn summary(&mut self, items: Vec<Item>) -> Vec<summary::Item> {
        let bare = |label, target| summary::Item {
            label,
            target,
            number: None,
            line: 1,
            children: Vec::new(),
        };
        let item = |item| match item {
            Item::Separator => bare(String::new(), Target::Separator),
            Item::PartTitle(label) => bare(label, Target::Part),
            Item::Chapter(chapter) => {
                let (target, line) = match key(&chapter) {
                    Some(path) => (Target::Chapter { path, fragment: None }, 1),
                    None => match self.drafts.get_mut(&*chapter.name).and_then(Vec::pop) {
                        Some(draft) => (draft.target.clone(), draft.line),
                        None => (Target::Draft, 1),
                    },
                };
                let number =
                    chapter.number.map(|all| all.iter().map(|n| format!("{n}.")).collect());
                let children = self.summary(chapter.sub_items);
                summary::Item { label: chapter.name, target, number, line, children }
            }
        };
        items.into_iter().map(item).collect()
    }
}

/// The path in the site of a chapter's manuscript. A draft has none.
fn key(chapter: &Chapter) -> Option<String> {
    let path = chapter.path.as_ref().filter(|path| !path.is_empty())?.replace('\\', "/");
    let source = chapter.source_path.as_ref().map(|source| source.replace('\\', "/"));
    // A chapter that a preprocessor split off or moved may still name the file that it came from.
    let is_renamed =
        |source: &String| is_readme(source) && url::folder(source) == url::folder(&path);
    Some(site_path(&source.filter(is_renamed).unwrap_or(path)))
}

fn is_readme(path: &str) -> bool {
    url::split_extension(url::file_name(path)).0.eq_ignore_ascii_case("readme")
}

fn rename_readme(chapter: &mut Chapter) {
    if let Some(path) = chapter.path.as_mut().filter(|path| is_readme(path)) {
        *path = format!("{}index.md", url::folder(path));
    }
}

/// Moves the text of a chapter that has come back into its manuscript, which may be a new one.
fn take(chapter: &mut Chapter, src: &Path, manuscripts: &mut Manuscripts) {
    let Some(path) = key(chapter) else { return };
    let content = normalized(std::mem::take(&mut chapter.content));
    match manuscripts.get_mut(&path) {
        Some((_, text)) if text.as_str() == content => {}
        Some((_, text)) => *text = text.rewritten(&content).into(),
        None => {
            let file = src.join(&path).into();
            let new = Manuscript::whole(&path, &file, content.clone()).generated();
            manuscripts.insert(path, (new, Text::new(content, file, 1).into()));
        }
    }
}
