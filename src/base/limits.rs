//! The bounds on input. Each is far above real use, and passing one is an error, not a crash.
//!
//! The manual's page of guarantees states them.

/// The bytes of one text file, and of one page after its includes and Liquid are expanded.
pub const TEXT_BYTES: usize = 16 << 20;

/// How many line breaks and characters of markup, such as `|` and `*`, one page may have. Each may
/// become an element, which takes a few hundred bytes.
pub const MARKS: usize = 1_000_000;

/// How many `>` may open one line of a long page.
pub const QUOTES: usize = 1000;

/// How deep elements, Liquid blocks, data, folders and the sidebar may nest.
pub const NESTING: usize = 100;

/// How deep includes may nest.
pub const INCLUDE_DEPTH: usize = 32;

/// How many `{{#include}}` directives one page may expand, nested ones included.
pub const INCLUDES: usize = 10_000;

/// The bytes that one page's includes may read. Each reads a whole file, however little it takes.
pub const INCLUDE_READS: usize = 1 << 30;

/// How many tags, turns of a loop and the like the Liquid of one page may take.
pub const LIQUID_STEPS: usize = 2_000_000;

/// How many instructions one run of a template may take. Each 64 bytes that it makes count as one.
pub const TEMPLATE_STEPS: u64 = 5_000_000;

/// How many calls and turns of loops one stylesheet may take.
pub const SASS_STEPS: usize = 1_000_000;

/// How long one stylesheet may take in the command.
#[cfg(feature = "cli")]
pub const SASS_SECONDS: u64 = 10;

/// The same in the library, which a build script runs unoptimised.
pub const SASS_LIBRARY_SECONDS: u64 = 30;

/// The memory of the process in which the command compiles a stylesheet.
#[cfg(all(feature = "cli", unix))]
pub const SASS_BYTES: u64 = 512 << 20;

/// How many cells one CSV file may have.
pub const CELLS: usize = 2_000_000;

/// The bytes of a CSV file's column names, counted once for each row, since each has a copy.
pub const COLUMN_NAME_BYTES: u64 = 256 << 20;

/// How many values one YAML file may hold once its aliases are expanded.
pub const YAML_NODES: usize = 1_000_000;

/// The bytes that one variable of a site's grammar may expand to, and how many contexts one of its
/// contexts may include.
pub const GRAMMAR_PART: usize = 100_000;
