"""Joins our classes to cryptography's, where it is installed."""

from typing import Any

from . import _native

__all__ = ["InvalidSignature", "foreign_public_bytes"]

_ABSTRACT_CLASSES: dict[str, Any] = {}

try:
    from cryptography.exceptions import InvalidSignature
    from cryptography.hazmat.primitives.asymmetric import ed25519, x25519
except ImportError:

    class InvalidSignature(Exception):  # type: ignore[no-redef]
        """The signature is not valid."""

else:
    for _abstract in (
        ed25519.Ed25519PrivateKey,
        ed25519.Ed25519PublicKey,
        x25519.X25519PrivateKey,
        x25519.X25519PublicKey,
    ):
        _abstract.register(getattr(_native, _abstract.__name__))
        _ABSTRACT_CLASSES[_abstract.__name__] = _abstract


def foreign_public_bytes(key: Any, class_name: str) -> bytes | None:
    """The key's bytes, if it is of cryptography's class of that name."""
    if isinstance(key, _ABSTRACT_CLASSES.get(class_name, ())):
        return bytes(key.public_bytes_raw())
    return None
