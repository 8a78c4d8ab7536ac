"""The private ciphers on every back end and profile, against cryptography and gmalg."""

import itertools
import random

import gmalg
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.ciphers.aead import AESGCM, ChaCha20Poly1305
from cryptography.hazmat.primitives.poly1305 import Poly1305
from support import targets
from support.builds import FLAGS, build, run
from support.driver import Driver

YES, NO = b"\1", b"\0"
UNWRITTEN = 0xEE
AEADS = [("ChaCha20", 32, ChaCha20Poly1305), ("AES", 16, AESGCM), ("AES", 32, AESGCM)]
BLOCK_CIPHERS = [("AES", 16), ("AES", 24), ("AES", 32), ("SM4", 16)]
# Where a kernel changes its method, or ends a batch.
EDGES = {
    "ChaCha20": [
        48,
        64,
        128,
        192,
        256,
        448,
        512,
        768,
        960,
        1024,
        1216,
        1280,
        1472,
        1984,
        2048,
        3072,
        3328,
    ],
    "AES": [48, 128, 256, 384],
}
P = 2**130 - 5


def xor(a, b):
    return bytes(x ^ y for x, y in zip(a, b, strict=False))


def encrypt_blocks(name, key, blocks):
    if name == "SM4":
        return gmalg.SM4(key).encrypt(blocks)
    return Cipher(algorithms.AES(key), modes.ECB()).encryptor().update(blocks)


def unpadded_cbc(name, key, iv, blocks):
    out = iv
    for at in range(0, len(blocks), 16):
        out += encrypt_blocks(name, key, xor(blocks[at : at + 16], out[-16:]))
    return out[16:]


def check_aeads(driver, lengths):
    source, pairs = random.Random(1), []
    for name, key_len, oracle in AEADS:
        for length in lengths(name):
            key, nonce, plain = map(source.randbytes, (key_len, 12, length))
            aad = source.randbytes(source.choice([0, 0, 1, 15, 16, 17, length % 700]))
            sealed = oracle(key).encrypt(nonce, plain, aad)
            pairs.append((("aead_seal", name, key, nonce, aad, plain), ("OK", sealed)))
            pairs.append((("aead_open", name, key, nonce, aad, sealed), ("OK", YES, plain)))
    driver.check(pairs)


def around_the_edges(name):
    return [*range(34), *(edge + step for edge in EDGES[name] for step in (-1, 0, 1))]


def test_lengths_around_every_edge(driver):
    check_aeads(driver, around_the_edges)


def test_every_short_length_and_long_ones(native_driver):
    check_aeads(native_driver, lambda _: [*range(1100), *range(1100, 5000, 61), 65536, 100_003])


def test_gcm_without_the_aes_instructions():
    check_aeads(Driver(targets.WITHOUT_CRYPTO), around_the_edges)


def test_altered_messages_are_refused_and_leave_no_plaintext(driver):
    source, requests = random.Random(2), []
    for (name, key_len, oracle), length in itertools.product(AEADS, (0, 33, 1041, 2065)):
        key, nonce, aad = map(source.randbytes, (key_len, 12, 17))
        sealed = oracle(key).encrypt(nonce, bytes(length), aad)
        fields = [key, nonce, aad, sealed]
        tag_bytes = range(-16, 0) if length == 0 else [-1]
        for i, at in [(0, 0), (1, 11), (2, 16), (3, 0), *((3, at) for at in tag_bytes)]:
            altered = bytearray(fields[i])
            altered[at] ^= 1 << source.randrange(8)
            requests.append(("aead_open", name, *fields[:i], bytes(altered), *fields[i + 1 :]))
        requests.append(("aead_open", name, key, nonce, aad + b"\0", sealed))
        for resized in b"", sealed[:-1], sealed + b"\0":
            requests.append(("aead_open", name, key, nonce, aad, resized))
    for request, (_, verdict, out) in zip(requests, driver.ask(requests), strict=True):
        assert verdict == NO
        assert all(a in (UNWRITTEN, b) for a, b in zip(out, request[-1], strict=False))


