from typing import Literal, NoReturn, Self, TypeVar

from . import _native
from ._algorithms import WITH_KEYS, ExchangeInfo, find
from ._buffers import Buffer, require_length
from ._errors import InvalidKey, InvalidSignature, UnsupportedAlgorithm
from ._messages import (
    Message,
    MuOfWeakHash,
    checked_context,
    is_buffer,
    is_empty_id,
    mu_of,
    mu_of_digest,
    weakness,
    whole,
)

Format = Literal["pem", "der"]
Part = TypeVar("Part")
ABILITIES = {_native.KemInfo: "encapsulates", _native.SigInfo: "signs", ExchangeInfo: "exchanges"}


class _Key:
    """Immutable, and safe to share between threads."""

    _is_private: bool

    def __init__(self, algorithm: str, raw: Buffer) -> None:
        self._info = find(WITH_KEYS, algorithm)
        self._raw = _native.as_bytes(raw)

    @property
    def algorithm(self) -> str:
        return self._info.name

    def __repr__(self) -> str:
        return f"<gezi.{type(self).__name__} {self.algorithm}>"

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def _as(self, part: object, wanted: type[Part]) -> Part:
        """A part of the key, if the algorithm is of the family that has that class."""
        if not isinstance(part, wanted):
            able = ABILITIES[type(self._info)]
            raise UnsupportedAlgorithm(f"the key is for {self.algorithm}, which only {able}")
        return part

    def _with_mu(self) -> _native.SigInfo:
        if not (info := self._as(self._info, _native.SigInfo)).mu_len:
            raise UnsupportedAlgorithm(f"{self.algorithm} has no mu")
        return info

    def _encode(self, format: Format) -> bytes:
        if format not in ("pem", "der"):
            raise ValueError(f"the format is 'pem' or 'der', not {format!r}")
        return _native.encode_key(self.algorithm, self._is_private, self._raw, format == "pem")


class PublicKey(_Key):
    """A prepared public key. The constructor takes the standard's raw bytes."""

    _is_private = False

    def __init__(self, algorithm: str, raw: Buffer) -> None:
        super().__init__(algorithm, raw)
        if self.algorithm == "SM2" and len(self._raw) in (33, 64):
            raw = self._raw = _native.sm2_import_public(raw)
        require_length(
            raw, f"the public key of {self.algorithm}", self._info.pk_len, error=InvalidKey
        )
        self._prepared: object = None
        if isinstance(self._info, _native.KemInfo):
            self._prepared = _native.Encapsulator(self._info, self._raw)
        elif isinstance(self._info, _native.SigInfo):
            self._prepared = _native.Verifier(self._info, self._raw)

    def encapsulate(self, *, coins: Buffer | None = None) -> tuple[bytes, bytes]:
        """A new secret and its ciphertext. Coins must be secret, uniform and used only once."""
        if coins is not None:
            require_length(coins, f"a set of coins for {self.algorithm}", self._info.coins_len)
        return self._as(self._prepared, _native.Encapsulator).encapsulate(coins)

    def verify(
        self,
        signature: Buffer,
        data: Message,
        context: Buffer | None = None,
        *,
        prehash: str | None = None,
    ) -> None:
        """Raises InvalidSignature unless it is valid. The other arguments are as for sign."""
        info = self._as(self._info, _native.SigInfo)
        prepared = self._as(self._prepared, _native.Verifier)
        ctx = checked_context(info, context)
        if self.algorithm == "SM2":
            signature = _native.sm2_convert_signature(signature, False)
        if not info.mu_len:
            prepared = (
                _native.Verifier(_native.ED25519PH, self._raw) if prehash is not None else prepared
            )
            _require(prepared.verify(signature, whole(prehash, data), ctx))
        elif prehash is None and is_buffer(data) and not is_empty_id(info, context):
            _require(prepared.verify(signature, data, ctx))
        else:
            self.verify_mu(signature, self.mu(data, context, prehash=prehash))

    def mu(
        self, data: Message, context: Buffer | None = None, *, prehash: str | None = None
    ) -> bytes:
        """The digest for sign_mu and verify_mu, which binds this key, the context and the data."""
        return mu_of(self._with_mu(), self._raw, context, prehash, data)

    def mu_from_digest(
        self, digest: Buffer, context: Buffer | None = None, *, prehash: str
    ) -> bytes:
        """The same, for the pre-hash variant, from a digest that was made elsewhere."""
        info = self._with_mu()
        return mu_of_digest(info, self._raw, checked_context(info, context), prehash, digest)

    def verify_mu(self, signature: Buffer, mu: Buffer) -> None:
        require_length(mu, "mu", self._with_mu().mu_len)
        if self.algorithm == "SM2":
            signature = _native.sm2_convert_signature(signature, False)
        _require(self._as(self._prepared, _native.Verifier).verify_mu(signature, mu))

    def public_bytes(self, format: Format = "pem") -> bytes:
        """The key as a SubjectPublicKeyInfo file."""
        return self._encode(format)

    def public_bytes_raw(self) -> bytes:
        return self._raw

    def __eq__(self, other: object) -> bool:
        return isinstance(other, PublicKey) and (self._info, self._raw) == (other._info, other._raw)

    def __hash__(self) -> int:
        return hash(self._raw)

    def __reduce__(self) -> tuple[type[Self], tuple[str, bytes]]:
        return type(self), (self.algorithm, self._raw)


