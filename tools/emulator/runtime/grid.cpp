#include "tools/emulator/runtime/grid.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <new>
#include <utility>

#include "tools/emulator/runtime/checks.hpp"
#include "tools/emulator/runtime/counters.hpp"
#include "tools/emulator/runtime/diagnoses.hpp"
#include "tools/emulator/runtime/patience.hpp"
#include "tools/emulator/runtime/sampling.hpp"

extern uint3 threadIdx;
extern uint3 blockIdx;
extern dim3 blockDim;
extern dim3 gridDim;

namespace emulator {
namespace {

// Boost's fiber class ends an unfinished fiber by throwing through it, which instrumented code does
// not allow. So this uses the two functions beneath that class.
using boost::context::detail::fcontext_t;
using boost::context::detail::jump_fcontext;
using boost::context::detail::make_fcontext;
using boost::context::detail::transfer_t;

/// Rounds in which every thread spins and nothing changes, before that counts as for ever.
constexpr int longest_standstill = 1000;

fcontext_t scheduler = nullptr;
std::uint64_t blocks_ended = 0;
std::vector<Address> spare_stacks;
std::vector<std::unique_ptr<Block>> spare_blocks;

Address take_stack() {
  if (!spare_stacks.empty()) {
    const Address stack = spare_stacks.back();
    spare_stacks.pop_back();
    return stack;
  }
  constexpr std::size_t guard = 64 << 10;
  void* memory = mmap(nullptr, 2 * guard + stack_bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  mprotect(memory, guard, PROT_NONE);
  static std::size_t made = 0;  // staggered, or their tops would all compete for one cache set
  return address_of(memory) + guard + made++ * 576 % guard;
}

void select(Thread& thread) {
  running.thread = &thread;
  running.stack = thread.stack;
  threadIdx = thread.position;
}

Thread* next_ready() {
  auto& ready = running.block->ready;
  if (ready.empty()) return nullptr;
  Thread* thread = ready.back();
  ready.pop_back();
  return thread;
}

/// Each jump tells its target where to keep the context that was left.
void arrive(transfer_t from) { *static_cast<fcontext_t*>(from.data) = from.fctx; }

void thread_main(transfer_t from);

/// Goes on with `next`, or with the scheduler if it is null.
void jump(fcontext_t& from, Thread* next) {
  if (next != nullptr) {
    if (next->stack == 0) {
      next->stack = take_stack();
      next->context = make_fcontext(pointer(next->stack + stack_bytes), stack_bytes, thread_main);
    }
    select(*next);
  }
  arrive(jump_fcontext(next != nullptr ? next->context : scheduler, static_cast<void*>(&from)));
}

/// A thread that ends hands its stack to the next one, if that has none yet. So a kernel without
/// barriers runs as a plain loop.
void thread_main(transfer_t from) {
  arrive(from);
  const Call& call = running.grid->call;
  void* closure = __builtin_alloca_with_align(call.closure_bytes, 8 * 64);
  std::memcpy(closure, call.closure, call.closure_bytes);
  running.in_kernel = true;
  for (;;) {
    call.run(closure);
    serve([] {
      Thread& thread = *running.thread;
      thread.wait = Wait::exited;
      --running.block->alive;
      ++running.grid->changes;
      leave(thread);
      Thread* next = next_ready();
      if (next != nullptr && next->stack == 0) {
        next->stack = std::exchange(thread.stack, 0);
        return select(*next);
      }
      spare_stacks.push_back(std::exchange(thread.stack, 0));
      jump(thread.context, next);
    });
  }
}

std::unique_ptr<Block> start_block(const Grid& grid, std::uint64_t index, bool checked) {
  if (spare_blocks.empty()) spare_blocks.push_back(std::make_unique<Block>());
  std::unique_ptr<Block> block = std::move(spare_blocks.back());
  spare_blocks.pop_back();

  const unsigned count = grid.threads_per_block();
  block->index = static_cast<std::uint32_t>(index);
  block->position = position_in(grid.launch.grid, index);
  block->alive = count;
  block->at_barrier = block->returned = 0;
  block->checked = checked;
  block->votes = 0;
  block->begin = block->barrier = ++now;
  block->device_fence = block->block_fence = 0;
  block->releases.clear();
  block->saved.clear();
  block->ready.resize(count);
  block->threads.resize(count);
  if (block->warps.size() * lanes < count) block->warps.resize((count + lanes - 1) / lanes);
  for (Warp& warp : block->warps) warp.alive = warp.waiting = 0;

  uint3 position{};
  for (unsigned i = 0; i < count; ++i) {
    Thread& thread = block->threads[i];
    thread.index = i;
    thread.position = position;
    thread.wait = Wait::nothing;
    thread.acquired = 0;
    thread.spin = {};
    thread.last_read = thread.returned_at = 0;
    thread.tainted = false;
    thread.copies.clear();
    block->warps[i / lanes].alive |= 1U << thread.lane();
    block->ready[count - 1 - i] = &thread;
    if (++position.x < grid.launch.block.x) continue;
    position.x = 0;
    if (++position.y == grid.launch.block.y) position = {0, 0, position.z + 1};
  }
  return block;
}

/// A __shared__ variable has one address for all blocks, so a block that pauses takes its copy
/// along.
void save_shared(const Grid& grid, Block& block) {
  block.saved.resize(grid.shared.size());
  for (std::size_t i = 0; i < grid.shared.size(); ++i) {
    Allocation& variable = *grid.shared[i];
    block.saved[i].bytes.assign(pointer<char>(variable.begin),
                                pointer<char>(variable.begin + variable.bytes));
    block.saved[i].shadow = std::exchange(variable.shadow, {});
  }
}

void restore_shared(const Grid& grid, Block& block) {
  for (std::size_t i = 0; i < block.saved.size(); ++i) {
    Allocation& variable = *grid.shared[i];
    std::memcpy(pointer(variable.begin), block.saved[i].bytes.data(), variable.bytes);
    variable.shadow = std::move(block.saved[i].shadow);
  }
}

/// Runs the block until it ends, which gives true, or can only wait for memory to change.
bool take_turn(Grid& grid, Block& block) {
  running.block = &block;
  running.checked = block.checked;
  running.skips_reads =
      !block.checked && accesses_made() - grid.accesses_before > most_bounded_reads;
  blockIdx = block.position;
  restore_shared(grid, block);
  for (auto thread = block.threads.rbegin(); thread != block.threads.rend(); ++thread) {
    if (thread->wait == Wait::memory) make_ready(*thread);
  }
  do {
    jump(scheduler, next_ready());
    if (grid.failure) std::rethrow_exception(grid.failure);
  } while (block.alive > 0 && converge(block));
  settle_doubtful_write();

  if (block.alive == 0) {
    if (counting) close_requests(block);
    ++grid.blocks_done;
    return true;
  }
  const auto spins = [](const Thread& thread) { return thread.wait == Wait::memory; };
  if (std::none_of(block.threads.begin(), block.threads.end(), spins)) diagnose::stuck(block);
  save_shared(grid, block);
  return false;
}

/// The blocks that have started and not ended. However the launch ends, their stacks are kept.
struct Residents : std::vector<std::unique_ptr<Block>> {
  ~Residents() {
    running = {};
    for (const auto& block : *this) {
      if (!block) continue;
      for (const Thread& thread : block->threads) {
        if (thread.stack != 0) spare_stacks.push_back(thread.stack);
      }
    }
  }
};

}  // namespace

uint3 position_in(dim3 extent, std::uint64_t index) {
  return {static_cast<unsigned>(index % extent.x),
          static_cast<unsigned>(index / extent.x % extent.y),
          static_cast<unsigned>(index / extent.x / extent.y)};
}

void run(Grid& grid) {
  Residents residents;
  running.grid = &grid;
  running.launch = grid.begin;
  grid.accesses_before = accesses_made();
  Sampler sampler(grid.launch.name, grid.blocks());
  gridDim = grid.launch.grid;
  blockDim = grid.launch.block;
  const auto has_room = [&] {
    const std::size_t shared_bytes = grid.static_shared_bytes + grid.launch.shared_bytes;
    return std::ssize(residents) <
           limits.multiProcessorCount *
               resident_blocks_per_multiprocessor(grid.threads_per_block(), shared_bytes);
  };
  const auto advance = [&](std::size_t resident) {
    if (!take_turn(grid, *residents[resident])) return;
    spare_blocks.push_back(std::move(residents[resident]));
    residents.erase(residents.begin() + static_cast<std::ptrdiff_t>(resident));
    if (++blocks_ended % 1024 == 0 && grid.blocks_done < grid.blocks()) check_patience();
  };

  std::uint64_t started = 0;
  for (int standstill = 0; grid.blocks_done < grid.blocks();) {
    const std::uint64_t changes = grid.changes;
    while (started < grid.blocks() && has_room()) {
      residents.push_back(start_block(grid, started, sampler.checks(started)));
      ++started;
      advance(residents.size() - 1);
    }
    for (std::size_t resident = residents.size(); resident-- > 0;) advance(resident);
    standstill = grid.changes == changes ? standstill + 1 : 0;
    if (standstill == longest_standstill) {
      diagnose::endless_spin(*residents.front(), residents.size(), grid.blocks() - started);
    }
  }
}

void hold(Wait what, Code code) {
  running.thread->wait = what;
  running.thread->waits_at = code;
}

void pass_turn() {
  Thread& thread = *running.thread;
  if (Thread* next = next_ready(); next != &thread) jump(thread.context, next);
}

void make_ready(Thread& thread) {
  thread.wait = Wait::nothing;
  running.block->ready.push_back(&thread);
}

bool is_builtin(Address address) {
  const auto in = [&](const auto& variable) {
    return address - address_of(&variable) < sizeof(variable);
  };
  return in(threadIdx) || in(blockIdx) || in(blockDim) || in(gridDim);
}

void keep_failure() { running.grid->failure = std::current_exception(); }

void abandon_launch() {
  jump(running.thread->context, nullptr);
  std::abort();  // nothing resumes it
}

}  // namespace emulator
