/* A function whose secrets begin at the very top of its frame, where the wipe's own frame lies. */
#include "base/wipe.h"

enum { SECRET = 0x5E };

void handle_secrets(void);

static GEZI_NOINLINE void work(gezi_stack_mark *mark)
{
    volatile uint8_t secrets[512];

    (void)secrets;
    for (size_t i = 0; i < sizeof secrets; i++) {
        secrets[i] = SECRET;
    }
    gezi_stack_note(mark);
}

void handle_secrets(void)
{
    gezi_stack_mark mark = GEZI_STACK_UNMARKED;

    GEZI_RUN_AND_WIPE(&mark, work(&mark));
}
