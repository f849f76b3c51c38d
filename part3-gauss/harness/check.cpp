#include "part3-gauss/harness/check.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <limits>
#include <optional>
#include <vector>

#include "common/core/failure.hpp"
#include "common/mpi/world.hpp"

namespace parlab::gauss {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double unit_roundoff = 0x1p-53;

double largest_of_all(double value, CheckedBy checked_by) {
  return checked_by == CheckedBy::all_ranks ? world::max(value) : value;
}

/// The highest of the indices that the ranks found, if any of them found one.
std::optional<Index> agree_on(std::optional<Index> mine, CheckedBy checked_by) {
  const double index = largest_of_all(static_cast<double>(mine.value_or(-1)), checked_by);
  return index < 0 ? std::nullopt : std::optional(static_cast<Index>(index));
}

/// The maximum norms of Ax − b, A, x and b.
struct Norms {
  Wide residual = 0;
  Wide a = 0;
  Wide x = 0;
  Wide b = 0;

  double scaled_residual(Index n) const {
    return residual == 0 ? 0 : static_cast<double>(residual / (a * x + b) / (unit_roundoff * n));
  }
};

/// HPL's test. The ranks share the rows, since each has to generate those that it checks.
double generated_residual(const RandomSystem& system, const Array<double>& x,
                          CheckedBy checked_by) {
  const Index n = system.n;
  const bool shared = checked_by == CheckedBy::all_ranks;
  const Range mine = shared ? share(n, world::size(), world::rank()) : Range{0, n};
  double residual = 0;
  double a_norm = 0;
  double b_norm = 0;
#pragma omp parallel for reduction(max : residual, a_norm, b_norm) if (n > 256)
  for (Index i = mine.begin; i < mine.end; ++i) {
    double product = 0;
    double row_sum = 0;
#pragma omp simd reduction(+ : product, row_sum)
    for (Index j = 0; j < n; ++j) {
      const double a = system(i, j);
      product += a * x[j];
      row_sum += std::abs(a);
    }
    const double miss = std::abs(product - system(i, n));
    residual = std::max(residual, std::isnan(miss) ? infinity : miss);  // max would skip a NaN
    a_norm = std::max(a_norm, row_sum);
    b_norm = std::max(b_norm, std::abs(system(i, n)));
  }
  Norms norms;
  norms.residual = largest_of_all(residual, checked_by);
  norms.a = largest_of_all(a_norm, checked_by);
  norms.b = largest_of_all(b_norm, checked_by);
  for (const double value : x) norms.x = std::max<Wide>(norms.x, std::abs(value));
  return norms.scaled_residual(n);
}

/// Row i of a user's system, with x put in.
struct Equation {
  Wide residual = 0;  ///< |Ax − b|
  Wide terms = 0;     ///< |A||x| + |b|

