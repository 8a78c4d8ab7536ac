"""Instructions, stack, flash and modelled cycles on emulated processors."""
