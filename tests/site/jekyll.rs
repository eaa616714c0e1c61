//! Tests of jekyll.
