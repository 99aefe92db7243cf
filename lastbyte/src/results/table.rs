//! Reads and writes `samples.csv`, which may have been cut off or saved by a spreadsheet.

use super::{Sample, Status};
use anyhow::{Context, Result, bail, ensure};
use csv::StringRecord;

pub fn encode(samples: &[Sample], with_header: bool) -> Result<Vec<u8>> {
    let mut builder = csv::WriterBuilder::new();
    let mut writer = builder.has_headers(with_header).from_writer(Vec::new());
    for sample in samples {
        writer.serialize(sample)?;
    }
    Ok(writer.into_inner()?)
}

/// Leaves out a last row that a crash cut short.
pub fn decode(text: &str) -> Result<Vec<Sample>> {
    // A power cut can leave zeros where the last rows were to go.
    let text = text.trim_end_matches('\0');
    let is_header = |line: &&str| line.to_lowercase().contains("ttlb_ms");
    let Some((skipped, header)) = text.lines().enumerate().find(|(_, line)| is_header(line)) else {
        ensure!(!text.trim().contains('\n'), "it has no ttlb_ms column");
        return Ok(Vec::new());
    };
    let delimiter = [b';', b'\t', b'|']
        .into_iter()
        .find(|&delimiter| header.as_bytes().contains(&delimiter));
    let start: usize = text.split_inclusive('\n').take(skipped).map(str::len).sum();
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter.unwrap_or(b','))
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(&text.as_bytes()[start..]);
    let names: StringRecord = reader.headers()?.iter().map(str::to_lowercase).collect();

    let mut samples = Vec::new();
    let mut records = reader.records().peekable();
    while let Some(record) = records.next() {
        let record = record?;
        if record.iter().all(str::is_empty) {
            continue;
        }
        let line = skipped as u64 + record.position().map_or(0, csv::Position::line);
        match decode_row(&record, &names, delimiter.is_some()) {
            Ok(sample) => samples.push(sample),
            Err(_) if records.peek().is_none() && !text.ends_with('\n') => {}
            Err(error) => return Err(error).with_context(|| format!("line {line}")),
        }
    }
    Ok(samples)
}

fn decode_row(record: &StringRecord, names: &StringRecord, decimal_commas: bool) -> Result<Sample> {
    let with_points = names.iter().zip(record).map(|(name, field)| {
        match decimal_commas && (name.ends_with("_ms") || name.ends_with("_percent")) {
            true => field.replace(',', "."),
            false => field.into(),
        }
    });
    let record: StringRecord = with_points.collect();
    let sample: Sample = match record.deserialize(Some(names)).map_err(|e| e.into_kind()) {
        Ok(sample) => sample,
        Err(csv::ErrorKind::Deserialize { err, .. }) => match err.field().map(|i| i as usize) {
            Some(i) => bail!("{} is {:?}: {}", &names[i], &record[i], err.kind()),
            None => bail!("{}", err.kind()),
        },
        Err(other) => bail!("{other:?}"),
    };
    let is_time = |ms: Option<f64>| ms.is_some_and(|ms| ms.is_finite() && ms > 0.0);
    ensure!(
        sample.status != Status::Ok || (is_time(sample.handshake_ms) && is_time(sample.ttlb_ms)),
        "its status is ok, but it lacks a positive handshake_ms or ttlb_ms"
    );
    Ok(sample)
}
