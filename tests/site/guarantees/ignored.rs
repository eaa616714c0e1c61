//! What git ignores or does not track stays private, with git and without it.

use std::fs;

use trifold::Severity;

use crate::harness::{Site, write};

const SECRET: &str = "hunter2";

/// The site outside any repository, in one that git cannot read, and in a real one.
fn everywhere(make: impl Fn() -> Site, patterns: &str) -> impl Iterator<Item = Site> {
    let real = Some(make()).filter(|site| site.git("init -q"));
    let sites = [make(), make().in_repository()].into_iter().chain(real);
    sites.inspect(move |site| write(&site.root().join(".gitignore"), patterns))
}

#[test]
fn what_git_ignores_is_left_out() {
    let formats: [fn() -> Site; 3] =
        [Site::plain, || Site::jekyll(""), || Site::book("", "- [Home](index.md)")];
    for (format, make) in formats.into_iter().enumerate() {
        for site in everywhere(make, "*.env\r\n!public.env\nprivate/\n") {
            site.write(
                "index.md",
                "# Home\nKeep `prod.env` and `[a](private/plan.md)` to yourself.",
            );
            site.write("sub/.gitignore", "/local.*");
            site.write("public.env", "");
            let private = "prod.env private/plan.md draft.md.bak node_modules/a/b.md sub/local.txt";
            private.split(' ').for_each(|path| site.write(path, SECRET));
            let built = site.build().clean();
            assert_eq!(built.holding(SECRET), [""; 0]);
            assert!(built.has("public.env"));
            if format < 2 {
                let [note] = built.faults()[..] else { panic!("{}", built.report) };
                assert!(
                    note.severity == Severity::Note && note.message.contains("private/plan.md")
                );
            }
        }
    }
}

#[test]
fn what_a_published_page_names_is_published() {
    for site in everywhere(Site::plain, "gen/\n*.svg\n*.css\n") {
        let site = site
            .file("index.md", "[API](gen/) ![plot](my%20plot.svg)")
            .file("draft.md", "---\ndraft: true\n---\n[a](gen/unlinked.md) ![b](other.svg)")
            .file("demo.html", "<link rel=stylesheet href='demo.css'>")
            .file("gen/index.md", "[next](next.html)")
            .file("gen/next.md", "![](deep.svg)");
        ["my plot.svg", "gen/deep.svg", "demo.css"].iter().for_each(|path| site.write(path, ""));
        ["gen/unlinked.md", "other.svg"].iter().for_each(|path| site.write(path, SECRET));
        let built = site.build().clean();
        assert!(built.has("gen/next.html") && built.has("demo.css"));
        assert_eq!(built.holding(SECRET), [""; 0]);
    }
}

#[test]
fn liquid_the_summary_and_the_settings_can_name_a_file() {
    let liquid = "[a]({% link gen/a.md %}) ![b]({{ '/gen/b.svg' | relative_url }})";
    let sites = [
        Site::jekyll("").page("index.md", "title: Home", liquid),
        Site::book("", "- [A](gen/a.md)").file("../trifold.toml", "logo = 'gen/b.svg'"),
        Site::plain().file("trifold.toml", "include = ['gen/{a,b}.*']"),
    ];
    for site in sites {
        let site = site.file(".gitignore", "gen").file("gen/a.md", "# A").file("gen/b.svg", "");
        let built = site.file("gen/c.txt", SECRET).build().clean();
        assert!(built.has("gen/a.html") && built.has("gen/b.svg") && !built.has("gen/c.txt"));
    }
}

#[test]
fn an_included_file_or_a_variable_can_name_a_file() {
    let shown = "![]({{ page.plot | relative_url }})";
    let sites = [
        Site::plain()
            .file("index.md", "{{#include parts/_a.md}}")
            .file("parts/_a.md", "![](../gen/b.svg) <!-- ![](../gen/c.svg) -->"),
        Site::jekyll("").page("index.md", "plot: /gen/b.svg; unused: /gen/c.svg", shown),
        Site::jekyll("")
            .page("index.md", "layout: plot", "")
            .file("_layouts/plot.html", "<img src=\"/gen/{{ site.data.plots[0] }}\">")
            .file("_data/plots.yml", "[b.svg, c.svg]"),
    ];
    for site in sites {
        let site = site.file(".gitignore", "gen").file("gen/b.svg", "").file("gen/c.svg", SECRET);
        let built = site.build().clean();
        assert!(built.has("gen/b.svg"));
        assert_eq!(built.holding(SECRET), [""; 0]);
    }
}

