"""Slow models of Aigis-enc, CTRU, CNTR and Saber, straight from their definitions.

Products are plain convolutions and transforms are matrices, so they share no method with Gezi.
"""

import hashlib
from dataclasses import dataclass
from functools import cache

import flint
import numpy as np


def unpack(data, bits):
    return np.unpackbits(np.frombuffer(data, np.uint8), bitorder="little").reshape(-1, bits) @ (
        1 << np.arange(bits)
    )


def pack(values, bits):
    return np.packbits(
        np.reshape(values, (-1, 1)) >> np.arange(bits) & 1, bitorder="little"
    ).tobytes()


def centred(values, bits):
    return (values + 2 ** (bits - 1)) % 2**bits - 2 ** (bits - 1)


def binomial(data, eta):
    halves = unpack(data, 1).reshape(-1, 2, eta).sum(axis=2)
    return halves[:, 0] - halves[:, 1]


def shake128(data, length):
    return hashlib.shake_128(data).digest(length)


def sha3(data, length=32):
    return hashlib.new(f"sha3_{8 * length}", data).digest()


def reverse(number, bits):
    return int(f"{number:0{bits}b}"[::-1], 2)


def negacyclic_dot(row, vector):
    full = np.append(sum(np.convolve(a, b) for a, b in zip(row, vector, strict=True)), 0)
    return full[:256] - full[256:]


class HashedCiphertext:
    """What Aigis-enc and Saber share."""

    def keygen(self, coins):
        pk, secret = self.inner_keygen(coins)
        return pk, secret + pk + self.hash(pk) + coins[-32:]

    def encaps(self, pk, coins):
        m, h = self.hash(coins), self.hash(pk)
        key, ct = self.seal(pk, m, h)
        return ct, self.conclude(key, h, ct)

    def decaps(self, sk, ct):
        pk, h, z = sk[self.secret_len : -64], sk[-64:-32], sk[-32:]
        key, again = self.seal(pk, self.decrypt(sk[: self.secret_len], ct), h)
        return self.conclude(key if again == ct else z, h, ct)


@cache
def aigis_transforms():
    exponents = np.outer([2 * reverse(i, 8) + 1 for i in range(256)], range(256))
    powers = np.array([pow(62, k, 7681) for k in range(512)])
    return powers[exponents % 512].T, powers[-exponents % 512] * pow(256, -1, 7681) % 7681


