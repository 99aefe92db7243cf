//! The source text of the portable back end's table of base-point multiples.

use crate::model::{B, D, P, bytes, int, sub};

pub fn source() -> String {
    let mut text = String::from(
        "// Written by `cargo run -p testkit --bin portable-table`. Do not edit.\n\
         // Row i, entry j: y + x, y − x and 2dxy of [(j + 1)·2^(16i)]B, as little-endian hex.\n[\n",
    );
    for row in 0..16 {
        text += "    [\n";
        for multiple in 1..=8 {
            let (x, y) = B.times(&(int(multiple) << (16 * row))).affine();
            let entry = [(&y + &x) % &*P, sub(&y, &x), 2u32 * &*D * x * y % &*P];
            let [sum, difference, product] = entry.map(|n| hex::encode(bytes(&n)));
            text += &format!("        entry(\"{sum}\", \"{difference}\", \"{product}\"),\n");
        }
        text += "    ],\n";
    }
    text + "]\n"
}
