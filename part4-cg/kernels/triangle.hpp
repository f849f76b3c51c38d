// The lower triangle of the square where a worker's rows meet its own columns, laid out for SIMD.
//
// Rows go in slices of 16. Where most rows of a slice have an entry at the same distance from the
// diagonal, those entries form a strip: 16 values and one column index, whose elements of p and q
// are consecutive. Whatever falls in no strip stays loose, as CSR, so any matrix will do.
#pragma once

#include <array>

#include "part4-cg/csr.hpp"
#include "part4-cg/kernels/vectors.hpp"

namespace parlab::cg {

class Triangle {
 public:
  static constexpr int width = 16;
  /// With fewer entries than this, a strip would take more bytes than they do loose.
  static constexpr int least_fill = 12;

  explicit Triangle(const Csr& a);

  /// The passes `turn` and `multiply` in one: w comes as z and leaves as q. Returns p·q.
  double turn_and_multiply(double alpha, double beta, double* w, double* p, double* x) const;

  /// Whether strips hold at least four entries in five.
  bool mostly_strips() const {
    const Slice end = slices_[slices_.size() - 1];
    return end.first_strip * least_fill / 4 >= end.first_loose;
  }

 private:
  using Lanes = std::array<double, width>;

  struct Slice {
    int first_strip;
    int first_loose;
  };

  int add_strips(const Csr& a, int top, int strips);
  int add_loose(const Csr& a, int row, Range strips, int loose);
  void pass_slice(int top, int rows, double alpha, double beta, double* w, double* p, double* x,
                  Lanes& pq) const;
  double multiply_loose(Range rows, const double* p, double* w) const;

  // Columns count from the worker's first row.
  Vector diagonal_;
  Array<Slice> slices_;      ///< and one more, to end the last
  Array<int> strip_column_;  ///< of the slice's top row
  Vector strip_value_;
  Array<int> start_;
  Array<int> column_;
  Vector value_;
};

}  // namespace parlab::cg
