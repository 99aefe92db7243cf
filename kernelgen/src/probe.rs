//! Runs any slot program on this CPU, for the tests and benchmarks of single routines.
#![allow(unsafe_code)]

use crate::curve::words;
use crate::slots::frame::{LARGE_FRAME_WORDS, Slot};
use crate::slots::program::Program;
use crate::table;
use crate::targets::{Backend, EntryPoint};
use anyhow::{Result, ensure};
use devkit::manifest::Secrecy;
use memmap2::{Mmap, MmapMut};
use num_bigint::BigUint;
use std::sync::LazyLock;

/// Aligned as in the library, so that no vector load straddles two cache lines.
#[repr(C, align(32))]
struct Element([u64; 4]);

static TABLE: LazyLock<Vec<Element>> =
    LazyLock::new(|| table::elements().iter().map(words).map(Element).collect());

#[repr(C, align(64))]
#[derive(Clone)]
pub struct Frame(pub [u64; LARGE_FRAME_WORDS]);

impl Frame {
    pub fn get(&self, slot: Slot, words: usize) -> BigUint {
        let words = self.0[slot.index()..][..words].iter().rev();
        words.fold(BigUint::ZERO, |high, &word| (high << 64) + word)
    }

    pub fn set(&mut self, slot: Slot, words: usize, value: &BigUint) {
        let mut digits = value.iter_u64_digits();
        self.0[slot.index()..][..words].fill_with(|| digits.next().unwrap_or(0));
    }
}

/// A program, assembled and mapped.
pub struct Probe(Mmap);

impl Probe {
    pub fn new(backend: Backend, build: impl FnOnce(&mut Program)) -> Result<Self> {
        ensure!(backend.runs_here(), "this CPU cannot run {}", backend.name);
        let (program, secrecy) = (Program::from_fn(build), Secrecy::Secret);
        let bytes = backend
            .assemble(&[EntryPoint { name: "probe", program, secrecy }])?
            .bytes();
        let mut memory = MmapMut::map_anon(bytes.len())?;
        memory.copy_from_slice(&bytes);
        // Linux makes the instruction cache coherent when a page first becomes executable.
        Ok(Self(memory.make_exec()?))
    }

    /// # Safety
    ///
    /// The program's slots must lie in the frame, and the indices of its lookups in their tables.
    pub unsafe fn run(&self, frame: &mut Frame) {
        type Entry = unsafe extern "C" fn(*mut Frame, *const Element);
        // SAFETY: the mapping starts with an entry point that this CPU supports, and the caller
        // answers for the addresses that it uses.
        unsafe { std::mem::transmute::<*const u8, Entry>(self.0.as_ptr())(frame, TABLE.as_ptr()) }
    }
}
