// Standard output, where a failed write must not go unnoticed.
#pragma once

#include <string>

namespace parlab {

/// One line of JSON, flushed.
void print_json_line(const std::string& line);

/// From now on, each line is one write. Open MPI 5's mpirun loses the first part of a line if
/// something comes on standard error before the rest.
void keep_lines_whole();

/// From now on, whatever else is printed (a chapter's report) goes to standard error.
void reserve_output_for_json();

/// Flushes, and keeps the cause of a failure for output_error.
void flush_output();

/// Why some write to standard output has failed; empty if none has.
std::string output_error();

}  // namespace parlab
