//! What is harder on Windows: long paths, and files that another program has open.

use crate::harness::Site;

#[test]
fn a_path_may_be_longer_than_260_characters() {
    let folder = ["a-folder-whose-name-takes-fifty-characters-in-all"; 6].join("/");
    let (page, image) = (format!("{folder}/page.md"), format!("{folder}/plot.svg"));
    let site = Site::plain()
        .file(".gitignore", "*.env")
        .file("index.md", format!("[Deep]({page})"))
        .file(&page, "![](plot.svg)")
        .file(&image, "<svg/>")
        .file(&format!("{folder}/prod.env"), "hunter2");
    site.git("init -q");
    let built = site.build().clean();
    assert!(built.has(&image) && built.holding("hunter2").is_empty());

    site.write("index.md", "");
    [page, image].iter().for_each(|path| site.remove(path));
    site.build().clean().assert_same(&site.build_afresh());
}

#[cfg(windows)]
mod held_open {
    use std::fs::File;
    use std::os::windows::fs::OpenOptionsExt;
    use std::sync::Mutex;
    use std::time::Duration;

    use super::Site;

    /// Opens a file of the output as most programs do: others may read it, and no more.
    fn hold(site: &Site, name: &str) -> File {
        const FILE_SHARE_READ: u32 = 1;
        File::options().read(true).share_mode(FILE_SHARE_READ).open(site.out().join(name)).unwrap()
    }

    fn built_once() -> Site {
        let site = Site::plain().file("index.md", "Old").file("a.md", "Old").file("sub/b.md", "");
        site.build().clean();
        site
    }

    #[test]
    fn a_file_that_is_held_for_a_moment_is_waited_for() {
        let site = built_once();
        let held = Mutex::new(Some(hold(&site, "_site/a.html")));
        site.write("a.md", "New");
        let let_go_soon = move |_: &mut trifold::Inspector| {
            let file = held.lock().unwrap().take();
            std::thread::spawn(move || {
                std::thread::sleep(Duration::from_millis(300));
                drop(file);
            });
            Ok(())
        };
        let built = site.build_with(|build| build.inspect(let_go_soon)).clean();
        assert!(built.article("a.html").contains("New"));
    }

    #[test]
    fn one_that_stays_held_is_named_and_the_next_build_catches_up() {
        let site = built_once();
        let held = ["_site/a.html", "_site/sub/b.html"].map(|name| hold(&site, name));
        ["index.md", "a.md"].iter().for_each(|path| site.write(path, "New"));
        site.remove("sub/b.md");
        let built = site.build().fails(&["a.html", "close the program"]);
        let built = built.reports(&["b.html", "withdrawn", "close the program"]);
        assert!(built.article("index.html").contains("New"));
        assert!(built.article("a.html").contains("Old"));

        drop(held);
        site.build().clean().assert_same(&site.build_afresh());
    }
}
