//! Decides which file answers a URL, as GitHub Pages does. No answer lies outside the tree.

use std::path::{Path, PathBuf};

use crate::base::url;
use crate::disk::input::real_path;

/// What a URL leads to.
#[derive(Debug, PartialEq)]
pub enum Answer {
    File(PathBuf),
    /// Another URL on this host.
    Redirect(String),
    Missing,
}

/// Looks up `request` in the real folder `tree`, which is served under the path `base`.
pub fn look_up(tree: &Path, base: &str, request: &str) -> Answer {
    let parts = url::split(request);
    let to_folder = |path: &str| Answer::Redirect(format!("{}/{}", url::encode(path), parts.query));
    let decoded = url::decode(parts.path);
    let Some(path) = url::join("", &url::composed(&decoded)) else { return Answer::Missing };
    let path = format!("/{path}");
    let inner = match path.strip_prefix(base).and_then(|inner| inner.strip_prefix('/')) {
        Some(inner) => inner,
        None if path == "/" || path == base => return to_folder(base),
        None => return Answer::Missing,
    };
    if inner.is_empty() || inner.ends_with('/') {
        return file(tree, &format!("{inner}index.html")).map_or(Answer::Missing, Answer::File);
    }
    match file(tree, inner).or_else(|| file(tree, &format!("{inner}.html"))) {
        Some(file) => Answer::File(file),
        None if file(tree, &format!("{inner}/index.html")).is_some() => to_folder(&path),
        None => Answer::Missing,
    }
}

/// The file at `path`, if it is in `tree` once links and Windows' separators have had their say.
pub fn file(tree: &Path, path: &str) -> Option<PathBuf> {
    let file = Some(tree.join(path)).filter(|file| !path.contains('\\') && file.is_file())?;
    real_path(&file).starts_with(tree).then_some(file)
}

/// The `Content-Type` of a file.
pub fn media_type(file: &Path) -> &'static str {
    let extension = file.extension().unwrap_or_default().to_ascii_lowercase();
    match extension.to_str().unwrap_or_default() {
        "html" | "htm" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "js" | "mjs" => "text/javascript; charset=utf-8",
        "txt" | "md" | "rs" | "toml" | "yml" | "yaml" => "text/plain; charset=utf-8",
        "csv" => "text/csv; charset=utf-8",
        "json" | "map" => "application/json",
        "webmanifest" => "application/manifest+json",
        "xml" => "application/xml",
        "xhtml" => "application/xhtml+xml",
        "pdf" => "application/pdf",
        "wasm" => "application/wasm",
        "svg" => "image/svg+xml",
        "png" => "image/png",
        "jpg" | "jpeg" => "image/jpeg",
        "gif" => "image/gif",
        "webp" => "image/webp",
        "avif" => "image/avif",
        "ico" => "image/x-icon",
        "woff" => "font/woff",
        "woff2" => "font/woff2",
        "ttf" => "font/ttf",
        "otf" => "font/otf",
        "mp3" => "audio/mpeg",
        "ogg" => "audio/ogg",
        "wav" => "audio/wav",
        "mp4" => "video/mp4",
        "webm" => "video/webm",
        _ => "application/octet-stream",
    }
}
