// NTL's product in Z_q[x]/(x^n + 1), on inputs that are converted beforehand.
#include <NTL/ZZ_pX.h>

#include <cstdint>
#include <vector>

namespace
{

struct State {
    std::vector<NTL::ZZ_pX> elements;
    NTL::ZZ_pXModulus modulus;
    NTL::ZZ_pX product;
};

} // namespace

extern "C" void *ntl_load(size_t n, uint64_t q, const int64_t *coefficients, size_t count)
{
    NTL::ZZ_p::init(NTL::ZZ(static_cast<long>(q)));
    auto *const state = new State{std::vector<NTL::ZZ_pX>(count), {}, {}};

    NTL::build(state->modulus, NTL::ZZ_pX(NTL::INIT_MONO, static_cast<long>(n)) + 1);
    for (size_t i = 0; i < count * n; i++) {
        NTL::SetCoeff(state->elements[i / n], static_cast<long>(i % n), coefficients[i]);
    }
    return state;
}

extern "C" void ntl_multiply(void *loaded, size_t first)
{
    auto *const state = static_cast<State *>(loaded);

    NTL::MulMod(state->product, state->elements[first], state->elements[first + 1], state->modulus);
}

extern "C" int64_t ntl_coefficient(const void *loaded, size_t i)
{
    return NTL::conv<long>(
        NTL::coeff(static_cast<const State *>(loaded)->product, static_cast<long>(i)));
}
