/* Loads and unloads the provider many times, beside threads that outlive it and across fork. */
#include "../../../provider/check/handshake.h"
#include "expect.h"

#include <dirent.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LOADS = 20 };

static OSSL_LIB_CTX *library;
static pthread_barrier_t barrier;

static void *shake(void *group)
{
    SSL_CTX *const client = SSL_CTX_new_ex(library, NULL, TLS_client_method());
    SSL_CTX *const server = SSL_CTX_new_ex(library, NULL, TLS_server_method());

    EXPECT(certify(server, library, "ED25519"));
    EXPECT(SSL_CTX_set1_groups_list(client, group) && SSL_CTX_set1_groups_list(server, group));
    EXPECT(shake_hands(client, server).done);
    SSL_CTX_free(client);
    SSL_CTX_free(server);
    return NULL;
}

/* A thread that ends only after the provider has been unloaded, with keys still in its pool. */
static void *linger(void *group)
{
    shake(group);
    OPENSSL_thread_stop_ex(library);
    pthread_barrier_wait(&barrier);
    pthread_barrier_wait(&barrier);
    return NULL;
}

static int threads(void)
{
    DIR *const tasks = opendir("/proc/self/task");
    int count = 0;

    EXPECT(tasks != NULL);
    for (const struct dirent *task; (task = readdir(tasks)) != NULL;) {
        count += task->d_name[0] != '.';
    }
    closedir(tasks);
    return count;
}

/* The kernel may list a thread for a moment after it has been joined. */
static bool settles_at(int count)
{
    for (int tries = 0; tries < 1000 && threads() != count; tries++) {
        usleep(10000);
    }
    return threads() == count;
}

static void fork_and_unload(bool works_first)
{
    const pid_t child = fork();
    int status;

    if (child == 0) {
        if (works_first) {
            shake("curveSM2");
            EXPECT(settles_at(2));
        }
        OSSL_LIB_CTX_free(library);
        _exit(!settles_at(1));
    }
    EXPECT(waitpid(child, &status, 0) == child && status == 0);
}

/* Its argument is a configuration with the warm-up on. */
int main(int argc, char **argv)
{
    EXPECT(argc == 2 && pthread_barrier_init(&barrier, NULL, 2) == 0);
    for (int load = 0; load < LOADS; load++) {
        pthread_t thread;

        library = OSSL_LIB_CTX_new();
        EXPECT(OSSL_LIB_CTX_load_config(library, argv[1]));
        shake("X25519");
        EXPECT(pthread_create(&thread, NULL, linger, "X25519MLKEM768") == 0);
        pthread_barrier_wait(&barrier);
        EXPECT(settles_at(3));
        if (load < 2) {
            fork_and_unload(load == 0);
        }
        OSSL_LIB_CTX_free(library);
        pthread_barrier_wait(&barrier);
        EXPECT(pthread_join(thread, NULL) == 0 && settles_at(1));
    }
    return 0;
}
