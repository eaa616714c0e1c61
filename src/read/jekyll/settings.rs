//! Turns the theme's part of `_config.yml`, and the files that customise it, into [`Settings`].

use std::path::PathBuf;

use super::config::Config;
use super::includes::FOOTER;
use super::scheme;
use crate::base::diagnostic::Diagnostic;
use crate::base::value::Value;
use crate::base::words::Words;
use crate::base::{escape, url};
use crate::disk::input::Input;
use crate::project::settings::{Callout, ColorScheme, HeaderLink, Settings};

/// What the site's own files do to its look.
pub struct Customs {
    sass: Vec<PathBuf>,
    /// Whether its own colours are dark.
    is_dark: bool,
    has_own_footer: bool,
    favicon: Option<String>,
}

impl Customs {
    pub fn find(config: &Config, input: &Input, faults: &mut Vec<Diagnostic>) -> Self {
        let sass_folder = config.sass_folder();
        let find = |folder: &str, name: &str| {
            let names = [format!("{name}.scss"), format!("_{name}.scss"), format!("{name}.sass")];
            names
                .iter()
                .map(|name| sass_folder.join(folder).join(name))
                .find(|file| input.is_file(file))
        };
        let name = scheme_name(config).unwrap_or("light");
        let scheme = find("color_schemes", name);
        if scheme.is_none() && !["light", "dark", "auto"].contains(&name) {
            let fault = Diagnostic::warning(format!("there is no colour scheme `{name}`"));
            let hint = format!("use `light` or `dark`, or add `_sass/color_schemes/{name}.scss`");
            faults.push(fault.at(config.locate("color_scheme")).hint(hint));
        }
        let sass = [find("custom", "setup"), scheme, find("custom", "custom")];
        let sass: Vec<_> = sass.into_iter().flatten().collect();
        let texts: Vec<_> = sass.iter().filter_map(|file| input.text(file).ok()).collect();
        let mut icons = ["favicon.ico", "favicon.png"].into_iter().map(String::from);
        Self {
            is_dark: scheme::is_dark(&texts.join("\n")),
            sass,
            has_own_footer: input.is_file(&config.includes_folder().join(FOOTER)),
            favicon: config
                .text("favicon_ico")
                .or_else(|| icons.find(|name| input.is_file(&config.folder.join(name)))),
        }
    }
}

/// The theme's own sample settings say `nil` for none.
fn scheme_name(config: &Config) -> Option<&str> {
    config.get("color_scheme").as_str().filter(|name| !["", "nil", "default"].contains(name))
}

/// Lays the site's settings over `settings`.
pub fn apply(config: &Config, customs: &Customs, settings: &mut Settings) {
    describe(config, settings);
    style(config, customs, settings);
    link(config, settings);
    settings.search &= !config.is_off("search_enabled");
    settings.offline &= !config.is_off("also_build_offline");
    settings.book &= !config.is_off("also_build_pdf");
    settings.offline_exclude.extend(config.get("offline_exclude").texts());
}

fn describe(config: &Config, settings: &mut Settings) {
    if let Some(title) = config.text("title").or_else(|| config.text("name")) {
        settings.title = title;
    }
    if let Some(language) = config.text("lang").or_else(|| config.text("locale")) {
        settings.language = language.replace('_', "-");
    }
    let summary = || config.get("llms_txt").get("summary").to_text();
    let description = config.text("description").or_else(summary).map(|text| text.trim().into());
    settings.description = description.or(settings.description.take());
    let name = |author: &Value| author.to_text().or_else(|| author.get("name").to_text());
    let authors: Vec<_> = config.get("author").items().iter().filter_map(name).collect();
    if !authors.is_empty() {
        settings.authors = authors;
    }
    (settings.url, settings.baseurl) = config.address();
}

