# The exercises. Their flavour is one file linked with its harness, its chapter's problem and the judge.

.PHONY: exercises projects check trace time hint solution reset grade student-copy judge-parts
exercises: ## list the exercises and your progress; EX=NAME shows one and makes your copy
projects: ## list the projects and your points; EX=NAME-omp shows a part and makes your copy
check: ## judge your copy of EX
trace: ## draw the timeline of your copy of EX
time: ## time your copy of EX on all cores, or on a real GPU
hint: ## give one more hint for EX
solution: ## compare your copy of EX with the lab's solution
reset: ## start EX again
grade: ## judge a folder: SUBMISSIONS=DIR SEED=N
student-copy: ## copy EXERCISES=DIR to TO=DIR, without solutions and hidden cases
exercises projects check trace time solution reset: | $(BUILD)/compile_commands.json # any of them may make a copy
exercises projects check trace time hint solution reset grade student-copy:
	@tools/setup/require.sh psutil && exec $(PYTHON) -m tools.exercises $@ $(PART_WORDS)

.PHONY: gradescope autograder-setup autograde
gradescope: ## write an autograder for EX, to upload to Gradescope
gradescope autograder-setup autograde: # the last two are for its scripts
	@tools/setup/require.sh psutil && exec $(PYTHON) -m tools.exercises $@

# The rest is for build.py, which sets JUDGED_BACKEND, JUDGED_EXERCISE to the exercise's folder,
# JUDGED to the file, and JUDGED_BOUNDS and JUDGED_RACES to the flags of parlab-check's sanitizers.
ifdef JUDGED_BACKEND
JUDGE := tools/exercises/judge
JUDGE_OWN := $(JUDGE)/judge.cpp $(JUDGE)/cases.cpp $(JUDGE)/counts_$(or $(filter mpi cuda,$(JUDGED_BACKEND)),host).cpp \
  $(if $(filter cuda,$(JUDGED_BACKEND)),,$(JUDGE)/reads.cpp)
READ_HOOKS := $(call objects,$(JUDGE)/read_hooks.cpp)
JUDGE_SUPPORT := $(call buildable,$(call sources,$(CHOSEN) $(CHOSEN)/kernels $(CHOSEN)/harness))
# A step's backend, and its compiler, are told by its path. So the exercise's harness is copied.
# A project's part has none, so one is written. $(call harness_text,PATH) has the name of a step at PATH.
JUDGED_PROJECT := $(filter $(PROJECTS),$(CHOSEN))
JUDGED_SUFFIX := $(if $(filter cuda,$(JUDGED_BACKEND)),.cu,.cpp)
HARNESS := $(JUDGED_EXERCISE)/$(if $(JUDGED_PROJECT),exercise.hpp,harness$(JUDGED_SUFFIX))
hash := \#
harness_text = $(if $(JUDGED_PROJECT),tools/make/project_step.sh $(JUDGED_EXERCISE) $1, \
  echo '$(hash)line 1 "$1"' && sed 's|"exercise.hpp"|"$(JUDGED_EXERCISE)/exercise.hpp"|' $(HARNESS))
HARNESS_COPY := $(BUILD)/exercise/$(JUDGED_EXERCISE)/$(JUDGED_BACKEND)/harness_$(JUDGED_BACKEND)$(JUDGED_SUFFIX)
$(HARNESS_COPY): $(HARNESS) tools/exercises/rules.mk
	@$(call keep,$@,$(call harness_text,$(JUDGED_BACKEND)/harness$(JUDGED_SUFFIX)))
JUDGE_STEPS := $(call reused,$(JUDGE_SUPPORT) $(HARNESS) $(JUDGED_HEADERS))
JUDGE_PARTS := $(filter-out %/profile_mpi.cpp.o,$(CORE)) $(RUNTIME) \
  $(call objects,$(JUDGE_SUPPORT) $(JUDGE_STEPS)) $(call unlisted,$(CHOSEN),steps) \
  $(CHECKER_RUNTIME) $(if $(filter mpi,$(JUDGED_BACKEND)),$(MPI_LAYER)) \
  $(call objects,$(JUDGE_OWN) $(HARNESS_COPY)) $(filter %/counter_table.cpp.o,$(FRONT_END))
$(HOST_OUT)/$(JUDGE)/%.o: effort = -O0

# The referee has the judge's parts, but no student's file and no harness to call one.
ifdef JUDGED_REFEREE
judge-parts: $(JUDGED_REFEREE)
$(JUDGED_REFEREE): $(filter-out $(call objects,$(JUDGE)/judge.cpp $(HARNESS_COPY)),$(JUDGE_PARTS)) \
    $(call objects,$(JUDGE)/referee.cpp $(or $(wildcard $(CHOSEN)/exercises/referee.cpp),$(JUDGE)/checked_answer.cpp))
	$(link)
endif

