//! Draws the charts as SVG.

use super::format::{signed, whole};
use super::stats::{Estimate, Increase, PERCENTILES, Times};
use super::summary::{Percentiles, Summary};
use crate::plan::units::show_size;
use anyhow::Result;
use itertools::{Itertools, iproduct};
use plotters::coord::ranged1d::{DefaultFormatting, KeyPointHint};
use plotters::coord::{Shift, types::RangedCoordf64};
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use std::ops::Range;

const WIDTH: u32 = 960;
const HEIGHT: u32 = 340;
const FONT: (&str, u32) = ("sans-serif", 15);
const LEGEND_ROW: u32 = 20;
/// Okabe and Ito's palette, which people with colour blindness can tell apart, less its yellow.
const PALETTE: [u32; 8] = [
    0x555555, 0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x000000,
];

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Plot<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<Axis, RangedCoordf64>>;

/// A horizontal axis whose ticks we choose.
struct Axis {
    range: Range<f64>,
    ticks: Vec<(f64, String)>,
}

impl Ranged for Axis {
    type FormatOption = DefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, pixels: (i32, i32)) -> i32 {
        RangedCoordf64::from(self.range()).map(value, pixels)
    }

    fn key_points<Hint: KeyPointHint>(&self, _: Hint) -> Vec<f64> {
        self.ticks.iter().map(|(place, _)| *place).collect()
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}

fn colour(index: usize) -> RGBColor {
    let [_, red, green, blue] = PALETTE[index % PALETTE.len()].to_be_bytes();
    RGBColor(red, green, blue)
}

/// A picture with its legend underneath, where it can hide no data.
fn picture(legend: &[(&str, usize)], draw: impl FnOnce(&Area) -> Result<()>) -> Result<String> {
    let longest = legend.iter().map(|(label, _)| label.chars().count()).max();
    let column = (longest.unwrap_or(0) as u32 * 7 + 50).min(WIDTH - 70);
    let columns = (WIDTH - 70) / column;
    let height = HEIGHT + (legend.len() as u32).div_ceil(columns) * LEGEND_ROW + 8;
    let mut svg = String::new();
    {
        let whole = SVGBackend::with_string(&mut svg, (WIDTH, height)).into_drawing_area();
        whole.fill(&WHITE)?;
        let (plot, below) = whole.split_vertically(HEIGHT);
        draw(&plot)?;
        for (i, (label, index)) in (0..).zip(legend).filter(|(_, entry)| !entry.0.is_empty()) {
            let (x, y) = (
                (70 + i % columns * column) as i32,
                (i / columns * LEGEND_ROW) as i32,
            );
            below.draw(&Rectangle::new(
                [(x, y + 4), (x + 12, y + 16)],
                colour(*index).filled(),
            ))?;
            below.draw(&Text::new(*label, (x + 18, y + 5), FONT))?;
        }
        whole.present()?;
    }
    Ok(svg)
}

/// Holds zero and every finite bound, with a margin.
fn span(estimates: impl Iterator<Item = Estimate>) -> Range<f64> {
    let values = estimates.flat_map(|e| [e.low, e.value, e.high]);
    let values = values.filter(|value| value.is_finite());
    let (low, high) = values.fold((0.0, 1.0), |(l, h), v| (v.min(l), v.max(h)));
    let margin = (high - low) * 0.1;
    (if low < 0.0 { low - margin } else { 0.0 })..high + margin
}