def aigis_uniform(stream, first_read, block):
    values, window, read = [], stream[:first_read], first_read
    while True:
        whole = len(window) - len(window) % 13
        values += [x for x in unpack(window[:whole], 13) if x < 7681]
        rest = window[whole:]
        if len(values) > 248:
            count = 8 * len(rest) // 13
            values += [x for x in unpack(rest.ljust(13, b"\0"), 13)[:count] if x < 7681]
            rest = rest[-(-13 * count // 8) :]
        if len(values) >= 256:
            return np.array(values[:256]), read
        window, read = stream[read : read + block] + rest, read + block


def sm3_stream(data, length):
    return b"".join(
        hashlib.new("sm3", c.to_bytes(4, "big") + data).digest() for c in range(length // 32)
    )


@dataclass
class Aigis(HashedCiphertext):
    k: int
    eta_s: int
    eta_e: int
    d_t: int
    d_u: int
    d_v: int
    sm3: bool
    seed_len = 64

    @property
    def secret_len(self):
        return 416 * self.k

    def hash(self, data, length=32):
        return (sm3_stream if self.sm3 else sha3)(data, length)

    def matrix(self, rho):
        xof, reads = (sm3_stream, (480, 32)) if self.sm3 else (shake128, (504, 168))
        span = range(self.k)
        return np.array(
            [[aigis_uniform(xof(rho + bytes([i, j]), 672), *reads)[0] for j in span] for i in span]
        )

    def noise(self, seed, first, count, eta):
        prf = sm3_stream if self.sm3 else lambda x, length: hashlib.shake_256(x).digest(length)
        return np.array(
            [binomial(prf(seed + bytes([first + i]), 64 * eta), eta) for i in range(count)]
        )

    @staticmethod
    def ntt(a, inverse=False):
        return a % 7681 @ aigis_transforms()[inverse] % 7681

    @staticmethod
    def compress(a, bits):
        return pack(((a % 7681 << bits) + 3840) // 7681, bits)

    @staticmethod
    def decompress(data, bits):
        return (7681 * unpack(data, bits).reshape(-1, 256) + 2 ** (bits - 1)) >> bits

    def inner_keygen(self, coins):
        seeds = self.hash(coins[:32], 64)
        s_hat = self.ntt(self.noise(seeds[32:], 0, self.k, self.eta_s))
        t = self.ntt((self.matrix(seeds[:32]) * s_hat).sum(axis=1), True)
        t += self.noise(seeds[32:], self.k, self.k, self.eta_e)
        return self.compress(t, self.d_t) + seeds[:32], pack(s_hat, 13)

    def seal(self, pk, m, h):
        coins = self.hash(m + h)
        rows = [
            *self.matrix(pk[-32:]).swapaxes(0, 1),
            self.ntt(self.decompress(pk[:-32], self.d_t)),
        ]
        r_hat = self.ntt(self.noise(coins, 0, self.k, self.eta_s))
        sums = self.ntt((np.array(rows) * r_hat).sum(axis=1), True) + self.noise(
            coins, self.k, self.k + 1, self.eta_e
        )
        return m, self.compress(sums[:-1], self.d_u) + self.compress(
            sums[-1] - 3841 * unpack(m, 1), self.d_v
        )

    def decrypt(self, secret, ct):
        u, v = (
            self.decompress(ct[: -32 * self.d_v], self.d_u),
            self.decompress(ct[-32 * self.d_v :], self.d_v),
        )
        return self.compress(
            self.ntt((unpack(secret, 13).reshape(-1, 256) * self.ntt(u)).sum(axis=0), True) - v, 1
        )

    def conclude(self, key, h, ct):
        return self.hash(key + h + self.hash(ct))


@dataclass
class Saber(HashedCiphertext):
    rank: int
    mu: int
    t_bits: int
    plus: bool
    seed_len = 96
    hash = staticmethod(sha3)

    @property
    def secret_bits(self):
        return 4 if self.plus else 13

    @property
    def secret_len(self):
        return 32 * self.secret_bits * self.rank

    def matrix(self, rho):
        stream, entries = shake128(rho, 6720), []
        for a in range(self.rank**2):
            pair = stream[840 * (a // 2) :]
            if not self.plus:
                entries.append(stream[416 * a :][:416])
            elif self.rank == 3:
                entries.append(shake128(rho + bytes(divmod(a, 3)), 416))
            else:
                entries.append(pair[504:840] + pair[424:504] if a % 2 else pair[:416])
        return unpack(b"".join(entries), 13).reshape(self.rank, self.rank, 256)

    def secret(self, seed, in_keygen):
        stream = shake128(seed, 840)
        if self.plus and self.rank == 2:
            stream = b"".join(stream[168 * i :][:160] for i in range(4))
        elif self.plus and self.rank == 3:
            stream = stream[:512] + stream[584:]
        elif self.plus and in_keygen:
            stream = stream[:192] + stream[264:]
        return binomial(stream[: 32 * self.mu * self.rank], self.mu // 2).reshape(-1, 256)

    def inner_keygen(self, coins):
        rho, s = shake128(coins[:32], 32), self.secret(coins[32:64], True)
        b = [negacyclic_dot(column, s) + 4 >> 3 for column in self.matrix(rho).swapaxes(0, 1)]
        return pack(b, 10) + rho, pack(s, self.secret_bits)

    def seal(self, pk, m, h):
        derived = sha3(m + h, 64)
        s = self.secret(derived[32:], False)
        b = [negacyclic_dot(row, s) + 4 >> 3 for row in self.matrix(pk[-32:])]
        v = negacyclic_dot(unpack(pk[:-32], 10).reshape(-1, 256), s) + 4 - 512 * unpack(m, 1)
        return derived[:32], pack(b, 10) + pack(v >> 10 - self.t_bits, self.t_bits)

    def decrypt(self, secret, ct):
        s = centred(unpack(secret, self.secret_bits), self.secret_bits).reshape(-1, 256)
        b, c = (
            unpack(ct[: 320 * self.rank], 10).reshape(-1, 256),
            unpack(ct[320 * self.rank :], self.t_bits),
        )
        return pack(
            negacyclic_dot(b, s) + 260 - (512 >> self.t_bits) - (c << 10 - self.t_bits) >> 9, 1
        )

    def conclude(self, key, h, ct):
        return sha3(key + sha3(ct))


@cache
def ctru_gammas(n):
    exponents = [(1, 5)[j // 64] + 6 * reverse(j % 64, 6) for j in range(128)]
    if n == 768:
        return [pow(5, t + 384 * k, 3457) for t in exponents for k in range(3)]
    return [pow(55, t, 3457) for t in exponents]


@cache
def ctru_transforms(n):
    gammas = ctru_gammas(n)
    forward = flint.nmod_mat([[pow(g, k, 3457) for k in range(len(gammas))] for g in gammas], 3457)
    return [
        np.array([int(x) for x in m.entries()]).reshape(len(gammas), -1)
        for m in (forward, forward.inv())
    ]


def blockwise(a, b, inverts=False):
    """a b or a / b in the NTT domain; None if there is no quotient."""
    gammas, out = ctru_gammas(len(a)), []
    degree = len(a) // len(gammas)
    for gamma, *blocks in zip(
        gammas, *(np.reshape(x % 3457, (-1, degree)).tolist() for x in (a, b)), strict=True
    ):
        modulus = flint.nmod_poly([3457 - gamma] + [0] * (degree - 1) + [1], 3457)
        x, y = (flint.nmod_poly(block, 3457) for block in blocks)
        if inverts and y == 0:
            return None
        product = x * (y.xgcd(modulus)[1] if inverts else y) % modulus
        out += [int(product[i]) for i in range(degree)]
    return np.array(out)


def e8_decode(block, q2):
    costs = [(min(x, q2 - x) ** 2, (x - q2 // 2) ** 2) for x in block]
    candidates = []
    for b in 0, 1:
        pairs = [[costs[2 * p][k ^ b] + costs[2 * p + 1][k] for k in (0, 1)] for p in range(4)]
        k, margins = (
            [int(one < zero) for zero, one in pairs],
            [abs(one - zero) for zero, one in pairs],
        )
        k[margins.index(min(margins))] ^= sum(k) % 2
        candidates.append((sum(pair[bit] for pair, bit in zip(pairs, k, strict=True)), b, k))
    _, b, k = min(candidates)
    return b + 2 * k[0] + 4 * (k[0] ^ k[1]) + 8 * k[3]


@dataclass
class Ctru:
    n: int
    eta: int
    q2_bits: int
    secret_bits: int
    adds_noise: bool
    seed_len = 64

    @property
    def secret_len(self):
        return self.n * self.secret_bits // 8

    def ntt(self, a, inverse=False):
        matrix = ctru_transforms(self.n)[inverse]
        return (matrix @ np.reshape(a, (len(matrix), -1)) % 3457).ravel()

    def noise(self, seed):
        return binomial(shake128(seed, self.n * self.eta // 2), self.eta).reshape(2, -1)

    def pack_secret(self, half):
        return pack(
            2 * self.eta + 1 - 2 * np.array(half) - (np.arange(self.n) == 0), self.secret_bits
        )

    def keygen(self, coins):
        half, g = self.noise(coins[:32])
        h = blockwise(self.ntt(g), self.ntt(2 * half + (np.arange(self.n) == 0)), inverts=True)
        if h is None:
            return self.keygen(sha3(coins[:32]) + coins[32:])
        pk = pack(h * 2**16 % 3457, 12)
        return pk, self.pack_secret(half) + pk + coins[32:]

    def seal(self, pk, m):
        derived = sha3(pk[:33] + m, 64)
        r, e = self.noise(derived[32:])
        rows = unpack(bytes([0x55, 0x0F, 0x3C, 0xF0]), 1).reshape(4, 8)
        code = (unpack(m, 1).reshape(-1, 4) @ rows % 2).ravel()
        sigma = self.ntt(blockwise(unpack(pk, 12) * 2775, self.ntt(r)), True)
        sigma = (sigma + self.adds_noise * (e + 1729 * code)) % 3457
        c = ((sigma << self.q2_bits) + 1728) // 3457 + (
            0 if self.adds_noise else code << self.q2_bits - 1
        )
        return pack(c, self.q2_bits), derived[:32]

    def encaps(self, pk, coins):
        return self.seal(pk, shake128(coins, self.n // 16))

    def decrypt(self, secret, ct):
        f = 2 * self.eta + 1 - unpack(secret, self.secret_bits)
        a, b, c, d = np.append(np.convolve(unpack(ct, self.q2_bits), f), 0).reshape(4, -1)
        blocks = (np.append(a - c - d, b + c) % 2**self.q2_bits).reshape(-1, 8).tolist()
        return pack([e8_decode(block, 2**self.q2_bits) for block in blocks], 4)

    def decaps(self, sk, ct):
        pk = sk[self.secret_len : -32]
        again, key = self.seal(pk, self.decrypt(sk[: self.secret_len], ct))
        return key if again == ct else sha3(pk[:33] + sk[-32:] + ct, 64)[:32]


AIGIS_SETS = [(2, 4, 8, 10, 10, 3), (3, 1, 4, 9, 9, 4), (3, 2, 4, 10, 10, 3), (4, 3, 8, 11, 11, 5)]
SABER_SETS = {"LightSaber": (2, 10, 3), "Saber": (3, 8, 4), "FireSaber": (4, 6, 6)}

MODELS = {
    **{
        f"Aigis-enc-{i + 1}{'-SM3' * sm3}": Aigis(*p, sm3)
        for sm3 in (False, True)
        for i, p in enumerate(AIGIS_SETS)
    },
    "CTRU-512": Ctru(512, 3, 10, 4, True),
    "CTRU-768": Ctru(768, 2, 10, 4, True),
    "CTRU-1024": Ctru(1024, 2, 11, 4, True),
    "CNTR-512": Ctru(512, 5, 10, 5, False),
    "CNTR-768": Ctru(768, 3, 10, 4, False),
    "CNTR-1024": Ctru(1024, 2, 10, 4, False),
    **{
        name + "+" * plus: Saber(*p, plus)
        for plus in (False, True)
        for name, p in SABER_SETS.items()
    },
}
