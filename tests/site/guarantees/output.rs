//! Output is safe: only trifold's own files are deleted, and a build can be stopped anywhere.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use fastrand::Rng;
use trifold::Build;

use crate::harness::{Built, Site, snapshot, trees, write};

#[test]
fn a_tree_that_holds_the_sources_is_refused() {
    let site = Site::plain().file("index.md", "# Hi\n");
    site.build().clean();
    let inside = site.out().join("_site/docs");
    fs::rename(site.source(), &inside).unwrap();
    let before = snapshot(site.root());
    site.build_with(|build| build.source(&inside)).fails(&["inside the output folder", "_site"]);
    assert_eq!(snapshot(site.root()), before);
}

#[test]
fn no_path_in_the_sources_leads_a_write_outside() {
    let escapes = ["../../evil", "/a/../../evil", "..\\..\\evil", "/.git/evil"];
    for (index, path) in escapes.iter().enumerate() {
        for key in ["permalink", "redirect_from"] {
            for site in [Site::plain(), Site::jekyll("")] {
                let site = site.page("a.md", &format!("title: A; {key}: '{path}'"), "a");
                assert!(!site.build().report.is_success(), "{key} {index}");
                assert!(
                    snapshot(site.root()).keys().all(|file| !file.contains("evil")),
                    "{key} {index}"
                );
            }
        }
    }
    let site = Site::book(
        "[output.html.redirect]\n\"../../evil.html\" = \"a.html\"\n",
        "- [A](../up.md)\n",
    )
    .file("../up.md", "# Up\n");
    assert!(site.build().fails(&["leads out of the site"]).has("up.html"));
    assert!(!site.out().join("up.html").exists());
    site.build_with(|build| build.inspect(|site| Ok(site.file("../evil", "")?)))
        .fails(&["refused to write"]);
}

#[test]
fn a_manifest_cannot_name_files_outside_the_trees() {
    let site = Site::plain().file("index.md", "# Hi\n");
    write(&site.out().join("mine"), "x");
    write(
        &site.out().join(".trifold/manifest"),
        "0 0 1 0 mine\n0 0 1 0 _site/../mine\n0 0 5 0 ../docs/index.md\n",
    );
    fs::create_dir(site.out().join("_site")).unwrap();
    site.build().clean();
    assert!(site.out().join("mine").exists() && site.path("index.md").exists());
}

#[test]
fn a_manifest_of_version_1_is_understood() {
    let site = Site::plain().file("index.md", "# Hi\n");
    write(&site.out().join("_site/wet clay.html"), "stale");
    write(
        &site.out().join(".trifold/manifest"),
        "trifold manifest 1\nab cd 5 ef _site/wet%20clay.html\n",
    );
    assert!(!site.build().clean().has("wet clay.html"));
}

#[cfg(unix)]
#[test]
fn no_link_in_the_output_folder_leads_a_write_outside() {
    for link in [
        "_site",
        "_site/a",
        ".trifold",
        ".trifold/stage",
        ".trifold/manifest",
        ".trifold/lock",
        "_site/index.html",
    ] {
        let site = Site::plain().file("index.md", "# Hi\n").file("a/b.md", "# B\n");
        let (outside, link) = (site.root().join("outside"), site.out().join(link));
        write(&outside.join("kept"), "kept");
        fs::create_dir_all(link.parent().unwrap()).unwrap();
        let is_file =
            link.extension().is_some() || link.ends_with("manifest") || link.ends_with("lock");
        std::os::unix::fs::symlink(
            if is_file { outside.join("kept") } else { outside.clone() },
            &link,
        )
        .unwrap();
        let _ = site.build();
        assert_eq!(
            Vec::from_iter(snapshot(&outside)),
            [("kept".into(), b"kept".to_vec())],
            "{}",
            link.display()
        );
    }
}

#[test]
fn paths_that_differ_only_in_case_are_reported() {
    Site::plain()
        .file("kiln.md", "")
        .page("b.md", "permalink: /Kiln.html", "")
        .build()
        .reports(&["`Kiln.html`", "letter case"]);
}

#[test]
fn a_damaged_cache_changes_nothing() {
    let (site, mut rng) = (versioned(0), Rng::with_seed(7));
    let clean = site.build_afresh();
    for _ in 0..20 {
        site.build().assert_same(&clean);
        for (name, mut bytes) in snapshot(&site.out().join(".trifold"))
            .into_iter()
            .filter(|(_, bytes)| !bytes.is_empty())
        {
            let at = rng.usize(..bytes.len());
            if rng.bool() {
                bytes.truncate(at)
            } else {
                bytes[at] ^= 1 << rng.u8(..8)
            }
            fs::write(site.out().join(".trifold").join(name), bytes).unwrap();
        }
        // Without its page on disk, a build has to use what the cache says.
        fs::remove_dir_all(site.out().join("_site-offline")).unwrap();
    }
}