/// An empty plot of percentages.
fn axes<'a, 'b>(
    area: &'a Area<'b>,
    (x, x_title): (Axis, &str),
    (y, y_title): (Range<f64>, &str),
) -> Result<Plot<'a, 'b>> {
    let (Range { start, end }, ticks) = (x.range(), x.ticks.clone());
    let label = |x: &f64| ticks.iter().filter(|t| t.0 == *x).map(|t| &t.1).join("");
    let mut plot = ChartBuilder::on(area)
        .margin(10)
        .x_label_area_size(44)
        .y_label_area_size(if y_title.is_empty() { 44 } else { 62 })
        .build_cartesian_2d(x, y)?;
    plot.configure_mesh()
        .light_line_style(TRANSPARENT)
        .max_light_lines(0)
        .bold_line_style(BLACK.mix(0.1))
        .x_label_formatter(&label)
        .y_labels(8)
        .y_label_formatter(&|y| format!("{}%", (y * 100.0).round() / 100.0 + 0.0))
        .label_style(("sans-serif", 14))
        .axis_desc_style(FONT)
        .x_desc(x_title)
        .y_desc(y_title)
        .draw()?;
    plot.draw_series(LineSeries::new([(start, 0.0), (end, 0.0)], BLACK))?;
    Ok(plot)
}

/// Places `labels` at 0, 1, 2 and so on, and writes as many as fit a panel.
fn categories(labels: &[String]) -> Axis {
    let ticks = labels
        .iter()
        .enumerate()
        .step_by(labels.len().div_ceil(5).max(1));
    Axis {
        range: -0.5..labels.len() as f64 - 0.5,
        ticks: ticks.map(|(i, label)| (i as f64, label.clone())).collect(),
    }
}

fn whisker(plot: &mut Plot, x: f64, estimate: Estimate, colour: RGBColor) -> Result<()> {
    if !estimate.low.is_nan() {
        // An end that time-outs hide runs off the plot.
        let Range { start, end } = plot.y_range();
        let ends = [estimate.low, estimate.high].map(|y| (x, y.clamp(start, end)));
        plot.draw_series(LineSeries::new(ends, colour))?;
    }
    Ok(())
}

/// Bars of each set-up, with its colour, at each percentile.
pub fn handshake(setups: &[(&str, usize, Percentiles<Increase>)]) -> Result<String> {
    let legend = setups.iter().map(|s| (s.0, s.1)).collect_vec();
    picture(&legend, |area| {
        let y = span(setups.iter().flat_map(|s| s.2.each().map(|i| i.percent)));
        let labels = PERCENTILES.map(|p| format!("p{p}"));
        let x = (categories(&labels), "Percentile");
        let mut plot = axes(area, x, (y, "Increase in handshake time"))?;
        let width = 0.8 / setups.len().max(2) as f64;
        for (slot, (_, index, increases)) in setups.iter().enumerate() {
            for (group, increase) in increases.each().into_iter().enumerate() {
                let x = group as f64 + (slot as f64 - (setups.len() - 1) as f64 / 2.0) * width;
                let Estimate { value, high, .. } = increase.percent;
                if !value.is_finite() {
                    continue;
                }
                let corners = [(x - width * 0.45, 0.0), (x + width * 0.45, value)];
                plot.draw_series([Rectangle::new(corners, colour(*index).filled())])?;
                whisker(&mut plot, x, increase.percent, BLACK)?;
                let above = TextStyle::from(FONT).pos(Pos::new(HPos::Center, VPos::Bottom));
                let top = if high.is_finite() { high } else { value }.max(0.0);
                let label =
                    EmptyElement::at((x, top)) + Text::new(signed(value, "%"), (0, -3), above);
                plot.draw_series((setups.len() <= 5).then_some(label))?;
            }
        }
        Ok(())
    })
}

