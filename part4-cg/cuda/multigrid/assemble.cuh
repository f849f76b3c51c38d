// Makes a CSR matrix out of terms (row, column, value), adding up those that fall on one place.
// Each row has a hash table, and threads put their terms into the tables all at once.
//
// The threads arrive in another order on every run, and the matrix still comes out the same to the
// bit: a table's layout does not depend on the order of insertion, and sums are made in integers.
#pragma once

#include <cmath>

#include "part4-cg/csr.hpp"
#include "part4-cg/cuda/multigrid/scan.cuh"
#include "part4-cg/kernels/multigrid.hpp"

namespace parlab::cg::multigrid {

/// CSR with the row of each entry too, as in the coordinate format.
struct Coo : Csr {
  const int* row = nullptr;
};

/// The arrays behind a Coo. A row's columns are in no particular order.
struct CooArrays {
  DeviceArray<int> start;
  DeviceArray<int> row;
  DeviceArray<int> column;
  DeviceVector value;

  Coo view() const {
    const auto rows = static_cast<int>(start.size() - 1);
    const auto nonzeros = static_cast<int>(value.size());
    return {{rows, 0, rows, nonzeros, start.data(), column.data(), value.data()}, row.data()};
  }
};

struct Term {
  int row;
  int column;
  double value;

  __device__ bool dropped() const { return row == none || column == none; }
};

/// Row i has the slots start[i] to start[i + 1] - 1, and each can hold a column and its sum.
struct Tables {
  int* start;
  int* exponent;  ///< for each row: its sums count in units of 2 to this power
  int* column;    ///< none in an empty slot
  unsigned long long* sum;

  /// The slot that a column tries first.
  __device__ int home(int row, int j) const {
    const unsigned long long hash = j * 0x9e3779b1U;
    return start[row] + static_cast<int>(hash * (start[row + 1] - start[row]) >> 32);
  }
  __device__ int next(int row, int slot) const {
    return slot + 1 < start[row + 1] ? slot + 1 : start[row];
  }
};

/// Added to the exponent of any double, this makes it positive.
constexpr int exponent_bias = 1075;

/// Counts each row's terms, and finds the exponent of the largest.
template <class Terms>
__global__ void measure_rows(Terms terms, int* count, int* exponent) {
  for (int k = thread_index(); k < terms.count(); k += thread_count()) {
    const Term term = terms[k];
    if (term.dropped()) continue;
    atomicAdd(&count[term.row], 1);
    atomicMax(&exponent[term.row], ilogb(term.value) + exponent_bias);
  }
}

/// A table gets a fifth more slots than it can need, since a full one is slow. The unit is the
/// smallest with which no sum of the row's terms can reach 2⁶².
static __global__ void plan_tables(int rows, int* count, int* exponent) {
  for (int i = thread_index(); i < rows; i += thread_count()) {
    const int bits_of_count = 32 - __clz(count[i]);
    exponent[i] += 1 - exponent_bias + bits_of_count - 62;
    count[i] += count[i] / 5;
  }
}

/// Linear probing, in which the larger of two columns keeps a slot and the smaller moves on (Shun
/// and Blelloch, 2014). Each ends where it would if they had come one by one, from the largest
/// down.
template <class Terms>
__global__ void insert_columns(Terms terms, Tables tables) {
  for (int k = thread_index(); k < terms.count(); k += thread_count()) {
    const Term term = terms[k];
    if (term.dropped()) continue;
    int j = term.column;
    for (int slot = tables.home(term.row, j);; slot = tables.next(term.row, slot)) {
      const int found = atomicMax(&tables.column[slot], j);
      if (found == none || found == j) break;
      j = min(j, found);
    }
  }
}

/// Unlike that of doubles, the sum of integers does not depend on the order of the additions.
template <class Terms>
__global__ void add_terms(Terms terms, Tables tables) {
  for (int k = thread_index(); k < terms.count(); k += thread_count()) {
    const Term term = terms[k];
    if (term.dropped()) continue;
    int slot = tables.home(term.row, term.column);
    while (tables.column[slot] != term.column) slot = tables.next(term.row, slot);
    const long long units = llrint(ldexp(term.value, -tables.exponent[term.row]));
    atomicAdd(&tables.sum[slot], static_cast<unsigned long long>(units));
  }
}

static __global__ void mark_used(int slots, const int* column, int* used) {
  for (int s = thread_index(); s <= slots; s += thread_count()) {
    used[s] = s < slots && column[s] != none ? 1 : 0;
  }
}

/// Stream compaction: a used slot becomes entry number place[slot] of the matrix.
static __global__ void compact(int rows, int slots, Tables tables, const int* place, int* start,
                               int* row, int* column, double* value) {
  for (int i = thread_index(); i <= rows; i += thread_count()) start[i] = place[tables.start[i]];
  const Csr of_slots{.rows = rows, .nonzeros = slots, .start = tables.start};
  for (int s = thread_index(); s < slots; s += thread_count()) {
    if (tables.column[s] == none) continue;
    const int i = row[place[s]] = of_slots.row_at_weight(s + 1, 0) - 1;
    const auto units = static_cast<long long>(tables.sum[s]);
    column[place[s]] = tables.column[s];
    value[place[s]] = ldexp(static_cast<double>(units), tables.exponent[i]);
  }
}

/// terms[k] is a Term, for k from 0 to terms.count() - 1.
template <class Terms>
CooArrays assemble(int rows, const Terms& terms) {
  const int blocks = resident_blocks(terms.count(), 8);
  DeviceArray<int> start = zero_counts(rows);
  DeviceArray<int> exponent = zero_counts(rows);
  measure_rows<<<blocks, block_threads>>>(terms, start.data(), exponent.data());
  plan_tables<<<blocks, block_threads>>>(rows, start.data(), exponent.data());
  exclusive_scan(start);

  const int slots = total_of(start);
  DeviceArray<int> column(slots);
  DeviceArray<unsigned long long> sum(slots);
  fill_bytes(column, 0xff);
  zero(sum);
  const Tables tables{start.data(), exponent.data(), column.data(), sum.data()};
  insert_columns<<<blocks, block_threads>>>(terms, tables);
  add_terms<<<blocks, block_threads>>>(terms, tables);

  DeviceArray<int> place(slots + 1);
  mark_used<<<blocks, block_threads>>>(slots, column.data(), place.data());
  exclusive_scan(place);
  const int nonzeros = total_of(place);
  CooArrays a{DeviceArray<int>(rows + 1), DeviceArray<int>(nonzeros), DeviceArray<int>(nonzeros),
              DeviceVector(nonzeros)};
  compact<<<blocks, block_threads>>>(rows, slots, tables, place.data(), a.start.data(),
                                     a.row.data(), a.column.data(), a.value.data());
  return a;
}

}  // namespace parlab::cg::multigrid
