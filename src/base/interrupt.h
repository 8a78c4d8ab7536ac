/*
 * A signal or an interrupt saves the registers, secrets and all, below the stack that a call is
 * using. The wipe at the end of the call must reach that far.
 */
#pragma once

#include "base/config.h"

/*
 * How many bytes below the deepest frame a signal or an interrupt may have written during the call
 * that is ending. It also ends a watch, and gives 0 if the watch saw none.
 */
size_t gezi_interrupt_depth(void);

/*
 * Starts a watch for signals, where the system offers one, which the next gezi_interrupt_depth
 * ends. It is for calls so short that wiping a signal frame would add much to their time. The call
 * must make no system call, since Linux may deliver a signal there without ending the watch.
 */
void gezi_interrupt_watch(void);
