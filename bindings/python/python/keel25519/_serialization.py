"""`private_bytes` and `public_bytes`: from cryptography's arguments to our key formats."""

from . import _native

try:
    from cryptography.hazmat.primitives.serialization import (
        BestAvailableEncryption,
        Encoding,
        KeySerializationEncryption,
        NoEncryption,
        PrivateFormat,
        PublicFormat,
    )
except ImportError:
    from ._standalone import (  # type: ignore[assignment]
        BestAvailableEncryption,
        Encoding,
        KeySerializationEncryption,
        NoEncryption,
        PrivateFormat,
        PublicFormat,
    )

__all__ = ["BestAvailableEncryption", "Encoding", "NoEncryption", "PrivateFormat", "PublicFormat"]

_FORMATS = [
    (Encoding.Raw, PrivateFormat.Raw, "raw"),
    (Encoding.PEM, PrivateFormat.PKCS8, "pem"),
    (Encoding.DER, PrivateFormat.PKCS8, "der"),
    (Encoding.PEM, PrivateFormat.OpenSSH, "openssh"),
    (Encoding.Raw, PublicFormat.Raw, "raw"),
    (Encoding.PEM, PublicFormat.SubjectPublicKeyInfo, "pem"),
    (Encoding.DER, PublicFormat.SubjectPublicKeyInfo, "der"),
    (Encoding.OpenSSH, PublicFormat.OpenSSH, "openssh"),
]


def _require(name: str, value: object, expected: type) -> None:
    if not isinstance(value, expected):
        raise TypeError(f"{name} must be a {expected.__name__}, not {type(value).__name__}")


def _file_format(encoding: Encoding, format: PrivateFormat | PublicFormat) -> str:
    _require("encoding", encoding, Encoding)
    for known_encoding, known_format, name in _FORMATS:
        if encoding is known_encoding and format is known_format:
            return name
    message = f"this key cannot be written as {format} in {encoding}"
    # cryptography's choice between the two errors.
    if format in (PrivateFormat.PKCS8, PublicFormat.SubjectPublicKeyInfo):
        raise (ValueError if encoding is Encoding.Raw else TypeError)(message)
    raise ValueError(message)


def private_bytes(
    key: _native.Ed25519PrivateKey | _native.X25519PrivateKey,
    encoding: Encoding,
    format: PrivateFormat,
    encryption: KeySerializationEncryption,
) -> bytes:
    _require("format", format, PrivateFormat)
    _require("encryption_algorithm", encryption, KeySerializationEncryption)
    name = _file_format(encoding, format)
    raw = key.private_bytes_raw()
    if isinstance(encryption, NoEncryption):
        return raw if name == "raw" else _native.encode_key(type(key), raw, name, None)
    if name == "raw" or not isinstance(encryption, BestAvailableEncryption):
        raise ValueError("use NoEncryption, or BestAvailableEncryption with PKCS8 or OpenSSH")
    return _native.encode_key(type(key), raw, name, encryption.password)


def public_bytes(
    key: _native.Ed25519PublicKey | _native.X25519PublicKey,
    encoding: Encoding,
    format: PublicFormat,
) -> bytes:
    _require("format", format, PublicFormat)
    name = _file_format(encoding, format)
    raw = key.public_bytes_raw()
    if name == "raw":
        return raw
    file = _native.encode_key(type(key), raw, name, None)
    return file.rstrip() if name == "openssh" else file
