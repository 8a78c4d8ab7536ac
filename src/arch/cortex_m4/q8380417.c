#include "kernels/ring32.h"

#include <string.h>

/*
 * Products in assembly. Each divides by R, as the portable dot does, and its results are little
 * more than q / 2 in magnitude.
 */
void gezi_q8380417_m4_times(gezi_ntt32 *out, const gezi_ntt32 *x, const gezi_ntt32 *y);
void gezi_q8380417_m4_entry_times(gezi_ntt32 *out, const gezi_entry32 *a, const gezi_ntt32 *b);
void gezi_q8380417_m4_add_entry_times(gezi_ntt32 *out, const gezi_entry32 *a, const gezi_ntt32 *b,
                                      const gezi_ntt32 *addend);

void gezi_q8380417_m4_dot(gezi_ntt32 *out, gezi_term32 term, const gezi_entry32 *a,
                          const gezi_element32 *b, size_t length)
{
    const gezi_ntt32 *sum = term.x;

    if (term.y != NULL) {
        gezi_q8380417_m4_times(out, term.x, term.y);
        sum = out;
    } else if (length == 0 && sum != NULL) {
        memmove(out, sum, sizeof *out);
    } else if (length == 0) {
        memset(out, 0, sizeof *out);
    }
    for (size_t j = 0; j < length; j++, sum = out) {
        if (sum == NULL) {
            gezi_q8380417_m4_entry_times(out, &a[j], &b[j].ntt);
        } else {
            gezi_q8380417_m4_add_entry_times(out, &a[j], &b[j].ntt, sum);
        }
    }
}
