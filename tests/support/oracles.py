"""Other people's implementations, behind Gezi's algorithm names."""

import hashlib

from kyber_py.ml_kem import ML_KEM_512, ML_KEM_768, ML_KEM_1024

KEMS = {"ML-KEM-512": ML_KEM_512, "ML-KEM-768": ML_KEM_768, "ML-KEM-1024": ML_KEM_1024}
HASHES = {
    "SHA3-256": "sha3_256",
    "SHA3-512": "sha3_512",
    "SHAKE128": "shake_128",
    "SHAKE256": "shake_256",
}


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


def flip(data, bit):
    return (int.from_bytes(data, "little") ^ 1 << bit).to_bytes(len(data), "little")


def selftest_answer(name):
    data = bytes(range(256))
    if name in KEMS:
        pk, sk = kem_keygen(name, data[:64])
        ct, secret = encaps(name, pk, data[:32])
        transcript = sk + ct + secret + decaps(name, sk, flip(ct, 0))
    else:
        transcript = digest(name, data, len(data))
    return hashlib.shake_128(transcript).hexdigest(16)