#[test]
fn a_link_that_finds_another_file_or_is_never_shown_names_nothing() {
    let site = Site::jekyll("")
        .file(".gitignore", "plan/\nnotes.html\nold.html\nlater.md\n")
        .page("index.md", "title: Home", "[a](plan) [b](notes.html) [c](old.html)")
        .page("plan.md", "title: Plan; redirect_from: /old.html", "")
        .page("notes.md", "title: Notes", "{% comment %}[d](later.md){% endcomment %}");
    ["plan/index.md", "notes.html", "old.html", "later.md"]
        .iter()
        .for_each(|path| site.write(path, SECRET));
    assert_eq!(site.build().clean().holding(SECRET), [""; 0]);
}

#[test]
fn the_tags_of_a_page_that_was_named_can_name_another() {
    let built = Site::jekyll("")
        .file(".gitignore", "gen")
        .page("index.md", "title: Home", "[a](gen/a.md)")
        .page("gen/a.md", "title: A; next: b", "[b]({{ page.next }}.md)")
        .page("gen/b.md", "title: B", "[c](c.md) {% if false %}[d](d.md){% endif %}")
        .page("gen/c.md", "title: C", "")
        .page("gen/d.md", "title: D", SECRET)
        .build()
        .clean();
    assert!(built.has("gen/c.html"));
    assert_eq!(built.holding(SECRET), [""; 0]);
}

#[test]
fn a_redirect_or_the_image_for_previews_can_name_a_file() {
    let built = Site::plain()
        .file(".gitignore", "gen")
        .file("trifold.toml", "redirects = { 'paper.html' = 'gen/paper.pdf' }")
        .page("index.md", "image: gen/card.png", "")
        .file("gen/paper.pdf", "")
        .file("gen/card.png", "")
        .build()
        .clean();
    assert!(built.has("gen/paper.pdf") && built.has("gen/card.png"));
}

#[test]
fn sources_that_are_themselves_ignored_are_built() {
    let rules = ["/docs\n*.env\n", "*\n!*/\n!*.md\n"];
    for site in rules.into_iter().flat_map(|rules| everywhere(Site::plain, rules)) {
        let built = site.file("index.md", "").file("prod.env", SECRET).build().clean();
        assert_eq!(built.holding(SECRET), [""; 0]);
    }
}

#[test]
fn what_git_tracks_is_not_ignored() {
    let site = Site::plain().file("index.md", "").file(".gitignore", "*.pdf");
    let site = site.file("a.pdf", "").file("b.pdf", "");
    if site.git("init -q") && site.git("add -f docs/a.pdf") {
        let built = site.build().clean();
        assert!(built.has("a.pdf") && !built.has("b.pdf"));
    }
}

#[cfg(unix)]
#[test]
fn links_and_submodules_have_rules_of_their_own() {
    let site = Site::plain().file("index.md", "").file("sub/.gitignore", "*.key");
    let site = site.file("sub/a.key", SECRET).file("sub/a.txt", "");
    if site.git("init -q") && site.git("init -q docs/sub") {
        write(&site.root().join(".gitignore"), "*.env\nenv/");
        write(&site.root().join("shared/prod.env"), SECRET);
        write(&site.root().join("shared/b.txt"), "");
        site.write("env/a", "");
        for (link, target) in
            [("shared", "../shared"), ("c.txt", "../shared/prod.env"), ("env/out", "../../..")]
        {
            std::os::unix::fs::symlink(target, site.path(link)).unwrap();
        }
        let built = site.build().clean();
        assert!(built.has("sub/a.txt") && built.has("shared/b.txt"));
        assert_eq!(built.holding(SECRET), [""; 0]);
    }
}

