//! Writes the blocks that hold other blocks: callouts, tabs and lists.

use super::Writer;
use super::prose::INDENT;
use crate::document::tree::{Callout, Element, Node, Tabs};
use crate::write::book::typeset::script::{Quoted, optional};

impl Writer<'_> {
    pub(super) fn callout(&mut self, Callout { kind, title, body, .. }: &Callout) {
        let title = if title.children.is_empty() { Title::Plain(None) } else { Title::Rich(title) };
        self.mark(body);
        self.boxed(kind.name(), title, &body.children);
    }

    /// Writes a callout that the site's settings define. False if the element is none.
    pub(super) fn own_callout(&mut self, element: &Element) -> bool {
        let own = self.typesetter.book.site.settings.callouts.iter().find_map(|callout| {
            let classes = element.attributes.classes();
            let suffix = classes.filter_map(|class| class.strip_prefix(&*callout.name));
            Some((callout, suffix.filter(|rest| matches!(*rest, "" | "-title")).max()?))
        });
        let Some((callout, suffix)) = own else { return false };
        let start = element.children.iter().position(|child| !child.is_blank()).unwrap_or(0);
        let (title, body) = match &element.children[start..] {
            body if suffix.is_empty() => (Title::Plain(callout.title.as_deref()), body),
            [Node::Element(first), body @ ..] if first.tag == "p" => (Title::Rich(first), body),
            body => (Title::Plain(None), body),
        };
        self.mark(element);
        self.boxed(&callout.color, title, body);
        true
    }

    fn boxed(&mut self, kind: &str, title: Title, body: &[Node]) {
        self.script.edge(format_args!("callout({},", Quoted(kind)));
        match title {
            Title::Rich(title) => {
                self.script.code("{");
                self.nested(|writer| writer.content(title));
                self.script.code("},");
            }
            Title::Plain(label) => self.script.code(format_args!("{},", optional(label))),
        }
        self.text_block("", INDENT, |writer| writer.nodes(body));
    }

    /// Paper shows every tab, each under its label.
    pub(super) fn tabs(&mut self, group: &Tabs) {
        for tab in &group.tabs {
            self.text_block("disclosure(", INDENT, |writer| {
                writer.text_block("summary(", 0.0, |writer| writer.script.text(&tab.label));
                writer.content(&tab.body);
            });
        }
    }

    pub(super) fn list(&mut self, list: &Element) {
        let is_item = |node: &Node| node.as_element().is_some_and(|item| item.tag == "li");
        // Whatever else is in a list belongs to the item before it.
        let items = list.children.chunk_by(|_, next| !is_item(next));
        let mut items = items.filter(|nodes| !nodes.iter().all(Node::is_blank)).peekable();
        self.mark(list);
        if items.peek().is_none() {
            return;
        }
        let elements = || list.children.iter().filter_map(Node::as_element);
        let mut inside = elements().flat_map(|item| &item.children).filter_map(Node::as_element);
        let is_tight = !inside.any(|child| child.tag == "p");
        if list.tag == "ol" {
            let start = list.attributes.get("start").and_then(|start| start.parse::<u32>().ok());
            let is_known = |kind: &&str| matches!(*kind, "a" | "A" | "i" | "I");
            let kind = list.attributes.get("type").filter(is_known).unwrap_or("1");
            self.script
                .code(format_args!("numbered({is_tight},{},\"{kind}.\",", start.unwrap_or(1)));
        } else {
            let is_of_tasks = elements().all(|item| item.attributes.has_class("task"));
            let kind = if is_of_tasks { "tasks" } else { "bullets" };
            self.script.code(format_args!("{kind}({is_tight},"));
        }

        let room = self.script.room;
        self.script.narrow(INDENT);
        for nodes in items {
            self.script.edge("{");
            self.nested(|writer| match nodes {
                [first @ Node::Element(item), rest @ ..] if is_item(first) => {
                    writer.content(item);
                    writer.nodes(rest);
                }
                _ => writer.nodes(nodes),
            });
            self.script.code("},\n");
        }
        self.script.room = room;
        self.script.edge(");\n");
    }
}

/// What stands at the top of a callout.
enum Title<'e> {
    Rich(&'e Element),
    Plain(Option<&'e str>),
}
