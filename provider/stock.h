/*
 * OpenSSL's default provider, called directly. To take an algorithm's name is to answer everything
 * that can be asked under it, so what Gezi has no code for is passed on.
 */
#pragma once

#include "provider.h"

/* Learns of the default provider, whether it is activated before this one or after. */
void stock_watch(provider *self);
void stock_unwatch(provider *self);

/* Its functions for that operation and algorithm, or NULL. Their context is self->stock_context. */
const OSSL_DISPATCH *stock_functions(const provider *self, int operation, const char *name);

/* The entry with that ID, or else the last, whose function is NULL. */
const OSSL_DISPATCH *find_function(const OSSL_DISPATCH *functions, int id);

/* A function of a dispatch table, with its type. */
#define FUNCTION_IN(functions, id, type) OSSL_FUNC_##type(find_function(functions, OSSL_FUNC_##id))

/* The parameters that its generator, key, exchange or signature can be given, or NULL. */
typedef enum { OF_GENERATOR, OF_KEY, OF_EXCHANGE, OF_SIGNATURE } settable_kind;
const OSSL_PARAM *stock_settable(const provider *self, const algorithm *which, settable_kind kind);

/*
 * Answers for the parameters that are not in `known`. One that the default provider ignores is
 * ignored too. Any other is refused, since it would change the result.
 */
int refuse_others(const provider *self, const algorithm *which, settable_kind kind,
                  const OSSL_PARAM *params, const OSSL_PARAM *known);
