//! The provider against OpenSSL 3.5 or later, which `KEEL25519_TEST_OPENSSL` names, over loopback.
#![cfg(feature = "aws-lc-rs")]

mod common;

use common::Identity;
use keel25519_rustls::default_provider;
use rustls::{NamedGroup, StreamOwned};
use std::io::{BufRead, BufReader, Read, Write, stderr};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::{fs, thread, time::Duration};

const GROUPS: [(&str, NamedGroup); 2] = [
    ("X25519MLKEM768", NamedGroup::X25519MLKEM768),
    ("X25519", NamedGroup::X25519),
];
const PATIENCE: Duration = Duration::from_secs(60);

/// The program, in a folder with an Ed25519 identity.
struct OpenSsl(Child, #[expect(dead_code)] tempfile::TempDir);

impl OpenSsl {
    fn start(identity: &Identity, arguments: &str) -> Option<Self> {
        let Some(program) = std::env::var_os("KEEL25519_TEST_OPENSSL") else {
            assert!(std::env::var_os("KEEL25519_TEST_SKIP_NOTHING").is_none());
            let why = "skipped: KEEL25519_TEST_OPENSSL does not name an OpenSSL 3.5 or later";
            writeln!(stderr().lock(), "{why}").unwrap();
            return None;
        };
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("root"), identity.root.pem()).unwrap();
        fs::write(folder.path().join("leaf"), identity.leaf.pem()).unwrap();
        fs::write(folder.path().join("key"), identity.key.serialize_pem()).unwrap();
        let mut command = Command::new(program);
        command
            .args(arguments.split_whitespace())
            .current_dir(&folder);
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        Some(Self(command.spawn().unwrap(), folder))
    }
}

impl Drop for OpenSsl {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

#[test]
fn our_client_reaches_its_server() {
    let identity = Identity::new(&rcgen::PKCS_ED25519);
    for (name, group) in GROUPS {
        let arguments = format!(
            "s_server -accept 127.0.0.1:0 -naccept 1 -rev -cert leaf -key key -groups {name}"
        );
        let Some(mut openssl) = OpenSsl::start(&identity, &arguments) else {
            return;
        };
        let mut lines = BufReader::new(openssl.0.stdout.as_mut().unwrap()).lines();
        let address = lines.find_map(|line| Some(line.ok()?.strip_prefix("ACCEPT ")?.to_owned()));
        let socket = TcpStream::connect(address.unwrap()).unwrap();
        socket.set_read_timeout(Some(PATIENCE)).unwrap();
        let mut stream = StreamOwned::new(identity.client(default_provider()), socket);
        stream.write_all(b"keel\n").unwrap();
        let mut reply = [0; 5];
        stream.read_exact(&mut reply).unwrap();
        assert_eq!(&reply, b"leek\n");
        assert_eq!(
            stream.conn.negotiated_key_exchange_group().unwrap().name(),
            group
        );
    }
}

#[test]
fn its_client_reaches_our_server() {
    let identity = Identity::new(&rcgen::PKCS_ED25519);
    for (name, group) in GROUPS {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let arguments = format!(
            "s_client -connect {} -quiet -CAfile root -verify_return_error \
             -verify_hostname localhost -groups {name}",
            listener.local_addr().unwrap()
        );
        let Some(mut openssl) = OpenSsl::start(&identity, &arguments) else {
            return;
        };
        let connection = identity.server(default_provider());
        let server = thread::spawn(move || {
            let (socket, _) = listener.accept().unwrap();
            socket.set_read_timeout(Some(PATIENCE)).unwrap();
            let mut stream = StreamOwned::new(connection, socket);
            stream.write_all(b"keel").unwrap();
            stream.conn.send_close_notify();
            stream.flush().unwrap();
            stream
        });
        let mut received = String::new();
        let output = openssl.0.stdout.as_mut().unwrap();
        output.read_to_string(&mut received).unwrap();
        assert_eq!(received, "keel");
        let stream = server.join().unwrap();
        assert_eq!(
            stream.conn.negotiated_key_exchange_group().unwrap().name(),
            group
        );
    }
}
