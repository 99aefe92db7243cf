//! A results folder: `manifest.json` and `samples.csv`.

mod manifest;
mod sample;
mod table;

pub use manifest::{Environment, Manifest, Usage};
pub use sample::{Engine, Sample, Status};

use crate::text::{self, MIB};
use anyhow::{Context, Result, bail, ensure};
use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

const MANIFEST: &str = "manifest.json";
const SAMPLES: &str = "samples.csv";
const MAX_SAMPLES_BYTES: u64 = 1024 * MIB;

pub struct Run {
    pub folder: PathBuf,
    pub manifest: Manifest,
    /// The samples of each of the plan's cases.
    pub samples: Vec<Vec<Sample>>,
}

impl Run {
    pub fn read(folder: &Path) -> Result<Self> {
        ensure!(
            folder.join(MANIFEST).exists(),
            "{} has no {MANIFEST}; give a folder that `lastbyte run` wrote",
            folder.display()
        );
        let manifest = Manifest::read(&folder.join(MANIFEST))?;
        let path = folder.join(SAMPLES);
        let samples = table::decode(&text::read(&path, MAX_SAMPLES_BYTES)?)
            .and_then(|samples| by_case(&manifest, samples))
            .with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Self {
            folder: folder.into(),
            manifest,
            samples,
        })
    }
}

fn by_case(manifest: &Manifest, samples: Vec<Sample>) -> Result<Vec<Vec<Sample>>> {
    let cases = manifest.plan.cases.iter().enumerate();
    let positions: HashMap<_, _> = cases
        .map(|(i, case)| {
            (
                (case.setup.clone(), case.network.clone(), case.size_bytes),
                i,
            )
        })
        .collect();
    let mut sorted = vec![Vec::new(); manifest.plan.cases.len()];
    for sample in samples {
        let key = (sample.setup.clone(), sample.conditions(), sample.size_bytes);
        let Some(&position) = positions.get(&key) else {
            let (setup, network, size) = key;
            bail!("the plan in {MANIFEST} has no case {setup:?} of {size} bytes on {network}");
        };
        sorted[position].push(sample);
    }
    Ok(sorted)
}

/// A results folder that this process alone is adding to.
pub struct Recorder {
    folder: PathBuf,
    pub manifest: Manifest,
    samples: File,
    needs_header: bool,
    _lock: File,
}

impl Recorder {
    /// Starts or resumes `wanted` in `folder`. Also returns the samples that each case already has.
    pub fn open(folder: &Path, mut wanted: Manifest) -> Result<(Self, Vec<Vec<Sample>>)> {
        let shown = folder.display();
        let lock = fs::create_dir_all(folder)
            .and_then(|()| File::open(folder))
            .with_context(|| format!("cannot make the folder {shown}; choose another --out"))?;
        #[cfg(target_os = "linux")]
        crate::lab::lock(&lock).with_context(|| {
            format!("another run is writing to {shown}; give each run and shard its own --out")
        })?;

        let path = folder.join(SAMPLES);
        let has_samples = path.metadata().is_ok_and(|file| file.len() > 0);
        let mut taken = vec![Vec::new(); wanted.plan.cases.len()];
        let mut needs_header = true;
        if folder.join(MANIFEST).exists() {
            let found = Manifest::read(&folder.join(MANIFEST))?;
            // A run that took no sample, perhaps through a mistake in its plan, may be replaced.
            if has_samples {
                check_resumable(folder, &found, &wanted)?;
                wanted.environments.splice(0..0, found.environments);
                let samples = repair(&path)?;
                needs_header = samples.is_empty();
                taken = by_case(&wanted, samples)?;
            }
        } else {
            ensure!(
                !has_samples,
                "{shown} holds {SAMPLES} without {MANIFEST}; choose another --out"
            );
        }
        let samples = File::options().create(true).append(true).open(&path);
        let recorder = Self {
            folder: folder.into(),
            manifest: wanted,
            samples: samples.with_context(|| format!("cannot write {}", path.display()))?,
            needs_header,
            _lock: lock,
        };
        if needs_header {
            recorder.save_manifest()?;
        }
        Ok((recorder, taken))
    }

    /// One write for each row, so that it is in the file whenever the process dies.
    pub fn append(&mut self, sample: &Sample) -> Result<()> {
        let row = table::encode(std::slice::from_ref(sample), self.needs_header)?;
        self.needs_header = false;
        self.samples.write_all(&row).with_context(|| {
            format!("cannot add to {SAMPLES}; make room, then run the same command to resume")
        })
    }

    pub fn save_manifest(&self) -> Result<()> {
        self.samples.sync_all()?;
        let json = serde_json::to_vec_pretty(&self.manifest)?;
        replace(&self.folder.join(MANIFEST), &json)
    }
}

fn check_resumable(folder: &Path, found: &Manifest, wanted: &Manifest) -> Result<()> {
    let shown = folder.display();
    ensure!(
        found.plan == wanted.plan,
        "{shown} holds the results of another plan. Repeat its command to resume it, or choose \
         another --out; `lastbyte report` can merge the two"
    );
    ensure!(
        found.shard == wanted.shard,
        "{shown} holds shard {} of this plan; give each shard its own --out",
        found.shard
    );
    ensure!(
        found.engine == wanted.engine,
        "{shown} was measured with another link; add --engine {}, or choose another --out",
        crate::plan::name_of(&found.engine)
    );
    Ok(())
}

/// Makes the file fit to append to. If that takes more than cutting off an unfinished row, the
/// file as it was is kept beside it.
fn repair(path: &Path) -> Result<Vec<Sample>> {
    let found = text::read_bytes(path, MAX_SAMPLES_BYTES)?;
    let samples = table::decode(&text::decode(&found))
        .with_context(|| format!("cannot read {}", path.display()))?;
    let clean = table::encode(&samples, true)?;
    if clean != found {
        let rest = found.strip_prefix(clean.as_slice());
        if rest.is_none_or(|rest| rest.contains(&b'\n')) {
            let mut names = (1..).map(|n| path.with_extension(format!("csv.{n}.bak")));
            let free = names.find(|name| !name.exists()).unwrap_or_default();
            replace(&free, &found)?;
        }
        replace(path, &clean)?;
    }
    Ok(samples)
}

/// Writes a file whole or not at all.
pub(crate) fn replace(path: &Path, contents: &[u8]) -> Result<()> {
    let draft = path.with_extension("part");
    File::create(&draft)
        .and_then(|mut file| file.write_all(contents).and_then(|()| file.sync_all()))
        .and_then(|()| fs::rename(&draft, path))
        .with_context(|| format!("cannot write {}", path.display()))
}
