//! Tells whether a site's own Sass makes it dark, so that it opens in the scheme it was made for.

/// Whether Sass makes the page dark, as far as that can be told without running it.
pub fn is_dark(sass: &str) -> bool {
    let value_of = |name: &str| {
        let mut values = sass.lines().rev().filter_map(|line| {
            line.trim().strip_prefix(name)?.trim_start().strip_prefix(':')?.split([';', '!']).next()
        });
        values.next().map(str::trim)
    };
    // A scheme often names its colours first, and assigns those names.
    let steps = std::iter::successors(value_of("$body-background-color"), |name| {
        name.starts_with('$').then(|| value_of(name)).flatten()
    });
    let imports_dark = |line: &str| {
        line.starts_with("@import") && line.split(['"', '\'', '/', '.']).any(|name| name == "dark")
    };
    steps.take(8).last().and_then(is_dark_colour).unwrap_or_else(|| {
        value_of("$color-scheme") == Some("dark") || sass.lines().any(imports_dark)
    })
}

fn is_dark_colour(colour: &str) -> Option<bool> {
    let channels: Vec<u8> = match (colour.strip_prefix('#'), colour.split_once('(')) {
        (Some(hex), _) => {
            let step = if hex.len() < 6 { 1 } else { 2 };
            hex.chars().step_by(step).filter_map(|c| Some(c.to_digit(16)? as u8 * 17)).collect()
        }
        (_, Some(("rgb" | "rgba", rest))) => {
            rest.split([',', ' ', ')']).filter_map(|number| number.parse::<u8>().ok()).collect()
        }
        _ if colour == "black" || colour.starts_with("$grey-dk") => return Some(true),
        _ if colour.ends_with("white") || colour.starts_with("$grey-lt") => return Some(false),
        _ => return None,
    };
    Some(channels.first_chunk::<3>()?.iter().map(|&channel| u32::from(channel)).sum::<u32>() < 384)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_background_decides() {
        for (sass, expected) in [
            ("$link-color: #000;", false),
            ("$body-background-color: #1e1e2e !default;", true),
            ("$ink: rgb(20, 20, 30);\n$body-background-color : $ink;", true),
            ("$body-background-color: $grey-dk-300;", true),
            ("@import './color_schemes/dark';", true),
            ("@import './color_schemes/dark';\n$body-background-color: #fed;", false),
            ("$a: $a;\n$body-background-color: $a;", false),
        ] {
            assert_eq!(is_dark(sass), expected, "{sass}");
        }
    }
}
