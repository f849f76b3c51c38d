# The programs that describe this machine and its GPU, and measure their roofs.

ifneq ($(FLAVOUR),emulated)
ROOFS := $(BIN)/measure-roofs
ROOFS_OBJECTS := $(call objects,$(addprefix tools/roofs/,main.cpp cpu.cpp $(if $(WITH_GPU),gpu.cu,without.cpp)))

# The assembler of CUDA 12.0 crashes on this file's wgmma if it must keep line numbers.
$(OUT)/tools/roofs/gpu.cu.o: private CUDA_OPTIMIZE := -O3

$(ROOFS): $(ROOFS_OBJECTS) $(CORE)
	$(link)

CARD := $(if $(WITH_GPU),$(BIN)/describe-card)
$(BIN)/describe-card: $(call objects,tools/roofs/card.cu)
	$(link)

all run-bench record-demos: $(ROOFS)
all demo-programs: $(CARD)
variant-objects: $(ROOFS_OBJECTS)
TEST_PROGRAMS += $(if $(filter native,$(FLAVOUR)),$(ROOFS))
endif
