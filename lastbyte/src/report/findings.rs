//! The results in plain sentences.

use super::format::{interval, number, signed, signed_whole, whole};
use super::summary::{Added, Summary};
use super::{REMEDY, by_network};
use crate::plan::units::show_size;
use crate::results::Run;
use itertools::Itertools;
use serde::Serialize;

#[derive(Serialize)]
pub struct Finding {
    pub network: String,
    pub setup: String,
    /// How many response sizes were compared with the baseline.
    pub sizes_compared: usize,
    /// The smallest measured size from which the median overhead stays below the threshold.
    pub below_threshold_from_bytes: Option<u64>,
    pub overflows_initial_window: Option<bool>,
    pub text: String,
}

/// One for each set-up on each network.
pub fn findings(summaries: &[Summary], threshold: f64) -> Vec<Finding> {
    let mut findings = Vec::new();
    for on_network in by_network(summaries) {
        for setup in on_network.iter().map(|summary| &summary.setup).unique() {
            let sizes = on_network.iter().filter(|s| &s.setup == setup);
            findings.push(finding(&sizes.collect_vec(), on_network, threshold));
        }
    }
    findings
}

fn finding(sizes: &[&Summary], on_network: &[Summary], threshold: f64) -> Finding {
    let compared = sizes.iter().filter_map(|s| Some((*s, s.added.as_ref()?)));
    let compared = compared.collect_vec();
    let is_below = |(_, added): &&(&Summary, &Added)| {
        let percent = added.ttlb.p50.percent.value;
        percent.is_finite() && percent < threshold
    };
    let below = compared.iter().rev().take_while(is_below).collect_vec();
    let below_from = below.last().map(|(summary, _)| summary.size_bytes);

    let mut sentences = Vec::new();
    if let (Some((_, first)), Some(&(largest, last))) = (compared.first(), compared.last()) {
        sentences.push(cost(first, largest, last));
        let certain = below.iter().all(|b| b.1.ttlb.p50.percent.high < threshold);
        let doubt = if certain {
            ""
        } else {
            ", though more samples are needed to be sure"
        };
        let outlook = match below_from {
            _ if !last.ttlb.p50.percent.value.is_finite() => {
                "Too few connections finished to compare.".into()
            }
            None => format!("The overhead is still {threshold}% or more at that size."),
            Some(_) if below.len() == compared.len() => {
                format!("The overhead is below {threshold}% at every size measured{doubt}.")
            }
            Some(size) => {
                let size = show_size(size);
                format!("The overhead is below {threshold}% from {size} on{doubt}.")
            }
        };
        sentences.extend((largest.size_bytes > 0).then_some(outlook));
        sentences.extend(
            compared
                .iter()
                .find_map(|c| head_start(c.0, c.1, on_network)),
        );
    } else if let Some(largest) = sizes.last() {
        let mut text = format!(
            "Takes {} ms for the handshake",
            number(sizes[0].handshake_ms.p50.value)
        );
        if largest.size_bytes > 0 {
            let (ms, size) = (
                number(largest.ttlb_ms.p50.value),
                show_size(largest.size_bytes),
            );
            text += &format!(" and {ms} ms to the last byte of {size}");
        }
        sentences.push(text + ".");
    }

    let network = &sizes[0].network;
    let window = u64::from(network.initcwnd) * network.segment_bytes();
    let flight = sizes.iter().find_map(|s| s.handshake_bytes_down);
    sentences.extend(flight.map(|flight| {
        let (bytes, room) = (whole(flight), whole(window));
        let needed = flight.div_ceil(network.segment_bytes().max(1));
        match flight > window {
            false => {
                format!("The server's flight of {bytes} bytes fits the initial window of {room}.")
            }
            true => format!(
                "The server's flight of {bytes} bytes overflows the initial window of {room}, so \
                 the rest waits for an acknowledgement; initcwnd {needed} would hold it."
            ),
        }
    }));
    Finding {
        network: network.to_string(),
        setup: sizes[0].setup.clone(),
        sizes_compared: compared.len(),
        below_threshold_from_bytes: below_from,
        overflows_initial_window: flight.map(|flight| flight > window),
        text: sentences.join(" "),
    }
}