/// A panel for each percentile, with a line for each set-up over the response sizes.
pub fn increase(cases: &[&Summary], colour_of: impl Fn(&str) -> usize) -> Result<String> {
    let sizes = cases.iter().map(|s| s.size_bytes).dedup().collect_vec();
    let labels = sizes.iter().copied().map(show_size).collect_vec();
    let setups = cases.iter().map(|s| s.setup.as_str()).unique();
    let legend = setups.map(|name| (name, colour_of(name))).collect_vec();
    let percent = |s: &Summary, panel: usize| Some(s.added.as_ref()?.ttlb.each()[panel].percent);
    let y = span((0..3).flat_map(|panel| cases.iter().filter_map(move |s| percent(s, panel))));
    picture(&legend, |area| {
        for (panel, area) in area.split_evenly((1, 3)).iter().enumerate() {
            let area = area.titled(&format!("p{}", PERCENTILES[panel]), FONT)?;
            let y_title = if panel == 0 {
                "Increase in time to last byte"
            } else {
                ""
            };
            let x = (categories(&labels), "Response size");
            let mut plot = axes(&area, x, (y.clone(), y_title))?;
            for (slot, &(name, index)) in legend.iter().enumerate() {
                // Set apart a little, so that whiskers do not hide one another.
                let shift = ((slot as f64 + 0.5) / legend.len() as f64 - 0.5) * 0.2;
                let points = cases.iter().filter(|s| s.setup == name).filter_map(|s| {
                    let x = sizes.iter().position(|&size| size == s.size_bytes)?;
                    Some((x as f64 + shift, percent(s, panel)?))
                });
                let points = points.filter(|(_, y)| y.value.is_finite()).collect_vec();
                let line = points.iter().map(|(x, y)| (*x, y.value));
                let style = colour(index).filled().stroke_width(2);
                plot.draw_series(LineSeries::new(line, style).point_size(3))?;
                for (x, estimate) in points {
                    whisker(&mut plot, x, estimate, colour(index))?;
                }
            }
        }
        Ok(())
    })
}

/// The share of connections that finished within each time. Time-outs keep a curve below 100%.
pub fn cdf(curves: &[(String, usize, &Times)]) -> Result<String> {
    let legend = curves.iter().map(|c| (c.0.as_str(), c.1)).collect_vec();
    let times = curves.iter().flat_map(|c| c.2.sorted()).copied();
    let finite = times.filter(|time| time.is_finite());
    let (fastest, slowest) = finite.minmax().into_option().unwrap_or((1.0, 10.0));
    let logarithmic = slowest > 10.0 * fastest;
    let place = |time: f64| if logarithmic { time.log10() } else { time };
    let margin = (place(slowest) - place(fastest)).max(place(slowest) / 50.0) / 30.0;
    let x = place(fastest) - margin..place(slowest) + margin;
    let (ticks, title) = match logarithmic {
        true => {
            let round = iproduct!(-2..9, [1.0, 2.0, 5.0]).map(|(power, n)| n * 10f64.powi(power));
            (round.collect(), "Time to last byte (ms, logarithmic)")
        }
        false => (
            RangedCoordf64::from(x.clone()).key_points(10),
            "Time to last byte (ms)",
        ),
    };
    let label = |time: f64| match (time * 1e3).round() / 1e3 {
        time if time.fract() == 0.0 => whole(time as u64),
        time => time.to_string(),
    };
    let ticks = ticks.into_iter().map(|time| (place(time), label(time)));
    let axis = Axis {
        range: x.clone(),
        ticks: ticks.filter(|(place, _)| x.contains(place)).collect(),
    };
    picture(&legend, |area| {
        let area = area.margin(0, 0, 0, 20);
        let mut plot = axes(&area, (axis, title), (0.0..101.0, "Connections finished"))?;
        for (_, index, times) in curves {
            let all = times.sorted();
            let finished = all.partition_point(|time| time.is_finite());
            let share = |count: usize| count as f64 * 100.0 / all.len().max(1) as f64;
            let stride = finished.div_ceil(300).max(1);
            let steps = (0..finished).step_by(stride).flat_map(|from| {
                let to = (from + stride).min(finished);
                [
                    (place(all[from]), share(from)),
                    (place(all[to - 1]), share(to)),
                ]
            });
            let line = steps.chain([(x.end, share(finished))]);
            plot.draw_series(LineSeries::new(line, colour(*index).stroke_width(2)))?;
        }
        Ok(())
    })
}
