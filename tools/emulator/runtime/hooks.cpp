// -fsanitize=thread puts a call before each load and store. These are the functions that it calls,
// in place of the sanitizer's own.
#include <cstdlib>
#include <cstring>

#include "tools/check/runtime/source.hpp"
#include "tools/emulator/runtime/checks.hpp"
#include "tools/emulator/runtime/diagnoses.hpp"

namespace emulator {

#define EMULATOR_HOOK(name, kind, bytes, alignment)                   \
  void __tsan_##name##bytes(void* address) {                          \
    on_access<Kind::kind>(address, bytes, alignment, CHECKER_CALLER); \
  }
#define EMULATOR_HOOKS(bytes)                                 \
  EMULATOR_HOOK(read, read, bytes, bytes)                     \
  EMULATOR_HOOK(write, write, bytes, bytes)                   \
  EMULATOR_HOOK(volatile_read, volatile_read, bytes, bytes)   \
  EMULATOR_HOOK(volatile_write, volatile_write, bytes, bytes) \
  EMULATOR_HOOK(unaligned_read, read, bytes, 1)               \
  EMULATOR_HOOK(unaligned_write, write, bytes, 1)

namespace {

void refuse_in_kernel(Code code) {
  if (running.in_kernel) serve([&] { diagnose::unsupported(code, "malloc or new in a kernel"); });
}

}  // namespace

extern "C" {

EMULATOR_HOOKS(1)
EMULATOR_HOOKS(2)
EMULATOR_HOOKS(4)
EMULATOR_HOOKS(8)
EMULATOR_HOOKS(16)

void __tsan_read_range(void* address, std::size_t bytes) {
  on_access<Kind::read>(address, bytes, 1, CHECKER_CALLER);
}
void __tsan_write_range(void* address, std::size_t bytes) {
  on_access<Kind::write>(address, bytes, 1, CHECKER_CALLER);
}
void* __tsan_memmove(void* to, const void* from, std::size_t bytes) {
  on_access<Kind::read>(from, bytes, 1, CHECKER_CALLER);
  on_access<Kind::write>(to, bytes, 1, CHECKER_CALLER);
  return std::memmove(to, from, bytes);
}
[[gnu::alias("__tsan_memmove")]] void* __tsan_memcpy(void* to, const void* from, std::size_t bytes);
void* __tsan_memset(void* to, int byte, std::size_t bytes) {
  on_access<Kind::write>(to, bytes, 1, CHECKER_CALLER);
  return std::memset(to, byte, bytes);
}

/// malloc and operator new: a kernel's heap is not emulated.
void* __emulator_malloc(std::size_t bytes) {
  refuse_in_kernel(CHECKER_CALLER);
  return note_host_block(std::malloc(bytes), bytes);
}
void* __emulator_realloc(void* block, std::size_t bytes) {
  return note_host_block(std::realloc(note_host_block(block, 0), bytes), bytes);
}
void __emulator_free(void* block) {
  const Allocation* memory = arena::near(address_of(block));
  if (memory == nullptr) return std::free(note_host_block(block, 0));
  diagnose::bad_free(CHECKER_CALLER, memory->space == Space::pinned
                                         ? "pinned memory is freed by cudaFreeHost"
                                         : "the device's memory is freed by cudaFree");
}
void* __emulator_new(std::size_t bytes) {
  refuse_in_kernel(CHECKER_CALLER);
  return ::operator new(bytes);
}

/// -fsanitize=alignment knows the type, and so sees a misaligned vector even where the compiler
/// moves it field by field. The record's layout is the sanitizer's.
struct TypeMismatch {
  const char* file;
  std::uint32_t line;
  std::uint32_t column;
  const void* type;
  unsigned char log_alignment;
};
void __ubsan_handle_type_mismatch_v1(const TypeMismatch* mismatch, Address address) {
  const Allocation* memory = arena::near(address);
  const std::size_t alignment = std::min(1 << mismatch->log_alignment, 16);
  if (!running.in_kernel || memory == nullptr || address % alignment == 0) return;
  serve([&, code = CHECKER_CALLER] { diagnose::misaligned(*memory, address, alignment, code); });
}

// The rest comes from host code in a .cu file, and needs no check.

void __ubsan_handle_alignment_assumption(void*, Address, Address, Address) {}
void __tsan_init() {}
void __tsan_func_entry(void*) {}
void __tsan_func_exit() {}
void __tsan_vptr_read(void*) {}
void __tsan_vptr_update(void*, void*) {}
void __tsan_atomic_thread_fence(int) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
void __tsan_atomic_signal_fence(int) {}

#define EMULATOR_HOST_UPDATE(bits, name, builtin)                                  \
  Word##bits __tsan_atomic##bits##_##name(Word##bits* at, Word##bits value, int) { \
    return builtin(at, value, __ATOMIC_SEQ_CST);                                   \
  }
// g++ calls the first two ways to compare and exchange, and clang the third.
#define EMULATOR_HOST_ATOMICS(bits)                                                            \
  using Word##bits = std::uint##bits##_t;                                                      \
  Word##bits __tsan_atomic##bits##_load(const Word##bits* at, int) {                           \
    return __atomic_load_n(at, __ATOMIC_SEQ_CST);                                              \
  }                                                                                            \
  void __tsan_atomic##bits##_store(Word##bits* at, Word##bits value, int) {                    \
    __atomic_store_n(at, value, __ATOMIC_SEQ_CST);                                             \
  }                                                                                            \
  EMULATOR_HOST_UPDATE(bits, exchange, __atomic_exchange_n)                                    \
  EMULATOR_HOST_UPDATE(bits, fetch_add, __atomic_fetch_add)                                    \
  EMULATOR_HOST_UPDATE(bits, fetch_sub, __atomic_fetch_sub)                                    \
  EMULATOR_HOST_UPDATE(bits, fetch_and, __atomic_fetch_and)                                    \
  EMULATOR_HOST_UPDATE(bits, fetch_or, __atomic_fetch_or)                                      \
  EMULATOR_HOST_UPDATE(bits, fetch_xor, __atomic_fetch_xor)                                    \
  int __tsan_atomic##bits##_compare_exchange_strong(Word##bits* at, Word##bits* expected,      \
                                                    Word##bits value, int, int) {              \
    return __atomic_compare_exchange_n(at, expected, value, false, __ATOMIC_SEQ_CST,           \
                                       __ATOMIC_SEQ_CST);                                      \
  }                                                                                            \
  [[gnu::alias("__tsan_atomic" #bits "_compare_exchange_strong")]] int                         \
  __tsan_atomic##bits##_compare_exchange_weak(Word##bits*, Word##bits*, Word##bits, int, int); \
  Word##bits __tsan_atomic##bits##_compare_exchange_val(Word##bits* at, Word##bits expected,   \
                                                        Word##bits value, int, int) {          \
    return __sync_val_compare_and_swap(at, expected, value);                                   \
  }

EMULATOR_HOST_ATOMICS(8)
EMULATOR_HOST_ATOMICS(16)
EMULATOR_HOST_ATOMICS(32)
EMULATOR_HOST_ATOMICS(64)

}  // extern "C"

}  // namespace emulator
