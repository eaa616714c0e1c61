use std::collections::BTreeSet;
use std::sync::{Barrier, Mutex};

use super::*;

impl Note for String {
    fn is_error(&self) -> bool {
        !self.starts_with("warning")
    }

    fn from_panic(task: &str, message: &str) -> Self {
        format!("{task}: {message}")
    }
}

fn run(graph: Graph<String>, threads: usize) -> Run<String> {
    graph.run(&Pool::new(threads).unwrap(), &())
}

fn outcomes(run: &Run<String>) -> Vec<Outcome> {
    run.records.iter().map(|record| record.outcome.clone()).collect()
}

#[test]
fn a_task_starts_after_its_inputs_and_receives_them() {
    let borrowed = String::from("four");
    let mut graph = Graph::new();
    let text = graph.task("text", (), |_, ()| Ok(borrowed.clone()));
    let length = graph.task("length", text, |_, text| Ok(text.len()));
    let all = graph.task("all", (text, length, text), |_, (a, n, b)| Ok(format!("{a}{n}{b}")));
    let run = run(graph, 3);
    assert_eq!(*run.get(all).unwrap(), "four4four");
    assert!(run.records.array_windows().all(|[earlier, later]| earlier.end() <= later.start()));
}

#[test]
fn independent_tasks_overlap() {
    let both = Barrier::new(2);
    let mut graph = Graph::new();
    for name in ["left", "right"] {
        graph.task(name, (), |_, ()| Ok(both.wait().is_leader()));
    }
    let threads: BTreeSet<_> = run(graph, 2).records.iter().map(|r| r.spans[0].thread).collect();
    assert_eq!(threads, [0, 1].into());
}

#[test]
fn chunks_overlap() {
    let both = Barrier::new(2);
    let mut graph = Graph::new();
    graph.map("pair", (), |()| 2, |_, (), _| Ok(both.wait().is_leader()));
    let spans = &run(graph, 2).records[0].spans;
    assert_ne!(spans[0].thread, spans[1].thread);
}

#[test]
fn results_and_notes_keep_their_order_on_any_number_of_threads() {
    for threads in [1, 2, 7] {
        let mut graph = Graph::new();
        let count = graph.task("count", (), |_, ()| Ok(1000));
        let work = |cx: &mut Context<String>, _: &_, item: usize| {
            cx.notes().extend(item.is_multiple_of(400).then(|| format!("warning {item}")));
            Ok(item)
        };
        let items = graph.map("items", count, |count| **count, work);
        graph.task("early", (), |cx, ()| {
            cx.notes().push("error".into());
            Ok(())
        });
        let run = run(graph, threads);
        assert!(run.get(items).unwrap().iter().copied().eq(0..1000));
        assert_eq!(run.notes, ["warning 0", "warning 400", "warning 800", "error"]);
        assert_eq!(outcomes(&run)[1..], [Outcome::Done, Outcome::Degraded]);
        assert_eq!(run.records[1].items, Some(1000));
    }
}

#[test]
fn a_failure_skips_its_successors_and_nothing_else() {
    let mut graph = Graph::new();
    let bad = graph.task("bad", (), |_, ()| Err::<(), _>("broken".into()));
    let good = graph.task("good", (), |_, ()| Ok(1));
    let child = graph.task("child", (good, bad), |_, _| Ok(2));
    graph.map("grandchild", child, |_| 3, |_, _, item| Ok(item));
    let run = run(graph, 2);
    assert_eq!(
        outcomes(&run),
        [Outcome::Failed, Outcome::Done, Outcome::Skipped, Outcome::Skipped]
    );
    assert_eq!((run.get(good).as_deref(), run.get(child)), (Some(&1), None));
    assert_eq!(run.notes, ["broken"]);
}

#[test]
fn the_first_item_to_fail_is_the_one_reported() {
    for threads in [1, 4] {
        let mut graph = Graph::new();
        let work = |_: &mut Context<_>, (): &(), item: usize| match item {
            ..300 => Ok(()),
            _ => Err(item.to_string()),
        };
        graph.map("items", (), |()| 1000, work);
        assert_eq!(run(graph, threads).notes, ["300"]);
    }
}

#[test]
fn a_panic_is_caught_and_named_and_the_pool_lives_on() {
    let pool = Pool::new(1).unwrap();
    let mut graph = Graph::<String>::new();
    let bad = graph.task("kiln", (), |_, ()| -> Result<(), _> { panic!("too {}", "hot".len()) });
    graph.task("after", bad, |_, _| Ok(()));
    graph.map("shelf", (), |()| panic!("uncountable"), |_, (), _| Ok(()));
    let run = graph.run(&pool, &());
    assert_eq!(run.notes, ["kiln: too 3", "shelf: uncountable"]);
    assert_eq!(outcomes(&run)[..2], [Outcome::Panicked("too 3".into()), Outcome::Skipped]);

    let mut graph = Graph::<String>::new();
    let again = graph.task("again", (), |_, ()| Ok(1));
    assert!(graph.run(&pool, &()).get(again).is_some());
    assert!(run.get(again).is_none(), "a task of another graph has no result here");
}

#[test]
fn no_items_give_an_empty_list() {
    let mut graph = Graph::new();
    let none = graph.map("none", (), |()| 0, |_, (), item| Ok(item));
    let length = graph.task("length", none, |_, none| Ok(none.len()));
    assert_eq!(run(graph, 2).get(length).as_deref(), Some(&0));
    assert!(run(Graph::new(), 1).records.is_empty());
}

#[derive(Default)]
struct Log(Mutex<Vec<String>>);

impl Observer for Log {
    fn started(&self, _: usize, name: &str) {
        self.0.lock().unwrap().push(name.into());
    }

    fn advanced(&self, _: usize, done: usize, total: usize) {
        self.0.lock().unwrap().push(format!("{done}/{total}"));
    }

    fn finished(&self, task: usize) {
        self.0.lock().unwrap().push(format!("end {task}"));
    }
}

#[test]
fn single_tasks_go_ahead_of_waiting_chunks_and_the_observer_hears_all() {
    let mut graph = Graph::<String>::new();
    graph.map("many", (), |()| 2, |_, (), _| Ok(()));
    let first = graph.task("first", (), |_, ()| Ok(()));
    graph.task("long", first, |cx, _| {
        cx.progress(5, 9);
        Ok(())
    });
    let log = Log::default();
    graph.run(&Pool::new(1).unwrap(), &log);
    assert_eq!(
        log.0.into_inner().unwrap(),
        ["first", "end 1", "long", "5/9", "end 2", "many", "1/2", "2/2", "end 0"]
    );
}
