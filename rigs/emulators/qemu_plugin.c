/*
 * A plugin for QEMU 7.2. Debian ships no header for plugins, so the interface is declared here.
 * With accesses=on it watches loads and stores, and on RISC-V stops at a misaligned one. With
 * events=FILE it writes to that file a count, and then events in the form of unicorn_hooks.c.
 */
#include <fcntl.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { NO_REGISTERS = 0, LOADS_AND_STORES = 3 };

void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*hook)(uint64_t, void *));
void qemu_plugin_register_vcpu_tb_exec_cb(void *block, void (*hook)(unsigned, uint64_t), int flags,
                                          uint64_t data);
void qemu_plugin_register_vcpu_mem_cb(void *instruction,
                                      void (*hook)(unsigned, uint32_t, uint64_t, uint64_t),
                                      int flags, int kinds, uint64_t data);
size_t qemu_plugin_tb_n_insns(void *block);
void *qemu_plugin_tb_get_insn(void *block, size_t index);
uint64_t qemu_plugin_insn_vaddr(void *instruction);
size_t qemu_plugin_insn_size(void *instruction);
unsigned qemu_plugin_mem_size_shift(uint32_t access);

const int qemu_plugin_version = 1;

static uint64_t *events;
static size_t capacity;
static bool watches_accesses, needs_alignment;

static void record(unsigned cpu, uint64_t event)
{
    (void)cpu;
    if (events != NULL && ++events[0] < capacity) {
        events[events[0]] = event;
    }
}

static void check_access(unsigned cpu, uint32_t access, uint64_t address, uint64_t place)
{
    if (needs_alignment && address % (1U << qemu_plugin_mem_size_shift(access)) != 0) {
        (void)fprintf(stderr, "a misaligned access at %lx\n", place);
        _exit(EXIT_FAILURE);
    }
    record(cpu, address << 32);
}

static void watch(uint64_t id, void *block)
{
    const uint64_t start = qemu_plugin_insn_vaddr(qemu_plugin_tb_get_insn(block, 0));
    uint64_t size = 0;

    (void)id;
    for (size_t i = 0; i < qemu_plugin_tb_n_insns(block); i++) {
        void *const instruction = qemu_plugin_tb_get_insn(block, i);

        if (watches_accesses) {
            qemu_plugin_register_vcpu_mem_cb(instruction, check_access, NO_REGISTERS,
                                             LOADS_AND_STORES, start + size);
        }
        size += qemu_plugin_insn_size(instruction);
    }
    if (events != NULL) {
        qemu_plugin_register_vcpu_tb_exec_cb(block, record, NO_REGISTERS, start << 32 | size);
    }
}

int qemu_plugin_install(uint64_t id, const char *const *processor, int count, char **options)
{
    needs_alignment = strncmp(*processor, "riscv", strlen("riscv")) == 0;
    for (int i = 0; i < count; i++) {
        watches_accesses |= strcmp(options[i], "accesses=on") == 0;
        if (strncmp(options[i], "events=", strlen("events=")) == 0) {
            const int file = open(strchr(options[i], '=') + 1, O_RDWR);
            if (file < 0) {
                return 1;
            }
            const size_t len = (size_t)lseek(file, 0, SEEK_END);

            events = mmap(NULL, len, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
            capacity = len / sizeof *events;
        }
    }
    qemu_plugin_register_vcpu_tb_trans_cb(id, watch);
    return events == MAP_FAILED;
}
