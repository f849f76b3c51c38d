// In host code, nvcc 12.0 silently drops whatever follows a gap in a list of designators: of
// {.idea = "...", .gpu_only = true} it keeps only the idea. So the build restates the About of each
// CUDA step in a file for the host compiler (tools/make/catalogue.awk), and that one counts.
#pragma once

#include "common/core/variant.hpp"

namespace parlab {

/// It must be constructed before the step of that file is.
struct Restated {
  Restated(const About& about, const char* file);
};

}  // namespace parlab