class PrivateKey(_Key):
    """A prepared private key. The constructor takes a raw seed or an expanded key."""

    _is_private = True
    _public_key: PublicKey | None = None

    def __init__(self, algorithm: str, raw: Buffer) -> None:
        super().__init__(algorithm, raw)
        info = self._info
        require_length(
            raw, f"the private key of {info.name}", info.seed_len, info.sk_len, error=InvalidKey
        )
        if len(self._raw) != info.seed_len:
            _native.check_key(info.name, True, self._raw)
        self._prepared: object = None
        if isinstance(info, _native.KemInfo):
            self._prepared = _native.Decapsulator(info, self._raw)
        elif isinstance(info, _native.SigInfo):
            self._prepared = _native.Signer(info, self._raw)

    def public_key(self) -> PublicKey:
        # Not a cached_property, whose lock in Python 3.11 a fork can leave held.
        if self._public_key is None:
            self._public_key = PublicKey(self.algorithm, self._info.public_key(self._raw))
        return self._public_key

    def decapsulate(self, ciphertext: Buffer) -> bytes:
        """The secret. An altered ciphertext is no error: it gives an unrelated secret."""
        prepared = self._as(self._prepared, _native.Decapsulator)
        try:
            return prepared.decapsulate(ciphertext)
        except ValueError:
            length = self._as(self._info, _native.KemInfo).ct_len
            require_length(ciphertext, f"a ciphertext of {self.algorithm}", length)
            raise

    def sign(
        self,
        data: Message,
        context: Buffer | None = None,
        *,
        deterministic: bool = False,
        prehash: str | None = None,
    ) -> bytes:
        """Signs bytes, or the rest of a binary file. prehash gives HashML-DSA or Ed25519ph."""
        prepared = self._as(self._prepared, _native.Signer)
        info = self._as(self._info, _native.SigInfo)
        ctx = checked_context(info, context)
        if not info.mu_len:
            prepared = (
                _native.Signer(_native.ED25519PH, self._raw) if prehash is not None else prepared
            )
            return prepared.sign(whole(prehash, data), ctx, b"")
        if prehash is None and is_buffer(data) and not is_empty_id(info, context):
            return prepared.sign(data, ctx, self._coins(deterministic))
        if prehash is not None and (refusal := weakness(info, prehash)):
            raise UnsupportedAlgorithm(refusal)  # before a pipe has been used up
        mu = self.public_key().mu(data, context, prehash=prehash)
        return self.sign_mu(mu, deterministic=deterministic)

    def sign_mu(self, mu: Buffer, *, deterministic: bool = False) -> bytes:
        """Signs the message from which PublicKey.mu made this."""
        if isinstance(mu, MuOfWeakHash):
            raise UnsupportedAlgorithm(mu.refusal)
        require_length(mu, "mu", self._with_mu().mu_len)
        return self._as(self._prepared, _native.Signer).sign_mu(mu, self._coins(deterministic))

    def exchange(self, peer: PublicKey) -> bytes:
        """The X25519 or SM2 secret. Hash it, with both public keys, before using it as a key."""
        if not isinstance(peer, PublicKey):
            raise TypeError(f"the peer's key is a PublicKey, not {type(peer).__name__}")
        if "SM2" in (self.algorithm, peer.algorithm):
            if self.algorithm != peer.algorithm:
                raise UnsupportedAlgorithm(f"the peer's key is for {peer.algorithm}, not the same")
            return _native.sm2_ecdh(self._raw, peer._raw)
        for key in (self, peer):
            key._as(key._info, ExchangeInfo)
        return _native.x25519(self._raw, peer._raw)

    def private_bytes(self, format: Format = "pem") -> bytes:
        """The key as an unencrypted PKCS#8 file."""
        return self._encode(format)

    def private_bytes_raw(self, *, expanded: bool = False) -> bytes:
        """The seed if it is known, unless the standard's expanded key is asked for."""
        if expanded and len(self._raw) != self._info.sk_len:
            return self._info.expand(self._raw)
        return self._raw

    def __reduce__(self) -> NoReturn:
        raise TypeError("a private key is not pickled; store its private_bytes() on purpose")

    def _coins(self, deterministic: bool) -> bytes:
        length = self._info.coins_len
        return bytes(length) if deterministic else _native.random(length)


def generate(algorithm: str) -> PrivateKey:
    """A new private key."""
    info = find(WITH_KEYS, algorithm)
    seed = _native.random(info.seed_len)
    # Not every 32 bytes are an SM2 key.
    return PrivateKey(algorithm, info.expand(seed) if info.name == "SM2" else seed)


def load_private_key(data: Buffer | str) -> PrivateKey:
    """Reads the contents of a PKCS#8 file, PEM or DER."""
    return PrivateKey(*_decode(data, is_private=True))


def load_public_key(data: Buffer | str) -> PublicKey:
    """Reads the contents of a SubjectPublicKeyInfo file, or of a certificate, unvalidated."""
    return PublicKey(*_decode(data, is_private=False))


def _require(valid: bool) -> None:
    if not valid:
        raise InvalidSignature("the signature is not valid for this message, context and key")


def _decode(data: Buffer | str, is_private: bool) -> tuple[str, bytes]:
    return _native.decode_key(data.encode() if isinstance(data, str) else data, is_private)
