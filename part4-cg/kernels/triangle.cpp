#include "part4-cg/kernels/triangle.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace parlab::cg {
namespace {

// How far ahead to prefetch, in elements.
constexpr int rows_ahead = 128;
constexpr int values_ahead = 384;
/// What lies more rows back than this has left the nearest caches, and must be asked for again.
constexpr int far = 2048;

/// Asks early for a slice's worth of an array, since the processor's own prefetcher falls behind on
/// this many streams. It is a hint only, so it may point past the array's end. Unless it is inlined
/// early, g++ drops the call as having no effect.
[[gnu::always_inline]] inline void prefetch(const double* at) {
  constexpr int per_cache_line = 8;
  for (int i = 0; i < Triangle::width; i += per_cache_line) __builtin_prefetch(at + i);
}

}  // namespace

// The arrays have room for the worst case. Pages that are never written cost nothing.
Triangle::Triangle(const Csr& a)
    : diagonal_(a.rows),
      slices_(ceil_div(a.rows, width) + 1),
      strip_column_(a.nonzeros / 2 / least_fill + 1),
      strip_value_(Shape{strip_column_.size(), width}),
      start_(a.rows + 1),
      column_(a.nonzeros / 2),
      value_(a.nonzeros / 2) {
  Slice end = slices_[0] = {0, 0};
  start_[0] = 0;
  for (int top = 0; top < a.rows; top += width) {
    const int first_strip = end.first_strip;
    if (top + width <= a.rows) end.first_strip = add_strips(a, top, first_strip);
    for (int i = top; i < std::min(top + width, a.rows); ++i) {
      end.first_loose = add_loose(a, i, {first_strip, end.first_strip}, end.first_loose);
    }
    slices_[top / width + 1] = end;
  }
}

/// Tries a strip through each entry of the slice's middle row. Returns the new number of strips.
int Triangle::add_strips(const Csr& a, int top, int strips) {
  std::array<int, width> next{};  // in each row, the first entry not yet passed
  std::copy_n(a.start + top, width, next.begin());
  for (int k = a.start[top + width / 2];; ++k) {
    const int left = a.column[k] - width / 2;
    if (left == a.first + top) return strips;  // the diagonal
    if (left < a.first) continue;

    int fill = 0;
    double* values = &strip_value_[Index{strips} * width];
    for (int i = 0; i < width; ++i) {
      while (a.column[next[i]] < left + i) ++next[i];
      const bool present = a.column[next[i]] == left + i;
      values[i] = present ? a.value[next[i]++] : 0;
      fill += present ? 1 : 0;
    }
    if (fill >= least_fill) strip_column_[strips++] = left - a.first;
  }
}

/// Keeps what the slice's strips have left of a row. Returns the new number of loose entries.
int Triangle::add_loose(const Csr& a, int row, Range strips, int loose) {
  const int lane = row % width;
  Index strip = strips.begin;
  int k = a.start[row];
  for (; a.column[k] < a.first + row; ++k) {
    const int j = a.column[k] - a.first;
    while (strip < strips.end && strip_column_[strip] + lane < j) ++strip;
    if (j < 0 || (strip < strips.end && strip_column_[strip] + lane == j)) continue;
    column_[loose] = j;
    value_[loose++] = a.value[k];
  }
  diagonal_[row] = a.value[k];
  return start_[row + 1] = loose;
}

/// Inlined, so that for a whole slice the compiler knows how long its loops are.
[[gnu::always_inline]] inline void Triangle::pass_slice(int top, int rows, double alpha,
                                                        double beta, double* w, double* p,
                                                        double* x, Lanes& pq) const {
  const Slice begin = slices_[top / width];
  const Slice end = slices_[top / width + 1];
  const double* diagonal = &diagonal_[top];
  for (const double* array : {x, p, w}) prefetch(array + top + rows_ahead);
  prefetch(diagonal + rows_ahead);
#pragma omp simd
  for (int i = top; i < top + rows; ++i) {
    x[i] += alpha * p[i];
    p[i] = w[i] + beta * p[i];
  }

  Lanes left{};
  for (int strip = begin.first_strip; strip < end.first_strip; ++strip) {
    const double* values = &strip_value_[Index{strip} * width];
    const int column = strip_column_[strip];
    prefetch(values + values_ahead);
    if (top - column > far) {
      for (const double* array : {p, w}) prefetch(array + column + rows_ahead);
    }
    const double* from = p + column;
#pragma omp simd
    for (int i = 0; i < width; ++i) left[i] += values[i] * from[i];
  }
#pragma omp simd
  for (int i = 0; i < rows; ++i) {
    w[top + i] = left[i] + diagonal[i] * p[top + i];
    pq[i] += p[top + i] * (w[top + i] + left[i]);
  }

  // The same strips again, as their mirror images above the diagonal.
  for (int strip = begin.first_strip; strip < end.first_strip; ++strip) {
    const double* values = &strip_value_[Index{strip} * width];
    double* to = w + strip_column_[strip];
#pragma omp simd
    for (int i = 0; i < width; ++i) to[i] += values[i] * p[top + i];
  }
  if (begin.first_loose < end.first_loose) pq[0] += multiply_loose({top, top + rows}, p, w);
}

double Triangle::turn_and_multiply(double alpha, double beta, double* w, double* p,
                                   double* x) const {
  const auto n = static_cast<int>(diagonal_.size());
  const int rest = n % width;
  Lanes pq{};
  for (int top = 0; top < n - rest; top += width) pass_slice(top, width, alpha, beta, w, p, x, pq);
  if (rest > 0) pass_slice(n - rest, rest, alpha, beta, w, p, x, pq);
  return std::accumulate(pq.begin(), pq.end(), 0.0);
}

double Triangle::multiply_loose(Range rows, const double* p, double* w) const {
  double pq = 0;
  for (Index i = rows.begin; i < rows.end; ++i) {
    const double direction = p[i];
    double left = 0;
    for (int k = start_[i]; k < start_[i + 1]; ++k) {
      const int j = column_[k];
      const double entry = value_[k];
      left += entry * p[j];
      w[j] += entry * direction;
    }
    w[i] += left;
    pq += direction * left;
  }
  return 2 * pq;
}

}  // namespace parlab::cg