# The ways to build a file: as the lab does, for the emulator, under each sanitizer, and with a call
# before each read. With g++'s OpenMP runtime, ThreadSanitizer raises false alarms, so clang takes
# over with g++'s flags.
BUILDS_seq := bounds plain
BUILDS_omp := races counted plain
BUILDS_mpi := bounds counted plain
BUILDS_cuda := emulated
ONLY_READS := instrumentation-with-call-threshold=0 instrument-writes=0 stack=0 globals=0
PRELUDE := $(BUILD)/exercise/prelude
built_as = $(JUDGED).$1 $(JUDGED).$1.o $(PRELUDE)/$1.hpp.gch
$(call built_as,bounds): private SANITIZE := $(JUDGED_BOUNDS) $(if $(filter gcc,$(CXX_FAMILY)),,-Qunused-arguments)
$(call built_as,races): private SANITIZE := $(JUDGED_RACES) -Qunused-arguments -Wno-unknown-warning-option
$(call built_as,races): private override CXX := clang++
$(call built_as,bounds) $(call built_as,races): private OPTIMIZE = $(CPU_FLAGS) $(SANITIZE)
$(call built_as,counted): private OPTIMIZE = $(CPU_FLAGS) -O1 -fsanitize=kernel-address \
  $(if $(filter gcc,$(CXX_FAMILY)),$(ONLY_READS:%=--param=asan-%),$(ONLY_READS:%=-mllvm -asan-%) -mllvm -asan-instrument-atomics=0)
$(call built_as,emulated): private COMPILE_FLAGS = $(KERNEL_FLAGS)

# A student's warning is no failure, even where CXXFLAGS holds -Werror. MPI's compiler may add
# -pthread, and clang would then refuse a prelude that lacks it.
LENIENT := -g1 -Wno-error -pthread
$(PRELUDE)/%.hpp.gch: $(JUDGE)/prelude.hpp tools/check/sanitizers.py tools/exercises/rules.mk $(HOST_OUT)/cxx.flags $(BUILD)/config.mk
	$(call say,c++,$<) cp $< $(basename $@) && $(CXX) $(COMPILE_FLAGS) $(LENIENT) -x c++-header -c $< -o $@.part && $(publish)
judge-parts: $(JUDGE_PARTS) $(READ_HOOKS) $(BUILDS_$(JUDGED_BACKEND):%=$(PRELUDE)/%.hpp.gch)
judge-parts: $(if $(filter mpi,$(JUDGED_BACKEND)),$(MPI_HOOKS) $(MPI_WRAPS))
judge-parts: $(if $(filter omp,$(JUDGED_BACKEND)),$(THREADS_LAYER))
endif

ifdef JUDGED
# With JUDGED_PLAN, make runs no command on the file, and reads nothing that came of it. It writes two
# lines there for compiling.py instead: what the command reads, and the command.
ifdef JUDGED_PLAN
planned = $(file >>$(JUDGED_PLAN),$^ $2)$(file >>$(JUDGED_PLAN),$1)
else
planned = $1
-include $(wildcard $(JUDGED).*.d)
endif
prelude_of = $(wildcard $(PRELUDE)/$1.hpp*)

# The file always meets the exercise's declaration, since a linker would miss a wrong return type.
ahead = -include $(PRELUDE)/$1.hpp -iquote $(JUDGED_EXERCISE) -include $(JUDGED_EXERCISE)/exercise.hpp
$(JUDGED).emulated.o: private KERNEL_FLAGS += -fpch-preprocess $(call ahead,emulated)
$(JUDGED).emulated.o: $(JUDGED) $(JUDGE_PARTS)
	$(call planned,$(emulate),$(call prelude_of,emulated))
$(JUDGED).%.o: private effort = $(LENIENT) $(call ahead,$*)
$(JUDGED).%.o: private compiler = $(if $(filter mpi,$(HAVE)),$(MPI_COMPILER) -DOMPI_SKIP_MPICXX,$(CXX))
$(JUDGED).%.o: $(JUDGED) $(JUDGE_PARTS)
	$(call planned,$(compile),$(call prelude_of,$*))
$(addprefix $(JUDGED).,plain emulated bounds races counted): %: %.o $(JUDGE_PARTS)
	$(call planned,$(link))
LOCKS := omp_set_lock omp_unset_lock $(addprefix __kmpc_,critical end_critical ordered end_ordered) \
  $(foreach lock,critical critical_name ordered,GOMP_$(lock)_start GOMP_$(lock)_end)
$(JUDGED).counted: private EXTRA_LIBS = $(LOCKS:%=-Wl,--wrap=%)
$(JUDGED).counted: $(READ_HOOKS)
ifeq ($(JUDGED_BACKEND),mpi)
$(JUDGED).bounds.o: private LENIENT += $(MPI_WATCH)
$(JUDGED).bounds: private EXTRA_LIBS = @$(MPI_WRAPS)
$(JUDGED).bounds: $(MPI_HOOKS) $(MPI_WRAPS)
endif
$(JUDGED).races: private EXTRA_LIBS = -latomic
$(JUDGED).races: $(THREADS_LAYER)
endif

# Starters are wrong on purpose, and differ in a few lines from their solutions, which are checked.
$(BUILD)/tidy/%/starter.cpp.ok: ;
$(BUILD)/tidy/%/starter.cu.ok: ;
