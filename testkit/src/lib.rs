//! What the tests compare the library with. It shares no code with the library.

pub mod model;
pub mod portable_table;
