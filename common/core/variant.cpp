#include "common/core/variant.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

#include "common/core/failure.hpp"
#include "common/core/restated.hpp"
#include "common/cuda/gpu.hpp"

namespace parlab {

/// The files of the steps that a program links only because other code calls their functions, each
/// between spaces. Where there are any, the build replaces this definition (tools/make/steps.mk).
[[gnu::weak]] const char* unlisted_steps() { return ""; }

namespace {

constexpr std::array backend_names{"seq", "omp", "mpi", "cuda"};

std::vector<const Variant*>& registry() {
  static std::vector<const Variant*> all;
  return all;
}

std::map<std::string, About>& restated() {
  static std::map<std::string, About> by_file;
  return by_file;
}

/// "part/cuda/03_map_grid.cu" gives "cuda/map-grid".
std::string name_of(const std::string& file) {
  const std::size_t slash = file.rfind('/');
  const std::size_t folder = file.rfind('/', slash - 1) + 1;
  const std::size_t step = file.find_first_not_of("0123456789_", slash + 1);
  std::string name =
      file.substr(folder, slash + 1 - folder) + file.substr(step, file.rfind('.') - step);
  std::replace(name.begin(), name.end(), '_', '-');
  return name;
}

Backend backend_of(const std::string& name) {
  for (const Backend backend : backends) {
    if (name.starts_with(to_string(backend) + std::string("/"))) return backend;
  }
  fail(Status::bad_input, "the variant {} is not in a seq, omp, mpi or cuda folder", name);
}

bool comes_before(const Variant* a, const Variant* b) {
  return std::tuple(a->backend(), a->file()) < std::tuple(b->backend(), b->file());
}

}  // namespace

Restated::Restated(const About& about, const char* file) { restated()[file] = about; }

Variant::Variant(const About& about, const std::string& file)
    : about_(about), file_(file), name_(name_of(file)), backend_(backend_of(name_)) {
  if (restated().contains(file)) about_ = restated().at(file);
  if (std::string(unlisted_steps()).find(" " + file + " ") != std::string::npos) return;
  auto& all = registry();
  all.insert(std::upper_bound(all.begin(), all.end(), this, comes_before), this);
}

Variant::~Variant() { std::erase(registry(), this); }

bool Variant::is_library() const { return name_.find("/library") != std::string::npos; }

std::string Variant::obstacle() const {
  return backend_ == Backend::cuda ? gpu().obstacle : std::string();
}

const std::vector<const Variant*>& variants() { return registry(); }

const char* to_string(Backend backend) { return backend_names.at(static_cast<int>(backend)); }

}  // namespace parlab
