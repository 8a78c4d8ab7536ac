"""SM2 by gmalg, with Gezi's rule for turning coins into scalars."""

import hashlib

import gmalg

P = 2**256 - 2**224 - 2**96 + 2**64 - 1
N = 0xFFFFFFFEFFFFFFFFFFFFFFFFFFFFFFFF7203DF6B21C6052B53BBF40939D54123
CUSTOMARY_ID = b"1234567812345678"
CURVE = gmalg.sm2._ecdlp


def big(value):
    return value.to_bytes(32, "big")


def number(data):
    return int.from_bytes(data, "big")


def sm3(data):
    return hashlib.new("sm3", data).digest()


def scalar(data, gap):
    return 1 + number((sm3(data + b"\0\0\0\1") + sm3(data + b"\0\0\0\2"))[:48]) % (N - gap)


def point(pk):
    return number(pk[1:33]), number(pk[33:])


def times(k, pk=None):
    return b"\4" + b"".join(map(big, CURVE.ec.mul(k, CURVE.G if pk is None else point(pk))))


def keygen(coins):
    d = scalar(b"\0" + coins, 2)
    return times(d), big(d)


def ecdh(sk, pk):
    return times(number(sk), pk)[1:33]


def z(pk, identity):
    curve = b"".join(map(big, (P - 3, CURVE.ec.b, *CURVE.G)))
    return sm3((8 * len(identity)).to_bytes(2, "big") + identity + curve + pk[1:])


def digest(pk, message, identity):
    return sm3(z(pk, identity) + message)


def sign(sk, message, identity, coins):
    pk, identity = times(number(sk)), identity or CUSTOMARY_ID
    k = scalar(b"\1" + coins + sk + digest(pk, message, identity) + b"\0", 1)
    pair = gmalg.SM2(sk, identity, pk, rnd_fn=lambda _: k).sign(message)
    return b"".join(half.rjust(32, b"\0") for half in pair)
