// What happens at each access of a kernel: is it in bounds, written, and ordered after the others?
#include "tools/emulator/runtime/checks.hpp"

#include <cstring>
#include <optional>
#include <set>
#include <tuple>
#include <utility>

#include "tools/check/runtime/source.hpp"
#include "tools/emulator/runtime/counters.hpp"
#include "tools/emulator/runtime/diagnoses.hpp"
#include "tools/emulator/runtime/grid.hpp"
#include "tools/emulator/runtime/mode.hpp"
#include "tools/emulator/runtime/patience.hpp"
#include "tools/emulator/runtime/sampling.hpp"

namespace emulator {
namespace {

/// Whether a fence after `time` was followed by a signal that the running thread has seen.
bool published(const std::vector<Release>& releases, Time time) {
  const auto release = std::partition_point(
      releases.begin(), releases.end(), [&](const Release& each) { return each.fence <= time; });
  return release != releases.end() && release->signal <= running.thread->acquired;
}

[[gnu::noinline]] bool ordered_by_signal(const Access& earlier) {
  // A read or an atomic operation is over by the time of a later signal, even without a fence.
  if (earlier.kind != Kind::write) return true;
  if (earlier.block == running.block->index)
    return published(running.block->releases, earlier.time);
  const auto releases = running.grid->releases.find(earlier.block);
  return releases != running.grid->releases.end() && published(releases->second, earlier.time);
}

/// Whether the earlier access is over before the running thread's next, on every GPU.
[[gnu::always_inline]] inline bool ordered(const Access& earlier) {
  const Grid& grid = *running.grid;
  const Block& block = *running.block;
  const Thread& thread = *running.thread;
  const Time time = earlier.time;
  if (time < grid.settled) return true;
  if (time < grid.begin) return overlapping_operation(time) == nullptr;
  if (earlier.block == block.index) {
    if (time < block.barrier || earlier.thread == thread.index) return true;
    if (earlier.thread / lanes == thread.index / lanes) {
      const Warp& warp = block.warps[thread.index / lanes];
      const Meetings& meetings = writes(earlier.kind) ? warp.barriers : warp.calls;
      if (time < meetings.last(thread.lane(), earlier.thread % lanes)) return true;
    }
  }
  return time < thread.acquired && ordered_by_signal(earlier);
}

/// Within a warp, volatile shared memory is the old reliance on lockstep, and no signal.
bool both_signal(const Access& earlier, const Access& access, Space space) {
  if (!is_signal(earlier.kind) || !is_signal(access.kind)) return false;
  const bool lockstep = space == Space::shared && earlier.thread / lanes == access.thread / lanes;
  return !lockstep || earlier.kind == Kind::atomic || access.kind == Kind::atomic;
}

/// Before a volatile store or an atomic: it announces what its block has fenced so far.
void signal() {
  Block& block = *running.block;
  const auto add = [](std::vector<Release>& releases, Time fence) {
    if (releases.empty() || releases.back().fence < fence) releases.push_back({fence, now});
  };
  ++now;
  if (block.block_fence != 0) add(block.releases, block.block_fence);
  if (block.device_fence != 0) add(running.grid->releases[block.index], block.device_fence);
}

void pause(Code code) {
  hold(Wait::memory, code);
  pass_turn();
}

/// A thread's first look at another block's flag pauses too. Later blocks then overtake this one,
/// as they may on a GPU, and the code that handles an unfinished predecessor gets to run.
void before_polling(Address address, Space space, Code code) {
  SpinDetector& spin = running.thread->spin;
  const bool first_look = spin.watched == 0 && space != Space::shared;
  if (spin.repeats(address) || first_look) pause(code);
}

/// Called every million accesses. Only a loop that does nothing but read one cell is caught at that
/// cell so many times in a row.
[[gnu::noinline]] void take_stock(Address address, Code code) {
  static std::tuple<Time, const Thread*, Address, Code> last;
  static int repeats = 0;
  accesses_until_look = accesses_between_looks;
  ++looks;
  const std::tuple sample{now, running.thread, address, code};
  repeats = sample == last ? repeats + 1 : 0;
  last = sample;
  if (repeats == 4) diagnose::spin_on_plain_read(code);
  check_patience();
}

[[gnu::noinline]] Allocation* find_elsewhere(Address address, std::size_t bytes, Kind kind,
                                             Code code) {
  if (!writes(kind) && (is_constant(address) || is_builtin(address))) return nullptr;
  if (statics().holds(address, bytes)) return &statics();
  diagnose::bad_address(address, bytes, kind, code);
}

/// The plain reads whose value goes straight into atomicCAS, atomicMin or atomicMax on the same
/// cell. A stale value there costs only another try, so they do not race with atomic operations.
std::set<Code> first_guesses;

/// A store that races with another. Many threads may store one value to a flag, but the hook comes
/// before the store, so the value is known only afterwards.
struct DoubtfulWrite {
  const Allocation* memory;
  Address address;
  std::size_t bytes;
  Access earlier;
  Access access;
  Bits before = 0;
};
std::optional<DoubtfulWrite> doubtful;

[[gnu::noinline]] void on_race(const Allocation& memory, Address address, std::size_t bytes,
                               const Access& earlier, const Access& access) {
  const auto guesses = [](const Access& read, const Access& update) {
    return update.kind == Kind::atomic && first_guesses.contains(read.code);
  };
  if (guesses(earlier, access) || guesses(access, earlier)) return;
  const bool stores = earlier.kind == Kind::write && access.kind == Kind::write;
  if (!mode.whole_program || !stores || bytes > sizeof(Bits) || earlier.time < running.launch) {
    diagnose::race(memory, address, bytes, earlier, access);
  }
  doubtful = {&memory, address, bytes, earlier, access};
  std::memcpy(&doubtful->before, pointer(address), bytes);
}

[[gnu::noinline]] void review_block() {
  if (!block_is_too_long()) return;
  settle_doubtful_write();
  running.checked = running.block->checked = false;
}

/// Compares the access with what each of its cells remembers, and adds it.
template <Kind kind>
[[gnu::always_inline]] inline void record(Allocation& memory, Address address, std::size_t bytes,
                                          Code code) {
  Thread& thread = *running.thread;
  Access access{now, thread.tainted, thread.index, kind, running.block->index, code};
  const Space space = memory.space;
  // A __shared__ variable's cells still tell of the blocks that had it before.
  const Time born = space == Space::shared ? running.block->begin : 1;
  const bool all_writes_seen =
      space == Space::shared ? running.checked : space == Space::global && memory.untracked == 0;
  constexpr bool reads = !writes(kind) || kind == Kind::atomic;
  memory.last_use = now;

  const std::size_t first = address - memory.begin;
  memory.shadow.for_each(first, bytes, [&](Cell& cell, std::size_t offset, std::size_t) {
    const auto require_order = [&](const Access& earlier) {
      if (earlier.time < born || ordered(earlier) || both_signal(earlier, access, space)) return;
      on_race(memory, address, bytes, earlier, access);
    };
    if (reads && cell.write.time < born) {
      if (offset == first && all_writes_seen) [[unlikely]] {
        diagnose::unwritten(memory, address, bytes, access);
        access.tainted = thread.tainted = true;
      }
    } else if (reads && cell.write.tainted && cell.write.time > memory.untracked) [[unlikely]] {
      access.tainted = thread.tainted = true;
    }
    if (is_signal(kind) && reads && is_signal(cell.write.kind) &&
        both_signal(cell.write, access, space)) {
      thread.acquired = std::max<Time>(thread.acquired, cell.write.time);
    }
    require_order(cell.write);
    if (writes(kind)) {
      require_order(cell.first_read);
      require_order(cell.other_read);
      // Other signals will pass this one freely, but must still come after the plain write.
      if (is_signal(kind) && cell.write.kind == Kind::write) cell.first_read = cell.write;
      cell.write = access;
    } else {
      const bool replace = cell.first_read.time < born || ordered(cell.first_read);
      (replace ? cell.first_read : cell.other_read) = access;
    }
  });
}

template <Kind kind>
[[gnu::always_inline]] inline void check(Address address, std::size_t bytes, std::size_t alignment,
                                         Code code) {
  if (--accesses_until_look == 0) [[unlikely]]
    take_stock(address, code);
  if (checked_accesses >= next_review) [[unlikely]]
    review_block();
  checked_accesses += running.checked ? 1 : 0;
  Allocation* memory = arena::near(address);
  if (memory == nullptr || !memory->holds(address, bytes)) [[unlikely]] {
    memory = find_elsewhere(address, bytes, kind, code);
    if (memory == nullptr) return;
  }
  if (!running.checked && !is_signal(kind)) {
    if (writes(kind)) memory->untracked = running.launch;
    return;
  }
  if (writes(kind) && doubtful) [[unlikely]]
    settle_doubtful_write();
  if ((address & (alignment - 1)) != 0) diagnose::misaligned(*memory, address, alignment, code);
  if (memory->space == Space::shared && memory->last_launch != running.launch) use_shared(*memory);
  if (counting && running.checked) count_access(*memory, address, bytes, kind, code);
  if (kind == Kind::read) {
    running.thread->last_read = address;
    running.thread->last_read_at = code;
  }
  if (kind == Kind::volatile_read) before_polling(address, memory->space, code);
  if (kind == Kind::volatile_write) ++running.grid->changes;
  if (is_signal(kind) && writes(kind)) signal();
  record<kind>(*memory, address, bytes, code);
}

}  // namespace

template <Kind kind>
void check_in_kernel(Address address, std::size_t bytes, std::size_t alignment, Code code) {
  serve([&] { check<kind>(address, bytes, alignment, code); });
}

template void check_in_kernel<Kind::read>(Address, std::size_t, std::size_t, Code);
template void check_in_kernel<Kind::write>(Address, std::size_t, std::size_t, Code);
template void check_in_kernel<Kind::volatile_read>(Address, std::size_t, std::size_t, Code);
template void check_in_kernel<Kind::volatile_write>(Address, std::size_t, std::size_t, Code);

void settle_doubtful_write() {
  const auto write = std::exchange(doubtful, std::nullopt);
  if (!write) return;
  const bool same = std::memcmp(&write->before, pointer(write->address), write->bytes) == 0;
  (same ? diagnose::same_value_stored : diagnose::race)(
      *write->memory, write->address, write->bytes, write->earlier, write->access);
}

Bits atomic_load(const void* address, std::size_t bytes, bool compares) {
  if (compares && running.in_kernel && running.thread->last_read == address_of(address)) {
    serve([] { first_guesses.insert(running.thread->last_read_at); });
  }
  on_access<Kind::atomic>(address, bytes, bytes, CHECKER_CALLER);
  Bits value = 0;
  std::memcpy(&value, address, bytes);
  return value;
}

void atomic_store(void* address, std::size_t bytes, Bits value) {
  if (std::memcmp(address, &value, bytes) == 0) {
    if (!running.in_kernel || !running.thread->spin.repeats(address_of(address))) return;
    return serve([code = CHECKER_CALLER] { pause(code); });
  }
  std::memcpy(address, &value, bytes);
  if (running.in_kernel) ++running.grid->changes;
}

void fence(bool whole_device) {
  running.block->block_fence = ++now;
  if (whole_device) running.block->device_fence = now;
}

void start_copy(void* to, const void* from, std::size_t bytes, std::size_t zero_fill) {
  serve([&, code = CHECKER_CALLER] {
    Allocation* target = arena::near(address_of(to));
    const bool valid = (bytes == 4 || bytes == 8 || bytes == 16) && zero_fill <= bytes;
    if (!valid || target == nullptr || target->space != Space::shared) {
      diagnose::by_thread(code, "bad asynchronous copy",
                          "must copy 4, 8 or 16 bytes to shared memory");
    }
    AsyncCopy copy{address_of(to), bytes, {}, code, running.thread->copy_groups};
    if (zero_fill < bytes) check<Kind::read>(address_of(from), bytes - zero_fill, bytes, code);
    check<Kind::write>(copy.to, bytes, bytes, code);
    std::memcpy(copy.data.data(), from, bytes - zero_fill);
    settle_doubtful_write();
    target->shadow.for_each(copy.to - target->begin, bytes, [](Cell& cell, auto, auto) {
      cell.write.time = 0;  // in flight
    });
    running.thread->copies.push_back(copy);
  });
}

void commit_copies() { ++running.thread->copy_groups; }

void finish_copies(std::size_t groups_left) {
  serve([&] {
    Thread& thread = *running.thread;
    std::erase_if(thread.copies, [&](const AsyncCopy& copy) {
      if (copy.group + groups_left >= thread.copy_groups) return false;
      const bool counted = std::exchange(counting, false);  // when it started
      check<Kind::write>(copy.to, copy.bytes, copy.bytes, copy.code);
      counting = counted;
      std::memcpy(pointer(copy.to), copy.data.data(), copy.bytes);
      return true;
    });
  });
}

}  // namespace emulator
