"""Fast, constant-time post-quantum cryptography.

>>> key = generate("ML-KEM-768")
>>> secret, ciphertext = key.public_key().encapsulate()
>>> key.decapsulate(ciphertext) == secret
True
>>> signer = generate("ML-DSA-65")
>>> signer.public_key().verify(signer.sign(b"hi"), b"hi")
"""

from . import _native, batch, sm2
from ._algorithms import Algorithm, algorithms, backend
from ._errors import Error, InvalidCiphertext, InvalidKey, InvalidSignature, UnsupportedAlgorithm
from ._hashes import Hash, digest
from ._keys import PrivateKey, PublicKey, generate, load_private_key, load_public_key

__version__ = _native.version()

__all__ = [
    "Algorithm",
    "Error",
    "Hash",
    "InvalidCiphertext",
    "InvalidKey",
    "InvalidSignature",
    "PrivateKey",
    "PublicKey",
    "UnsupportedAlgorithm",
    "algorithms",
    "backend",
    "batch",
    "digest",
    "generate",
    "load_private_key",
    "load_public_key",
    "sm2",
]