fn cost(first: &Added, largest: &Summary, last: &Added) -> String {
    let handshake = first.handshake.p50;
    let mut text = format!(
        "Changes the handshake by {} bytes and {} ({})",
        first.bytes.map_or("?".into(), signed_whole),
        signed(handshake.ms.value, " ms"),
        signed(handshake.percent.value, "%"),
    );
    if largest.size_bytes > 0 {
        let ttlb = last.ttlb.p50;
        text += &format!(
            ", and the time to the last byte of {} by {} ({}",
            show_size(largest.size_bytes),
            signed(ttlb.ms.value, " ms"),
            signed(ttlb.percent.value, "%"),
        );
        if ttlb.percent.low.is_finite() {
            text += &format!(", interval {}", interval(ttlb.percent));
        }
        text += ")";
    }
    text + "."
}

/// Explains a larger handshake that finishes sooner, when the measured windows bear it out.
fn head_start(summary: &Summary, added: &Added, on_network: &[Summary]) -> Option<String> {
    let baseline = on_network
        .iter()
        .find(|s| s.size_bytes == summary.size_bytes)?;
    let (ours, theirs) = summary.server_cwnd.zip(baseline.server_cwnd)?;
    (added.ttlb.p50.ms.high < 0.0 && ours > theirs).then(|| {
        format!(
            "At {} it is faster: its larger flight has opened the congestion window to {ours} \
             segments, against {theirs}, before the response starts.",
            show_size(summary.size_bytes)
        )
    })
}

/// Whatever should temper trust in the figures, each with its remedy.
pub fn warnings(runs: &[Run], summaries: &[Summary]) -> Vec<String> {
    let mut warnings = Vec::new();
    let total = |count: fn(&Summary) -> usize| summaries.iter().map(count).sum::<usize>();
    let timeouts = total(|s| s.timeouts);
    if timeouts > 0 {
        warnings.push(format!(
            "{timeouts} of {} samples timed out, and count as slower than all others. If that \
             hides a percentile, raise --timeout.",
            total(|s| s.samples)
        ));
    }
    let failures = summaries.iter().flat_map(|summary| &summary.failures);
    for (cause, counts) in failures.into_group_map().into_iter().sorted() {
        let count: usize = counts.into_iter().sum();
        warnings.push(format!(
            "{count} samples failed and are in no percentile: {cause}."
        ));
    }
    let disturbed = summaries.iter().filter(|s| s.disturbed * 10 > s.samples);
    if let count @ 1.. = disturbed.count() {
        warnings.push(format!(
            "In {count} of {} cases the machine delayed more than a tenth of the samples by over \
             2%, so times there may be too long. {REMEDY}",
            summaries.len()
        ));
    }
    for run in runs {
        let cases = run.manifest.plan.cases.iter();
        let planned: usize = cases.map(|c| run.manifest.shard.samples(c).count()).sum();
        let taken: usize = run.samples.iter().map(Vec::len).sum();
        if taken < planned {
            let folder = run.folder.display();
            warnings.push(format!(
                "{folder} has {taken} of its {planned} samples. Repeat its command to finish it."
            ));
        }
    }
    warnings.extend(merge_warnings(runs));
    warnings
}

fn merge_warnings(runs: &[Run]) -> Vec<String> {
    let mut warnings = Vec::new();
    let plans = runs.iter().map(|run| &run.manifest);
    let plans = plans.into_group_map_by(|m| (m.plan.fingerprint(), m.shard.count));
    for ((_, count), manifests) in plans.into_iter().sorted_by_key(|(key, _)| *key) {
        let found = manifests.iter().map(|m| m.shard.index).unique().count();
        if found < count as usize {
            warnings.push(format!(
                "This has {found} of {count} shards. Give all their folders to `lastbyte report`."
            ));
        }
    }
    let mut draws = runs.iter().flat_map(|run| {
        let plan = &run.manifest.plan;
        let random = plan.cases.iter().zip(&run.samples);
        let random = random.filter(|(case, _)| case.network.is_random());
        random.flat_map(|(case, samples)| {
            samples
                .iter()
                .map(|s| case.sample_seed(plan.seed, s.sample))
        })
    });
    if runs.len() > 1 && !draws.all_unique() {
        warnings.push(
            "Some runs share a seed, and so their losses and delays: intervals may be too narrow. \
             Give each run its own --seed."
                .into(),
        );
    }
    warnings
}
