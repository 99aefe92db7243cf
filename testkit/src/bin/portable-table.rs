//! Rewrites the portable back end's table. A test in the library fails when it is out of date.

fn main() -> std::io::Result<()> {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let path = root.join("keel25519/src/backend/portable/base_table.rs");
    std::fs::write(path, testkit::portable_table::source())
}
