# Other compilers, MPIs and CUDA releases than this machine's own.

TOOLCHAINS ?= g++-11 g++ clang aarch64 nvcc-12.0 sm_120

.PHONY: toolchains run-test-programs taught-cuda-objects
toolchains: ## prove the lab with the oldest and newest toolchains, from conda-forge (TOOLCHAINS= for some)
	@failed=; for name in $(TOOLCHAINS); do \
	  echo "== $$name"; tools/setup/toolchains.sh $$name || failed="$$failed $$name"; \
	done; [ -z "$$failed" ] || { echo "Failed:$$failed" >&2; exit 1; }

# The .cu files that students compile, and that cuda-objects leaves out. The primers' have no flags of ours.
taught-cuda-objects: $(call objects,$(wildcard part*/exercises/*/*.cu part*/projects/*/cuda/starter.cu \
  part*/projects/*/cuda/solutions/1_*.cu docs/primers/*/programs/*.cu docs/primers/*/exercises/*/s*.cu))
$(OUT)/docs/primers/%.cu.o: private CUDA_FLAGS = $(NVCC_HOST) -O2 $(GENCODE) $(CPPFLAGS) -DBY_SONG=0

# For another processor: only the doctest programs, each started by the command THROUGH.
run-test-programs: $(CHOSEN:%=$(OUT)/%/test) $(addprefix $(OUT)/,$(if $(EVERYTHING), \
    $(if $(filter emulated,$(FLAVOUR)),tools/emulator/test,common/test)))
	@for program in $^; do echo "== $$program"; $(THROUGH) $$program || exit; done
	+$(call also_emulated,run-test-programs)
