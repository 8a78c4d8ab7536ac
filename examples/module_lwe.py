"""A small module-LWE encryption scheme from the toolkit's parts, with a plot of its noise.

Usage: python module_lwe.py PLOT.png. It needs matplotlib. The scheme is a toy, not for real data.
"""

import sys

import gezi
import numpy as np
from matplotlib.figure import Figure

N, Q, RANK, U_BITS, V_BITS, MESSAGES = 128, 3329, 3, 9, 4, 2000

ring, noise, coins = gezi.Ring(N, Q), gezi.CentredBinomial(4), gezi.Sampler(seed=1)

matrix = gezi.Uniform(Q).sample((RANK, RANK, N), coins)
secret = noise.sample((RANK, N), coins)
public = ring.add(ring.matvec(matrix, secret), noise.sample((RANK, N), coins))

# All messages are encrypted at once, along a leading axis.
bits = gezi.Uniform(2).sample((MESSAGES, N), coins)
r = noise.sample((MESSAGES, RANK, N), coins)
u = ring.matvec(matrix.swapaxes(0, 1), r) + noise.sample((MESSAGES, RANK, N), coins)
v = ring.mul(public, r).sum(axis=1) + noise.sample((MESSAGES, N), coins) + ring.decompress(bits, 1)
u, v = ring.compress(u, U_BITS), ring.compress(v, V_BITS)

noisy = ring.decompress(v, V_BITS) - ring.mul(secret, ring.decompress(u, U_BITS)).sum(axis=1)
wrong = np.count_nonzero(ring.compress(noisy, 1) != bits)
errors = ring.centre(noisy - ring.decompress(bits, 1)).ravel()

estimate = gezi.estimate(N, Q, rank=RANK, secret=noise, u_bits=U_BITS, v_bits=V_BITS)
print(estimate)
print(f"{wrong} of {bits.size} bits were wrong")
print(f"noise deviation: {errors.std():.1f} measured, {estimate.noise_deviation:.1f} estimated")

figure = Figure(figsize=(7, 4), layout="tight")
axes = figure.subplots()
axes.hist(errors, bins=80, log=True, label="decryption noise")
axes.vlines([-Q / 4, Q / 4], 1, errors.size / 10, colors="red", label="threshold, q / 4")
axes.set(xlabel="noise", ylabel="coefficients")
axes.legend()
figure.savefig(sys.argv[1] if len(sys.argv) > 1 else "noise.png")
