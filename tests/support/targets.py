"""Every way in which the library is built and run."""

from .bochs import Bochs
from .builds import Target, on_each_backend

HOST = [*on_each_backend("host"), Target("host", "avx512", half_width=True)]
QUICK = [*HOST, Target("small", "portable")]
OTHER_COMPILERS = [*on_each_backend("clang"), Target("small-32-bit", "portable")]
SANITIZED = [*on_each_backend("sanitize"), Target("sanitize-small", "portable")]
DEEP = [*OTHER_COMPILERS, *SANITIZED]
EMULATED = [Bochs()]
