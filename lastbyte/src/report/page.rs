//! The report as one HTML page, with no script and nothing to fetch.

use super::findings::Finding;
use super::format::{interval, number, signed};
use super::stats::{Estimate, PERCENTILES};
use super::{Report, by_network, summary::Summary, table};
use crate::plan::{name_of, units::show_size};
use maud::{DOCTYPE, Markup, PreEscaped, html};

pub fn render(report: &Report) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy"
                    content="default-src 'none'; style-src 'unsafe-inline'";
                title { (report.title) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                h1 { (report.title) }
                (findings(report))
                h2 { "Figures" }
                @for figure in &report.figures {
                    h3 { (figure.title) }
                    // plotters has escaped the text inside.
                    figure { (PreEscaped(&figure.svg)) figcaption { (figure.caption) } }
                }
                h2 { "All cases" }
                @for cases in by_network(&report.cases) { (tables(cases)) }
                (method(report))
            }
        }
    };
    page.into_string()
}

/// Networks with a comparison over sizes say the most, so any others are folded away.
fn findings(report: &Report) -> Markup {
    let networks = report.findings.chunk_by(|a, b| a.network == b.network);
    let (main, others): (Vec<_>, Vec<_>) =
        networks.partition(|findings| findings.iter().any(|f| f.sizes_compared > 1));
    let list = |networks: &[&[Finding]]| {
        html! {
            @for findings in networks {
                h3 { (findings[0].network) }
                ul { @for finding in *findings { li { b { (finding.setup) } ": " (finding.text) } } }
            }
        }
    };
    html! {
        p { "Each set-up is compared with " b { (report.baseline) } " at the median." }
        @for warning in &report.warnings { p.warning { (warning) } }
        (list(&main))
        @if main.is_empty() {
            (list(&others))
        } @else if !others.is_empty() {
            details { summary { "Other networks: " (others.len()) } (list(&others)) }
        }
    }
}

fn tables(cases: &[Summary]) -> Markup {
    let cell = |text: String, estimate: Estimate| html! { td { (text) " " small { "(" (interval(estimate)) ")" } } };
    html! {
        h3 { (cases[0].network) }
        .scroll { table {
            tr { @for heading in table::HEADINGS { th { (heading) } } }
            @for case in cases { tr { @for text in table::row(case) { td { (text) } } } }
        } }
        details {
            summary { "Every percentile with its interval" }
            .scroll { table {
                tr { @for heading in ["size", "set-up", "", "ms", "added ms", "added %"] { th { (heading) } } }
                @for case in cases { @for (i, time) in case.ttlb_ms.each().into_iter().enumerate() {
                    tr {
                        td { (show_size(case.size_bytes)) } td { (case.setup) } td { "p" (PERCENTILES[i]) }
                        (cell(number(time.value), *time))
                        @if let Some(added) = case.added.as_ref().map(|added| added.ttlb.each()[i]) {
                            (cell(signed(added.ms.value, ""), added.ms))
                            (cell(signed(added.percent.value, "%"), added.percent))
                        }
                    }
                } }
            } }
        }
    }
}

fn method(report: &Report) -> Markup {
    html! {
        h2 { "Method" }
        p {
            "Each sample is a new TLS 1.3 connection over kernel TCP and an emulated link. The \
             clock starts before connect(), and stops at the last byte of the response, or at the \
             end of the handshake for size 0. Percentiles are by nearest rank; whiskers and \
             intervals are 95% bootstrap intervals. A dash is a figure that time-outs or too few \
             samples hide. Late samples, which the machine delayed by over 2%, are kept."
        }
        .scroll { table.words {
            tr { th { "set-up" } th { "key exchange" } th { "certificates" } }
            @for setup in &report.setups {
                tr { td { (setup.name) } td { (name_of(&setup.kex)) } td { (setup.cert) } }
            }
        } }
        @if let Some(server) = &report.server { p { "Server: " code { (server.command) } } }
        ul { @for run in &report.runs { @for environment in &run.environments {
            li {
                (run.folder) ": " (name_of(&run.engine)) " link, seed " (run.seed) ", shard "
                (run.shard) ". " (environment)
            }
        } } }
    }
}
