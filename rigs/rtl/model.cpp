// Drives the ports of rtl_top.sv, for model.py. Three of these functions make a gezi_mlwe_bus.
#include "Vtop.h"
#include "Vtop___024root.h"

#include <cstring>
#include <random>

namespace
{

struct Control {
    uint64_t core, stalls_in_256, patience; // a transfer gives up after that many cycles
    uint64_t cycles, moving;                // all cycles so far, and those that only moved data
    uint64_t first_in, last_in, first_out, last_out, marks;
};

struct Model {
    Control control{};          // first, since Python reads it at the model's address
    std::minstd_rand random{1}; // NOLINT(cert-msc32-c,cert-msc51-cpp): runs must repeat
    Vtop top;

    void settle()
    {
        top.core = control.core;
        top.clk = 0;
        top.eval();
    }

    void tick()
    {
        settle();
        control.moving += top.moves_data;
        top.clk = 1;
        top.eval();
        control.cycles++;
    }

    bool is_willing()
    {
        return control.stalls_in_256 == 0 || random() % 256 >= control.stalls_in_256;
    }
};

} // namespace

extern "C" {

// Registers start with random values.
Model *model_open(int seed)
{
    Verilated::randReset(2);
    Verilated::randSeed(seed);
    return new Model;
}

void model_reset(Model *self)
{
    self->top.in_valid = self->top.out_ready = self->top.register_write = 0;
    self->top.reset = 1;
    self->tick();
    self->top.reset = 0;
}

void model_write(Model *self, unsigned address, uint32_t value)
{
    self->top.register_address = address;
    self->top.register_in = value;
    self->top.register_write = 1;
    self->tick();
    self->top.register_write = 0;
    self->top.register_in = 0;
}

uint32_t model_read(Model *self, unsigned address)
{
    self->top.register_address = address;
    self->tick();
    return self->top.register_out;
}

int model_transfer(Model *self, uint8_t *out, size_t out_len, const uint8_t *in, size_t in_len)
{
    Vtop &top = self->top;
    Control &control = self->control;
    size_t sent = 0, received = 0;

    control.marks = 0;
    for (uint64_t left = control.patience; left != 0 && (sent < in_len || received < out_len);
         left--) {
        if (!top.in_valid && sent < in_len && self->is_willing()) {
            std::memcpy(&top.in_data, in + sent, 4);
            top.in_last = sent + 4 == in_len;
            top.in_valid = 1;
        }
        top.out_ready = received < out_len && self->is_willing();
        self->settle();
        const bool is_taken = top.in_valid && top.in_ready;

        if (is_taken) {
            (sent == 0 ? control.first_in : control.last_in) = control.cycles;
            sent += 4;
        }
        if (top.out_valid && top.out_ready) {
            (received == 0 ? control.first_out : control.last_out) = control.cycles;
            std::memcpy(out + received, &top.out_data, 4);
            received += 4;
            control.marks += top.out_last ? received : 0;
        }
        self->tick();
        if (is_taken) {
            top.in_valid = 0;
            top.in_data = 0;
        }
    }
    top.in_valid = top.out_ready = 0;
    top.in_data = 0;
    return sent < in_len || received < out_len;
}

// Every register and memory of the design.
size_t model_state(Model *self, const void **bytes)
{
    *bytes = self->top.rootp;
    return sizeof *self->top.rootp;
}
}
