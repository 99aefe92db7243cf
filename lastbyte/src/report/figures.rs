//! Chooses the figures of a report, and the numbers that each one draws.

use super::stats::{Increase, Times};
use super::summary::{Percentiles, Summary};
use super::{by_network, charts};
use crate::plan::units::{show_rate, show_size};
use crate::plan::{Chart, network::Network, setup::Setup};
use crate::results::Run;
use anyhow::Result;
use itertools::Itertools;
use serde::Serialize;
use std::collections::HashSet;

/// Beyond this many networks, a plan must name the figures that it wants.
const MOST_NETWORKS_DRAWN: usize = 16;

#[derive(Serialize)]
pub struct Figure {
    pub title: String,
    pub chart: Chart,
    pub caption: String,
    /// Only for a handshake chart; the numbers of the others are those of their cases.
    pub pooled: Vec<Pooled>,
    #[serde(skip)]
    pub svg: String,
}

#[derive(Serialize)]
pub struct Pooled {
    pub setup: String,
    pub handshake: Percentiles<Increase>,
}

/// The figures that the plans name, then the usual ones for runs whose plans name none.
pub fn figures(runs: &[Run], setups: &[Setup], summaries: &[Summary]) -> Result<Vec<Figure>> {
    let mut figures = Vec::new();
    let plans = || runs.iter().map(|run| &run.manifest.plan);
    let named = plans().flat_map(|plan| plan.figures.iter().map(move |figure| (plan, figure)));
    for (plan, figure) in named.unique_by(|(_, figure)| &figure.title) {
        let cases = figure.cases.iter().filter_map(|&i| plan.cases.get(i));
        let cases: HashSet<_> = cases
            .map(|c| (&c.setup, &c.network, c.size_bytes))
            .collect();
        let is_drawn = |s: &&Summary| cases.contains(&(&s.setup, &s.network, s.size_bytes));
        let drawn = summaries.iter().filter(is_drawn).collect_vec();
        figures.extend(draw(figure.chart, &figure.title, setups, &drawn)?);
    }

    let unnamed = plans().filter(|plan| plan.figures.is_empty());
    let networks: HashSet<_> = unnamed.flat_map(|p| &p.cases).map(|c| &c.network).collect();
    let usual = by_network(summaries).filter(|cases| networks.contains(&cases[0].network));
    let usual = usual.take(MOST_NETWORKS_DRAWN).collect_vec();
    let smallest = usual
        .iter()
        .flat_map(|cases| cases.iter().filter(|s| s.size_bytes == cases[0].size_bytes));
    let smallest = smallest.collect_vec();
    for rate in smallest.iter().map(|s| s.network.down_bps).unique() {
        let at_rate = smallest
            .iter()
            .copied()
            .filter(|s| s.network.down_bps == rate);
        let title = format!("Handshake time at {}", show_rate(rate));
        figures.extend(draw(
            Chart::Handshake,
            &title,
            setups,
            &at_rate.collect_vec(),
        )?);
    }
    for cases in usual {
        let all = cases.iter().collect_vec();
        let largest = all.iter().copied().max_set_by_key(|s| s.size_bytes);
        figures.extend(draw(
            Chart::Increase,
            "Time to last byte by response size",
            setups,
            &all,
        )?);
        figures.extend(draw(Chart::Cdf, "The spread of times", setups, &largest)?);
    }
    Ok(figures)
}

