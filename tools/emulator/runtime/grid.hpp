// A launch in progress: its blocks, warps and threads, and how they take turns.
//
// One thread runs at a time, on a stack of its own, until it must wait. One block runs until all
// its threads are done or spin; only then does another get its turn. Nothing depends on chance.
#pragma once

#include <boost/context/detail/fcontext.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <exception>
#include <memory>
#include <unordered_map>
#include <vector>

#include "tools/emulator/include/emulator/api.hpp"
#include "tools/emulator/runtime/memory.hpp"
#include "tools/emulator/runtime/streams.hpp"

namespace emulator {

constexpr int lanes = 32;
constexpr std::size_t stack_bytes = 256 << 10;
inline const cudaDeviceProp limits;

enum class Wait : std::uint8_t { nothing, block, warp, convergence, memory, exited };
enum class WarpCall : std::uint8_t { barrier, shuffle, vote };

/// What a lane brings to a call that the warp makes together.
struct Meeting {
  WarpCall call;
  unsigned mask;
  Bits value;
  Bits argument;
};

struct AsyncCopy {
  Address to;
  std::size_t bytes;
  std::array<char, 16> data;
  Code code;
  std::size_t group;
};

/// Finds a thread that reads one address again and again, whatever else it reads in between: it
/// watches one address for ever longer spans (Brent's way to find a cycle).
struct SpinDetector {
  Address watched = 0;
  unsigned reads = 0;

  bool repeats(Address address) {
    if (address == watched) {
      reads = 0;
      return true;
    }
    if (std::has_single_bit(++reads)) watched = address;
    return false;
  }
};

struct Thread {
  unsigned index = 0;
  uint3 position{};
  Wait wait = Wait::nothing;
  Code waits_at = 0;
  Time acquired = 0;  ///< the latest signal that it has seen, itself or through a barrier
  Address stack = 0;  ///< 0 until it starts
  boost::context::detail::fcontext_t context = nullptr;
  Meeting meeting{};
  Bits result = 0;
  SpinDetector spin;
  Address last_read = 0;
  Code last_read_at = 0;
  Code returned_at = 0;  ///< the kernel's `return` statement that it took
  bool tainted = false;
  std::size_t copy_groups = 0;
  std::vector<AsyncCopy> copies;

  unsigned lane() const { return index % lanes; }
};

/// When each two lanes of a warp last met.
class Meetings {
 public:
  void record(unsigned mask, bool whole_warp);
  Time last(unsigned a, unsigned b) const { return std::max(whole_, pairs_[a][b]); }

 private:
  Time whole_ = 0;
  std::array<std::array<Time, lanes>, lanes> pairs_{};
};

struct Warp {
  unsigned alive = 0;
  unsigned waiting = 0;
  Meetings barriers;  ///< __syncwarp orders all accesses
  Meetings calls;     ///< after a shuffle or vote, earlier reads are over; writes need not be
};

/// Writes before a fence are visible to whoever sees a later signal of the same block.
struct Release {
  Time fence;
  Time signal;
};

/// A block's copy of a __shared__ variable, while another block has the variable's address.
struct SavedShared {
  Shadow shadow;
  std::vector<char> bytes;
};

struct Block {
  std::uint32_t index = 0;
  uint3 position{};
  std::vector<Thread> threads;
  std::vector<Warp> warps;
  std::vector<Thread*> ready;  ///< the last one runs next
  std::size_t alive = 0;
  std::size_t at_barrier = 0;
  std::size_t returned = 0;  ///< by a `return` statement: a barrier does not wait for these
  bool checked = true;       ///< see sampling.hpp
  int votes = 0;
  Time begin = 0;
  Time barrier = 0;  ///< the last one that it passed
  Time device_fence = 0;
  Time block_fence = 0;
  std::vector<Release> releases;   ///< to its own threads
  std::vector<SavedShared> saved;  ///< in the order of Grid::shared
};

struct Grid {
  Launch launch;
  Call call;
  Code caller;
  Time settled;  ///< every access before this is over
  Time begin;
  std::vector<Allocation*> shared{};  ///< the variables that it has used
  std::size_t static_shared_bytes = 0;
  std::unordered_map<std::uint32_t, std::vector<Release>> releases{};  ///< by block
  std::uint64_t accesses_before = 0;                                   ///< made by earlier launches
  std::uint64_t blocks_done = 0;
  std::uint64_t changes = 0;  ///< counts whatever may end a spin
  std::exception_ptr failure{};

  std::uint64_t blocks() const {
    return std::uint64_t{launch.grid.x} * launch.grid.y * launch.grid.z;
  }
  unsigned threads_per_block() const { return launch.block.x * launch.block.y * launch.block.z; }
};

/// What runs now. The checks read it at every access.
struct Running {
  Grid* grid = nullptr;
  Block* block = nullptr;
  Thread* thread = nullptr;
  Address stack = 0;
  Time launch = 0;
  bool checked = true;
  bool skips_reads = false;
  bool in_kernel = false;  ///< false too while the emulator acts for the thread
};
inline Running running;

uint3 position_in(dim3 extent, std::uint64_t index);

/// Runs the grid to its end, or throws the first diagnosis.
void run(Grid& grid);

/// Marks the running thread as waiting.
void hold(Wait what, Code code);
void make_ready(Thread& thread);
/// Lets other threads run, until this one has been made ready and has its turn.
void pass_turn();

/// Ends the launch with the exception in flight, which cannot pass through a kernel's frames.
void keep_failure();
[[noreturn]] void abandon_launch();

/// Does the emulator's work for a call that a kernel makes.
template <class Action>
[[gnu::always_inline]] inline auto serve(Action action) {
  struct Resume {
    ~Resume() { running.in_kernel = true; }
  } resume;
  running.in_kernel = false;
  try {
    return action();
  } catch (...) {
    keep_failure();
  }
  abandon_launch();
}

/// Whether the address is in threadIdx or its kin, which a GPU has in registers. g++ leaves their
/// reads unchecked, but clang does not.
bool is_builtin(Address address);

// In together.cpp.

/// A thread that exits may be the last that others of its warp or block were waiting for.
void leave(Thread& thread);
/// Answers the threads that wait in __activemask; false if there are none.
bool converge(Block& block);

// In launch.cpp.

int resident_blocks_per_multiprocessor(unsigned threads, std::size_t shared_bytes);
/// Counts the variable against the running kernel's limit, once.
void use_shared(Allocation& variable);

}  // namespace emulator
