// The whole system in the GPU's memory.
#include "common/cuda/mirrored.cuh"
#include "part4-cg/cuda/04_sliced.cuh"
#include "part4-cg/cuda/08_merge_path.cuh"
#include "part4-cg/harness/trial.hpp"
#include "part4-cg/kernels/reduce.cuh"

namespace parlab::cg {
namespace {

/// With a null x, r holds Ax already.
__global__ void subtract_product(Csr a, const double* b, const double* x, double* r, RowRule rule,
                                 GridSum grid, Squares* result) {
  Squares mine;
  for (int i = thread_index(); i < a.rows; i += thread_count()) {
    r[i] = x != nullptr ? residual_row(a, b, x, i, rule, mine)
                        : rule.apply(b[i] - r[i], a.diagonal(i), mine);
  }
  double sums[3] = {mine.plain, mine.scaled, mine.kept};
  if (grid.sum(sums)) *result = {sums[0], sums[1], sums[2]};
}

__global__ void add_correction(int n, const double* correction, double* x) {
  const int i = thread_index();
  if (i < n) x[i] += correction[i];
}

class DeviceTrial final : public SolveTrial {
 public:
  DeviceTrial(const Problem& problem, Solver solver, Storage storage, CsrArrays a)
      : SolveTrial(problem, storage, {0, problem.size()}),
        solver_(solver),
        n_(problem.order()),
        start_(std::move(a.start)),
        column_(std::move(a.column)),
        value_(std::move(a.value)),
        b_(problem.rhs({0, n_})),
        x_(Shape{n_}),
        r_(n_),
        history_(history_length()) {}

  void place() override {
    start_.upload();
    column_.upload();
    value_.upload();
    b_.upload();
  }
  void reset() override { poison(x_.device); }
  void fetch() override { x_.download(); }

 private:
  Csr matrix() const {
    return {.order = n_,
            .first = 0,
            .rows = n_,
            .nonzeros = static_cast<int>(value_.device.size()),
            .start = start_.device.data(),
            .column = column_.device.data(),
            .value = value_.device.data()};
  }

  void solve(Progress& progress) override {
    solver_({matrix(), b_.device.data(), problem().settings().m}, x_.device.data(), progress);
  }

  Squares find_residual(const RowRule& rule) override {
    const double* x = x_.device.data();
    if (is_long_row(problem().longest_row(), problem().nonzeros())) {
      MergePath(matrix()).launch_spmv(x, r_.data());
      x = nullptr;
    }
    subtract_product<<<resident_blocks(n_, 8), block_threads>>>(
        matrix(), b_.device.data(), x, r_.data(), rule, memory_.view(), squares_.data());
    return fetch_value(squares_.data());
  }

  void correct(Progress& progress) override {
    DeviceVector correction(n_);
    solver_({matrix(), r_.data(), problem().settings().m}, correction.data(), progress);
    add_correction<<<blocks_for(n_), block_threads>>>(n_, correction.data(), x_.device.data());
  }

  const double* solution() const override { return x_.host.data(); }
  double* history() override { return history_.data(); }
  const char* ssor_order() const override { return "SSOR in multicolour order"; }

  Solver solver_;
  int n_;
  Mirrored<int> start_;
  Mirrored<int> column_;
  Mirrored<double> value_;
  Mirrored<double> b_;
  Mirrored<double> x_;
  DeviceVector r_;
  PinnedArray<double> history_;  ///< so that both the host and a kernel can write to it
  GridSumMemory memory_;
  DeviceArray<Squares> squares_{1};
};

}  // namespace

Placement<Problem> on_device(Solver solve, Storage storage) {
  return {[=](const Problem& p) {
            return std::make_unique<DeviceTrial>(p, solve, storage, p.matrix({0, p.size()}));
          },
          unless_suited(storage)};
}

}  // namespace parlab::cg
