/* Makes full handshakes with a server on loopback, each with one request. Stops at a failure. */
#include <openssl/err.h>
#include <openssl/ssl.h>

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { CONNECTIONS = 16 };

static const char http_request[] = "GET / HTTP/1.0\r\n\r\n";

/* A DNS query over TCP: its length, a header, and a question for the address of gezi.test. */
static const char dns_query[] = "\0\33"
                                "\0\1\1\0\0\1\0\0\0\0\0\0"
                                "\4gezi\4test\0\0\1\0\1";

static SSL_CTX *context;
static struct sockaddr_in server;
static bool speaks_dns;
static atomic_long left;

/* Without quick acknowledgements, unbound waits 40 ms in each connection. */
static bool hurry(int connection, int option)
{
    return setsockopt(connection, IPPROTO_TCP, option, &(int){1}, sizeof(int)) == 0;
}

static bool is_answer(const char *reply, int len)
{
    return speaks_dns ? len > 6 && memcmp(reply + len - 4, (char[]){127, 0, 0, 7}, 4) == 0
                      : len > 12 && memcmp(reply, "HTTP/1.1 200", 12) == 0;
}

static bool ask_once(void)
{
    const int connection = socket(AF_INET, SOCK_STREAM, 0);
    const char *const request = speaks_dns ? dns_query : http_request;
    const int request_len = speaks_dns ? sizeof dns_query - 1 : sizeof http_request - 1;
    SSL *const ssl = SSL_new(context);
    char reply[1024];
    /* Closing with a reset leaves no port in TIME_WAIT, so the ports never run out. */
    const bool answered =
        connection >= 0 && ssl != NULL &&
        setsockopt(connection, SOL_SOCKET, SO_LINGER, &(struct linger){1, 0},
                   sizeof(struct linger)) == 0 &&
        connect(connection, (const struct sockaddr *)&server, sizeof server) == 0 &&
        hurry(connection, TCP_NODELAY) && SSL_set_fd(ssl, connection) && SSL_connect(ssl) == 1 &&
        SSL_write(ssl, request, request_len) > 0 && hurry(connection, TCP_QUICKACK) &&
        is_answer(reply, SSL_read(ssl, reply, sizeof reply));

    SSL_free(ssl);
    if (connection >= 0) {
        close(connection);
    }
    return answered;
}

static void *keep_asking(void *unused)
{
    while (left-- > 0) {
        if (!ask_once()) {
            perror("load: a request failed");
            ERR_print_errors_fp(stderr);
            _exit(EXIT_FAILURE);
        }
    }
    return unused;
}

int main(int argc, char **argv)
{
    pthread_t threads[CONNECTIONS];

    context = SSL_CTX_new(TLS_client_method());
    if (argc != 5 || !SSL_CTX_set1_groups_list(context, argv[2]) ||
        !SSL_CTX_set_ciphersuites(context, "TLS_AES_128_GCM_SHA256") ||
        !SSL_CTX_set_min_proto_version(context, TLS1_3_VERSION)) {
        (void)fputs("Usage: load COUNT GROUP http|dns PORT\n", stderr);
        return 2;
    }
    left = strtol(argv[1], NULL, 10);
    speaks_dns = strcmp(argv[3], "dns") == 0;
    server = (struct sockaddr_in){.sin_family = AF_INET,
                                  .sin_port = htons((uint16_t)strtol(argv[4], NULL, 10)),
                                  .sin_addr = {htonl(INADDR_LOOPBACK)}};
    for (int i = 0; i < CONNECTIONS; i++) {
        if (pthread_create(&threads[i], NULL, keep_asking, NULL) != 0) {
            _exit(EXIT_FAILURE);
        }
    }
    for (int i = 0; i < CONNECTIONS; i++) {
        pthread_join(threads[i], NULL);
    }
    SSL_CTX_free(context);
    return 0;
}