  bool holds() const { return residual <= componentwise_limit * terms; }
};

Equation evaluate(const Problem& problem, const Array<double>& x, Index i) {
  Wide sum = -problem.given_b(i);
  Equation equation{.terms = std::abs(sum)};
  for (Index j = 0; j < problem.size(); ++j) {
    if (problem.given_a(i, j) == 0) continue;
    const Wide a = problem.given_a(i, j);
    sum += a * x[j];
    equation.terms += std::abs(a * x[j]);
  }
  equation.residual = std::abs(sum);
  return equation;
}

/// HPL's test, on a user's system with this scaling.
double given_residual(const Problem& problem, const Array<double>& x,
                      const std::vector<Equation>& equations, const Scaling& scaling) {
  const Index n = problem.size();
  std::vector<Wide> column_weights(n);
  Norms norms;
  for (Index j = 0; j < n; ++j) {
    column_weights[j] = std::ldexp(Wide{1}, -scaling.column(j));
    norms.x = std::max(norms.x, std::abs(x[j]) / column_weights[j]);
  }
  for (Index i = 0; i < n; ++i) {
    Wide row_sum = 0;
    for (Index j = 0; j < n; ++j) {
      // Zeros are passed over, since on Arm each operation on a Wide is a call of a function.
      if (problem.given_a(i, j) == 0) continue;
      row_sum += std::abs(problem.given_a(i, j)) * column_weights[j];
    }
    const Wide weight = std::ldexp(Wide{1}, -scaling.row(i));
    norms.residual = std::max(norms.residual, weight * equations[i].residual);
    norms.a = std::max(norms.a, weight * row_sum);
    norms.b = std::max(norms.b, weight * std::abs(problem.given_b(i)));
  }
  return norms.scaled_residual(n);
}

/// What a 1 in the equilibrated system's unknown j is worth in the user's.
Wide unit_of(const Problem& problem, Index j) {
  return std::ldexp(Wide{1},
                    problem.scaling().column(problem.size()) - problem.scaling().column(j));
}

/// The upper quartile of the equilibrated unknowns. Unlike ‖x‖, a few huge ones do not move it.
Wide typical_size(const Problem& problem, const Array<double>& x) {
  std::vector<Wide> sizes(x.size());
  for (Index j = 0; j < x.size(); ++j) sizes[j] = std::abs(x[j]) / unit_of(problem, j);
  const auto quartile = sizes.begin() + (x.size() - 1) * 3 / 4;
  std::nth_element(sizes.begin(), quartile, sizes.end());
  return *quartile;
}

/// Where b is 0, a solution may fade away, and its far end need not have many right digits. So such
/// an equation is excused if all of its unknowns are close to underflow, or if an error of 10⁻¹⁰ of
/// the `typical` unknown explains its residual.
bool excused(const Problem& problem, const Array<double>& x, Index i, Wide residual, Wide typical) {
  constexpr double smallest = std::numeric_limits<double>::min();
  if (std::abs(problem.given_b(i)) >= smallest) return false;
  bool underflows = true;
  Wide row_sum = 0;
  for (Index j = 0; j < problem.size(); ++j) {
    if (problem.given_a(i, j) == 0) continue;
    const Wide unit = unit_of(problem, j);
    underflows &= std::abs(x[j]) <= std::max(unit, Wide{1}) * smallest / unit_roundoff;
    row_sum += std::abs(problem.given_a(i, j)) * unit;
  }
  return underflows || residual <= 1e-10 * typical * row_sum;
}

/// Makes equation i hold by setting as few of its unknowns to 0 as it can, and returns those. They
/// must be negligible beside its largest unknown, or else be all of them, which needs b to be 0.
std::vector<Index> remove_noise(const Problem& problem, Array<double>& x, Index i) {
  std::vector<Index> unknowns;
  for (Index j = 0; j < problem.size(); ++j) {
    if (problem.given_a(i, j) != 0 && x[j] != 0) unknowns.push_back(j);
  }
  std::sort(unknowns.begin(), unknowns.end(),
            [&](Index j, Index k) { return std::abs(x[j]) < std::abs(x[k]); });

  // The equation is built up from its largest unknown, to find how many can stay.
  Wide sum = -problem.given_b(i);
  Wide terms = std::abs(sum);
  std::size_t noise = sum == 0 ? unknowns.size() : 0;
  for (std::size_t k = unknowns.size(); k-- > 1;) {
    const Wide term = Wide{problem.given_a(i, unknowns[k])} * x[unknowns[k]];
    sum += term;
    terms += std::abs(term);
    const bool negligible =
        std::abs(x[unknowns[k - 1]]) <= componentwise_limit * std::abs(x[unknowns.back()]);
    if (negligible && std::abs(sum) <= componentwise_limit * terms) noise = k;
  }
  unknowns.resize(noise);
  for (const Index j : unknowns) x[j] = 0;
  return unknowns;
}

/// The componentwise test: an equation that x does not satisfy, if there is one.
///
/// An unknown that should be 0 often comes out as rounding noise, and an equation whose terms are
/// all noise misses by as much as they are large. That is no fault. So x passes if setting such
/// unknowns to 0 makes every equation hold.
std::optional<Index> unsatisfied_equation(const Problem& problem, const Array<double>& solution,
                                          const std::vector<Equation>& equations) {
  const Index n = problem.size();
  Array<double> x = clone(solution);
  const Wide typical = typical_size(problem, x);
  const auto passes = [&](Index i, const Equation& equation) {
    return equation.holds() || excused(problem, x, i, equation.residual, typical);
  };

  std::deque<Index> suspects;
  std::vector<bool> queued(n);
  for (Index i = 0; i < n; ++i) {
    queued[i] = !passes(i, equations[i]);
    if (queued[i]) suspects.push_back(i);
  }
  const Index first_suspect = suspects.empty() ? 0 : suspects.front();
  for (; !suspects.empty(); suspects.pop_front()) {
    const Index i = suspects.front();
    queued[i] = false;
    if (passes(i, evaluate(problem, x, i))) continue;
    const std::vector<Index> removed = remove_noise(problem, x, i);
    if (removed.empty()) return equations[i].holds() ? first_suspect : i;
    for (const Index j : removed) {
      for (Index other = 0; other < n; ++other) {
        if (problem.given_a(other, j) == 0 || queued[other]) continue;
        suspects.push_back(other);
        queued[other] = true;
      }
    }
  }
  return std::nullopt;
}

Verdict hpl_verdict(double error) {
  if (error < residual_limit) return {.right = true, .error = error};
  return {.error = error,
          .message = fmt::format("the scaled residual is {:.3g}, and HPL accepts less than {}",
                                 error, residual_limit)};
}

/// Every rank has read the whole system, and checks its own x against all of it.
Verdict check_given(const Problem& problem, const Array<double>& x, CheckedBy checked_by) {
  const Index n = problem.size();
  std::vector<Equation> equations(n);
#pragma omp parallel for if (n > 256)
  for (Index i = 0; i < n; ++i) equations[i] = evaluate(problem, x, i);

  // The error is that of the system as it was given. But there a large row hides every fault in a
  // small one, so the equilibrated system must pass too.
  const double given = largest_of_all(given_residual(problem, x, equations, {}), checked_by);
  const double equilibrated =
      largest_of_all(given_residual(problem, x, equations, problem.scaling()), checked_by);
  Verdict verdict = hpl_verdict(std::max(given, equilibrated));
  if (!verdict.right) return verdict;
  verdict.error = given;

  if (const auto i = agree_on(unsatisfied_equation(problem, x, equations), checked_by)) {
    verdict.right = false;
    verdict.message = fmt::format(
        "equation {} is missed by {:.3g} of the size of its terms, so an unknown in it is wrong; "
        "larger unknowns hide that from the scaled residual",
        *i + 1, static_cast<double>(equations[*i].residual / equations[*i].terms));
  }
  return verdict;
}

void require_nonsingular(const Problem& problem, CheckedBy checked_by) {
  if (problem.generated()) return;
  const bool examines = checked_by == CheckedBy::one_process || world::rank() == 0;
  const auto column = agree_on(examines ? problem.dependent_column() : std::nullopt, checked_by);
  if (!column) return;
  if (*column == 0) fail(Status::wrong, "the matrix is singular at column 1, which is all zeros");
  fail(Status::wrong,
       "the matrix is singular at column {}: within rounding, that column is a combination of "
       "those before it",
       *column + 1);
}

std::optional<Index> first_not_finite(const Array<double>& x) {
  for (Index i = 0; i < x.size(); ++i) {
    if (!std::isfinite(x[i])) return i;
  }
  return std::nullopt;
}

}  // namespace

Verdict check_solution(const Problem& problem, const Array<double>& x, CheckedBy checked_by) {
  require_nonsingular(problem, checked_by);
  if (const auto i = agree_on(first_not_finite(x), checked_by)) {
    return {.error = infinity,
            .message = std::isfinite(x[*i])
                           ? fmt::format("unknown {} is not finite on another rank", *i + 1)
                           : fmt::format("unknown {} came out as {}", *i + 1, x[*i])};
  }
  if (problem.generated()) return hpl_verdict(generated_residual(problem.random(), x, checked_by));

  Verdict verdict = check_given(problem, x, checked_by);
  if (problem.solved_by_ones()) {
    double distance = 0;
    for (const double value : x) distance = std::max(distance, std::abs(value - 1));
    verdict.details.emplace_back("forward_error", distance);
  }
  return verdict;
}

}  // namespace parlab::gauss
