//! Reads a site's `timezone`, in which the dates of its posts become their URLs.

use super::config::Config;
use crate::base::diagnostic::Diagnostic;
use crate::expand::liquid::Zone;

/// The zone that the site names, if it names one that exists.
pub fn of(config: &Config, faults: &mut Vec<Diagnostic>) -> Option<Zone> {
    let name = config.text("timezone")?;
    let zone = Zone::named(name.trim());
    if zone.is_none() {
        faults.push(
            Diagnostic::warning(format!("there is no time zone `{name}`"))
                .at(config.locate("timezone"))
                .hint("give a name from the IANA database, such as `Asia/Tokyo`")
                .suggest(&name, Zone::names()),
        );
    }
    zone
}
