# parlab-check and parlab-nvcc. $(BUILD)/check holds all that they need, so that they work from any
# folder, and `make install` has only to copy it.

CHECKER := $(BUILD)/check
CHECKER_RUNTIME := $(call folder_objects,tools/check/runtime)
CHECKER_FILES := $(wildcard tools/check/*.py tools/emulator/*.py) tools/test/surroundings.py \
  $(shell find tools/emulator/include -type f)

# The layer between a program and MPI. With the hooks, their wraps and MPI_WATCH, it also sees each
# access to the buffer of an open request.
MPI_LAYER := $(call folder_objects,tools/check/mpi)
MPI_HOOKS := $(call folder_objects,tools/check/mpi/hooks)
MPI_WRAPS := $(CHECKER)/lib/mpi.wraps
MPI_WATCH := $(if $(filter gcc,$(CXX_FAMILY)),--param=,-mllvm -)asan-instrumentation-with-call-threshold=0
$(MPI_LAYER): private effort = -O1
# Its faults are on purpose.
$(BUILD)/tidy/tools/check/tests/programs_mpi.cpp.ok: ;

# $(call settings,NAME,KEY=WORDS…) leaves lines for toolchain.py.
settings = @$(call keep,$(CHECKER)/$1.settings,printf '%s\n' $2)

.PHONY: checker
ifeq ($(FLAVOUR),native)
programs: checker-here
checker: checker-here ## build only parlab-check and parlab-nvcc
	+$(call also_emulated,checker)

.PHONY: checker-here
checker-here: $(if $(FOUND_PYTHON),$(BIN)/parlab-check $(BIN)/parlab-nvcc $(CHECKER_FILES:%=$(CHECKER)/%))
	$(call settings,host,'CXX=$(CXX)' 'GXX=$(if $(filter gcc,$(CXX_FAMILY)),$(CXX),g++)' 'VERSION=$(VERSION)' \
	  'THRUST=$(abspath $(dir $(wildcard $(addprefix $(or $(TOOLKIT),/usr/local/cuda)/include/,cccl/thrust thrust))))')

# For programs with threads. A guard on a static would look to ThreadSanitizer like a lock.
THREADS_LAYER := $(call folder_objects,tools/check/threads)
THREADS_COPIES := $(patsubst %.cpp.o,$(CHECKER)/lib/%.o,$(notdir $(THREADS_LAYER)))
$(THREADS_LAYER): private effort = -O1 -fno-threadsafe-statics
checker-here: $(THREADS_COPIES)
$(THREADS_COPIES): $(CHECKER)/lib/%.o: $(HOST_OUT)/tools/check/threads/%.cpp.o
	@mkdir -p $(@D) && cp $< $@.part && $(publish)

$(CHECKER)/tools/%: tools/%
	@mkdir -p $(@D) && cp $< $@.part && $(publish)

$(BIN)/parlab-check $(BIN)/parlab-nvcc: tools/check/launcher.py $(BUILD)/config.mk
	$(call say,link,$@) { echo "#!$$(command -v $(PYTHON)) -E"; cat $<; } > $@.part && \
	  chmod +x $@.part && $(publish)

ifneq ($(filter mpi,$(HAVE)),)
checker-here: checker-mpi
.PHONY: checker-mpi
# clang's least optimization already merges calls, which then have no line.
checker-mpi: $(MPI_WRAPS) $(addprefix $(CHECKER)/,lib/mpi.o tools/check/mpi/include/mpi.h)
	$(call settings,mpi,"MPICXX=$$(command -v $(MPICXX))" \
	  "MPIRUN=$$(command -v mpirun)" \
	  'MPI_EFFORT=$(if $(filter gcc,$(CXX_FAMILY)),-Og,-O0)' 'MPI_WATCH=$(MPI_WATCH)' \
	  'MPI_LIBS=$(LDFLAGS) -pthread -lfmt')

$(CHECKER)/lib/mpi.o: $(MPI_LAYER) $(MPI_HOOKS) $(CHECKER_RUNTIME)
	$(call say,link,$@) $(CXX) -r -nostdlib $^ -o $@.part && $(publish)
$(MPI_WRAPS): $(MPI_HOOKS)
	@mkdir -p $(@D) && nm $< | sed -n 's/.* T __wrap_/-Wl,--wrap=/p' > $@.part && $(publish)
endif
endif

ifeq ($(FLAVOUR),emulated)
OPENMP_RUNTIME := $(if $(filter gcc,$(CXX_FAMILY)),-lgomp,-lomp)
programs: checker
checker: $(CHECKER)/lib/emulator.o
	$(call settings,cuda,'INSTRUMENT=$(CPU_FLAGS) -fsanitize=thread$(comma)alignment $(INSTRUMENT)')
	@$(call keep,$(CHECKER)/lib/libcudart.so,echo 'INPUT(-l:emulator.o AS_NEEDED(-lfmt -lhwloc -lboost_context $(OPENMP_RUNTIME)))')

# start.cpp comes last, so that its statics are destroyed first.
.SECONDEXPANSION:
$(CHECKER)/lib/emulator.o: $$(RUNTIME) $(filter-out %/threads.cpp.o,$(filter $(HOST_OUT)/common/machine/%,$(CORE))) \
    $(call folder_objects,tools/emulator/program)
	$(call say,link,$@) $(CXX) -r -nostdlib $^ -o $@.part && $(publish)
endif
