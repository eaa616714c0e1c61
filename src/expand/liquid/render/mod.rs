//! Runs a template's statements, and yields what they print.

mod markup;
mod vanished;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use foldhash::HashMap;

use self::vanished::Vanished;
use super::evaluate::{Evaluator, Turn};
use super::expression::{Operand, Pipeline};
use super::meter::{self, Meter, Work};
use super::output::Output;
use super::template::{Include, Kind, Loop, Offset, Statement, Template, Test};
use super::{Flow, Host, Stop, coerce};
use crate::base::diagnostic::{Diagnostic, Location};
use crate::base::limits;
use crate::base::text::Text;
use crate::base::value::{Map, Value};

/// What `template` prints. Whatever goes wrong, the text outside its tags is kept.
pub fn render(template: &Template, host: &dyn Host, faults: &mut Vec<Diagnostic>) -> Text {
    run(template, None, host, faults)
}

/// What a layout prints around `content`.
///
/// A plain `{{ content }}` takes that text as it is, so it stays Markdown and keeps its origins.
/// For any other use, the host's variable of that name must give it as HTML.
pub fn render_around(
    layout: &Template,
    content: &Text,
    host: &dyn Host,
    faults: &mut Vec<Diagnostic>,
) -> Text {
    run(layout, Some(content), host, faults)
}

fn run(
    template: &Template,
    content: Option<&Text>,
    host: &dyn Host,
    faults: &mut Vec<Diagnostic>,
) -> Text {
    let mut render = Render {
        evaluator: Evaluator::new(host, Meter::new(host.overruns().load(Ordering::Relaxed))),
        output: Output::default(),
        content_length: content.map(|content| content.as_str().len()),
        is_capturing: false,
        is_in_listing: false,
        vanished: Vec::new(),
        includes: Vec::new(),
        reported: Vec::new(),
        places: HashMap::default(),
    };
    render.report(template);
    for statement in &template.statements {
        if let Kind::Text(text) = &statement.kind {
            render.output.push(text, &template.file, statement.line, true);
        } else if !render.evaluator.meter.is_spent() {
            let start = render.output.as_str().len();
            if let Err(Stop::Limit(fault)) = render.statement(statement, &template.file) {
                render.output.split_off(start);
                if render.evaluator.meter.is_spent() {
                    host.overruns().fetch_add(1, Ordering::Relaxed);
                }
                render.evaluator.report(fault);
            }
        }
    }
    render.report_vanished(template);
    faults.append(&mut render.evaluator.faults);
    render.output.into_text(content)
}

struct Render<'a> {
    evaluator: Evaluator<'a>,
    output: Output,
    /// In a layout, the bytes of the text that it goes around.
    content_length: Option<usize>,
    /// Whether what is printed now will be taken back, and may end up anywhere.
    is_capturing: bool,
    is_in_listing: bool,
    vanished: Vec<Vanished>,
    /// The included files that are open, from the outside.
    includes: Vec<Arc<Path>>,
    /// The included templates whose own faults have been passed on.
    reported: Vec<Arc<Template>>,
    /// How far each `cycle`, and each loop that may be continued, has come.
    places: HashMap<String, usize>,
}

