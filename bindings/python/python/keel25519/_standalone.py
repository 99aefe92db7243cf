"""Stand-ins for cryptography's serialization arguments, where it is not installed."""

from enum import Enum

Encoding = Enum("Encoding", ["PEM", "DER", "OpenSSH", "Raw"])
PrivateFormat = Enum("PrivateFormat", ["PKCS8", "OpenSSH", "Raw"])
PublicFormat = Enum("PublicFormat", ["SubjectPublicKeyInfo", "OpenSSH", "Raw"])


class KeySerializationEncryption:
    """How a private key is protected."""


class NoEncryption(KeySerializationEncryption):
    """The key is written in the clear."""


class BestAvailableEncryption(KeySerializationEncryption):
    """The key is written under a password."""

    def __init__(self, password: bytes) -> None:
        if not isinstance(password, bytes) or not password:
            raise ValueError("the password must be 1 or more bytes")
        self.password = password
