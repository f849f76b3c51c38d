#include "tools/cli/native/runner.hpp"

#include <sys/wait.h>

#include <csignal>
#include <cstring>
#include <iostream>

#include "common/core/select.hpp"
#include "common/io/files.hpp"
#include "common/mpi/world.hpp"
#include "tools/cli/native/launch.hpp"
#include "tools/cli/native/tracing.hpp"
#include "tools/cli/output.hpp"
#include "tools/cli/record.hpp"
#include "tools/trace/files.hpp"

namespace parlab {
namespace {

/// Marks a worker's reply among whatever else its chapter prints.
constexpr std::string_view reply_mark = "@result ";
constexpr std::string_view timeline_mark = "@timeline ";

void reply(const Result& result) {
  Json details = Json::object();
  for (const auto& detail : result.details) details[detail.first] = to_json(detail.second);
  const Json json{{"status", result.status},
                  {"message", result.message},
                  {"error", result.error ? Json(*result.error) : Json()},
                  {"details", details},
                  {"flops", result.work.flops},
                  {"bytes", result.work.bytes},
                  {"blas_kernel", result.blas_kernel},
                  {"samples", result.samples},
                  {"sampling", result.sampling_seconds},
                  {"disturbed_runs", result.disturbed_runs},
                  {"threads", result.threads},
                  {"binding", result.binding},
                  {"crowded", result.crowded},
                  {"transfer", result.transfer_seconds},
                  {"communication", result.communication_share}};
  fmt::print("{}", reply_mark);
  print_json(json);
}

Detail to_detail(const Json& json) {
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_number_integer()) return json.get<Index>();
  if (json.is_string()) return json.get<std::string>();
  return json.is_null() ? NAN : json.get<double>();
}

Result read_reply(std::string_view text) {
  const Json json = Json::parse(text);
  Result result = failed(Failure(json["status"], json["message"]));
  if (!json["error"].is_null()) result.error = json["error"].get<double>();
  for (const auto& item : json["details"].items()) {
    result.details.emplace_back(item.key(), to_detail(item.value()));
  }
  result.work = {.flops = json["flops"], .bytes = json["bytes"]};
  result.blas_kernel = json["blas_kernel"];
  json["samples"].get_to(result.samples);
  result.sampling_seconds = json["sampling"];
  json["disturbed_runs"].get_to(result.disturbed_runs);
  result.threads = json["threads"];
  result.binding = json["binding"];
  result.crowded = json["crowded"];
  result.transfer_seconds = json["transfer"];
  result.communication_share = json["communication"];
  return result;
}

Failure cause_of_death(int status) {
  const int code = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
  if (code == 127) return {Status::unavailable, "mpirun is not on PATH: see `make doctor`"};
  if (code > 128 && code < 128 + SIGRTMIN)
    return {Status::wrong, fmt::format("it crashed: {}", strsignal(code - 128))};
  return {Status::wrong, fmt::format("its process ended early, with exit code {}", code)};
}

}  // namespace

Result Runner::sample(const Variant& variant, int repeat, const std::string& output) {
  if (!needs_worker(variant)) return sample_here(variant, repeat, output);
  // The path goes as bytes, since it need not be UTF-8.
  const std::vector<char> path(output.begin(), output.end());
  return ask_worker(variant,
                    to_line({{"variant", variant.name()}, {"repeat", repeat}, {"output", path}}));
}

Result Runner::trace(const Variant& variant, trace::Timeline& timeline) {
  if (needs_worker(variant)) {
    return ask_worker(variant, to_line({{"variant", variant.name()}, {"trace", true}}), &timeline);
  }
  return trace_run(measurement_of(variant), variant, request_.threads, timeline);
}

bool Runner::needs_worker(const Variant& variant) const {
  const bool isolate =
      variant.backend() == Backend::mpi || request_.command == Request::Command::bench;
  return isolate && !world::launched() && variant.obstacle().empty();
}

Measurement& Runner::measurement_of(const Variant& variant) {
  worker_.reset();  // idle ranks spin
  if (!measurement_ || measured_ != &variant) {
    const int threads = thread_count(variant, request_);
    binding_.reset();
    if (variant.about().hybrid && world::launched()) binding_.emplace(threads);
    measurement_.emplace(variant, problem_, threads);
    measured_ = &variant;
  }
  return *measurement_;
}

Result Runner::sample_here(const Variant& variant, int repeat, const std::string& output) {
  Measurement& measurement = measurement_of(variant);
  Result result = measurement.sample(repeat);
  if (binding_) binding_->describe(result);
  if (result.verified() && !output.empty()) {
    const Answer answer = measurement.answer();
    if (world::rank() == 0) std::visit([&](const auto& a) { write_array(output, a); }, answer);
  }
  return result;
}

Result Runner::ask_worker(const Variant& variant, const std::string& order,
                          trace::Timeline* timeline) {
  measurement_.reset();
  Result result;
  const auto failure = failure_of([&] {
    if (auto command = worker_command(chapter_, request_, variant);
        !worker_ || command != worker_command_) {
      worker_.emplace(command);
      worker_command_ = std::move(command);
    }
    worker_->send(order);
    while (const auto line = worker_->receive()) {
      if (line->starts_with(reply_mark)) {
        result = read_reply(line->substr(reply_mark.size()));
        return;
      }
      if (timeline != nullptr && line->starts_with(timeline_mark)) {
        *timeline = trace::from_trace_events(line->substr(timeline_mark.size())).at(0);
      } else {
        fmt::print("{}\n", *line);
      }
    }
    throw cause_of_death(worker_->finish());
  });
  if (!result.verified() || failure) worker_.reset();  // a failed kernel may have spoiled its GPU
  return failure.value_or(result);
}

void serve(const Chapter& chapter, const Request& request) {
  die_with_parent();
  keep_lines_whole();
  report_failure = [](const Failure& failure) { reply(failed(failure)); };
  const auto problem = chapter.load(request.problem);
  Runner runner(chapter, request, *problem);
  while (true) {
    std::string line;
    if (world::rank() == 0) std::getline(std::cin, line);
    world::broadcast(line);
    if (line.empty()) return;

    const Json order = Json::parse(line);
    const Variant& variant = find_variant(order["variant"].get<std::string>());
    Result result;
    if (order.contains("trace")) {
      trace::Timeline timeline;
      result = runner.trace(variant, timeline);
      if (world::rank() == 0)
        fmt::print("{}{}\n", timeline_mark, trace::to_trace_events({timeline}));
    } else {
      const std::vector<char> path = order["output"];
      result = runner.sample(variant, order["repeat"], {path.begin(), path.end()});
    }
    if (world::rank() == 0) reply(result);
  }
}

}  // namespace parlab
