/*
 * The STM32F407 of the STM32F4DISCOVERY, by its reference manual RM0090. The green light means
 * success and the red one failure. This has been linked, but never run on a board.
 */
#include "board.h"

#include "gezi.h"

#include <stdbool.h>
#include <string.h>

/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
#define REGISTER(address) (*(volatile uint32_t *)(address))
#define RCC_CR REGISTER(0x40023800)
#define RCC_AHB1ENR REGISTER(0x40023830)
#define RCC_AHB2ENR REGISTER(0x40023834)
#define GPIOD_MODER REGISTER(0x40020C00)
#define GPIOD_ODR REGISTER(0x40020C14)
#define RNG_CR REGISTER(0x50060800)
#define RNG_SR REGISTER(0x50060804)
#define RNG_DR REGISTER(0x50060808)

enum { PLL_ON = 1 << 24, PLL_READY = 1 << 25, GPIOD_CLOCK = 1 << 3, RNG_CLOCK = 1 << 6 };
enum { RNG_ON = 1 << 2, RNG_READY = 1 << 0, RNG_CLOCK_OR_SEED_ERROR = 0x66 };
enum { GREEN_PIN = 12, RED_PIN = 14, PATIENCE = 100000 };

/* The generator needs 48 MHz from the PLL, which its settings at reset give. */
void board_start(void)
{
    RCC_CR |= PLL_ON;
    while ((RCC_CR & PLL_READY) == 0) {
    }
    RCC_AHB1ENR |= GPIOD_CLOCK;
    RCC_AHB2ENR |= RNG_CLOCK;
    (void)RCC_AHB2ENR; /* a peripheral answers only two cycles after its clock starts */
    RNG_CR = RNG_ON;
    GPIOD_MODER |= 1U << 2 * GREEN_PIN | 1U << 2 * RED_PIN;
}

static bool read_word(uint32_t *word)
{
    for (int i = 0; i < PATIENCE && (RNG_SR & RNG_READY) == 0; i++) {
    }
    const bool is_sound = (RNG_SR & (RNG_READY | RNG_CLOCK_OR_SEED_ERROR)) == RNG_READY;

    *word = RNG_DR;
    return is_sound;
}

/* As the manual asks, the first word is only compared, and a word that repeats is a failure. */
int gezi_platform_entropy(uint8_t *out, size_t len)
{
    uint32_t words[2];
    bool is_sound = read_word(&words[1]);

    for (size_t at = 0; is_sound && at < len; at += sizeof *words) {
        words[0] = words[1];
        is_sound = read_word(&words[1]) && words[1] != words[0];
        memcpy(out + at, &words[1], len - at < sizeof *words ? len - at : sizeof *words);
    }
    gezi_wipe(words, sizeof words);
    return is_sound ? 0 : -1;
}

void board_print(const char *text)
{
    (void)text;
}

void board_stop(int status)
{
    GPIOD_ODR = 1U << (status == 0 ? GREEN_PIN : RED_PIN);
    for (;;) {
    }
}
