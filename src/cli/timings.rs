//! Shows where a build's time went, as a table and as a chart.

use std::fmt::Write;
use std::time::Duration;

use crate::base::escape;
use crate::schedule::{Outcome, Record};

/// A row for each task, in the order in which they began.
pub fn table(records: &[Record], threads: usize) -> String {
    /// The width of the timeline, in characters.
    const CELLS: usize = 32;

    let total = length(records);
    let cell =
        |time: Duration| ((time.div_duration_f64(total) * CELLS as f64) as usize).min(CELLS - 1);
    let width = records.iter().map(|record| record.name.chars().count()).fold(4, usize::max);
    let mut rows: Vec<_> = records.iter().collect();
    rows.sort_by_key(|record| record.start().unwrap_or(Duration::MAX));

    let mut text = format!("{:width$}  items  start ms    end ms   busy ms\n", "task");
    for record in rows {
        let mut timeline = ['.'; CELLS];
        for span in &record.spans {
            timeline[cell(span.start)..=cell(span.end)].fill('#');
        }
        let [start, end, busy] = [record.start(), record.end(), Some(record.busy())]
            .map(|time| milliseconds(time.unwrap_or_default()));
        _ = writeln!(
            text,
            "{:width$} {:>6} {start:>9.1} {end:>9.1} {busy:>9.1}  {}{}",
            record.name,
            record.items.map(|items| items.to_string()).unwrap_or_default(),
            String::from_iter(timeline),
            remark(&record.outcome),
        );
    }
    let busy: Duration = records.iter().map(Record::busy).sum();
    let load = busy.div_duration_f64(total);
    _ = write!(text, "{:.1} ms, with {load:.2} of {threads} threads busy", milliseconds(total));
    text
}

/// The timeline as SVG, with a lane for each thread and a colour for each task.
pub fn chart(records: &[Record], threads: usize) -> String {
    const MARGIN: usize = 80;
    const PLOT: usize = 1000;
    const LANE: usize = 32;
    const KEY_COLUMNS: usize = 5;
    const KEY_ROW: usize = 22;

    let total = length(records);
    let x = |time: Duration| MARGIN as f64 + time.div_duration_f64(total) * PLOT as f64;
    let (top, bottom) = (LANE, LANE + threads * LANE);
    let height = bottom + (records.len().div_ceil(KEY_COLUMNS) + 2) * KEY_ROW;
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {} {height}' role='img' \
         font-family='sans-serif' font-size='12'>\n<title>The tasks of one build</title>\n\
         <rect width='100%' height='100%' fill='white'/>\n",
        PLOT + MARGIN * 3 / 2,
    );
    for tenth in 0..=10 {
        let time = total * tenth / 10;
        _ = writeln!(
            svg,
            "<path d='M{0:.1} {1}V{bottom}' stroke='#ddd'/>\
             <text x='{0:.1}' y='{2}' text-anchor='middle'>{3:.0} ms</text>",
            x(time),
            top - 6,
            top - 12,
            milliseconds(time),
        );
    }
    for thread in 0..threads {
        _ = writeln!(svg, "<text x='12' y='{}'>thread {thread}</text>", top + thread * LANE + 17);
    }
    for (index, record) in records.iter().enumerate() {
        let name = escape::html(&record.name);
        // Steps of the golden angle keep neighbours apart.
        _ = writeln!(svg, "<g fill='hsl({}, 62%, {}%)'>", index * 137 % 360, 42 + index % 3 * 12);
        for span in &record.spans {
            _ = writeln!(
                svg,
                "<rect x='{:.1}' y='{}' width='{:.1}' height='{}'><title>{name}</title></rect>",
                x(span.start),
                top + span.thread * LANE,
                (x(span.end) - x(span.start)).max(0.5),
                LANE - 6,
            );
        }
        let left = MARGIN + index % KEY_COLUMNS * PLOT / KEY_COLUMNS;
        let line = bottom + (index / KEY_COLUMNS + 1) * KEY_ROW;
        _ = writeln!(
            svg,
            "<rect x='{left}' y='{}' width='12' height='12'/>\
             <text x='{}' y='{line}' fill='black'>{name}, {:.1} ms{}</text></g>",
            line - 10,
            left + 18,
            milliseconds(record.busy()),
            remark(&record.outcome),
        );
    }
    svg + "</svg>\n"
}

/// How long the run took. It is never zero, so that it can be divided by.
fn length(records: &[Record]) -> Duration {
    records.iter().filter_map(Record::end).fold(Duration::from_nanos(1), Duration::max)
}

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}

fn remark(outcome: &Outcome) -> &'static str {
    match outcome {
        Outcome::Done => "",
        Outcome::Degraded => " (degraded)",
        Outcome::Failed => " (failed)",
        Outcome::Panicked(_) => " (panicked)",
        Outcome::Skipped => " (skipped)",
    }
}
