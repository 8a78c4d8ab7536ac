/* What single calls and batches of gezi/sig.h share. */
#pragma once

#include "schemes/sig.h"

/* The lengths of a job's buffers, but for its message. */
typedef struct {
    size_t public_out, secret_out, key, signature, coins;
} gezi_sig_lengths;

typedef struct {
    gezi_sig_job job;
    gezi_sig_lengths len;
    bool draws_coins;
} gezi_sig_request;

gezi_status gezi_sig_check(const gezi_sig *sig, gezi_sig_operation operation,
                           const gezi_sig_request *r);

/* Runs checked jobs and wipes. Returns the status of the first. */
gezi_status gezi_sig_run_jobs(const gezi_sig *sig, gezi_sig_operation operation, gezi_sig_job *jobs,
                              size_t count);

/* Zeroes the outputs of a failure. */
gezi_status gezi_sig_conclude(const gezi_sig_request *r, gezi_status status);
