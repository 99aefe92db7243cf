//! The table of cases, for the terminal and the page alike.

use super::format::{UNKNOWN, interval, number, signed, signed_whole};
use super::{Report, by_network, summary::Summary};
use crate::plan::units::show_size;
use itertools::Itertools;
use std::fmt;

pub const HEADINGS: [&str; 12] = [
    "size",
    "set-up",
    "samples",
    "failed",
    "late",
    "p50 ms",
    "p75 ms",
    "p90 ms",
    "+bytes",
    "+ms p50",
    "+% p50",
    "95% interval",
];

pub fn row(summary: &Summary) -> Vec<String> {
    let mut cells = vec![show_size(summary.size_bytes), summary.setup.clone()];
    cells.extend([summary.samples, summary.failed(), summary.disturbed].map(|n| n.to_string()));
    cells.extend(
        summary
            .ttlb_ms
            .each()
            .map(|estimate| number(estimate.value)),
    );
    if let Some(added) = &summary.added {
        cells.extend([
            added.bytes.map_or(UNKNOWN.into(), signed_whole),
            signed(added.ttlb.p50.ms.value, ""),
            signed(added.ttlb.p50.percent.value, "%"),
            interval(added.ttlb.p50.percent),
        ]);
    }
    cells.resize(HEADINGS.len(), String::new());
    cells
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "Time to last byte, and what it adds over {}",
            self.baseline
        )?;
        for cases in by_network(&self.cases) {
            let mut rows = vec![HEADINGS.map(String::from).to_vec()];
            rows.extend(cases.iter().map(row));
            let width = |i: usize| rows.iter().map(|row| row[i].chars().count()).max();
            let widths = (0..HEADINGS.len()).filter_map(width).collect_vec();
            writeln!(f, "\n{}", cases[0].network)?;
            for row in &rows {
                let mut cells = row
                    .iter()
                    .zip(&widths)
                    .enumerate()
                    .map(|(i, (cell, &width))| match i {
                        1 => format!("{cell:<width$}"),
                        _ => format!("{cell:>width$}"),
                    });
                writeln!(f, "  {}", cells.join("  ").trim_end())?;
            }
        }
        Ok(())
    }
}