#[test]
fn a_hidden_folder_is_read_only_where_git_tracks_it() {
    let extra = "bundle_extra: [{ src: ../.aws/credentials, dest: c }]";
    let sites = [
        Site::plain().file("a.md", "{{#include ../.aws/credentials}}"),
        Site::plain().file("a.md", "![](../.aws/p.png)"),
        Site::jekyll(extra).page("a.md", "title: A", ""),
    ];
    for site in sites {
        write(&site.root().join(".aws/credentials"), SECRET);
        write(&site.root().join(".aws/p.png"), SECRET);
        let has_git = site.git("init -q");
        let site = if has_git { site } else { site.in_repository() };
        assert_eq!(site.build().fails(&["refused", "hidden folder"]).holding(SECRET), [""; 0]);
        site.build_with(|build| build.allow_read(site.root().join(".aws"))).clean();
        if has_git && site.git("add .aws") {
            assert_ne!(site.build().clean().holding(SECRET), [""; 0]);
        }
    }
}

#[test]
fn settings_cannot_publish_a_private_dotfile() {
    for (config, dotfile) in [("source: ..\n", ".env"), ("", "docs/.env")] {
        let site = Site::jekyll(&format!("{config}include: [.env, .htaccess]")).in_repository();
        write(&site.root().join(dotfile), SECRET);
        let built = site.file("index.md", "# A").file(".htaccess", "").build();
        assert!(!built.holding(".htaccess").is_empty());
        assert_eq!(built.fails(&[".env", "refused"]).holding(SECRET), [""; 0]);
    }
}

#[test]
fn well_known_files_are_published() {
    for site in [Site::plain(), Site::jekyll(""), Site::book("", "- [A](index.md)")] {
        let site = site.file("index.md", "# A").file(".well-known/security.txt", "");
        let built = site.file(".well-known/.env", SECRET).build().clean();
        assert!(built.has(".well-known/security.txt") && built.holding(SECRET).is_empty());
    }
}

#[test]
fn a_section_may_be_called_target() {
    let site = Site::plain().file("target/linux.md", "").file("target/release/notes.md", "");
    assert!(site.build().clean().has("target/release/notes.html"));
    let site = site.file("index.md", "").file("target/release/.cargo-lock", "");
    assert!(!site.build().has("target/release/notes.html"), "with Cargo's lock it is output");
}

#[test]
fn links_into_the_repository_hold_no_token_and_lead_to_its_branch() {
    let settings = format!("repository = 'git+https://bob:{SECRET}@github.com/o/r.git#readme'");
    let site = Site::plain().file("index.md", "").file("trifold.toml", settings).in_repository();
    let assert_branch = |branch: &str| {
        let built = site.build().clean();
        let link = format!("\"https://github.com/o/r/edit/{branch}/docs/index.md\"");
        assert!(built.html("index.html").contains(&link), "{branch}");
        assert_eq!(built.holding(SECRET), [""; 0]);
    };
    write(&site.root().join(".git/HEAD"), "ref: refs/heads/release/1\n");
    assert_branch("release/1");
    write(&site.root().join(".git/packed-refs"), "0123 refs/remotes/origin/master\n");
    assert_branch("master");

    // A worktree.
    fs::rename(site.root().join(".git"), site.root().join("common")).unwrap();
    write(&site.root().join(".git"), "gitdir: common/worktrees/a\n");
    write(&site.root().join("common/worktrees/a/commondir"), "../..\n");
    write(&site.root().join("common/refs/remotes/origin/HEAD"), "ref: refs/remotes/origin/dev\n");
    assert_branch("dev");
}

#[test]
fn neither_the_theme_nor_the_title_gives_away_what_is_withheld() {
    let site = Site::plain()
        .file(".gitignore", "*.env\n*.woff\nREADME.md\n")
        .file("trifold.toml", "exclude = ['index.md']")
        .file("index.md", "# Secret plan\n")
        .file("README.md", "# Secret notes\n")
        .file("a.md", "# A\n")
        .file("_theme/assets/prod.env", "Secret")
        .file("_theme/assets/built.woff", "font")
        .file("_theme/styles/_custom.scss", "a { b: url(built.woff) }");
    let built = site.build();
    assert_eq!(built.holding("Secret"), [""; 0]);
    assert!(built.has("assets/trifold/built.woff"));
}

#[test]
fn any_url_in_a_static_file_names_an_ignored_one() {
    let built = Site::plain()
        .file(".gitignore", "*.png\n")
        .file("index.md", "# Home\n")
        .file("demo.html", "<img srcset='a.png 2x'><video poster=b.png><!-- src='c.png' -->")
        .file("a.png", "")
        .file("b.png", "")
        .file("c.png", "")
        .build();
    assert_eq!(["a.png", "b.png", "c.png"].map(|name| built.has(name)), [true, true, false]);
}
