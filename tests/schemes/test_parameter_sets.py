"""A wrong parameter set does not compile, and a right one takes only three edits."""

import hashlib
import shutil
import subprocess

import pytest
from support import research
from support.builds import FLAGS, ROOT, build, run

# The scheme, a part of one of its rows, what replaces that part, and the compiler's complaint.
WRONG_ROWS = [
    ("aigis", "k = 4, eta_s = 3", "k = 5, eta_s = 3", "beyond the dot kernel"),
    ("aigis", "eta_s = 3", "eta_s = 7", "no kernel samples that eta"),
    ("aigis", "d_t = 11", "d_t = 12", "no kernel compresses"),
    ("aigis", "eta_s = 1", "eta_s = 4", "fail too often"),
    ("aigis", "d_v = 5", "d_v = 4", "CT_BYTES does not fit"),
    ("aigis", "d_t = 9", "d_t = 10", "GEZI_AIGIS_ENC_2_PK_BYTES does not fit"),
    ("aigis", "d_v = 5", "dv = 5", "row4_d_v"),
    ("ml_kem", "k = 4", "k = 5", "beyond the dot kernel"),
    ("ml_kem", "eta1 = 3", "eta1 = 6", "fail too often"),
    ("ml_kem", "k = 2,", "k = 3,", "GEZI_ML_KEM_512_PUBLIC_SIZE is too small"),
    ("ml_dsa", "eta = 4", "eta = 3", "no kernel samples that eta"),
    ("ml_dsa", "gamma1 = 1 << 17", "gamma1 = 1 << 18", "no kernel packs that gamma1"),
    ("ml_dsa", "tau = 39", "tau = 64", "too many attempts"),
    ("ml_dsa", "tau = 60", "tau = 65", "64 sign bits"),
    ("ml_dsa", "omega = 55", "omega = 56", "SIGNATURE_BYTES does not fit"),
    ("saber", "mu = 6, t_bits = 6", "mu = 8, t_bits = 6", "would not be exact"),
    ("saber", "= SABER_KEEP_BYTES", "= SABER_KEEP_SUMS", "a stream for each entry"),
    ("saber", "= SABER_KEEP_SUMS", "= 3", "not one of its enum"),
    ("saber", "= SABER_PAIRED", "= SABER_KEEP_SUMS", "not one of its enum"),
    ("ctru", "arc = 6", "arc = 200", "one byte of DER"),
    ("ctru", "n = 768, eta = 2", "n = 256, eta = 2", "no kernel has that degree"),
    ("ctru", "secret_bits = 5", "secret_bits = 4", "f does not fit"),
    ("ctru", "eta = 2, q2_bits = 11", "eta = 5, q2_bits = 11", "would not be exact"),
]


@pytest.mark.parametrize(("scheme", "good", "bad", "complaint"), WRONG_ROWS)
def test_a_wrong_row_does_not_compile(scheme, good, bad, complaint):
    source = (ROOT / "src/schemes" / scheme / "params.c").read_text()
    assert good in source
    command = ["gcc", *FLAGS, "-fsyntax-only", "-xc", "-"]
    result = subprocess.run(
        command, input=source.replace(good, bad), capture_output=True, text=True
    )
    errors = [line for line in result.stderr.splitlines() if "error" in line]
    assert result.returncode != 0 and any(complaint in line for line in errors)


NEW_ROW = """
PARAMETER_SET(5, k = 4, eta_s = 1, eta_e = 5, d_t = 10, d_u = 9, d_v = 7, arc = 9, sm3_arc = 10);
"""
NEW_DECLARATIONS = """
GEZI_API const gezi_kem gezi_aigis_enc_5;
GEZI_API const gezi_kem gezi_aigis_enc_5_sm3;
#define GEZI_AIGIS_ENC_5_PK_BYTES 1312
#define GEZI_AIGIS_ENC_5_SK_BYTES 3040
#define GEZI_AIGIS_ENC_5_CT_BYTES 1376
#define GEZI_AIGIS_ENC_5_PUBLIC_SIZE 10496
#define GEZI_AIGIS_ENC_5_PRIVATE_SIZE 12288
"""
PROGRAM = """
#include <gezi/gezi.h>
#include <stdio.h>

int main(void)
{
    static uint8_t coins[64], pk[1312], sk[3040], ct[1376], ss[32];
    const gezi_kem *kem = gezi_kem_find("aigis-enc-5");

    return fread(coins, 64, 1, stdin) != 1 ||
           gezi_kem_keygen_derand(kem, pk, sizeof pk, sk, sizeof sk, coins, 64) ||
           gezi_kem_encaps_derand(kem, ct, sizeof ct, ss, 32, pk, sizeof pk, coins + 32, 32) ||
           gezi_kem_decaps(kem, ss, 32, ct, sizeof ct, sk, sizeof sk) ||
           !fwrite(sk, sizeof sk, 1, stdout) || !fwrite(ct, sizeof ct, 1, stdout) ||
           !fwrite(ss, 32, 1, stdout);
}
"""


@pytest.mark.parametrize("preset", ["host", pytest.param("small", marks=pytest.mark.deep)])
def test_a_new_set_takes_a_row_a_header_and_the_registry(tmp_path, preset):
    def edit(source, old, new):
        text = (ROOT / source).read_text()
        assert text.count(old) == 1
        (tmp_path / source).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / source).write_text(text.replace(old, old + new))
        return tmp_path / source

    shutil.copytree(ROOT / "include", tmp_path / "include")
    edit("include/gezi/aigis_enc.h", "#include <gezi/kem.h>\n", NEW_DECLARATIONS)
    row = edit("src/schemes/aigis/params.c", "sm3_arc = 8);\n", NEW_ROW)
    registry = edit("src/api/registry.c", "&gezi_aigis_enc_4,", "&gezi_aigis_enc_5,")
    (tmp_path / "main.c").write_text(PROGRAM)
    sources = tmp_path / "main.c", row, registry, build(preset) / "libgezi.a"
    run("gcc", f"-I{tmp_path}/include", *FLAGS, *sources, "-o", tmp_path / "main")

    model, coins = research.Aigis(4, 1, 5, 10, 9, 7, False), hashlib.sha512(b"coins").digest()
    pk, sk = model.keygen(coins)
    expected = sk + b"".join(model.encaps(pk, coins[32:]))
    assert subprocess.check_output(tmp_path / "main", input=coins) == expected