fn style(config: &Config, customs: &Customs, settings: &mut Settings) {
    if let Some(logo) = config.get("logo").as_str().filter(|logo| !logo.is_empty()) {
        settings.logo = Some(site_url(config, logo));
        settings.logo_with_title = config.is_on("logo_with_title");
    }
    settings.favicon = customs.favicon.as_ref().map(|icon| site_url(config, icon));
    settings.color_scheme = match scheme_name(config) {
        Some("dark") => ColorScheme::Dark,
        _ if customs.is_dark => ColorScheme::Dark,
        // The site's own Sass was written for one background.
        None | Some("auto") if customs.sass.is_empty() => ColorScheme::Auto,
        _ => ColorScheme::Light,
    };
    settings.sass.clone_from(&customs.sass);
    let load_paths = config.get("sass").get("load_paths").items().iter();
    let others = load_paths.map(|path| config.subfolder(path, "_sass"));
    settings.sass_folders = [config.sass_folder()].into_iter().chain(others).collect();
    let callout = |(name, options): (&str, &Value)| Callout {
        name: name.into(),
        title: options.get("title").to_text(),
        color: options.get("color").to_text().unwrap_or_else(|| "grey-dk".into()),
    };
    settings.callouts = config.get("callouts").entries().map(callout).collect();
    settings.head = analytics(config);
    if !customs.has_own_footer {
        settings.footer = config.get("footer_content").as_str().map(String::from);
    }
    if config.is_on("back_to_top") {
        settings.back_to_top = Some(config.text("back_to_top_text").unwrap_or_default());
    }
}

fn link(config: &Config, settings: &mut Settings) {
    let link = |(title, urls): (&str, &Value)| {
        let url = site_url(config, urls.items().first()?.as_str()?);
        Some(HeaderLink { title: title.into(), url, new_tab: config.is_on("aux_links_new_tab") })
    };
    settings.links = config.get("aux_links").entries().filter_map(link).collect();
    let words = Words::new(&settings.language, &[]);
    settings.links.extend(link((words.get("read_offline"), config.get("read_offline_link"))));

    if let (Some(repository), Some(branch)) =
        (config.text("gh_edit_repository"), config.text("gh_edit_branch"))
    {
        let source = config.text("gh_edit_source").unwrap_or_default();
        let folder = url::join("", &format!("{branch}/{source}/")).unwrap_or_default();
        let view = |mode: &str| format!("{}/{mode}/{folder}", repository.trim_end_matches('/'));
        settings.browse_url = Some(view("blob"));
        if config.is_on("gh_edit_link") {
            let mode = config.text("gh_edit_view_mode");
            settings.edit_url = Some(view(mode.as_deref().unwrap_or("tree")) + "{path}");
            settings.edit_text = config.text("gh_edit_link_text");
        }
    }
    if config.is_off("gh_edit_link") {
        settings.edit_url = None;
    }
}

/// A URL in the settings as a full one, or as a path from the root of the site.
pub fn site_url(config: &Config, written: &str) -> String {
    let written = written.trim();
    if url::is_external(written) {
        return written.into();
    }
    let (_, base) = config.address();
    let path = written.strip_prefix(&base).filter(|rest| rest.starts_with('/')).unwrap_or(written);
    path.trim_start_matches("./").trim_start_matches('/').into()
}

/// Google's tag for the ids in `ga_tracking`. It stays silent in a page that is opened from disk.
fn analytics(config: &Config) -> Option<String> {
    let ids = config.get("ga_tracking").as_str()?.split(',').map(str::trim);
    let ids: Vec<_> = ids.filter(|id| !id.is_empty()).collect();
    let source =
        format!("https://www.googletagmanager.com/gtag/js?id={}", url::encode(ids.first()?));
    let (source, ids) = (escape::script_json(&source), escape::script_json(&ids));
    let anonymize = config.is_on("ga_tracking_anonymize_ip");
    Some(format!(
        "<script>window.dataLayer = window.dataLayer || [];\n\
         function gtag() {{ dataLayer.push(arguments); }}\n\
         if (location.protocol !== \"file:\") {{\n\
         gtag(\"js\", new Date());\n\
         for (const id of {ids}) gtag(\"config\", id, {{ anonymize_ip: {anonymize} }});\n\
         document.head.append(Object.assign(document.createElement(\"script\"), {{ src: {source} }}));\n\
         }}</script>"
    ))
}
