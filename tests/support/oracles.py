"""Other people's implementations, behind Gezi's algorithm names."""

import hashlib

from dilithium_py.ml_dsa import ML_DSA_44, ML_DSA_65, ML_DSA_87
from kyber_py.ml_kem import ML_KEM_512, ML_KEM_768, ML_KEM_1024

KEMS = {"ML-KEM-512": ML_KEM_512, "ML-KEM-768": ML_KEM_768, "ML-KEM-1024": ML_KEM_1024}
SIGNATURES = {"ML-DSA-44": ML_DSA_44, "ML-DSA-65": ML_DSA_65, "ML-DSA-87": ML_DSA_87}
HASHES = {
    **{f"SHA-{size}": f"sha{size}" for size in (224, 256, 384, 512)},
    **{f"SHA-512/{size}": f"sha512_{size}" for size in (224, 256)},
    **{f"SHA3-{size}": f"sha3_{size}" for size in (224, 256, 384, 512)},
    **{f"SHAKE{size}": f"shake_{size}" for size in (128, 256)},
}
ALGORITHMS = [*KEMS, *SIGNATURES, *HASHES]


def digest(name, message, xof_length):
    state = hashlib.new(HASHES[name], message)
    return state.digest() if state.digest_size else state.digest(xof_length)


def kem_keygen(name, seed):
    return KEMS[name].key_derive(seed)


def encaps(name, pk, coins):
    secret, ciphertext = KEMS[name]._encaps_internal(pk, coins)
    return ciphertext, secret


def decaps(name, sk, ciphertext):
    return KEMS[name].decaps(sk, ciphertext)


def sig_keygen(name, seed):
    return SIGNATURES[name].key_derive(seed)


def sign(name, sk, message, context, coins):
    return SIGNATURES[name]._sign_internal(sk, bytes([0, len(context)]) + context + message, coins)


def keygen(name):
    """The key of the published examples, whose seed counts up."""
    seed = bytes(range(64 if name in KEMS else 32))
    return seed, *(kem_keygen if name in KEMS else sig_keygen)(name, seed)


def flip(data, bit):
    return (int.from_bytes(data, "little") ^ 1 << bit).to_bytes(len(data), "little")


def selftest_answer(name):
    data = bytes(range(256))
    if name in KEMS:
        pk, sk = kem_keygen(name, data[:64])
        ct, secret = encaps(name, pk, data[:32])
        transcript = sk + ct + secret + decaps(name, sk, flip(ct, 0))
    elif name in SIGNATURES:
        pk, sk = sig_keygen(name, data[:32])
        transcript = pk + sign(name, sk, data, b"", data[:32])
    else:
        transcript = digest(name, data, len(data))
    return hashlib.shake_128(transcript).hexdigest(16)
