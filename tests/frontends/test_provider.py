"""The openssl command and the EVP calls give the same with the provider as without."""

import hashlib
import re
import shlex

import pytest
from support.builds import ROOT, build, run
from support.tls import VERSIONS, attempt, succeed, work

from rigs.tls.servers import Config

pytestmark = pytest.mark.deep

ML_DSA = ["ML-DSA-44", "ML-DSA-65", "ML-DSA-87"]
MESSAGE = b"a message"


class Both:
    """Runs a command line in one folder, under either configuration."""

    def __init__(self, folder, openssl):
        self.folder, self.openssl = folder, openssl
        self.with_gezi, self.without = Config(folder, build("host")), Config(folder, None)
        (folder / "message").write_bytes(MESSAGE)

    def run(self, how, config, line):
        return how(config, self.openssl.program, *shlex.split(line), cwd=self.folder)

    def stock(self, line):
        return self.run(succeed, self.without, line)

    def ours(self, line, *operations):
        output = self.run(succeed, self.with_gezi, line)
        assert work(self.with_gezi).keys() == set(operations)
        return output

    def agree(self, line, *operations):
        assert self.ours(line, *operations) == self.stock(line)

    def refuse(self, line, saying):
        result = self.run(attempt, self.with_gezi, line)
        assert (
            saying and result.returncode != 0 and saying in (result.stdout + result.stderr).decode()
        )
        self.with_gezi.calls()

    def both_refuse(self, line, saying):
        assert self.run(attempt, self.without, line).returncode != 0
        self.refuse(line, saying)


def since(version, *values):
    return [
        pytest.param(openssl, value, id=f"{openssl.version}-{value}")
        for openssl in VERSIONS
        for value in values
        if openssl.version >= version
    ]


def making(name):
    """The default provider makes and keeps SM2's keys."""
    return ["keygen"] * (name != "SM2")


SIGNERS = since("3.0", "ED25519", "SM2") + since("3.5", *ML_DSA)


@pytest.fixture
def both(tmp_path, openssl):
    return Both(tmp_path, openssl)


@pytest.mark.parametrize(("openssl", "name"), SIGNERS + since("3.0", "X25519"))
def test_keys_are_written_as_openssl_writes_them(both, name):
    made = both.ours(f"genpkey -algorithm {name} -text", *making(name))
    (both.folder / "key").write_bytes(made)
    assert both.stock("pkey -in key -text") == made
    assert b"is valid" in both.stock("pkey -in key -check -noout")
    for options in "-pubout", "-outform der", "-check -text", "-pubcheck -text_pub":
        both.agree(f"pkey -in key {options}")


@pytest.mark.parametrize(("openssl", "name"), SIGNERS)
def test_requests_and_certificates(both, name):
    both.ours(f"req -x509 -newkey {name} -nodes -subj /CN=ca -keyout ca.key -out ca "
              "-addext basicConstraints=CA:true", *making(name), "sign")  # fmt: skip
    both.ours(
        f"req -new -newkey {name} -nodes -subj /CN=leaf -keyout key -out csr", *making(name), "sign"
    )
    both.agree("req -in csr -verify -noout", "verify")
    both.ours("x509 -req -in csr -CA ca -CAkey ca.key -out ours", "verify", "sign")
    both.stock("x509 -req -in csr -CA ca -CAkey ca.key -out theirs")
    both.agree("verify -check_ss_sig -CAfile ca ours theirs", "verify")
    algorithms = [
        re.findall(rb"Signature Algorithm.*", both.stock(f"x509 -in {file} -text -noout"))
        for file in ("ours", "theirs")
    ]
    assert algorithms[0] == algorithms[1]


@pytest.mark.parametrize(
    ("openssl", "name"), since("3.0", "SM2") + since("4.0", "ED25519", *ML_DSA)
)
def test_cms(both, name):
    both.stock(f"req -x509 -newkey {name} -nodes -subj /CN=me -keyout key -out me")
    sign = "cms -sign -binary -nodetach -in message -signer me -inkey key -out signed"
    if both.run(attempt, both.without, sign).returncode != 0:
        assert both.openssl.version < "3.5"
        return both.both_refuse(sign, "Error writing CMS output")
    assert both.ours("cms -verify -in signed -CAfile me", "verify") == MESSAGE
    both.ours(sign, "sign")
    assert both.stock("cms -verify -in signed -CAfile me") == MESSAGE


