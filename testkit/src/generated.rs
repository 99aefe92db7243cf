//! The kernels and the table as they are committed: the files that the proofs read.

use std::{fs, path::Path};

fn read(name: &str) -> String {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../keel25519/src/kernels/generated");
    fs::read_to_string(folder.join(name)).expect("the generated file can be read")
}

/// Every hex number outside the comments.
fn numbers(text: &str) -> impl Iterator<Item = u64> {
    let code = text.lines().filter_map(|line| line.split("//").next());
    code.flat_map(|line| line.split([' ', ',']))
        .filter_map(|word| word.strip_prefix("0x"))
        .map(|digits| u64::from_str_radix(digits, 16).expect("it is hex"))
}

/// The machine code of the back end with this name.
pub fn code(backend: &str) -> Vec<u8> {
    let text = read(&format!("{backend}.s"));
    numbers(&text)
        .map(|byte| byte.try_into().expect("it is a byte"))
        .collect()
}

pub fn table() -> Vec<u64> {
    numbers(&read("table.in")).collect()
}
