//! Gathers every back end's code and the table for `audit`, from the files that the proofs read.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

const GENERATED: &str = "../keel25519/src/kernels/generated";
const UNPROVED: &str = "../proofs/unproved.txt";
/// The images are stored under this mask, or `audit` would find its own copies in this program.
const MASK: u8 = 0xa7;

fn read(path: &str) -> String {
    fs::read_to_string(path).unwrap_or_else(|error| panic!("cannot read {path}: {error}"))
}

/// The hex numbers outside the comments, each as `width` little-endian bytes.
fn bytes_of(file: &str, width: usize) -> Vec<u8> {
    let text = read(&format!("{GENERATED}/{file}"));
    let code = text.lines().filter_map(|line| line.split("//").next());
    let numbers = code
        .flat_map(|line| line.split([' ', ',']))
        .filter_map(|word| word.strip_prefix("0x"));
    let numbers = numbers.map(|digits| u64::from_str_radix(digits, 16).expect("it is hex"));
    numbers
        .flat_map(|number| number.to_le_bytes().into_iter().take(width))
        .collect()
}

fn main() {
    println!("cargo::rerun-if-changed={GENERATED}\ncargo::rerun-if-changed={UNPROVED}");
    let out = env::var_os("OUT_DIR").expect("Cargo sets it");
    let write = |name: &str, bytes: &[u8]| {
        fs::write(Path::new(&out).join(name), bytes).expect("OUT_DIR is writable")
    };
    let mut list = String::new();
    let mut add = |name: &str, bytes: Vec<u8>, kernels: Vec<(&str, bool)>| {
        write(
            name,
            &bytes.iter().map(|byte| byte ^ MASK).collect::<Vec<_>>(),
        );
        let masked = format!("include_bytes!(concat!(env!(\"OUT_DIR\"), \"/{name}\"))");
        _ = writeln!(
            list,
            "Known {{ name: {name:?}, masked: {masked}, kernels: &{kernels:?} }},"
        );
    };

    let (layout, unproved) = (read(&format!("{GENERATED}/layout.in")), read(UNPROVED));
    for (declaration, fields) in layout
        .split("pub const ")
        .filter_map(|item| item.split_once('{'))
    {
        let constant = declaration.split(':').next().unwrap_or_default();
        let backend = constant
            .to_lowercase()
            .replace('_', "-")
            .replace("x86-64", "x86_64");
        let is_proved = |kernel: &str| {
            !unproved
                .lines()
                .any(|line| line.split_whitespace().eq([backend.as_str(), kernel]))
        };
        let names = fields
            .lines()
            .filter_map(|line| Some(line.split_once(':')?.0.trim()));
        let kernels = names
            .filter(|&name| name != "end")
            .map(|name| (name, is_proved(name)));
        add(
            &backend,
            bytes_of(&format!("{backend}.s"), 1),
            kernels.collect(),
        );
    }
    add("table", bytes_of("table.in", 8), Vec::new());
    write(
        "known.rs",
        format!("const MASK: u8 = {MASK};\nconst KNOWN: &[Known] = &[\n{list}];\n").as_bytes(),
    );
}
