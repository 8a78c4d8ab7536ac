/*
 * Direct calls to OpenSSL's default provider, which the code calls "stock". Once Gezi offers an
 * algorithm, OpenSSL sends it every request for that algorithm. Gezi forwards those that it does
 * not implement.
 */
#pragma once

#include "provider.h"

/* Starts and stops tracking the default provider, which may be activated before or after Gezi. */
void stock_watch(provider *self);
void stock_unwatch(provider *self);

/*
 * The default provider's dispatch table for an operation and algorithm, or NULL. The provider
 * context for these functions is self->stock_context.
 */
const OSSL_DISPATCH *stock_functions(const provider *self, int operation, const char *name);

/* The entry with that ID, or else the table's terminator, whose function is NULL. */
const OSSL_DISPATCH *find_function(const OSSL_DISPATCH *functions, int id);

/* Looks a function up in a dispatch table, and casts it to its proper type. */
#define FUNCTION_IN(functions, id, type) OSSL_FUNC_##type(find_function(functions, OSSL_FUNC_##id))

/* The parameters that the default provider accepts for that kind of object, or NULL. */
typedef enum { OF_GENERATOR, OF_KEY, OF_EXCHANGE, OF_SIGNATURE } settable_kind;
const OSSL_PARAM *stock_settable(const provider *self, const algorithm *which, settable_kind kind);

/*
 * Handles the parameters that are not in `known`, and returns 0 if one is refused. One that the
 * default provider would ignore is ignored too. Any other is refused, since ignoring it would
 * silently change the result.
 */
int refuse_others(const provider *self, const algorithm *which, settable_kind kind,
                  const OSSL_PARAM *params, const OSSL_PARAM *known);
