#include "sm2_keys.h"

#include "stock.h"

#include <string.h>

#define STOCK(self, id, type) FUNCTION_IN((self)->functions, KEYMGMT_##id, keymgmt_##type)

/*
 * The default provider's key manager, from any library context. OpenSSL calls import_types and
 * export_types without a context, and they return constant lists, so any instance will do.
 */
static const OSSL_DISPATCH *_Atomic any_manager;

static const OSSL_DISPATCH *manager_of(const provider *owner)
{
    const OSSL_DISPATCH *const functions = stock_functions(owner, OSSL_OP_KEYMGMT, "SM2");

    if (functions != NULL) {
        any_manager = functions;
    }
    return functions;
}

/* Allocates an sm2_key whose `stock` is not set yet. */
static sm2_key *wrapper(provider *owner)
{
    const OSSL_DISPATCH *const functions = manager_of(owner);
    sm2_key *const self = functions != NULL ? allocate(owner, sizeof *self) : NULL;

    if (functions == NULL) {
        (void)fail(owner, "SM2 keys need the SM2 of OpenSSL's default provider");
    }
    if (self != NULL) {
        *self = (sm2_key){owner, functions, NULL, NULL};
    }
    return self;
}

static void destroy(void *context)
{
    sm2_key *const self = context;

    if (self != NULL) {
        STOCK(self, FREE, free)(self->stock);
        key_free(self->own);
        release(self, 0);
    }
}

static int set_own(key *own, const OSSL_PARAM *priv, span pk)
{
    uint8_t d[GEZI_SM2_SK_BYTES], point[GEZI_SM2_PK_BYTES];

    if (gezi_sm2_import_public(point, pk.data, pk.len) != GEZI_OK) {
        return 0;
    }
    if (priv == NULL) {
        return key_set_public(own, (span){point, sizeof point});
    }
    const int done = read_bignum(d, priv) && key_set_private(own, (span){d, sizeof d}) &&
                     memcmp(own->pair, point, sizeof point) == 0;

    gezi_wipe(d, sizeof d);
    return done;
}

static int copy_if_usual(const OSSL_PARAM params[], void *context)
{
    sm2_key *const self = context;
    const OSSL_PARAM *const group = find_param(params, "group");
    const OSSL_PARAM *const pub = find_param(params, "pub");
    span pk;

    if (group != NULL && says(group, "SM2") && pub != NULL && read_bytes(&pk, pub)) {
        self->own = key_new(self->provider, &algorithms[SM2]);
        if (self->own != NULL && !set_own(self->own, find_param(params, "priv"), pk)) {
            key_hold(&self->own, NULL);
        }
    }
    return 1;
}

/*
 * Rebuilds Gezi's copy after the default provider's key has changed, and returns `result`. A key
 * that Gezi cannot copy still works, so errors from the attempt are removed from OpenSSL's queue.
 */
static int refreshed(sm2_key *self, int result)
{
    const OSSL_DISPATCH *const core = self->provider->core_functions;

    key_hold(&self->own, NULL);
    FUNCTION_IN(core, CORE_SET_ERROR_MARK, core_set_error_mark)(self->provider->core);
    STOCK(self, EXPORT, export)(self->stock, OSSL_KEYMGMT_SELECT_ALL, copy_if_usual, self);
    FUNCTION_IN(core, CORE_POP_ERROR_TO_MARK, core_pop_error_to_mark)(self->provider->core);
    return result;
}

/* Stores `stock` in the wrapper. If it is NULL, frees the wrapper and returns NULL. */
static sm2_key *holding(sm2_key *self, void *stock)
{
    if (stock == NULL) {
        release(self, 0);
        return NULL;
    }
    self->stock = stock;
    return self;
}

static void *create(void *owner)
{
    sm2_key *const self = wrapper(owner);

    return self != NULL ? holding(self, STOCK(self, NEW, new)(self->provider->stock_context))
                        : NULL;
}

static void *duplicate(const void *context, int selection)
{
    const sm2_key *const self = context;
    sm2_key *const copy = wrapper(self->provider);

    return copy != NULL && holding(copy, STOCK(self, DUP, dup)(self->stock, selection)) &&
                   refreshed(copy, 1)
               ? copy
               : NULL;
}

static void *generator_new(void *owner, int selection, const OSSL_PARAM params[])
{
    sm2_key *const self = wrapper(owner);

    return self != NULL ? holding(self, STOCK(self, GEN_INIT, gen_init)(
                                            self->provider->stock_context, selection, params))
                        : NULL;
}

static int generator_set_template(void *context, void *template)
{
    sm2_key *const self = context;

    return STOCK(self, GEN_SET_TEMPLATE, gen_set_template)(
        self->stock, template != NULL ? ((sm2_key *)template)->stock : NULL);
}

static int generator_set_params(void *context, const OSSL_PARAM params[])
{
    sm2_key *const self = context;

    return STOCK(self, GEN_SET_PARAMS, gen_set_params)(self->stock, params);
}

