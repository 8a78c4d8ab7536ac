"""The openssl command gives the same with the provider as without; and gezi-tls-check."""

import hashlib
import re
import shlex

import pytest
from support.builds import ROOT, build, run
from support.tls import VERSIONS, attempt, succeed, work
from tls_rig import DEBIAN, Config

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
        assert result.returncode != 0 and saying in (result.stdout + result.stderr).decode()
        self.with_gezi.calls()

    def both_refuse(self, line, saying=""):
        assert self.run(attempt, self.without, line).returncode != 0
        self.refuse(line, saying)


def since(version, *values):
    return [
        pytest.param(openssl, value, id=f"{openssl.version}-{value}")
        for openssl in VERSIONS
        for value in values
        if openssl.version >= version
    ]


SIGNERS = since("3.0", "ED25519", "SM2") + since("3.5", *ML_DSA)


@pytest.fixture
def both(tmp_path, openssl):
    return Both(tmp_path, openssl)


@pytest.mark.parametrize(("openssl", "name"), SIGNERS + since("3.0", "X25519"))
def test_keys_are_written_as_openssl_writes_them(both, name):
    made = both.ours(f"genpkey -algorithm {name} -text", "keygen")
    (both.folder / "key").write_bytes(made)
    assert both.stock("pkey -in key -text") == made
    assert b"is valid" in both.stock("pkey -in key -check -noout")
    for options in "-pubout", "-outform der", "-check -text", "-pubcheck -text_pub":
        both.agree(f"pkey -in key {options}")


