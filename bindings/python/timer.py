"""Times Python calls. bindings/common/src/bin/timer.rs describes the protocol."""

import sys
import timeit

_SAME_INTERFACE = """
secret = X25519PrivateKey.from_private_bytes(seed)
key = Ed25519PrivateKey.from_private_bytes(seed)
peer, public, signature = secret.public_key(), key.public_key(), key.sign(message)
"""
SETUP = {
    "keel25519": "from keel25519 import Ed25519PrivateKey, X25519PrivateKey" + _SAME_INTERFACE,
    "cryptography": """
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey"""
    + _SAME_INTERFACE,
    # PyNaCl's lowest layer, which is its fastest.
    "pynacl": """
from nacl.bindings import crypto_box_keypair, crypto_scalarmult, crypto_scalarmult_base
from nacl.bindings import crypto_sign, crypto_sign_keypair, crypto_sign_open, crypto_sign_seed_keypair
peer = crypto_scalarmult_base(seed)
public, key = crypto_sign_seed_keypair(seed)
signed = crypto_sign(message, key)
""",
}
# The statement for cryptography's interface, and then for PyNaCl's.
STATEMENTS = {
    "x25519-keygen": ("X25519PrivateKey.generate().public_key()", "crypto_box_keypair()"),
    "x25519-agree": ("secret.exchange(peer)", "crypto_scalarmult(seed, peer)"),
    "ed25519-keygen": ("Ed25519PrivateKey.generate()", "crypto_sign_keypair()"),
    "ed25519-sign": ("key.sign(message)", "crypto_sign(message, key)"),
    "ed25519-verify": ("public.verify(signature, message)", "crypto_sign_open(signed, public)"),
}

for line in sys.stdin:
    library, operation, count = line.split()
    names: dict[str, object] = {"seed": bytes([7]) * 32, "message": bytes(64)}
    exec(SETUP[library], names)
    statement = STATEMENTS[operation][library == "pynacl"]
    print(timeit.timeit(statement, globals=names, number=int(count)) * 1e9, flush=True)
