/* A field of an even width is two fields of half that width, so 16-bit packing serves for it. */
#pragma once

GEZI_INLINE vec vec_split_field(vec field, size_t half_bits)
{
    const vec high = VEC(sllv_epi32)(field, vec_splat32(16 - (int)half_bits));

    return vec_blend_odd(field, high) & vec_splat((int16_t)((1 << half_bits) - 1));
}

GEZI_INLINE vec vec_join_field(vec halves, size_t half_bits)
{
    return vec_mul_pairs(halves, vec_splat32(1 << (16 + half_bits) | 1));
}