/// Two sites that share some paths and differ in others.
fn versioned(version: usize) -> Site {
    (0..6).fold(Site::plain(), |site, index| {
        site.file(
            &format!("d{}/p{}.md", index % 2, index + 3 * version),
            format!("# P{index}\nVersion {version}.\n"),
        )
    })
}

const CHILD: &str = "TRIFOLD_TEST_BUILD";

/// Not a test: the process that the tests below start, and sometimes kill.
#[test]
#[ignore = "run by other tests as a process of its own"]
fn child() {
    let Some(paths) = env::var_os(CHILD) else { return };
    let paths: Vec<_> = env::split_paths(&paths).collect();
    // Taking turns between the sites keeps it writing and pruning until it is killed.
    for source in paths[1..].iter().cycle().take(if paths.len() > 2 { 1000 } else { 1 }) {
        Build::new().source(source).out(&paths[0]).run().assert_clean();
    }
}

fn child_command(out: &Site, sources: &[&Site], wrapper: &[&str]) -> Command {
    let executable = env::current_exe().unwrap();
    let mut words = wrapper.iter().map(AsRef::as_ref).chain([executable.as_os_str()]);
    let mut command = Command::new(words.next().unwrap());
    let paths =
        env::join_paths([out.out()].into_iter().chain(sources.iter().map(|site| site.source())))
            .unwrap();
    command
        .args(words)
        .args(["--ignored", "--exact", "guarantees::output::child"])
        .env(CHILD, paths)
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    command
}

#[track_caller]
fn assert_no_file_is_torn(site: &Site, versions: &[Built]) {
    let versions: Vec<_> = versions.iter().map(Built::files).collect();
    for (path, bytes) in trees(&site.out()) {
        assert!(
            versions.iter().any(|version| version.get(&path) == Some(&bytes)),
            "{path} belongs to no build"
        );
    }
}

#[test]
fn a_kill_at_any_moment_tears_no_file_and_the_next_build_is_clean() {
    let (sites, mut rng) = ([versioned(0), versioned(1)], Rng::with_seed(3));
    let clean = sites.each_ref().map(Site::build_afresh);
    let start = Instant::now();
    assert!(child_command(&sites[0], &[&sites[1]], &[]).status().unwrap().success());
    let one_build = start.elapsed().min(Duration::from_millis(150));
    for round in 0..200 {
        let mut child = child_command(&sites[0], &[&sites[1], &sites[0]], &[]).spawn().unwrap();
        // Every other kill is aimed at a commit, which is too short to be hit often by chance.
        let manifest = || {
            fs::metadata(sites[0].out().join(".trifold/manifest"))
                .and_then(|found| found.modified())
                .ok()
        };
        let (before, start) = (manifest(), Instant::now());
        while round % 2 == 0 && manifest() == before && start.elapsed() < Duration::from_secs(5) {
            thread::sleep(Duration::from_micros(100));
        }
        thread::sleep(if round % 2 == 0 {
            Duration::from_micros(rng.u64(..600))
        } else {
            one_build.mul_f64(rng.f64())
        });
        child.kill().unwrap();
        child.wait().unwrap();
        assert_no_file_is_torn(&sites[0], &clean);
        if round % 5 == 0 {
            sites[0].build().assert_same(&clean[0]);
        }
    }
}

#[test]
fn a_commit_that_stops_half_way_leaves_no_file_unowned() {
    let sites =
        [versioned(0), (0..30).fold(versioned(0), |site, n| site.file(&format!("{n}.md"), ""))];
    sites[0].build();
    let obstacle = sites[0].out().join("_site-offline/7.html");
    write(&obstacle.join("mine"), "");
    sites[0].build_with(|build| build.source(sites[1].source())).fails(&["cannot write", "7.html"]);
    fs::remove_dir_all(obstacle).unwrap();
    sites[0].build().assert_same(&sites[0].build_afresh());
}

#[test]
fn builds_that_run_at_once_take_turns() {
    let sites = [versioned(0), versioned(1)];
    let children: Vec<_> = (0..8)
        .map(|index| child_command(&sites[0], &[&sites[index % 2]], &[]).spawn().unwrap())
        .collect();
    assert!(children.into_iter().all(|mut child| child.wait().unwrap().success()));
    let files = trees(&sites[0].out());
    assert!(sites.iter().any(|site| site.build_afresh().files() == files));
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_last_output_and_the_next_build_is_clean() {
    let sites = [versioned(0), versioned(1)];
    let before = sites[0].build().files();
    sites[1].write("large.bin", vec![0; 1 << 20]);
    // A limit on the size of files makes writes fail part-way, as a full disk does.
    let limited = ["sh", "-c", "trap '' XFSZ; ulimit -f 500; exec \"$0\" \"$@\""];
    assert!(!child_command(&sites[0], &[&sites[1]], &limited).status().unwrap().success());
    assert_eq!(trees(&sites[0].out()), before);
    sites[0]
        .build_with(|build| build.source(sites[1].source()))
        .assert_same(&sites[1].build_afresh());
}
