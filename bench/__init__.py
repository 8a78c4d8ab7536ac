"""The benchmarks. Run each as a module from the top folder, as the Makefile does."""