@pytest.mark.parametrize(("openssl", "name"), SIGNERS)
def test_requests_and_certificates(both, name):
    both.ours(f"req -x509 -newkey {name} -nodes -subj /CN=ca -keyout ca.key -out ca "
              "-addext basicConstraints=CA:true", "keygen", "sign")  # fmt: skip
    both.ours(
        f"req -new -newkey {name} -nodes -subj /CN=leaf -keyout key -out csr", "keygen", "sign"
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
        return both.both_refuse(sign)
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


@pytest.mark.parametrize(
    ("openssl", "options"),
    since(
        "3.0",
        "-pkeyopt instance:Ed448",
        "-pkeyopt instance:Ed25519ctx",
        "-pkeyopt context-string:hello",
        f"-pkeyopt instance:Ed25519ctx -pkeyopt context-string:{'x' * 256}",
        "-digest sha512",
    ),
)
def test_ed25519_misuse(both, options):
    both.stock("genpkey -algorithm ED25519 -out key")
    both.refuse(f"pkeyutl -sign -inkey key -rawin -in message {options}", "")


@pytest.mark.parametrize(
    ("openssl", "options"),
    since("3.0", "", "-pkeyopt distid:alice", "-pkeyopt distid:", "-pkeyopt hexdistid:00ff"),
)
def test_sm2(both, options):
    both.ours("ecparam -name SM2 -genkey -noout -out key", "keygen")
    cross(both, f"-rawin -digest sm3 {options}", False)


@pytest.mark.parametrize("openssl", VERSIONS, ids=lambda openssl: openssl.version)
def test_sm2_in_other_ways(both):
    both.ours("genpkey -algorithm SM2 -pkeyopt ec_paramgen_curve:SM2 -out key", "keygen")
    (both.folder / "digest").write_bytes(hashlib.sha256(MESSAGE).digest())
    cross(both, "", False, "digest")
    both.both_refuse("pkeyutl -sign -inkey key -in message")
    both.both_refuse("dgst -sha256 -sign key message", "no digest but SM3")
    both.ours("dgst -sm3 -sign key -out signature message", "sign")
    both.agree("dgst -sm3 -prverify key -signature signature message", "verify")
    both.ours("pkeyutl -encrypt -inkey key -in message -out secret")
    both.agree("pkeyutl -decrypt -inkey key -in secret")

    run(build("host") / "gezi", *shlex.split("convert signature --alg SM2 --kind signature "
        "--to raw -o raw"), cwd=both.folder)  # fmt: skip
    both.both_refuse("dgst -sm3 -prverify key -signature raw message")

    # What Gezi lacks is refused with the way round it, or is left to OpenSSL.
    advice = "-propquery provider=default"
    both.refuse("genpkey -algorithm SM2 -pkeyopt ec_param_enc:explicit", advice)
    both.refuse("genpkey -algorithm SM2 -pkeyopt ec_paramgen_curve:P-256", advice)
    both.ours(f"genpkey {advice} -algorithm SM2 -pkeyopt ec_param_enc:explicit")
    both.stock("ec -in key -pubout -conv_form compressed -out short")
    assert both.run(succeed, both.with_gezi, "dgst -sm3 -verify short -signature signature message")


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
    both.both_refuse("pkeyutl -sign -inkey key -in message -pkeyopt mu:1")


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
    both.refuse(f"genpkey -algorithm X25519 -pkeyopt hexdhkem-ikm:{'00' * 32}", "")


@pytest.mark.parametrize(("openssl", "name"), since("3.0", "classical") + since("3.5", "newer"))
def test_speed(both, name):
    if name == "classical":
        both.ours("speed -seconds 1 ecdhx25519 ed25519 sm2", "keygen", "derive", "sign", "verify")
    else:
        operations = "keygen", "encaps", "decaps", "sign", "verify"
        both.ours("speed -seconds 1 gezi-X25519MLKEM768 ML-DSA-44", *operations)


@pytest.mark.parametrize("openssl", VERSIONS, ids=lambda openssl: openssl.version)
def test_reused_contexts_and_refused_calls(both):
    program = both.openssl.compile(both.folder / "contract", "tests/tls/contract.c")
    succeed(both.without, program)
    succeed(both.with_gezi, program, "gezi")
    signing = {"sign", "verify"} if both.openssl.version >= "4.0" else set()
    assert work(both.with_gezi).keys() >= {"keygen", *signing}


def test_the_module_stands_alone():
    module = build("host") / "gezi-provider.so"
    assert re.findall(r"NEEDED +(\S+)", run("objdump", "-p", module))[0].startswith("libc.so")
    assert not re.search("libcrypto|libssl|libgezi", run("objdump", "-p", module))
    assert run("nm", "--dynamic", "--defined-only", "-j", module) == "OSSL_provider_init\n"


def test_the_build_says_when_it_skips_the_provider(tmp_path):
    result = attempt(
        Config(tmp_path, None),
        *("cmake", "-S", ROOT, "-B", tmp_path, "-DCMAKE_DISABLE_FIND_PACKAGE_OpenSSL=ON"),
    )
    assert result.returncode == 0 and b"Skipping the OpenSSL provider" in result.stderr


def test_the_installed_file_works_at_the_end_of_the_systems(tmp_path):
    prefix, config = tmp_path / "a $pre#fix 'here'", Config(tmp_path, None)
    run("cmake", "--install", build("host"), "--prefix", prefix)
    (tmp_path / "gezi.cnf").symlink_to(prefix / "share/gezi/gezi-provider.cnf")
    system = (DEBIAN.prefix / "lib/ssl/openssl.cnf").read_text()
    system = re.sub(r"(?m)^\.include.*", "", system)
    config.path.write_text(f"{system}\n.include {tmp_path}/gezi.cnf\n")
    assert b"handshake   X25519MLKEM768" in succeed(config, prefix / "bin/gezi-tls-check")


MISTAKES = {
    "[gezi_module]\nmodule = /nowhere/gezi-provider.so": "cannot open shared object file",
    "[gezi_providers]\nGezi = idle\n[idle]\nmodule = gezi-provider.so": "activate = 1",
    "[gezi_module]\npool = 129": "pool must be a number from 0 to 128",
    "[gezi_module]\npool = -1": "pool must be a number from 0 to 128",
    "[gezi_module]\npool_size = 8": "has no setting pool_size",
    "[gezi_module]\nwarm_up = maybe": "warm_up must be 1 or 0",
    "[gezi_module]\nwarm_up_low = 500000": "the first the smaller",
    "[gezi_module]\ncounters = /dev/null": "a file of 64 bytes",
    "[openssl_init]\nproviders = other\n[other]\ndefault = gezi_default": "no provider that is",
    "[openssl_init]\nproviders = one\n[one]\nGezi = gezi_module": "activate the default provider",
    "[gezi_algorithms]\ndefault_properties = provider=gezi": "keep the ?",
    "[gezi_algorithms]\ndefault_properties = ?provider=default": "prefers its own X25519",
    "[system_default_sect]\nGroups = X25519MLKEM768:Kyber768": 'knows no group "Kyber768"',
    "[system_default_sect]\nGroups = X25519MLKEM768, X25519": "parted by colons",
    "[system_default_sect]\nGroups = X25519:X25519MLKEM768": "not post-quantum",
    "[system_default_sect]\nMaxProtocol = TLSv1.2": "allow TLS 1.3",
    "[old_ssl]\nsystem_default = old_tls\n[old_tls]\nMinProtocol = TLSv1.3": "no longer apply",
    "[old]\nlegacy = legacy_sect\n[legacy_sect]\nactivate = 1": "legacy no longer loads",
    "[unclosed": "is wrong at line",
}


@pytest.mark.parametrize("mistake", MISTAKES, ids=MISTAKES.values())
def test_the_check_names_each_mistake(tmp_path, mistake):
    config = Config(tmp_path, build("host"))
    config.path.write_text(config.path.read_text() + mistake + "\n")
    result = attempt(config, build("host") / "gezi-tls-check")
    failures = re.findall(r"(?m)^FAILED.*", result.stdout.decode())
    assert result.returncode == 1 and MISTAKES[mistake] in "".join(failures)


@pytest.mark.parametrize("openssl", VERSIONS, ids=lambda openssl: openssl.version)
def test_the_check_passes_the_ready_file(tmp_path, openssl):
    program = openssl.compile(tmp_path / "check", *(ROOT / "provider/check").glob("*.c"))
    config, stock = Config(tmp_path, build("host")), Config(tmp_path, None)
    report = succeed(stock, program, config.path).decode()
    assert (
        "handshake   X25519MLKEM768" in report and "Gezi did the key exchange, and Gezi" in report
    )
    assert work(config) == {"keygen": 2, "encaps": 1, "decaps": 1, "sign": 2, "verify": 1}
    assert b"OpenSSL did the key exchange" in attempt(stock, program).stdout
    assert b"cannot be read" in attempt(stock, program, tmp_path / "missing").stdout
