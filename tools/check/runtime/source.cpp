#include "tools/check/runtime/source.hpp"

#include <elf.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>

namespace checker {
namespace {

/// Where the debug information thinks the program starts.
std::uintptr_t link_address() {
  const bool relocated = reinterpret_cast<const Elf64_Ehdr*>(__executable_start)->e_type == ET_DYN;
  return relocated ? 0 : reinterpret_cast<std::uintptr_t>(__executable_start);
}

bool is_foreign(const std::string& file) {
  constexpr std::array folders{"/usr/include/",     "/include/c++/",     "/lib/gcc/",
                               "/lib/clang/",       "/thrust/",          "emulator/include/",
                               "emulator/runtime/", "emulator/program/", "check/runtime/",
                               "check/mpi/",        "/compiler-rt/"};
  return std::any_of(folders.begin(), folders.end(),
                     [&](const char* folder) { return file.find(folder) != std::string::npos; });
}

void add_place(std::vector<Place>& places, std::string text) {
  const std::size_t colon = text.rfind(':');
  if (colon == std::string::npos) return;
  const int line = static_cast<int>(std::strtol(&text[colon + 1], nullptr, 10));
  text.resize(colon);
  while (text.starts_with("./")) text.erase(0, 2);
  if (line > 0 && !is_foreign(text)) places.push_back({text, line});
}

}  // namespace

std::vector<std::vector<Place>> locate(const std::vector<Code>& codes) {
  std::vector<std::vector<Place>> found;
  std::string command = fmt::format("addr2line -a -i -e /proc/{}/exe </dev/null", getpid());
  for (const Code code : codes) command += fmt::format(" {:x}", link_address() + code);
  if (std::FILE* answer = popen(command.c_str(), "r")) {  // NOLINT(bugprone-command-processor)
    std::array<char, 4096> line{};
    while (std::fgets(line.data(), line.size(), answer) != nullptr) {
      if (std::string_view(line.data()).starts_with("0x")) {
        found.emplace_back();
      } else if (!found.empty()) {
        add_place(found.back(), line.data());
      }
    }
    pclose(answer);
  }
  found.resize(codes.size());
  return found;
}

std::string to_string(const std::vector<Place>& places) {
  if (places.empty()) return "an unknown line";
  std::string text = fmt::format("{}:{}", places.front().file, places.front().line);
  if (places.back() == places.front()) return text;
  return fmt::format("{} (from {}:{})", text, places.back().file, places.back().line);
}

std::string where(Code code) { return to_string(locate({code}).front()); }

}  // namespace checker
