// A chapter whose variants misbehave on purpose. The problem is to double one number.
#include <unistd.h>

#include <cmath>
#include <csignal>
#include <cstdio>
#include <ctime>

#include "common/core/absent.hpp"
#include "common/core/chapter.hpp"
#include "common/core/step.hpp"
#include "common/io/files.hpp"
#include "common/mpi/world.hpp"

namespace {

using namespace parlab;

struct Doubling final : Problem {
  explicit Doubling(double number, bool is_twin = false) : x(number), twin(is_twin) {}

  std::string label() const override { return fmt::format("x={}", x); }
  Index size() const override { return static_cast<Index>(x); }
  bool memory_bound() const override { return false; }
  Footprint footprint(const Variant& /*variant*/) const override { return {.host = x}; }
  std::unique_ptr<Problem> exact_twin() const override {
    return twin ? nullptr : std::make_unique<Doubling>(-1, true);
  }

  double x;
  bool twin;
};

class Attempt final : public Trial {
 public:
  Attempt(double (*twice)(double), double x) : twice_(twice), x_(x) {}

  void reset() override { y_ = NAN; }
  void compute() override { y_ = twice_(x_); }
  Verdict check() override {
    const bool right = y_ == 2 * x_;
    return {right, std::abs(y_ - 2 * x_), right ? "" : "not twice", {{"calls", Index{7}}}};
  }
  Work work() const override { return {.flops = 1, .bytes = 16}; }
  Answer answer() override { return make_array<double>({1}, {y_}); }

 private:
  double (*twice_)(double);
  double x_;
  double y_ = 0;
};

Placement<Doubling> on_host(double (*twice)(double)) {
  return {[twice](const Doubling& problem) { return std::make_unique<Attempt>(twice, problem.x); }};
}

std::string refuse_large(const Doubling& problem) {
  return problem.x > 5 ? "takes only small numbers" : "";
}

double twice(double x) {
  usleep(1000);
  return x + x;
}

/// Needs a core for x milliseconds, and says that it ran.
double compute(double x) {
  fmt::print(stderr, "computing\n");
  const std::clock_t end = std::clock() + static_cast<std::clock_t>(x * CLOCKS_PER_SEC / 1000);
  while (std::clock() < end) continue;
  return x + x;
}

double only_at_first(double x) {
  static int calls = 0;
  return ++calls <= 2 ? x + x : 0;
}

double crash(double /*x*/) { return std::raise(SIGSEGV); }

double uneven(double x) {
  if (world::rank() == world::size() - 1) usleep(50'000);
  return x + x;
}

double one_rank_fails(double x) {
  if (world::rank() == 1) fail(Status::bad_input, "rank 1 alone objects");
  return world::max(x + x);
}

double all_ranks_fail(double /*x*/) { fail(Status::wrong, "every rank objects"); }

double object_at_length(double /*x*/) { fail(Status::wrong, "{:x<9000}", ""); }

double hang(double x) {
  fmt::print(stderr, "hanging {}\n", getpid());
  sleep(60);
  return x;
}

using Toy = Step<Doubling>;
constexpr About detour{.idea = "misbehaves", .role = Role::detour};
const Toy flawed{{.idea = "squares", .role = Role::flawed},
                 on_host([](double x) { return x * x; }),
                 {},
                 "seq/01_flawed.cpp"};
const Toy plain{{.idea = "adds", .largest_timed = 100}, on_host(twice), {}, "seq/02_plain.cpp"};
const Toy tuned{{.idea = "adds well"}, on_host(twice), {}, "seq/03_tuned.cpp"};
const Toy small{
    {.idea = "adds a little"}, on_host(twice), {.refusal = refuse_large}, "seq/04_small_only.cpp"};
const Toy library{{.idea = "the vendor adds"}, on_host(twice), {}, "seq/library.cpp"};
const Toy stale{detour, on_host(only_at_first), {}, "omp/01_stale.cpp"};
const Toy unsigned_only{
    detour, on_host([](double x) { return 2 * std::abs(x); }), {}, "omp/02_abs.cpp"};
const Toy crashes{detour, on_host(crash), {}, "omp/03_crash.cpp"};
const Toy omp{{.idea = "adds"}, on_host(twice), {}, "omp/04_fine.cpp"};
const Toy computes{detour, on_host(compute), {}, "omp/05_compute.cpp"};
const Toy wordy{detour, on_host(object_at_length), {}, "omp/06_wordy.cpp"};
const Toy mpi{{.idea = "one rank is slow"}, on_host(uneven), {}, "mpi/01_uneven.cpp"};
const Toy one_fails{detour, on_host(one_rank_fails), {}, "mpi/02_one_fails.cpp"};
const Toy all_fail{detour, on_host(all_ranks_fail), {}, "mpi/03_all_fail.cpp"};
const Toy hangs{detour, on_host(hang), {}, "mpi/04_hang.cpp"};
const Toy ranks_compute{detour, on_host(compute), {}, "mpi/05_compute.cpp"};
const Absent cuda{{.idea = "needs a GPU"}, "cuda/01_absent.cu", "no GPU here"};

std::unique_ptr<Problem> load(const Arguments& arguments) {
  const auto path = arguments.text("--file");
  return std::make_unique<Doubling>(path
                                        ? read_array<double>(*path)[0]
                                        : static_cast<double>(arguments.count("--x").value_or(10)));
}

}  // namespace

int main(int argc, char** argv) {
  const Chapter toy{.name = "toy",
                    .title = "Doubles a number",
                    .flags = {{"--x", "X", "the number"},
                              {"--file", "FILE", "holds the number", Flag::Kind::input_file}},
                    .load = load,
                    .small_problems = {{{"--x", "3"}}}};
  return run_program(toy, argc, argv);
}
