//! The declarations of the kernels and the back ends, as Rust for the library and the tools.
//!
//! Every slot and offset stands once, in `layout.in`, which the proofs read. The other files name them.

use super::NOTICE;
use crate::kernels::{Argument, KERNELS, Kernel};
use crate::slots::frame::{
    self, FRAME_WORDS, LARGE_FRAME_WORDS, MESSAGE_LENGTH, SCRATCH_ENDS, Slot,
};
use crate::table;
use crate::targets::assembler::Assembled;
use crate::targets::{BACKENDS, Backend};
use devkit::manifest::{Architecture, Tuning};
use devkit::unproved::Unproved;

pub fn listing_file(backend: Backend) -> String {
    format!("{}.s", backend.name)
}

pub fn unwind_file(backend: Backend) -> String {
    format!("{}.eh_frame", backend.name)
}

fn constant(name: &str) -> String {
    name.to_uppercase().replace('-', "_")
}

fn offsets_type(has_vectors: bool) -> &'static str {
    if has_vectors {
        "VectorOffsets"
    } else {
        "Offsets"
    }
}

fn each<T>(items: impl IntoIterator<Item = T>, text: impl Fn(T) -> String) -> String {
    items.into_iter().map(text).collect()
}

/// The start of `layout.in`: the slots that the library or the final theorems name.
pub fn frame_layout() -> String {
    let arguments = KERNELS
        .iter()
        .flat_map(|kernel| kernel.inputs.iter().chain(kernel.outputs));
    let named: Vec<Slot> = arguments
        .map(|&(slot, ..)| slot)
        .chain(SCRATCH_ENDS)
        .chain([MESSAGE_LENGTH])
        .collect();
    let slots = frame::all().filter(|slot| named.iter().any(|other| other.name == slot.name));
    let slots = each(slots, |slot| format!("pub const {slot}: usize = {};\n", slot.index()));
    let sizes = [
        ("TABLE_WORDS", 4 * table::elements().len()),
        ("KEY_TABLE_WORDS", table::PREPARED_ROWS * table::PREPARED_ROW_WORDS),
        ("FRAME_WORDS", FRAME_WORDS),
        ("LARGE_FRAME_WORDS", LARGE_FRAME_WORDS),
    ];
    let sizes = each(sizes, |(name, words)| format!("pub const {name}: usize = {words};\n"));
    format!("// {NOTICE}\n\n{sizes}{slots}")
}

/// A back end's part of `layout.in`.
pub fn offsets(backend: Backend, blob: &Assembled) -> String {
    let (name, kind) = (constant(backend.name), offsets_type(backend.has_vectors()));
    let fields = each(backend.kernels(), |kernel| {
        format!("    {}: {},\n", kernel.name, blob.offset_of(kernel.routine.name))
    });
    let end = blob.bytes().len();
    format!("\npub const {name}: {kind} = {kind} {{\n{fields}    end: {end},\n}};\n")
}

pub fn manifest(unproved: &Unproved) -> String {
    let types = each([false, true], |has_vectors| {
        let kernels = KERNELS
            .iter()
            .filter(|kernel| kernel.has_vectors == has_vectors);
        let fields = each(kernels, |kernel| format!("        pub {}: usize,\n", kernel.name));
        let name = offsets_type(has_vectors);
        format!("    pub struct {name} {{\n{fields}        pub end: usize,\n    }}\n\n")
    });
    let all_kernels = each(KERNELS, |kernel| format!("    &{},\n", constant(kernel.name)));
    let all_backends = each(BACKENDS, |backend| format!("    &{},\n", constant(backend.name)));
    let kernels = each(KERNELS, describe_kernel);
    let backends = each(BACKENDS, |&backend| describe_backend(backend, unproved));
    format!(
        r#"// {NOTICE}

/// The words of the frame, and the offsets of the entry points and of the end of each blob.
pub mod layout {{
{types}    include!("layout.in");
}}

pub const KERNELS: &[&Kernel] = &[
{all_kernels}];

pub const BACKENDS: &[&Backend] = &[
{all_backends}];
{kernels}{backends}"#
    )
}

