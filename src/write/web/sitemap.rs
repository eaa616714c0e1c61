//! Writes a site's addresses in the format of sitemaps.org.

use crate::base::escape;
use crate::base::value::Value;
use crate::expand::liquid::Moment;

/// The file that crawlers are pointed to.
pub const SITEMAP: &str = "sitemap.xml";

/// The protocol allows one file 50,000 addresses and 50 MiB.
const MOST_ENTRIES: usize = 50_000;
const MOST_BYTES: usize = 50_000_000;

/// One page.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    /// With its origin.
    pub url: String,
    /// As `2031-03-04`.
    pub modified: Option<String>,
}

/// The day on which front matter says that its page last changed.
pub fn modified(front_matter: &Value) -> Option<String> {
    let keys = ["last_modified_at", "last_modified_date", "date"];
    // A number would be taken for a Unix time.
    let mut written = keys.iter().map(|key| front_matter.get(key)).filter(|v| v.as_str().is_some());
    let moment = written.find_map(Moment::parse).filter(|moment| !moment.is_future())?;
    Some(moment.format("%F"))
}

/// The files by their paths: one sitemap, or several and an index of them.
///
/// `address` gives the full URL of a path in the site.
pub fn files(mut entries: Vec<Entry>, address: impl Fn(&str) -> String) -> Vec<(String, String)> {
    entries.sort_unstable();
    let (mut full, mut open, mut count) = (Vec::new(), String::new(), 0);
    for Entry { url, modified } in entries {
        let modified = modified.map(|day| format!("<lastmod>{day}</lastmod>")).unwrap_or_default();
        let line = format!("<url><loc>{}</loc>{modified}</url>\n", escape::html(&url));
        if count == MOST_ENTRIES || open.len() + line.len() > MOST_BYTES {
            full.push(std::mem::take(&mut open));
            count = 0;
        }
        open.push_str(&line);
        count += 1;
    }
    if full.is_empty() {
        return vec![(SITEMAP.into(), document("urlset", &open))];
    }
    let parts = full.iter().chain([&open]).zip(1..);
    let mut files: Vec<_> =
        parts.map(|(lines, n)| (format!("sitemap-{n}.xml"), document("urlset", lines))).collect();
    let line = |(path, _): &(String, String)| {
        format!("<sitemap><loc>{}</loc></sitemap>\n", escape::html(&address(path)))
    };
    let index = document("sitemapindex", &files.iter().map(line).collect::<String>());
    files.push((SITEMAP.into(), index));
    files
}

fn document(root: &str, lines: &str) -> String {
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\
         <{root} xmlns=\"http://www.sitemaps.org/schemas/sitemap/0.9\">\n{lines}</{root}>\n"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_site_gets_an_index_of_sitemaps() {
        let address = |path: &str| format!("https://example.org/{path}");
        let counts = |pages: usize| {
            let entry = |page: usize| Entry { url: address(&page.to_string()), modified: None };
            let files = files((0..pages).map(entry).collect(), address);
            let count = |(path, xml): &(String, String)| {
                format!(
                    "{path} {} {}",
                    xml.matches("<url>").count(),
                    xml.matches("/sitemap-").count()
                )
            };
            files.iter().map(count).collect::<Vec<_>>()
        };
        assert_eq!(counts(50_000), ["sitemap.xml 50000 0"]);
        let expected = ["sitemap-1.xml 50000 0", "sitemap-2.xml 200 0", "sitemap.xml 0 2"];
        assert_eq!(counts(50_200), expected);
    }
}
