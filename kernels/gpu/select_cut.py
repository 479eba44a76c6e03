"""Finds a row's cut: the value at and above which top-k or top-p keeps everything.

Both rules ask for the highest cut that leaves a weight of at least `need`. An entry weighs 1 for top-k, and
its own value for top-p (BY_MASS). The search bisects keys, integers that order as the floats do, and reads
only the blocks whose maximum could reach the cut. `blocks` is the triple that `list_blocks` returns.
"""

import triton
import triton.language as tl

BLOCK = tl.constexpr(128)  # Entries that share one sum and one maximum.


@triton.jit
def to_key(value):
    bits = value.to(tl.int32, bitcast=True)
    return (bits ^ ((bits >> 31) & 0x7FFFFFFF)).to(tl.int64)


@triton.jit
def to_value(key):
    bits = key.to(tl.int32)
    return (bits ^ ((bits >> 31) & 0x7FFFFFFF)).to(tl.float32, bitcast=True)


@triton.jit
def list_blocks(row, ids, wanted):
    """Write the wanted blocks' numbers to `ids`. Returns the row, that list and its length."""
    flags = wanted.to(tl.int32)
    tl.debug_barrier()  # Other warps may still be reading an earlier list.
    tl.store(ids + tl.cumsum(flags, 0) - 1, tl.arange(0, wanted.shape[0]), mask=wanted)
    tl.debug_barrier()
    return row, ids, tl.sum(flags)


@triton.jit
def load_tile(blocks, start, VOCAB: tl.constexpr, TILE: tl.constexpr):
    """TILE listed blocks from `start` on, padded with minus infinity, and their numbers."""
    row, ids, count = blocks
    slots = start + tl.arange(0, TILE)
    numbers = tl.load(ids + slots, mask=slots < count, other=VOCAB)
    columns = numbers[:, None] * BLOCK + tl.arange(0, BLOCK)[None, :]
    return tl.load(row + columns, mask=columns < VOCAB, other=float("-inf")), numbers


@triton.jit
def weight(values, BY_MASS: tl.constexpr):
    return values if BY_MASS else 1.0


@triton.jit
def bisect(values, need, low, high, BY_MASS: tl.constexpr):
    """The cut among values held in registers, as a key from low to high; low if none leaves enough."""
    while low < high:
        middle = (low + high + 1) >> 1
        pivot = to_value(middle)
        kept = tl.sum(tl.where(values >= pivot, weight(values, BY_MASS), 0.0))
        low = tl.where(kept >= need, middle, low)
        high = tl.where(kept >= need, high, middle - 1)
        # If no kept entry can be spared, every higher cut that leaves enough keeps the same entries.
        high = tl.where((kept >= need) & (kept - weight(pivot, BY_MASS) < need), low, high)
    return low


@triton.jit
def weigh(blocks, first, second, third, BY_MASS: tl.constexpr, VOCAB: tl.constexpr, TILE: tl.constexpr):
    """The weight at or above each of three keys, in one pass."""
    a = tl.zeros((TILE, BLOCK), tl.float32)
    b = tl.zeros((TILE, BLOCK), tl.float32)
    c = tl.zeros((TILE, BLOCK), tl.float32)
    following, _ = load_tile(blocks, 0, VOCAB, TILE)
    start = 0
    while start < blocks[2]:
        start += TILE
        values = following
        following, _ = load_tile(blocks, start, VOCAB, TILE)
        a = tl.where(values >= to_value(first), a + weight(values, BY_MASS), a)
        b = tl.where(values >= to_value(second), b + weight(values, BY_MASS), b)
        c = tl.where(values >= to_value(third), c + weight(values, BY_MASS), c)
    return tl.sum(a), tl.sum(b), tl.sum(c)


@triton.jit
def gather(blocks, low, high, VOCAB: tl.constexpr, TILE: tl.constexpr):
    """Catch the values from key low to key high, two in each place of a tile. Says whether all fitted."""
    last = tl.full((TILE, BLOCK), float("-inf"), tl.float32)
    earlier, lost = last, last
    following, _ = load_tile(blocks, 0, VOCAB, TILE)
    start = 0
    while start < blocks[2]:
        start += TILE
        values = following
        following, _ = load_tile(blocks, start, VOCAB, TILE)
        inside = (values >= to_value(low)) & (values <= to_value(high))
        lost = tl.where(inside, earlier, lost)
        earlier = tl.where(inside, last, earlier)
        last = tl.where(inside, values, last)
    return tl.join(last, earlier), tl.max(lost) == float("-inf")


@triton.jit
def pivots(low, high, fraction, trusted):
    """Three keys above low and up to high: close around an interpolated guess, or else the quartiles."""
    span = high - low
    # Interpolation's error shrinks with the square of the range. An octave is 2**23 keys.
    trusted &= span < 2**24
    step = tl.where(trusted, tl.maximum(span * span >> 26, span >> 5), span >> 2)
    guess = low + (tl.where(trusted, fraction, 0.5) * span).to(tl.int64)
    second = tl.minimum(tl.maximum(guess, low + 1), high)
    return tl.maximum(second - step, low + 1), second, tl.minimum(second + step, high)


@triton.jit
def search(blocks, maxima, need, low, high, BY_MASS: tl.constexpr, VOCAB: tl.constexpr, TILE: tl.constexpr):
    """The cut among the listed blocks, as a key from low to high, and a list of all blocks that reach it."""
    if blocks[2] <= TILE:
        tile, _ = load_tile(blocks, 0, VOCAB, TILE)
        low = bisect(tile, need, low, high, BY_MASS)
    else:
        # Narrow the range of keys pass by pass, until so few values lie in it that they can be gathered.
        from_low, over_high, trusted = tl.full((), float("inf"), tl.float32), 0.0, False
        while low < high:
            span = high - low
            keys = pivots(low, high, 1 - (need - over_high) / (from_low - over_high), trusted)
            weights = weigh(blocks, keys[0], keys[1], keys[2], BY_MASS, VOCAB, TILE)
            for i in tl.static_range(3):
                rises, falls = weights[i] >= need, (weights[i] < need) & (keys[i] <= high)
                low, from_low = tl.where(rises, keys[i], low), tl.where(rises, weights[i], from_low)
                high, over_high = tl.where(falls, keys[i] - 1, high), tl.where(falls, weights[i], over_high)
            blocks = list_blocks(blocks[0], blocks[1], maxima >= to_value(low))
            # After a poor guess come quartiles, which bound the number of passes.
            trusted = (from_low < float("inf")) & (3 * (high - low) < span)
            if from_low - over_high <= TILE * BLOCK // 32 * weight(to_value(low), BY_MASS):
                caught, complete = gather(blocks, low, high, VOCAB, TILE)
                if complete:
                    low = bisect(caught, need - over_high, low, high, BY_MASS)
                    high = low
    return low, blocks
