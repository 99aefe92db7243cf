//! The platforms of a release.

#[derive(Clone, Copy, PartialEq)]
pub enum System {
    Glibc,
    Musl,
    MacOs,
    Windows,
}

#[derive(Clone, Copy)]
pub struct Platform {
    /// Rust's name for it, which its archives carry too.
    pub target: &'static str,
    pub system: System,
    /// Its `os.arch`, if the JAR covers it.
    pub java_arch: Option<&'static str>,
}

#[rustfmt::skip]
pub const PLATFORMS: [Platform; 7] = [
    Platform { target: "x86_64-unknown-linux-gnu",   system: System::Glibc,   java_arch: Some("amd64") },
    Platform { target: "aarch64-unknown-linux-gnu",  system: System::Glibc,   java_arch: Some("aarch64") },
    Platform { target: "x86_64-unknown-linux-musl",  system: System::Musl,    java_arch: None },
    Platform { target: "aarch64-unknown-linux-musl", system: System::Musl,    java_arch: None },
    Platform { target: "x86_64-apple-darwin",        system: System::MacOs,   java_arch: Some("x86_64") },
    Platform { target: "aarch64-apple-darwin",       system: System::MacOs,   java_arch: Some("aarch64") },
    Platform { target: "x86_64-pc-windows-gnu",      system: System::Windows, java_arch: Some("amd64") },
];

impl Platform {
    pub fn is_linux(self) -> bool {
        matches!(self.system, System::Glibc | System::Musl)
    }

    pub fn processor(self) -> &'static str {
        self.target.split('-').next().unwrap_or_default()
    }

    /// What the names of GNU's `ld`, `objcopy` and `ar` for this processor start with.
    pub fn binutils_prefix(self) -> String {
        format!("{}-linux-gnu-", self.processor())
    }

    pub fn program_file(self, name: &str) -> String {
        match self.system {
            System::Windows => format!("{name}.exe"),
            _ => name.to_owned(),
        }
    }

    pub fn library_file(self, name: &str) -> String {
        match self.system {
            System::Glibc | System::Musl => format!("lib{name}.so"),
            System::MacOs => format!("lib{name}.dylib"),
            System::Windows => format!("{name}.dll"),
        }
    }
}
