# GEZI is a folder from tools/export.py with ML-KEM-768 in it. BOARD is qemu or stm32f4.
GEZI = gezi
BOARD = qemu
CPU = -mcpu=cortex-m4 -mthumb -mfloat-abi=hard

$(BOARD).elf: main.c startup.c $(BOARD).c $(GEZI)/libgezi.a
	arm-none-eabi-gcc $(CPU) -O2 -Wall -Wextra -I$(GEZI) -nostartfiles -T $(BOARD).ld -Wl,--gc-sections,-Map=$(BOARD).map $^ -o $@

$(GEZI)/libgezi.a:
	$(MAKE) -C $(GEZI) CPU="$(CPU)"

run: qemu.elf
	qemu-system-arm -M mps2-an386 -display none -nic none -semihosting -kernel $<
