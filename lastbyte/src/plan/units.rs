//! Quantities as people type and read them.

use anyhow::{Result, bail, ensure};
use std::ops::RangeInclusive;

pub const PPM: u32 = 1_000_000;

/// Splits `"1.5 Mbit/s"` into its number and its unit, without spaces.
fn split(text: &str) -> Result<(f64, String)> {
    let text = text.trim();
    ensure!(!text.starts_with('-'), "it cannot be negative");
    let digits = text.find(|c: char| !c.is_ascii_digit() && c != '.' && c != '_');
    let (number, unit) = text.split_at(digits.unwrap_or(text.len()));
    match number.replace('_', "").parse() {
        Ok(number) => Ok((number, unit.split_whitespace().collect())),
        Err(_) => bail!("it must start with a number, written with a decimal point if any"),
    }
}

fn within(value: f64, range: RangeInclusive<u64>, show: fn(u64) -> String) -> Result<u64> {
    let rounded = value.round() as u64;
    ensure!(
        range.contains(&rounded),
        "it must be from {} to {}",
        show(*range.start()),
        show(*range.end())
    );
    ensure!(rounded > 0 || value == 0.0, "it is below {}", show(1));
    Ok(rounded)
}

pub fn microseconds(text: &str, range: RangeInclusive<u64>) -> Result<u64> {
    let (number, unit) = split(text)?;
    let scale = match unit.to_lowercase().as_str() {
        "us" | "µs" | "μs" | "usec" | "microseconds" => 1.0,
        "ms" | "msec" | "millisecond" | "milliseconds" => 1e3,
        "s" | "sec" | "secs" | "second" | "seconds" => 1e6,
        "min" | "minute" | "minutes" => 6e7,
        "" if number == 0.0 => 0.0,
        _ => bail!("give a unit of time, as in {number}ms or {number}s"),
    };
    within(number * scale, range, show_time)
}

/// Splits `"KiB"` into 1024 and `"B"`.
fn prefix(unit: &str) -> (f64, &str) {
    let Some(power) = unit.get(..1).and_then(|c| "kmg".find(&c.to_lowercase())) else {
        return (1.0, unit);
    };
    match unit[1..].strip_prefix(['i', 'I']) {
        Some(rest) => (1024f64.powi(power as i32 + 1), rest),
        None => (1000f64.powi(power as i32 + 1), &unit[1..]),
    }
}

pub fn bits_per_second(text: &str) -> Result<u64> {
    let (number, unit) = split(text)?;
    let (scale, rest) = prefix(&unit);
    let bits = match (rest, rest.to_lowercase().as_str()) {
        ("B/s" | "Bps", _) | (_, "byte/s" | "bytes/s") => 8.0,
        ("b/s" | "bps", _) | (_, "bit" | "bits" | "bit/s" | "bits/s") => 1.0,
        _ => bail!("say bits or bytes per second, as in {number}Mbit/s or {number}MB/s"),
    };
    within(number * scale * bits, 10_000..=100_000_000_000, show_rate)
}

pub fn bytes(text: &str, range: RangeInclusive<u64>) -> Result<u64> {
    let (number, unit) = split(text)?;
    let (scale, rest) = prefix(&unit);
    // A small bare number may be kilobytes, or the first half of "1,500".
    let plain = unit.is_empty() && (number == 0.0 || number >= 1000.0);
    ensure!(
        plain || matches!(rest.to_lowercase().as_str(), "b" | "byte" | "bytes"),
        "give a unit of size, as in {number}B, {number}kB (1000 bytes) or {number}KiB (1024)"
    );
    within(number * scale, range, show_size)
}

pub fn percent(text: &str) -> Result<f64> {
    let (number, unit) = split(text)?;
    ensure!(
        unit == "%" || (unit.is_empty() && number == 0.0),
        "write a percentage with its sign, as in {number}%"
    );
    Ok(number)
}

pub fn loss_ppm(text: &str) -> Result<u32> {
    let percent = percent(text)?;
    ensure!(percent < 100.0, "nothing would arrive: keep it below 100%");
    let range = 0..=u64::from(PPM - 1);
    Ok(within(percent * 1e4, range, |ppm| show_loss(ppm as u32))? as u32)
}

pub fn count(text: &str, range: RangeInclusive<u64>) -> Result<u32> {
    let (number, unit) = split(text)?;
    ensure!(
        unit.is_empty() && number.fract() == 0.0,
        "it must be a whole number, without a unit"
    );
    Ok(within(number, range, |n| n.to_string())? as u32)
}

pub fn show_time(microseconds: u64) -> String {
    match microseconds {
        ..2_000_000 => format!("{} ms", microseconds as f64 / 1e3),
        _ => format!("{} s", microseconds as f64 / 1e6),
    }
}

pub fn show_rate(bits_per_second: u64) -> String {
    let rate = bits_per_second as f64;
    match bits_per_second {
        ..1_000_000 => format!("{} kbit/s", rate / 1e3),
        1_000_000..1_000_000_000 => format!("{} Mbit/s", rate / 1e6),
        _ => format!("{} Gbit/s", rate / 1e9),
    }
}

pub fn show_size(bytes: u64) -> String {
    let units = [
        (1 << 30, "GiB"),
        (1 << 20, "MiB"),
        (1_000_000, "MB"),
        (1 << 10, "KiB"),
        (1000, "kB"),
    ];
    let whole = |(scale, _): &(u64, &str)| bytes >= *scale && bytes.is_multiple_of(*scale);
    let (scale, unit) = units.into_iter().find(whole).unwrap_or((1, "B"));
    format!("{} {unit}", bytes / scale)
}

pub fn show_loss(ppm: u32) -> String {
    format!("{}%", f64::from(ppm) / 1e4)
}

#[cfg(test)]
mod tests {
    use super::*;

    const ANY: RangeInclusive<u64> = 0..=1 << 40;

    #[test]
    fn reads_units_as_people_type_them() {
        for text in [
            "1mbit",
            "1Mbps",
            "1 Mbit/s",
            "1000 kbps",
            "125kB/s",
            "1Mb/s",
        ] {
            assert_eq!(bits_per_second(text).unwrap(), 1_000_000, "{text}");
        }
        for text in ["200ms", "0.2s", " 200 MS ", "200\u{a0}ms", "200_000µs"] {
            assert_eq!(microseconds(text, ANY).unwrap(), 200_000, "{text}");
        }
        for (text, size) in [
            ("200 kB", 200_000),
            ("200KiB", 204_800),
            ("1.5mib", 1_572_864),
            ("0", 0),
            ("4096", 4096),
            ("12 bytes", 12),
        ] {
            assert_eq!(bytes(text, ANY).unwrap(), size, "{text}");
            assert_eq!(bytes(&show_size(size), ANY).unwrap(), size);
        }
        assert_eq!(loss_ppm("0.5 %").unwrap(), 5000);
    }

    #[test]
    fn refuses_the_ambiguous_and_the_impossible() {
        for text in ["100", "1M", "1MB", "1MBPS", "0mbit", "-1mbit", "é", "1é"] {
            assert!(bits_per_second(text).is_err(), "{text}");
        }
        for text in ["200", "2m", "1.2.3s", "nan", "1e3ms", "0.1us", ""] {
            assert!(microseconds(text, ANY).is_err(), "{text}");
        }
        for text in ["200", "200k", "1Mbit", "9999999GiB"] {
            assert!(bytes(text, ANY).is_err(), "{text}");
        }
        for text in ["0.1", "100%", "101%", "0.000001%"] {
            assert!(loss_ppm(text).is_err(), "{text}");
        }
    }
}