fn describe_kernel(kernel: &Kernel) -> String {
    let Kernel { name, routine, secrecy, inputs, outputs, .. } = kernel;
    let [inputs, outputs] = [inputs, outputs].map(|arguments| {
        each(*arguments, |(slot, kind, count): &Argument| {
            format!("        Argument {{ start: layout::{slot}, kind: Kind::{kind:?}, count: {count} }},\n")
        })
    });
    let (constant, routine) = (constant(name), routine.name);
    let size = if kernel.has_large_frame() {
        "LARGE_"
    } else {
        ""
    };
    format!(
        "
pub const {constant}: Kernel = Kernel {{
    name: {name:?},
    routine: {routine:?},
    secrecy: Secrecy::{secrecy:?},
    frame_words: layout::{size}FRAME_WORDS,
    inputs: &[
{inputs}    ],
    outputs: &[
{outputs}    ],
}};
"
    )
}

fn describe_backend(backend: Backend, unproved: &Unproved) -> String {
    let Backend { name, features, radix, base, variant_of, tuning, .. } = backend;
    let Tuning {
        preference,
        preference_on,
        scalar_on,
        combines_from,
        prepares_from,
        prepares_rows,
    } = tuning;
    let (own, listing, architecture) =
        (constant(name), listing_file(backend), backend.architecture());
    let features = list(features, |feature| format!("Feature::{feature:?}"));
    let radix = radix.map_or("None".into(), |radix| format!("Some(Radix::{radix:?})"));
    let [base, variant_of] = [base, variant_of].map(|other| {
        other.map_or("None".into(), |other| format!("Some(&{})", constant(other.name)))
    });
    let preference_on = list(preference_on, |(core, value)| format!("(Core::{core:?}, {value})"));
    let scalar_on = list(scalar_on, |(core, task)| format!("(Core::{core:?}, Task::{task:?})"));
    let entries = each(backend.kernels(), |Kernel { name: kernel, .. }| {
        let (described, is_proved) = (constant(kernel), !unproved.lists(name, kernel));
        format!(
            "        Entry {{ kernel: &{described}, offset: layout::{own}.{kernel}, is_proved: {is_proved} }},\n"
        )
    });
    format!(
        "
pub const {own}: Backend = Backend {{
    name: {name:?},
    listing: {listing:?},
    architecture: Architecture::{architecture:?},
    features: {features},
    radix: {radix},
    base: {base},
    variant_of: {variant_of},
    tuning: Tuning {{
        preference: {preference},
        preference_on: {preference_on},
        scalar_on: {scalar_on},
        combines_from: {combines_from:?},
        prepares_from: {prepares_from},
        prepares_rows: {prepares_rows},
    }},
    code_bytes: layout::{own}.end,
    entries: &[
{entries}    ],
}};
"
    )
}

fn list<T>(items: &[T], text: impl Fn(&T) -> String) -> String {
    format!("&[{}]", items.iter().map(text).collect::<Vec<_>>().join(", "))
}

/// The text of every listing, for the library's reference images.
pub fn listings() -> String {
    let texts =
        each(BACKENDS, |&backend| format!("    include_str!({:?}),\n", listing_file(backend)));
    format!("// {NOTICE}\n&[\n{texts}]\n")
}

/// What the library links on one architecture.
pub fn linked(architecture: Architecture) -> String {
    let backends = || {
        BACKENDS
            .iter()
            .filter(|backend| backend.architecture() == architecture)
    };
    let function = |backend: &Backend| constant(backend.name).to_lowercase();
    let blobs = each(backends(), |backend| {
        let (listing, unwind) = (listing_file(*backend), unwind_file(*backend));
        format!("blob!({}, {listing:?}, {unwind:?});\n", function(backend))
    });
    let code = |backend: &Backend| {
        format!("(Blob({}), layout::{})", function(backend), constant(backend.name))
    };
    let linked = |backend: &Backend| {
        let (scalar, lanes) = match backend.base {
            None => (code(backend), "None".into()),
            Some(base) => (code(base), format!("Some({})", code(backend))),
        };
        format!("Linked::new(&manifest::{}, {scalar}, {lanes})", constant(backend.name))
    };
    let rows = each(backends().filter(|backend| backend.variant_of.is_none()), |backend| {
        let variants =
            backends().filter(|other| other.variant_of.is_some_and(|of| of.name == backend.name));
        let variants =
            each(variants, |variant| format!("\n        .with_variant(&{})", linked(variant)));
        format!("    {}{variants},\n", linked(backend))
    });
    format!("// {NOTICE}\n\n{blobs}\npub(super) const LINKED: &[Linked] = &[\n{rows}];\n")
}
