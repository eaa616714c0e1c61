//! The `highlight` module.
