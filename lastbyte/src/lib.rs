//! Measures what post-quantum TLS 1.3 costs in time to last byte. The product is the `lastbyte`
//! command; this library is its inside, and promises no stable interface.
//!
//! A [`plan`] lists cases, the `lab` samples them with [`tls`] connections into [`results`], and a
//! [`report`] compares them.

#[cfg(target_os = "linux")]
pub mod lab;
pub mod plan;
pub mod report;
pub mod results;
mod text;
pub mod tls;
