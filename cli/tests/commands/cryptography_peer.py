"""Reads what keel25519 left in this folder, and leaves the same things for it."""

from pathlib import Path

from cryptography.hazmat.primitives import serialization as s
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey


def read(name):
    return Path(name).read_bytes()


key = s.load_pem_private_key(read("key"), None)
for other in (
    s.load_ssh_private_key(read("id"), None),
    s.load_der_private_key(read("locked"), b"secret"),
):
    assert other.sign(b"") == key.sign(b"")

for name in ("empty", "message", "long"):
    s.load_pem_public_key(read("pub")).verify(read(f"{name}.sig"), read(name))
    s.load_ssh_public_key(read("id.pub")).verify(read(f"{name}.sig"), read(name))
    Path(f"{name}.theirs").write_bytes(key.sign(read(name)))

plain, locked = s.NoEncryption(), s.BestAvailableEncryption(b"secret")
for name, form in {
    "der": (s.Encoding.DER, s.PrivateFormat.PKCS8, plain),
    "locked": (s.Encoding.PEM, s.PrivateFormat.PKCS8, locked),
    "openssh": (s.Encoding.PEM, s.PrivateFormat.OpenSSH, plain),
    "raw": (s.Encoding.Raw, s.PrivateFormat.Raw, plain),
}.items():
    Path(f"key.{name}").write_bytes(key.private_bytes(*form))

peer = X25519PrivateKey.generate()
spki = s.PublicFormat.SubjectPublicKeyInfo
Path("peer.pub").write_bytes(peer.public_key().public_bytes(s.Encoding.PEM, spki))
shared = peer.exchange(s.load_pem_public_key(read("x25519.pub")))
assert shared == s.load_pem_private_key(read("x25519"), None).exchange(
    peer.public_key()
)
Path("shared").write_text(shared.hex() + "\n")
