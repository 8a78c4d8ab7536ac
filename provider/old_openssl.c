/*
 * OpenSSL 1.1.1 may read the same openssl.cnf. It takes `providers` for the name of a configuration
 * module, and fails unless it can load one from the file that `path` names in that section. So
 * gezi-tls-setup names this module there, and these are the entry points that 1.1.1 calls. There is
 * nothing to do, as 1.1.1 has no providers. OpenSSL 3.0 and later never call them.
 */
__attribute__((visibility("default"))) int OPENSSL_init(void *module, const void *config);
__attribute__((visibility("default"))) void OPENSSL_finish(void *module);

int OPENSSL_init(void *module, const void *config)
{
    (void)module, (void)config;
    return 1;
}

void OPENSSL_finish(void *module)
{
    (void)module;
}
