#include "tools/cli/output.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

namespace parlab {
namespace {

std::FILE* output = stdout;
int first_error = 0;

}  // namespace

void print_json_line(const std::string& line) {
  std::fputs((line + "\n").c_str(), output);
  flush_output();
}

void keep_lines_whole() {
  constexpr std::size_t longest = 1 << 16;
  std::setvbuf(output, new char[longest], _IOLBF, longest);  // the stream keeps it to the end
}

void reserve_output_for_json() {
  output = fdopen(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1), "w");
  keep_lines_whole();
  dup2(STDERR_FILENO, STDOUT_FILENO);
}

void flush_output() {
  std::fflush(output);
  if (first_error == 0 && std::ferror(output) != 0) first_error = errno != 0 ? errno : EIO;
}

std::string output_error() {
  flush_output();
  // If it is closed, the next file or socket to be opened would receive what we print.
  const int mode = fcntl(fileno(output), F_GETFL);
  if (mode < 0 || (mode & O_ACCMODE) == O_RDONLY) first_error = EBADF;
  return first_error == 0 ? "" : std::strerror(first_error);
}

}  // namespace parlab
