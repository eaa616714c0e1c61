//! Derives links into a repository from the address of its front page.

use super::Settings;
use crate::base::url;

/// Fills in the edit link and the browsing URL, for pages in `folder` of the repository's `branch`.
///
/// Hosts differ in their paths, so an unknown one gets neither.
pub fn link(settings: &mut Settings, branch: &str, folder: &str) {
    let Some(repository) = &settings.repository else { return };
    // A member of a workspace often gives the address of its own folder.
    let home = ["/-/", "/tree/", "/src/branch/"]
        .iter()
        .fold(repository.as_str(), |home, deeper| home.split(deeper).next().unwrap_or(home));
    let home = home.trim_end_matches('/').trim_end_matches(".git");
    let (edit, view) = match home.split('/').nth(2).unwrap_or_default() {
        "github.com" | "www.github.com" => ("edit", "blob"),
        "codeberg.org" => ("_edit", "src/branch"),
        host if host.starts_with("gitlab.") => ("-/edit", "-/blob"),
        _ => return,
    };
    let folder = url::encode(&format!("{branch}/{folder}")).trim_end_matches('/').to_owned();
    settings.browse_url.get_or_insert(format!("{home}/{view}/{folder}/"));
    settings.edit_url.get_or_insert(format!("{home}/{edit}/{folder}/{{path}}"));
}
