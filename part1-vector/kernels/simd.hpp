// SIMD loops for one core, which seq, omp and mpi steps all use on their own ranges.
//
// A core's speed from memory is the bytes that it has under way, over the time that each takes to
// arrive. Its own prefetcher runs only a little ahead of each stream of addresses, and stops at the
// end of every 4 KiB page. So these loops take a cache line at a time, and ask for the line that
// lies a page further on.
#pragma once

#include "part1-vector/task.hpp"

namespace parlab::vector {

constexpr int cache_line = 64;
constexpr int prefetch_distance = 4096;  // bytes

/// A hint only, so it may point past the end of an array.
template <class T>
void prefetch(const T* element) {
  __builtin_prefetch(reinterpret_cast<const char*>(element) + prefetch_distance);
}

template <class T>
void prefetch(Values<T> term, Index i) {
  prefetch(term.a + i);
}

template <class T>
void prefetch(Products<T> term, Index i) {
  prefetch(term.a + i);
  prefetch(term.b + i);
}

/// `omp simd` promises the compiler that the turns of a loop are independent. It starts no threads.
template <class F, class T>
void simd_map(F f, const T* a, const T* b, T* c, Range range) {
  constexpr int line = cache_line / sizeof(T);
  const Index end = range.end - range.size() % line;
  for (Index i = range.begin; i < end; i += line) {
    prefetch(a + i);
    prefetch(b + i);
    prefetch(c + i);
#pragma omp simd
    for (int k = 0; k < line; ++k) c[i + k] = f(a[i + k], b[i + k]);
  }
  for (Index i = end; i < range.end; ++i) c[i] = f(a[i], b[i]);
}

/// Keeps a separate sum in each lane, so that no addition waits for its neighbour.
template <class Terms>
double simd_sum(Terms term, Range range) {
  constexpr int line = cache_line / sizeof(term(0));
  const Index end = range.end - range.size() % line;
  double sums[line] = {};
  for (Index i = range.begin; i < end; i += line) {
    prefetch(term, i);
#pragma omp simd
    for (int k = 0; k < line; ++k) sums[k] += term(i + k);
  }

  double sum = 0;
  for (const double lane : sums) sum += lane;
  for (Index i = end; i < range.end; ++i) sum += term(i);
  return sum;
}

}  // namespace parlab::vector
