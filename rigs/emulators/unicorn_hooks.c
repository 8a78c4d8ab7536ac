/* Hooks for Unicorn that record a run, as Python's would take a hundred times as long. */
#include <stddef.h>
#include <stdint.h>

enum { VISITED = 255 };

typedef struct {
    uint64_t *events;
    size_t count, capacity;
    int (*read_register)(void *engine, int name, void *value);
    /* For each halfword of code, the registers from which its instruction forms an address. */
    const uint8_t (*pointers)[2];
    /* Called at each instruction whose entry in that table is VISITED. */
    void (*visit)(uint32_t address);
} recording;

static void record(recording *into, uint64_t address, uint64_t size)
{
    if (into->count < into->capacity) {
        into->events[into->count] = address << 32 | size;
    }
    into->count++;
}

void record_block(void *engine, uint64_t address, uint32_t size, void *into)
{
    (void)engine;
    record(into, address, size);
}

/*
 * Records the registers that form an instruction's address, as events of size 0. Unicorn's own
 * memory hook takes twenty times as long, and corrupts the state of Thumb's IT blocks.
 */
void record_pointers(void *engine, uint64_t address, uint32_t size, void *context)
{
    recording *const into = context;

    (void)size;
    if (into->pointers[address / 2][0] == VISITED) {
        into->visit((uint32_t)address);
        return;
    }
    for (size_t i = 0; i < 2 && into->pointers[address / 2][i] != 0; i++) {
        uint32_t value = 0;

        into->read_register(engine, into->pointers[address / 2][i], &value);
        record(into, value, 0);
    }
}
