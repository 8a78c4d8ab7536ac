class Error(Exception):
    """The base of Gezi's own exceptions."""


class InvalidKey(Error, ValueError):
    """A key or a key file is damaged, or is not of the kind that is needed."""


class InvalidCiphertext(Error, ValueError):
    """An SM2 ciphertext was altered, or is for another key."""


class InvalidSignature(Error):
    """The signature is not valid for this message, context and key."""


class UnsupportedAlgorithm(Error, ValueError):
    """The algorithm is unknown, or cannot do what was asked of it."""


# By gezi_status. All the others are about keys and key files.
_CLASSES: dict[int, type[Exception]] = {
    1: ValueError,
    2: ValueError,
    3: ValueError,
    4: OSError,
    7: InvalidSignature,
    8: InvalidCiphertext,
    40: UnsupportedAlgorithm,
    44: UnsupportedAlgorithm,
}


def from_status(status: int, message: str) -> Exception:
    return _CLASSES.get(status, InvalidKey)(message)
