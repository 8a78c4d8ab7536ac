/* What a board gives the example, besides gezi_platform_entropy. */
#pragma once

void board_start(void);
void board_print(const char *text);

/* Shows whether the status is 0. */
_Noreturn void board_stop(int status);