def cross(both, options, same_bytes, data="message"):
    """Each verifies the other's signature, and neither one of another message."""
    sign, verify = (f"pkeyutl -{verb} -inkey key {options} -in" for verb in ("sign", "verify"))
    both.stock(f"{sign} {data} -out theirs")
    both.ours(f"{sign} {data} -out ours", "sign")
    both.agree(f"{verify} {data} -sigfile ours", "verify")
    both.agree(f"{verify} {data} -sigfile theirs", "verify")
    files = {name: (both.folder / name).read_bytes() for name in ("ours", "theirs", data)}
    assert (files["ours"] == files["theirs"]) == same_bytes
    (both.folder / "other").write_bytes(files[data][::-1])
    both.both_refuse(f"{verify} other -sigfile ours", "Verification Failure")


@pytest.mark.parametrize(
    ("openssl", "options"),
    since("3.0", "")
    + since(
        "3.2",
        "-pkeyopt instance:Ed25519",
        "-pkeyopt instance:ed25519PH",
        "-pkeyopt instance:Ed25519ph -pkeyopt context-string:hello",
        "-pkeyopt instance:Ed25519ctx -pkeyopt hexcontext-string:00ff",
    ),
)
def test_ed25519(both, options):
    both.stock("genpkey -algorithm ED25519 -out key")
    cross(both, f"-rawin {options}", True)


MISUSES = {
    "-pkeyopt instance:Ed448": "the instance is chosen once",
    "-pkeyopt instance:Ed25519ctx": "which must have one",
    "-pkeyopt context-string:hello": "a context-string needs",
    f"-pkeyopt instance:Ed25519ctx -pkeyopt context-string:{'x' * 256}": "at most 255 bytes",
    "-digest sha512": "digest",
}


@pytest.mark.parametrize(("openssl", "options"), since("3.0", *MISUSES))
def test_ed25519_misuse(both, options):
    is_too_old = both.openssl.version < "3.2" and "pkeyopt" in options
    cause = "needs OpenSSL 3.2" if is_too_old else MISUSES[options]
    both.stock("genpkey -algorithm ED25519 -out key")
    both.refuse(f"pkeyutl -sign -inkey key -rawin -in message {options}", cause)


@pytest.mark.parametrize(
    ("openssl", "options"),
    since("3.0", "", "-pkeyopt distid:alice", "-pkeyopt distid:", "-pkeyopt hexdistid:00ff"),
)
def test_sm2(both, options):
    both.ours("ecparam -name SM2 -genkey -noout -out key")
    cross(both, f"-rawin -digest sm3 {options}", False)


@pytest.mark.parametrize("openssl", VERSIONS, ids=lambda openssl: openssl.version)
def test_sm2_in_other_ways(both):
    both.ours("genpkey -algorithm SM2 -pkeyopt ec_paramgen_curve:SM2 -out key")
    (both.folder / "digest").write_bytes(hashlib.sha256(MESSAGE).digest())
    cross(both, "", False, "digest")
    both.both_refuse("pkeyutl -sign -inkey key -in message", "wrong length")
    both.both_refuse("dgst -sha256 -sign key message", "no digest but SM3")
    both.ours("dgst -sm3 -sign key -out signature message", "sign")
    both.agree("dgst -sm3 -prverify key -signature signature message", "verify")
    both.ours("pkeyutl -encrypt -inkey key -in message -out secret")
    both.agree("pkeyutl -decrypt -inkey key -in secret")

    run(build("host") / "gezi", *shlex.split("convert signature --alg SM2 --kind signature "
        "--to raw -o raw"), cwd=both.folder)  # fmt: skip
    both.both_refuse("dgst -sm3 -prverify key -signature raw message", "Verification failure")


@pytest.mark.parametrize(
    ("openssl", "option"), since("3.0", "ec_param_enc:explicit", "point-format:compressed")
)
def test_sm2_keys_in_every_form(both, option):
    line = f"genpkey -algorithm SM2 -pkeyopt {option} -outform der"
    made = both.ours(line)
    assert "compressed" in option or len(made) == len(both.stock(line)) > 300
    (both.folder / "key").write_bytes(made)
    for form in "-conv_form compressed", "-conv_form hybrid", "-param_enc explicit":
        both.agree(f"ec -in key -inform der -pubout {form}")
    both.run(succeed, both.with_gezi, "dgst -sm3 -sign key -out signature message")
    both.stock("dgst -sm3 -prverify key -signature signature message")


