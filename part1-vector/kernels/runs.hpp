// A sum that spends as few instructions as it can on each cache line.
//
// A core works ahead by a few hundred instructions, so the fewer that a line takes, the more lines
// it has under way. simd_sum widens every float to a double, and prefetches. Here each lane adds a
// short run of terms in their own precision, and only the run's sum is widened. Fetching ahead is
// left to the core's own prefetcher.
#pragma once

#include <algorithm>

#include "common/array/index.hpp"

namespace parlab::vector {

constexpr int bytes_per_turn = 256;  // four cache lines, for several additions under way at once
constexpr int turns_per_run = 64;    // so few roundings that the error does not grow with n

template <class Terms>
double sum_in_runs(Terms term, Range range) {
  using T = decltype(term(0));
  constexpr Index lanes = bytes_per_turn / sizeof(T);
  const Index end = range.end - range.size() % lanes;

  double sums[lanes] = {};
  for (Index first = range.begin; first < end; first += turns_per_run * lanes) {
    T run[lanes] = {};
    for (Index i = first; i < std::min(first + turns_per_run * lanes, end); i += lanes) {
#pragma omp simd
      for (Index k = 0; k < lanes; ++k) run[k] += term(i + k);
    }
    for (Index k = 0; k < lanes; ++k) sums[k] += run[k];
  }

  double sum = 0;
  for (const double lane : sums) sum += lane;
  for (Index i = end; i < range.end; ++i) sum += term(i);
  return sum;
}

}  // namespace parlab::vector
