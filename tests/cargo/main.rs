//! trifold in other people's packages, each a real one that the real Cargo builds.

#![allow(clippy::disallowed_methods, reason = "tests lay out their own input")]

mod api;
mod examples;
mod harness;
mod messages;
mod neighbour;
mod rebuilds;
