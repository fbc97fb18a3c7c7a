#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

#include <jarnevon/core/detail/numbers.hpp>
#include <jarnevon/graph/detail/control_flow.hpp>
#include <jarnevon/graph/graph.hpp>
#include <jarnevon/graph/plan.hpp>

#include "tools/report/html.hpp"

namespace jarnevon::detail {

/// Draws one block under another, with a lane for each stream.
class TimelineDrawing {
 public:
  TimelineDrawing(Graph const& graph, Plan const& plan) : graph_(&graph) {
    label(margin, y_, "title",
          concat("Predicted: ", format_fixed(predict_cost_us(graph, plan), 1), " µs for one run, with ",
                 std::to_string(workspace_bytes(graph, plan)), " bytes of workspace"));
    label(margin, y_ += line, "note",
          "Each block has its own scale. Orange steps come from another block, taller ones take more of the device, "
          "and lines are events.");
    for (BlockId const block : graph.block_order()) draw(graph[block], plan.blocks[block]);
  }

  [[nodiscard]] std::string svg() const {
    auto const style = element("style",
                               ".title{font-size:15px;font-weight:bold}.block{font-weight:bold}.note{fill:#555}"
                               ".home{fill:#a6cee3;stroke:#fff}.moved{fill:#fdbf6f;stroke:#fff}line{stroke:#333}");
    auto const paper = element("rect", {{"width", "100%"}, {"height", "100%"}, {"fill", "#fff"}}, {});
    auto const document = element("svg",
                                  {{"xmlns", "http://www.w3.org/2000/svg"},
                                   {"width", width},
                                   {"height", y_ + line},
                                   {"font-family", "sans-serif"},
                                   {"font-size", 12}},
                                  style + paper + body_);
    return document.markup() + "\n";
  }

 private:
  static constexpr double width = 1000;
  static constexpr double margin = 12;
  static constexpr double left = 80;
  static constexpr double line = 20;
  static constexpr double lane = 36;

  void label(double x, double y, char const* style, Html const& text) {
    body_ += element("text", {{"x", x}, {"y", y}, {"class", style}}, text);
  }

  void draw(GraphBlock const& block, std::vector<PlanStep> const& steps) {
    BlockTimes const times = predict_times(*graph_, steps);
    pixels_per_us_ = times.length_us > 0 ? (width - left - margin) / times.length_us : 0;
    std::string heading = concat(block.name, ": ", format_fixed(times.length_us, 1), " µs × ",
                                 format_real(std::round(block.frequency * 100) / 100));
    for (std::size_t i = 0; i < block.next.size(); ++i) {
      heading += (i == 0 ? ", then " : " or ") + (*graph_)[block.next[i]].name;
    }
    label(margin, y_ += 1.5 * line, "block", heading);

    double const top = y_ + (line / 3);
    auto const x_of = [&](double us) { return left + (us * pixels_per_us_); };
    auto const middle = [&](int stream) { return top + ((stream + 0.5) * lane); };
    int lanes = 0;
    for (std::size_t i = 0; i < steps.size(); ++i) {
      PlanStep const& step = steps[i];
      for (; lanes <= step.stream; ++lanes) label(margin, middle(lanes) + 4, "note", "stream " + std::to_string(lanes));
      bar(step, x_of(times.start_us[i]), middle(step.stream), has(block.operations, step.operation));
      for (int const other : step.waits) {
        double const done_us = times.start_us[other] + candidate_of(*graph_, steps[other]).time_us;
        body_ += element("line",
                         {{"x1", x_of(done_us)},
                          {"y1", middle(steps[other].stream)},
                          {"x2", x_of(times.start_us[i])},
                          {"y2", middle(step.stream)}},
                         {});
      }
    }
    y_ += lanes * lane;
  }

  /// A nested `svg` element clips the name to its bar.
  void bar(PlanStep const& step, double x, double middle, bool at_home) {
    GraphCandidate const& candidate = candidate_of(*graph_, step);
    std::string const& name = (*graph_)[step.operation].name;
    double const length = std::max(candidate.time_us * pixels_per_us_, 2.0);
    double const height = (lane - 2) * (1 + candidate.share) / 2;
    auto const tooltip = element("title", concat(name, ": ", candidate.id, ", ", format_fixed(candidate.time_us, 1),
                                                 " µs, ", std::to_string(candidate.workspace_bytes), " bytes"));
    auto const box =
        element("rect", {{"width", "100%"}, {"height", "100%"}, {"class", at_home ? "home" : "moved"}}, {});
    body_ += element("svg", {{"x", x}, {"y", middle - (height / 2)}, {"width", length}, {"height", height}},
                     tooltip + box + element("text", {{"x", 4}, {"y", (height / 2) + 4}}, name));
  }

  Graph const* graph_;
  double pixels_per_us_ = 0;
  double y_ = line + 4;
  Html body_;
};

/// The plan's predicted timeline, as an SVG document.
inline std::string timeline_svg(Graph const& graph, Plan const& plan) { return TimelineDrawing{graph, plan}.svg(); }

}  // namespace jarnevon::detail