def test_counters_wrap_without_touching_the_nonce(driver):
    source, pairs = random.Random(3), []
    for start, blocks in (-1, 2), (-3, 4), (-5, 8), (-9, 17), (254, 9), (2**24 - 2, 9):
        key, nonce = source.randbytes(32), source.randbytes(12)
        counters = [(start + i) % 2**32 for i in range(blocks)]
        chacha = b"".join(
            Cipher(algorithms.ChaCha20(key, n.to_bytes(4, "little") + nonce), None)
            .encryptor()
            .update(bytes(64))
            for n in counters
        )
        aes = encrypt_blocks("AES", key, b"".join(nonce + n.to_bytes(4, "big") for n in counters))
        for name, stream in ("ChaCha20", chacha), ("AES", aes):
            request = "cipher_stream", name, key, nonce, counters[0], bytes(len(stream))
            pairs.append((request, ("OK", stream)))
    driver.check(pairs)


def message_that_accumulates(source, r, blocks, total):
    """Solves RFC 8439's sum for the last block, until that fits 128 bits."""
    while True:
        start, h = [source.getrandbits(128) for _ in range(blocks - 1)], 0
        for block in start:
            h = (h + block + 2**128) * r % P
        if (last := (total * pow(r, -1, P) - h - 2**128) % P) < 2**128:
            return b"".join(block.to_bytes(16, "little") for block in (*start, last))


def test_poly1305_where_carries_run_furthest(driver):
    source, largest_r, cases = random.Random(4), 0x0FFFFFFC0FFFFFFC0FFFFFFC0FFFFFFF, []
    totals = [0, 1, 4, 5, P - 1, 2**128 - 1, 2**128, 2**129, 2**64 - 1, 2**88, 2**104 - 1]
    for total, blocks in itertools.product(totals, (2, 32)):
        r = source.getrandbits(128) & largest_r
        cases.append((r, message_that_accumulates(source, r, blocks, total)))
    for r, byte, blocks in itertools.product((0, 1, 2, largest_r), b"\0\xff", (1, 2, 3, 32, 168)):
        cases.append((r, bytes([byte]) * 16 * blocks))
    # With r = 1 these sum to each value from p - 3 to 2^130 - 2, which only the last step reduces.
    cases += [(1, b"\xff" * 16 + bytes([low]) + b"\xff" * 15) for low in range(249, 256)]
    pairs = []
    for number, (r, message) in enumerate(cases):
        key = r.to_bytes(16, "little") + (b"\xff" * 16 if number % 3 else bytes(16))
        pairs.append((("poly1305_tag", key, message), ("OK", Poly1305.generate_tag(key, message))))
    driver.check(pairs)


def test_cbc_with_every_padding(driver):
    source, pairs = random.Random(5), []
    for (name, key_len), length in itertools.product(BLOCK_CIPHERS, [*range(18), 32, 150]):
        key, iv, plain = map(source.randbytes, (key_len, 16, length))
        count = 16 - length % 16
        sealed = unpadded_cbc(name, key, iv, plain + bytes([count]) * count)
        pairs.append((("cbc_encrypt", name, key, iv, plain), ("OK", sealed)))
        pairs.append((("cbc_decrypt", name, key, iv, sealed), ("OK", YES, plain)))
    driver.check(pairs)


def test_cbc_refuses_wrong_padding_and_lengths(driver):
    key, iv = bytes(range(16)), bytes(16)
    endings = [bytes([n]) * 16 for n in (0, 17, 32, 128, 255)]
    endings += [b"\x10" * at + b"\x90" + b"\x10" * (15 - at) for at in range(16)]
    endings += [bytes(17 - n) + bytes([n]) * (n - 1) for n in range(2, 17)]
    wrong = [unpadded_cbc("AES", key, iv, ending * 2) for ending in endings]
    right = unpadded_cbc("AES", key, iv, b"\1" * 32)
    driver.check(
        (("cbc_decrypt", "AES", key, iv, sealed), ("OK", NO, bytes(len(sealed))))
        for sealed in (*wrong, b"", right[:15], right[:17], right + b"\1")
    )


def test_linking_chacha20_poly1305_pulls_in_no_aes(tmp_path):
    (tmp_path / "main.c").write_text("int main(void) { return 0; }")

    def links_aes(descriptor):
        inputs = tmp_path / "main.c", f"-Wl,-u,{descriptor}", build("host") / "libgezi.a"
        run("cc", *FLAGS, *inputs, "-o", tmp_path / "program")
        return "gezi_aes_" in run("nm", tmp_path / "program")

    assert not links_aes("gezi_chacha20_poly1305")
    assert links_aes("gezi_aes_128_gcm")
