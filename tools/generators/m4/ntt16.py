"""The NTTs of the 16-bit rings, with each reduction placed by the bounds of its operands.

Seven layers are passes of 4 and 3. The mixed-radix transform adds a pass for its radix-3 layer
(Wei, Zheng and Zhao, on CTRU for the Cortex-M4).
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import product

from ..ring16 import MIN_INPUT_BOUND, R, Ring
from ..trinomial import Trinomial
from .block import Value
from .packed import CONSTANTS, LIMIT, Packed, Pair, fraction, set_constants
from .passes import Node, Pass, butterflies, emit_transform
from .source import Source

ROOT = (0, 0)


class Layers(Packed):
    """The body of a pass, from words of one bound to words within `limit`."""

    def __init__(self, ring: Ring, each: Pass, bound: int, limit: int) -> None:
        super().__init__(ring.q, each.block)
        self.ring, self.each, self.bound, self.limit, self.result = ring, each, bound, limit, 0
        self.layers = each.group.bit_length() - 1

    def twiddle(self, node: Node, factor: Callable[[int], int], kind: object = None) -> Value:
        return self.each.twiddle(node, lambda k: fraction(factor(k), self.q), kind)

    def constant(self, factor: int) -> Value:
        return self.twiddle(ROOT, lambda _: factor, factor)

    def put(self, i: int, word: Pair) -> None:
        word = self.within(word, self.limit)
        self.result = max(self.result, word.bound)
        self.each.store(i, word.value)

    def early(self, x: Pair, i: int, depth: int) -> Pair:
        """Both results inherit x's bound, so a reduction does most where it first can help."""
        later = f"{i:0{self.layers}b}"[depth:]
        growth = self.half * (len(later) - len(later.lstrip("0")))
        limit = LIMIT if "1" in later or self.half + growth > self.limit else self.limit
        return self.within(x, limit - growth)

    def eighth_layer(self, word: Pair, i: int) -> Pair:
        minus_zeta = self.twiddle((self.layers, i), lambda k: -self.ring.zeta(k))
        both = self.block("pkhbt", word.value, self.half_times(word.value, "t", minus_zeta))
        return self.add(Pair(both, word.bound), Pair(both, self.half), "sasx")

    def forward(self, is_top: bool, is_complete: bool = False) -> None:
        for values in self.each.groups():
            words = [Pair(value, self.bound) for value in values]
            self.limit -= self.half * is_complete
            for i, j, node in butterflies(self.layers):
                x, y = self.early(words[i], i, node[0]), words[j]
                term = self.times(y, self.twiddle(node, self.ring.zeta))
                words[i], words[j] = self.add(x, term), self.sub(x, term)
                if is_top and node == ROOT and isinstance(self.ring, Trinomial):
                    words[j] = self.add(words[j], y)
                for k in (i, j) * (j == i + 1):
                    if is_complete:
                        self.each.store(k, self.eighth_layer(words[k], k).value)
                    else:
                        self.put(k, words[k])

    def inverse(self, scale: int | None = None) -> None:
        """The top pass has a scale: a factor besides that of the ring's last twiddles."""
        for values in self.each.groups():
            words = [Pair(value, self.bound) for value in values]
            for i, j, node in butterflies(self.layers, inverse=True):
                x, y = self.make_addable(words[i], words[j])
                total, difference = self.add(x, y), self.sub(y, x)
                if node == ROOT and scale is not None:
                    words[i], words[j] = self.last_layer(total, difference, scale)
                else:
                    factor = self.twiddle(node, self.ring.inverse_twiddle)
                    words[i], words[j] = total, self.times(difference, factor)
                for k in (i, j) * (node == ROOT):
                    self.put(k, words[k])

    def last_layer(self, total: Pair, difference: Pair, scale: int) -> tuple[Pair, Pair]:
        x, y = (
            self.times(word, self.constant(scale * self.ring.inverse_twiddle(k)))
            for k, word in enumerate((total, difference))
        )
        if isinstance(self.ring, Trinomial):
            x = self.add(x, self.times(y, self.constant(self.half)))
        return x, y

    def radix_3(self, is_inverse: bool) -> None:
        """As in trinomial_blocks.tmpl.h, but the inverse leaves its division by 3 for later."""
        assert isinstance(self.ring, Trinomial)
        gammas, scale = self.ring.gammas(), pow(R, -1, self.q) * (3 if is_inverse else 1)
        rho = self.immediate(pow(self.ring.root, 128, self.q))

        def turn(word: Pair, row: int) -> Pair:
            return self.times(word, self.twiddle(ROOT, lambda k: gammas[row][k - 128] * scale, row))

        for values in self.each.groups():
            u, v, y = (Pair(value, self.bound) for value in values)
            if not is_inverse:
                u, v, y = self.within(u, self.limit - 2 * self.half), turn(v, 0), turn(y, 1)
            turned = self.times(self.sub(v, y), rho)
            self.put(0, self.add(u, self.add(v, y)))
            first, second = self.add(self.sub(u, y), turned), self.sub(self.sub(u, v), turned)
            self.put(1, turn(second, 2) if is_inverse else first)
            self.put(2, turn(first, 3) if is_inverse else second)


@dataclass(frozen=True)
class Transforms:
    ring: Ring
    parts: int = 1

    @property
    def has_radix_3(self) -> bool:
        return isinstance(self.ring, Trinomial) and self.ring.cube_root != 0

    def layers(self, depth: int, bound: int, limit: int) -> Layers:
        group, unroll = {0: (16, 1), 4: (8, 1), 7: (3, 4)}[depth]
        return Layers(self.ring, Pass(128 * self.parts, depth, group, unroll), bound, limit)

    def forward(self, limit: int) -> list[Pass]:
        top = self.layers(0, max(self.ring.q - 1, MIN_INPUT_BOUND), LIMIT)
        top.forward(is_top=True)
        middle = self.layers(4, top.result, LIMIT if self.has_radix_3 else limit)
        middle.forward(is_top=False, is_complete=self.ring.is_complete)
        if not self.has_radix_3:
            return [top.each, middle.each]
        bottom = self.layers(7, middle.result, limit)
        bottom.radix_3(is_inverse=False)
        return [top.each, middle.each, bottom.each]

    def inverse(self, bound: int, limits: tuple[int, ...]) -> list[Pass]:
        """With a limit for what each pass leaves to the next."""
        passes = []
        if self.has_radix_3:
            bottom = self.layers(7, bound, limits[1])
            bottom.radix_3(is_inverse=True)
            passes, bound = [bottom.each], bottom.result
        middle = self.layers(4, bound, limits[0])
        middle.inverse()
        top = self.layers(0, middle.result, self.ring.q - 1)
        top.inverse(scale=pow(3 if self.has_radix_3 else 1, -1, self.ring.q))
        return [*passes, middle.each, top.each]

    def emit(self, source: Source, prefix: str, forward_limit: int, product_bound: int) -> None:
        start = partial(set_constants, q=self.ring.q)
        choices = [n * self.ring.q // 2 + n for n in (1, 2, 3, 4, 6, 8)]
        inverses = (
            self.inverse(product_bound, limits)
            for limits in product(choices, repeat=1 + self.has_radix_3)
        )
        shortest = min(inverses, key=lambda passes: sum(each.length() for each in passes))
        for name, passes in ("ntt", self.forward(forward_limit)), ("inverse", shortest):
            emit_transform(source, prefix.format(name), CONSTANTS, start, passes)
