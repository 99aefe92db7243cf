# Builds a release on Linux, and runs its files on real machines. This has passed actionlint, and has never been run.
name: Platforms
on:
  workflow_dispatch:
  push:
    tags: ["v*"]
permissions:
  contents: read
defaults:
  run:
    shell: bash

jobs:
  build:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: sudo apt-get update && sudo apt-get install -y binutils-aarch64-linux-gnu gcc-mingw-w64-x86-64-posix llvm
      - run: cargo xtask dist --out dist
      - run: .ci/installed/inspect dist
      - run: cargo run --locked -p keel25519-binding-common --example cases >cases.txt
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: |
            dist
            cases.txt

  run:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, cc: gcc, more: openssl lastbyte }
          - { os: macos-15, target: aarch64-apple-darwin, cc: clang }
          - { os: macos-15-intel, target: x86_64-apple-darwin, cc: clang }
          - { os: windows-2025, target: x86_64-pc-windows-gnu, cc: gcc }
    runs-on: ${{ matrix.os }}
    env:
      CC: ${{ matrix.cc }}
      KEEL25519_CASES: cases.txt
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with: { name: release }
      - uses: actions/setup-python@v5
        with: { python-version: "3.10" }
      - uses: actions/setup-java@v4
        with: { distribution: temurin, java-version: "17" }
      - run: .ci/installed/check dist ${{ matrix.target }} command c wheel jar ${{ matrix.more }}
      - run: cargo test --locked -p keel25519 --all-features