impl Render<'_> {
    /// Passes on what parsing found.
    fn report(&mut self, template: &Template) {
        for fault in &template.faults {
            self.evaluator.report(fault.clone());
        }
        for (foreign, here) in template.foreign() {
            let place = self.evaluator.host.first_use(foreign).unwrap_or(here);
            self.evaluator.report(foreign.warning().at(place));
        }
    }

    fn statements(&mut self, statements: &[Statement], file: &Arc<Path>) -> Flow {
        meter::check_depth(self.evaluator.depth)?;
        self.evaluator.depth += 1;
        let flow = statements.iter().try_for_each(|statement| self.statement(statement, file));
        self.evaluator.depth -= 1;
        flow
    }

    /// Runs a statement, and gives its line to the faults that have no place yet.
    fn statement(&mut self, statement: &Statement, file: &Arc<Path>) -> Flow {
        let placed = |fault: Diagnostic| match fault.location {
            Some(_) => fault,
            None => fault.at(Location::line(file, statement.line)),
        };
        let flow = match self.run(statement, file) {
            Err(Stop::Fault(fault)) => {
                self.evaluator.report(placed(fault));
                // A fault takes long to make, and a loop may make it again and again.
                self.evaluator.meter.charge(Work::Step, 1000)
            }
            flow => flow,
        };
        if let Err(Stop::Limit(fault)) = flow { Err(Stop::Limit(placed(fault))) } else { flow }
    }

    fn run(&mut self, statement: &Statement, file: &Arc<Path>) -> Flow {
        self.evaluator.meter.charge(Work::Step, 1)?;
        let printed = match &statement.kind {
            Kind::Text(text) => return self.print(text, file, statement.line, true),
            Kind::Output(pipeline) => self.output(pipeline, file, statement.line)?,
            Kind::Assign(name, pipeline) => {
                let value = self.evaluator.pipeline(pipeline)?;
                return self.evaluator.assign(name, value);
            }
            Kind::Capture(name, body) => {
                let text = self.capture(body, file)?;
                return self.evaluator.assign(name, text.into());
            }
            Kind::Choice(branches) => return self.choose(branches, file),
            Kind::Case(subject, branches) => return self.case(subject, branches, file),
            Kind::Loop(repeated) => return self.repeat(repeated, file, statement.line),
            Kind::Break => return Err(Stop::Break),
            Kind::Continue => return Err(Stop::Continue),
            Kind::Include(include) => return self.include(include, file),
            Kind::Cycle(group, values) => self.cycle(group, values)?,
            Kind::Increment(name) => Value::Int(self.evaluator.count(name, 1)? - 1),
            Kind::Decrement(name) => Value::Int(self.evaluator.count(name, -1)?),
            Kind::Link(path) => self.link(path, file, |host, path| host.link(path))?,
            Kind::PostUrl(name) => self.link(name, file, |host, name| host.post_url(name))?,
            Kind::Listing(listing) => self.listing(listing, file)?,
            Kind::Figure(figure) => return self.figure(figure, file, statement.line),
        };
        let text = self.evaluator.text(&printed)?;
        self.print(&text, file, statement.line, false)
    }

    /// What `{{ }}` leaves to print.
    fn output(&mut self, pipeline: &Pipeline, file: &Arc<Path>, line: usize) -> Flow<Value> {
        if pipeline.is_only("content") && !self.evaluator.has_set("content") && self.slot()? {
            return Ok(Value::Nil);
        }
        let value = self.evaluator.pipeline(pipeline)?;
        if value.is_nil() {
            self.note_nil(pipeline, file, line);
            self.check_case(pipeline, file, line)?;
        }
        // Content that was captured or handed on, and not changed, is as good as a plain one.
        let host = self.evaluator.host;
        if let Some((text, html)) = value.as_str().zip(host.converted_content())
            && (1..=text.len()).contains(&html.len())
            && let Some((before, after)) = text.split_once(html)
        {
            self.print(before, file, line, false)?;
            let rest = if self.slot()? { after } else { &text[before.len()..] };
            return Ok(rest.into());
        }
        Ok(value)
    }

    /// Keeps a place for a layout's content, if that can stand here as it is.
    fn slot(&mut self) -> Flow<bool> {
        let Some(length) = self.content_length.filter(|_| !self.is_capturing) else {
            return Ok(false);
        };
        let printed = self.output.as_str().len();
        self.evaluator.meter.charge(Work::ReadByte, printed)?;
        let fits = self.output.is_between_tags();
        if fits {
            meter::check_length(printed + (self.output.slots() + 1) * length)?;
            self.output.push_slot();
        }
        Ok(fits)
    }

    fn print(&mut self, text: &str, file: &Arc<Path>, line: usize, verbatim: bool) -> Flow {
        self.evaluator.meter.charge(Work::CopyByte, text.len())?;
        meter::check_length(self.output.as_str().len() + text.len())?;
        self.output.push(text, file, line, verbatim);
        Ok(())
    }

    fn capture(&mut self, statements: &[Statement], file: &Arc<Path>) -> Flow<String> {
        let start = self.output.as_str().len();
        let was_capturing = std::mem::replace(&mut self.is_capturing, true);
        let flow = self.statements(statements, file);
        self.is_capturing = was_capturing;
        let text = self.output.split_off(start);
        flow.map(|()| text)
    }

    fn choose(&mut self, branches: &[(Test, Vec<Statement>)], file: &Arc<Path>) -> Flow {
        for (test, body) in branches {
            let holds = match test {
                Test::If(condition) => self.evaluator.condition(condition)?,
                Test::Unless(condition) => !self.evaluator.condition(condition)?,
                Test::Else => true,
            };
            if holds {
                return self.statements(body, file);
            }
        }
        Ok(())
    }

    fn case(
        &mut self,
        subject: &Operand,
        branches: &[(Vec<Operand>, Vec<Statement>)],
        file: &Arc<Path>,
    ) -> Flow {
        let mut has_matched = false;
        for (values, body) in branches {
            let mut matches = false;
            self.evaluator.meter.charge(Work::ReadItem, 1)?;
            for value in values {
                matches = matches || self.evaluator.are_equal(subject, value)?;
            }
            has_matched |= matches;
            if matches || values.is_empty() && !has_matched {
                self.statements(body, file)?;
            }
        }
        Ok(())
    }

    fn repeat(&mut self, repeated: &Loop, file: &Arc<Path>, line: usize) -> Flow {
        let items = self.evaluator.operand(&repeated.items)?;
        let items = self.evaluator.list(&items)?;
        self.evaluator.meter.charge(Work::CopyByte, repeated.name.len())?;
        let start = match &repeated.offset {
            Some(Offset::By(count)) => self.amount(Some(count))?,
            Some(Offset::Continue) => self.places.get(&repeated.name).copied(),
            None => None,
        };
        let start = start.unwrap_or(0).min(items.len());
        let length = self.amount(repeated.limit.as_ref())?.unwrap_or(usize::MAX);
        let length = length.min(items.len() - start);
        self.places.insert(repeated.name.clone(), start + length);
        if length == 0 {
            return self.statements(&repeated.otherwise, file);
        }
        let columns = self.amount(repeated.columns.as_ref())?.unwrap_or(length).max(1);

        let scope = self.evaluator.bind(&repeated.variable, Value::Nil);
        let flow = (0..length).try_for_each(|index| {
            self.evaluator.meter.charge(Work::Step, 1)?;
            let item = &items[start + if repeated.reversed { length - 1 - index } else { index }];
            let turn = Turn { index, length, columns };
            self.evaluator.rebind(scope, item.clone(), Some(turn));
            match repeated.is_table {
                true => self.cell(turn, &repeated.body, file, line),
                false => self.statements(&repeated.body, file),
            }
            .or_else(|stop| if matches!(stop, Stop::Continue) { Ok(()) } else { Err(stop) })
        });
        self.evaluator.unbind(scope);
        if matches!(flow, Err(Stop::Break)) { Ok(()) } else { flow }
    }

    /// One turn of `tablerow`.
    fn cell(&mut self, turn: Turn, body: &[Statement], file: &Arc<Path>, line: usize) -> Flow {
        let (row, column) = (turn.index / turn.columns + 1, turn.index % turn.columns + 1);
        if column == 1 {
            self.print(&format!("<tr class=\"row{row}\">"), file, line, false)?;
        }
        self.print(&format!("<td class=\"col{column}\">"), file, line, false)?;
        let flow = self.statements(body, file);
        let ends_row = column == turn.columns
            || turn.index + 1 == turn.length
            || matches!(flow, Err(Stop::Break));
        self.print(if ends_row { "</td></tr>\n" } else { "</td>" }, file, line, false).and(flow)
    }

    /// The number that an option of a loop gives, if it is there and not nil.
    fn amount(&mut self, option: Option<&Operand>) -> Flow<Option<usize>> {
        let value = option.map(|operand| self.evaluator.operand(operand)).transpose()?;
        Ok(value.filter(|value| !value.is_nil()).map(|value| coerce::amount(&value)))
    }

    fn cycle(&mut self, group: &Operand, values: &[Operand]) -> Flow<Value> {
        let group = self.evaluator.operand(group)?;
        let group = self.evaluator.read(&group)?;
        let place = self.places.entry(format!("cycle {group}")).or_default();
        let index = *place % values.len();
        *place = index + 1;
        self.evaluator.operand(&values[index])
    }

    fn include(&mut self, include: &Include, file: &Arc<Path>) -> Flow {
        let name = self.capture(&include.name, file)?;
        self.evaluator.meter.charge(Work::ReadItem, 8 + name.len() / 8)?;
        let found = self.evaluator.host.include(name.trim_ascii(), include.relative);
        let Some(template) = found.map_err(Stop::Fault)? else { return Ok(()) };
        if self.includes.len() >= limits::INCLUDE_DEPTH {
            let message = match self.includes.contains(&template.file) {
                true => {
                    format!("`{name}` includes itself more than {} deep", limits::INCLUDE_DEPTH)
                }
                false => format!("includes nest more than {} deep", limits::INCLUDE_DEPTH),
            };
            let hint = "remove one of the includes, or put a condition around it";
            return Err(Stop::Limit(Diagnostic::error(message).hint(hint)));
        }
        if !self.reported.iter().any(|known| Arc::ptr_eq(known, &template)) {
            self.report(&template);
            self.reported.push(template.clone());
        }
        let mut parameters = Map::default();
        for (key, operand) in &include.parameters {
            self.evaluator.meter.charge(Work::CopyByte, key.len())?;
            let value = self.evaluator.operand(operand)?;
            parameters.insert(key.clone(), self.evaluator.nest(value));
        }
        // Without parameters of its own, an include sees those of the one around it.
        let scope =
            (!parameters.is_empty()).then(|| self.evaluator.bind("include", parameters.into()));
        self.includes.push(template.file.clone());
        let flow = self.statements(&template.statements, &template.file);
        self.includes.pop();
        scope.into_iter().for_each(|scope| self.evaluator.unbind(scope));
        flow
    }
}