static void *generate(void *context, OSSL_CALLBACK *progress, void *argument)
{
    sm2_key *const self = context, *const made = wrapper(self->provider);

    return made != NULL && holding(made, STOCK(self, GEN, gen)(self->stock, progress, argument)) &&
                   refreshed(made, 1)
               ? made
               : NULL;
}

static void generator_free(void *context)
{
    sm2_key *const self = context;

    if (self != NULL) {
        STOCK(self, GEN_CLEANUP, gen_cleanup)(self->stock);
        release(self, 0);
    }
}

static int has(const void *context, int selection)
{
    const sm2_key *const self = context;

    return self != NULL && STOCK(self, HAS, has)(self->stock, selection);
}

static int validate(const void *context, int selection, int thoroughness)
{
    const sm2_key *const self = context;

    return STOCK(self, VALIDATE, validate)(self->stock, selection, thoroughness);
}

static int match(const void *first, const void *second, int selection)
{
    const sm2_key *const a = first, *const b = second;

    return STOCK(a, MATCH, match)(a->stock, b->stock, selection);
}

static int get_params(void *context, OSSL_PARAM params[])
{
    sm2_key *const self = context;

    return STOCK(self, GET_PARAMS, get_params)(self->stock, params);
}

static int set_params(void *context, const OSSL_PARAM params[])
{
    sm2_key *const self = context;

    return refreshed(self, STOCK(self, SET_PARAMS, set_params)(self->stock, params));
}

static int import(void *context, int selection, const OSSL_PARAM params[])
{
    sm2_key *const self = context;

    return refreshed(self, STOCK(self, IMPORT, import)(self->stock, selection, params));
}

static int export(void *context, int selection, OSSL_CALLBACK *callback, void *argument)
{
    sm2_key *const self = context;

    return STOCK(self, EXPORT, export)(self->stock, selection, callback, argument);
}

static const OSSL_PARAM *generator_settable(void *self, void *owner)
{
    return (void)self, stock_settable(owner, &algorithms[SM2], OF_GENERATOR);
}

static const OSSL_PARAM *settable(void *owner)
{
    return stock_settable(owner, &algorithms[SM2], OF_KEY);
}

static const OSSL_PARAM *gettable(void *context)
{
    const provider *const owner = context;
    const OSSL_DISPATCH *const functions = manager_of(owner);

    return functions != NULL ? FUNCTION_IN(functions, KEYMGMT_GETTABLE_PARAMS,
                                           keymgmt_gettable_params)(owner->stock_context)
                             : NULL;
}

static const OSSL_PARAM *parts(int selection)
{
    const OSSL_DISPATCH *const functions = any_manager;

    return functions != NULL
               ? FUNCTION_IN(functions, KEYMGMT_IMPORT_TYPES, keymgmt_import_types)(selection)
               : NULL;
}

void sm2_keys_prepare(const provider *owner)
{
    (void)manager_of(owner);
}

const OSSL_DISPATCH sm2_key_functions[] = {
    FUNCTION(KEYMGMT_NEW, keymgmt_new, create),
    FUNCTION(KEYMGMT_FREE, keymgmt_free, destroy),
    FUNCTION(KEYMGMT_DUP, keymgmt_dup, duplicate),
    FUNCTION(KEYMGMT_HAS, keymgmt_has, has),
    FUNCTION(KEYMGMT_VALIDATE, keymgmt_validate, validate),
    FUNCTION(KEYMGMT_MATCH, keymgmt_match, match),
    FUNCTION(KEYMGMT_GEN_INIT, keymgmt_gen_init, generator_new),
    FUNCTION(KEYMGMT_GEN_SET_TEMPLATE, keymgmt_gen_set_template, generator_set_template),
    FUNCTION(KEYMGMT_GEN_SET_PARAMS, keymgmt_gen_set_params, generator_set_params),
    FUNCTION(KEYMGMT_GEN_SETTABLE_PARAMS, keymgmt_gen_settable_params, generator_settable),
    FUNCTION(KEYMGMT_GEN, keymgmt_gen, generate),
    FUNCTION(KEYMGMT_GEN_CLEANUP, keymgmt_gen_cleanup, generator_free),
    FUNCTION(KEYMGMT_GET_PARAMS, keymgmt_get_params, get_params),
    FUNCTION(KEYMGMT_GETTABLE_PARAMS, keymgmt_gettable_params, gettable),
    FUNCTION(KEYMGMT_SET_PARAMS, keymgmt_set_params, set_params),
    FUNCTION(KEYMGMT_SETTABLE_PARAMS, keymgmt_settable_params, settable),
    FUNCTION(KEYMGMT_IMPORT, keymgmt_import, import),
    FUNCTION(KEYMGMT_IMPORT_TYPES, keymgmt_import_types, parts),
    FUNCTION(KEYMGMT_EXPORT, keymgmt_export, export),
    FUNCTION(KEYMGMT_EXPORT_TYPES, keymgmt_export_types, parts),
    {0, NULL},
};