fn draw(chart: Chart, title: &str, setups: &[Setup], cases: &[&Summary]) -> Result<Vec<Figure>> {
    let figure = |caption, pooled, svg| Figure {
        title: title.into(),
        chart,
        caption,
        pooled,
        svg,
    };
    let colour = |name: &str| setups.iter().position(|s| s.name == name).unwrap_or(0);
    let baseline = &setups[0].name;
    let mut figures = Vec::new();
    match chart {
        Chart::Handshake => {
            let pooled = pool(setups, cases);
            if !pooled.is_empty() {
                let bars = pooled
                    .iter()
                    .map(|p| (&*p.setup, colour(&p.setup), p.handshake));
                let svg = charts::handshake(&bars.collect_vec())?;
                let networks = cases.iter().map(|s| &s.network).unique().collect_vec();
                let caption = format!("Increase over {baseline}. {}.", pooled_over(&networks));
                figures.push(figure(caption, pooled, svg));
            }
        }
        Chart::Increase => {
            for cases in cases.chunk_by(|a, b| a.network == b.network) {
                let compared = cases.iter().copied().filter(|s| s.added.is_some());
                let compared = compared.collect_vec();
                if !compared.is_empty() {
                    let caption = format!("Increase over {baseline}. {}.", cases[0].network);
                    figures.push(figure(
                        caption,
                        Vec::new(),
                        charts::increase(&compared, colour)?,
                    ));
                }
            }
        }
        Chart::Cdf if cases.is_empty() => {}
        Chart::Cdf => {
            let parts = |s: &Summary| {
                [
                    s.setup.clone(),
                    show_size(s.size_bytes),
                    s.network.to_string(),
                ]
            };
            let shared = [0, 1, 2].map(|i| cases.iter().map(|s| parts(s)[i].clone()).all_equal());
            // What all the curves share goes in the caption, and the rest in the legend.
            let describe = |summary: &Summary, in_caption: bool| {
                let parts = parts(summary).into_iter().zip(shared);
                parts.filter(|p| p.1 == in_caption).map(|p| p.0).join("; ")
            };
            let curves = cases.iter().enumerate().map(|(i, s)| {
                let colour = if shared[1] && shared[2] {
                    colour(&s.setup)
                } else {
                    i
                };
                (describe(s, false), colour, &s.last_bytes)
            });
            let svg = charts::cdf(&curves.collect_vec())?;
            figures.push(figure(describe(cases[0], true) + ".", Vec::new(), svg));
        }
    }
    Ok(figures)
}

/// Names each condition once, as in "1 Mbit/s, RTT 35 ms, RTT 200 ms, no loss".
fn pooled_over(networks: &[&Network]) -> String {
    let names = networks.iter().map(ToString::to_string).collect_vec();
    if let [only] = &names[..] {
        return only.clone();
    }
    let parts = names.iter().flat_map(|name| name.split(", ").enumerate());
    let parts = parts
        .sorted_by_key(|(place, _)| *place)
        .map(|(_, part)| part);
    let conditions = parts.unique().join(", ");
    format!(
        "Pooled in equal parts over {} networks: {conditions}",
        names.len()
    )
}

/// Pools each set-up, and the baseline, over the cases that the two have in common.
fn pool(setups: &[Setup], cases: &[&Summary]) -> Vec<Pooled> {
    let of = |name| cases.iter().filter(move |s: &&&Summary| s.setup == name);
    let pooled = setups[1..].iter().filter_map(|setup| {
        let pairs = of(&*setup.name).filter_map(|ours| {
            let same =
                |s: &&&Summary| (&s.network, s.size_bytes) == (&ours.network, ours.size_bytes);
            Some([
                &ours.handshakes,
                &of(&*setups[0].name).find(same)?.handshakes,
            ])
        });
        let pairs = pairs.filter(|pair| pair.iter().all(|times| !times.sorted().is_empty()));
        let pairs = pairs.collect_vec();
        let share = pairs.iter().flatten().map(|t| t.sorted().len()).min()?;
        // Evenly spaced ranks keep each case's distribution, and give all the same weight.
        let [ours, theirs]: [Times; 2] = [0, 1].map(|side| {
            let cases = pairs.iter().map(|pair| pair[side].sorted());
            let thinned =
                cases.flat_map(|t| (0..share).map(|i| t[(2 * i + 1) * t.len() / (2 * share)]));
            thinned.collect()
        });
        Some(Pooled {
            setup: setup.name.clone(),
            handshake: Percentiles::of(|p| ours.increase_over(&theirs, p)),
        })
    });
    pooled.collect()
}