@pytest.mark.parametrize(("openssl", "name"), since("3.5", *ML_DSA))
def test_ml_dsa(both, name):
    both.agree(f"genpkey -algorithm {name} -pkeyopt hexseed:{'5a' * 32}", "keygen")
    for form in "seed-only", "priv-only":
        both.stock(f"genpkey -algorithm {name} -provparam ml-dsa.output_formats={form} -out key")
        cross(both, "-pkeyopt deterministic:1", True)
    cross(both, "-pkeyopt context-string:hello", False)
    cross(both, f"-pkeyopt hextest-entropy:{'07' * 32} -pkeyopt message-encoding:0", True)
    (both.folder / "mu").write_bytes(hashlib.sha512(MESSAGE).digest())
    cross(both, "-pkeyopt mu:1 -pkeyopt deterministic:1", True, "mu")
    both.both_refuse("pkeyutl -sign -inkey key -in message -pkeyopt mu:1", "wrong length")


@pytest.mark.parametrize("openssl", VERSIONS, ids=lambda openssl: openssl.version)
def test_x25519(both):
    for name in "key", "other":
        both.stock(f"genpkey -algorithm X25519 -out {name}")
    peer = both.stock("pkey -in other -pubout -outform der")
    derive = "pkeyutl -derive -inkey key -peerform der -peerkey peer"
    (both.folder / "peer").write_bytes(peer)
    both.agree(derive, "derive")
    (both.folder / "peer").write_bytes(peer[:-32] + bytes(32))
    both.both_refuse(derive, "small order")
    from_a_seed = f"genpkey -algorithm X25519 -pkeyopt hexdhkem-ikm:{'00' * 32}"
    if both.openssl.version >= "3.2":
        both.agree(from_a_seed)
    else:
        both.both_refuse(from_a_seed, "Error setting")


@pytest.mark.parametrize(("openssl", "name"), since("3.0", "classical") + since("3.5", "newer"))
def test_speed(both, name):
    if name == "classical":
        both.ours("speed -seconds 1 ecdhx25519 ed25519 sm2", "keygen", "derive", "sign", "verify")
    else:
        operations = "keygen", "encaps", "decaps", "sign", "verify"
        both.ours("speed -seconds 1 gezi-X25519MLKEM768 ML-DSA-44", *operations)


@pytest.mark.parametrize("openssl", VERSIONS, ids=lambda openssl: openssl.version)
def test_reused_contexts_and_refused_calls(both):
    program = both.openssl.compile(both.folder / "contract", "tests/frontends/tls/contract.c")
    succeed(both.without, program)
    succeed(both.with_gezi, program, "gezi")
    signing = {"sign", "verify"} if both.openssl.version >= "4.0" else set()
    assert work(both.with_gezi).keys() >= {"keygen", *signing}


@pytest.mark.parametrize("openssl", VERSIONS, ids=lambda openssl: openssl.version)
def test_a_program_that_names_no_provider_sees_no_difference(both):
    program = both.openssl.compile(both.folder / "transcript", "tests/frontends/tls/transcript.c")
    ours, theirs = (succeed(c, program).decode() for c in (both.with_gezi, both.without))
    assert ours.splitlines() == theirs.splitlines() and len(ours.splitlines()) > 60
    assert work(both.with_gezi).keys() >= {"keygen", "derive", "sign", "verify"}


def test_the_module_stands_alone():
    module = build("host") / "gezi-provider.so"
    assert re.findall(r"NEEDED +(\S+)", run("objdump", "-p", module))[0].startswith("libc.so")
    assert not re.search("libcrypto|libssl|libgezi", run("objdump", "-p", module))
    exported = run("nm", "--dynamic", "--defined-only", "-j", module).split()
    assert set(exported) == {"OSSL_provider_init", "OPENSSL_init", "OPENSSL_finish"}


def test_the_build_says_when_it_skips_the_provider(tmp_path):
    result = attempt(
        Config(tmp_path, None),
        *("cmake", "-S", ROOT, "-B", tmp_path, "-DCMAKE_DISABLE_FIND_PACKAGE_OpenSSL=ON"),
    )
    assert result.returncode == 0 and b"Skipping the OpenSSL provider" in result.stderr
