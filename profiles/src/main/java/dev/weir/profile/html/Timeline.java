package dev.weir.profile.html;

import dev.weir.profile.MemorySample;
import dev.weir.profile.Plan;
import dev.weir.profile.Profile;
import dev.weir.profile.Stage;
import dev.weir.profile.Task;
import dev.weir.profile.text.Measures;
import dev.weir.profile.text.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Draws each worker's tasks, and the query's memory, over one axis of time. */
final class Timeline {
  private static final int LEFT = 76;
  private static final int WIDTH = 1010;
  private static final int STAGES_HEIGHT = 26;
  private static final int MEMORY_HEIGHT = 96;
  private static final int COLOURS = 8;

  /** Tasks that are narrower than this are drawn together. */
  private static final double NARROWEST = 4;

  private final Markup page;
  private final Profile profile;
  private final Plan plan;
  private final Map<Integer, List<Block>> workers = new TreeMap<>();

  /** Consecutive tasks of one worker. */
  private static final class Block {
    final int stage;
    final long start;
    long end;
    long tasks;
    long rows;
    long nanos;

    Block(int stage, long start) {
      this.stage = stage;
      this.start = start;
    }
  }

  Timeline(Markup page, Profile profile, Plan plan) {
    this.page = page;
    this.profile = profile;
    this.plan = plan;
    profile.stages().forEach(stage -> stage.tasks().forEach(task -> add(stage, task)));
  }

  /** Returns the style of a stage's colour. */
  static String colour(int stage) {
    return "c" + Math.floorMod(stage - 1, COLOURS);
  }

  private double x(long nanos) {
    return LEFT
        + WIDTH * Math.clamp((double) nanos / (double) Math.max(1, profile.elapsedNanos()), 0, 1);
  }

  private void add(Stage stage, Task task) {
    List<Block> blocks = workers.computeIfAbsent(task.worker(), _ -> new ArrayList<>());
    if (blocks.isEmpty()
        || x(task.endNanos()) - x(blocks.getLast().start)
            > (blocks.getLast().stage == stage.id() ? NARROWEST : 1)) {
      blocks.add(new Block(stage.id(), task.startNanos()));
    }
    Block block = blocks.getLast();
    block.end = Math.max(block.end, task.endNanos());
    block.tasks++;
    block.rows += task.rowsIn();
    block.nanos += task.busyNanos();
  }

  void draw() {
    int lane = workers.size() <= 8 ? 30 : 14;
    int memoryTop = STAGES_HEIGHT + workers.size() * lane + 22;
    int bottom = memoryTop + MEMORY_HEIGHT;
    page.open("div", "class", "card scroll")
        .open(
            "svg",
            "class",
            "chart timeline",
            "role",
            "img",
            "aria-label",
            "Tasks and memory over time",
            "viewBox",
            "0 0 " + (LEFT + WIDTH + 24) + " " + (bottom + 22));
    axis(bottom);
    label("stage", 14);
    profile.stages().forEach(this::stage);
    int top = STAGES_HEIGHT;
    for (Map.Entry<Integer, List<Block>> worker : workers.entrySet()) {
      label(worker.getKey() == 0 ? "caller" : "worker " + worker.getKey(), top + lane / 2 + 2);
      for (Block block : worker.getValue()) {
        block(block, top, lane - 4);
      }
      top += lane;
    }
    memory(memoryTop, bottom);
    page.close().close();
  }

  private void label(String text, double y) {
    page.leaf("text", text, "class", "end", "x", LEFT - 8, "y", y);
  }

  private void axis(int bottom) {
    long elapsed = Math.max(10_000, profile.elapsedNanos());
    long power = (long) Math.pow(10, Math.floor(Math.log10((double) elapsed / 4)));
    long step = power * (elapsed / power > 20 ? 5 : elapsed / power > 10 ? 2 : 1);
    for (long tick = 0; tick <= profile.elapsedNanos() / step; tick++) {
      double x = x(tick * step);
      page.leaf(
          "line", "", "class", "grid", "x1", x, "x2", x, "y1", STAGES_HEIGHT - 2, "y2", bottom + 4);
      page.leaf(
          "text",
          Units.time(tick * step).replaceFirst("\\.0+ ", " "),
          "class",
          "middle",
          "x",
          x,
          "y",
          bottom + 17);
    }
  }

  private void stage(Stage stage) {
    double start = x(stage.startNanos());
    double width = x(stage.endNanos()) - start;
    if (width >= 1) {
      page.shape(
          "rect",
          "Stage "
              + stage.id()
              + ", "
              + Measures.route(stage, plan)
              + "\n"
              + String.join("\n", Measures.of(stage)),
          "class",
          "band " + colour(stage.id()),
          "x",
          start,
          "y",
          1,
          "width",
          Math.max(1, width - 1),
          "height",
          18,
          "rx",
          3);
    }
    if (width >= 16) {
      String route = stage.id() + " · " + Measures.route(stage, plan);
      page.leaf(
          "text",
          route.length() * 6.4 < width ? route : Integer.toString(stage.id()),
          "class",
          "middle strong",
          "x",
          start + width / 2,
          "y",
          14);
    }
  }

  private void block(Block block, int top, int height) {
    double width = x(block.end) - x(block.start);
    page.shape(
        "rect",
        "Stage "
            + block.stage
            + ": "
            + Units.count(block.tasks, "task")
            + ", "
            + Units.count(block.rows, "row")
            + " in "
            + Units.time(block.nanos),
        "class",
        "task " + colour(block.stage),
        "x",
        x(block.start),
        "y",
        top,
        "width",
        Math.max(0.7, width > NARROWEST ? width - 1 : width + 0.3),
        "height",
        height);
  }

  private void memory(int top, int bottom) {
    // The limit is drawn only if it does not flatten the curve.
    boolean nearLimit = profile.peakBytes() >= profile.memoryLimit() / 4;
    long ceiling = Math.max(1, nearLimit ? profile.memoryLimit() : profile.peakBytes());
    StringBuilder path = new StringBuilder("M" + LEFT + " " + bottom);
    for (MemorySample sample : profile.memory()) {
      path.append('V')
          .append(
              Markup.number(
                  bottom
                      - MEMORY_HEIGHT * Math.min(1, (double) sample.bytes() / (double) ceiling)));
      path.append('H').append(Markup.number(x(sample.atNanos())));
    }
    page.shape(
        "path",
        "Peak " + Units.bytes(profile.peakBytes()),
        "class",
        "memory",
        "d",
        path + "V" + bottom);
    page.leaf(
        "line",
        "",
        "class",
        nearLimit ? "limit" : "grid",
        "x1",
        LEFT,
        "x2",
        LEFT + WIDTH,
        "y1",
        top,
        "y2",
        top);
    page.leaf(
        "text", nearLimit ? "limit" : "peak", "class", "end", "x", LEFT + WIDTH, "y", top - 5);
    label(Units.bytes(ceiling), top + 4);
    label("memory", (top + bottom) / 2.0 + 4);
    label("0", bottom);
  }
}
