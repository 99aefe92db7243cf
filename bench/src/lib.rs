//! The libraries under comparison, behind one interface.

pub mod peers;
pub mod workload;
