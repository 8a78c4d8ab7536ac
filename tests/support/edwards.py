"""Curve25519 in plain integers, with Gezi's rule for Ed25519's verdicts."""

import hashlib

P = 2**255 - 19
L = 2**252 + 27742317777372353535851937790883648493
D = -121665 * pow(121666, -1, P) % P
IDENTITY = (0, 1)


def number(data):
    return int.from_bytes(data, "little")


def to_bytes(value):
    return value.to_bytes(32, "little")


def add(a, b):
    twist = D * a[0] * b[0] * a[1] * b[1] % P
    inverse = pow(1 - twist * twist, -1, P)
    x, y = (a[0] * b[1] + a[1] * b[0]) * (1 - twist), (a[1] * b[1] + a[0] * b[0]) * (1 + twist)
    return x * inverse % P, y * inverse % P


def multiply(scalar, point):
    result = IDENTITY
    for bit in f"{scalar:b}":
        result = add(result, result)
        result = add(result, point) if bit == "1" else result
    return result


def encode(point):
    return to_bytes(point[1] | (point[0] & 1) << 255)


def decode(data):
    sign, y = divmod(number(data), 2**255)
    square = (y * y - 1) * pow(D * y * y + 1, -1, P) % P
    root = pow(square, (P + 3) // 8, P)
    for x in (root, -root, root * pow(2, (P - 1) // 4, P), -root * pow(2, (P - 1) // 4, P)):
        if y < P and (x * x - square) % P == 0 and x % P & 1 == sign:
            return x % P, y
    return None


B = decode(to_bytes(4 * pow(5, -1, P) % P))
# Of order 8, since this point's order is 8 L.
TORSION = multiply(L, decode(to_bytes(3)))


def challenge(commitment, pk, message):
    return number(hashlib.sha512(commitment + pk + message).digest()) % L


def verdict(pk, message, signature):
    point, s = decode(pk), number(signature[32:])
    if point is None or multiply(8, point) == IDENTITY:
        return "PUBLIC_KEY"
    k = challenge(signature[:32], pk, message)
    commitment = add(multiply(s, B), multiply(k, (-point[0] % P, point[1])))
    return "OK" if s < L and encode(commitment) == signature[:32] else "SIGNATURE"


def ladder(scalar, u):
    """RFC 7748's X25519. Unlike cryptography's, it does not refuse an all-zero result."""
    x2, z2, x3, z3 = 1, 0, u, 1
    for bit in f"{scalar:0255b}":
        total = (x2 * x3 - z2 * z3) ** 2 % P, u * (x2 * z3 - z2 * x3) ** 2 % P
        x, z = (x3, z3) if bit == "1" else (x2, z2)
        twice = (x * x - z * z) ** 2 % P, 4 * x * z * (x * x + 486662 * x * z + z * z) % P
        x2, z2, x3, z3 = (*total, *twice) if bit == "1" else (*twice, *total)
    return x2 * pow(z2, P - 2, P) % P


def x25519(sk, peer=b"\x09"):
    return to_bytes(ladder(number(sk) & 2**254 - 8 | 2**254, number(peer) % 2**255))
