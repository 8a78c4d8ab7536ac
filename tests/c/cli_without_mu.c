/*
 * Linked into the gezi command with --wrap=gezi_sig_at. It hides the mu of ML-DSA-44, which then
 * plays a future scheme that uses coins but must see its whole message.
 */
#include <gezi/gezi.h>

const gezi_sig *__real_gezi_sig_at(size_t index);

const gezi_sig *__wrap_gezi_sig_at(size_t index)
{
    static gezi_sig without_mu;

    without_mu = gezi_ml_dsa_44;
    without_mu.mu_len = 0;
    return __real_gezi_sig_at(index) == &gezi_ml_dsa_44 ? &without_mu : __real_gezi_sig_at(index);
}
