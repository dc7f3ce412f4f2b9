package dev.weir.profile.html;

import dev.weir.core.Inert;
import dev.weir.profile.Operator;
import dev.weir.profile.Plan;
import dev.weir.profile.html.GraphLayout.Cell;
import dev.weir.profile.text.Measures;
import dev.weir.profile.text.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Draws a plan: the more time an operator took the stronger its colour, and the more rows the wider
 * an edge.
 */
final class PlanGraph {
  private static final int MOST_OPERATORS = 300;
  private static final int WIDTH = 256;
  private static final int HEIGHT = 44;
  private static final int COLUMN = WIDTH + 24;
  private static final int ROW = HEIGHT + 30;
  private static final int MARGIN = 4;
  private static final int CORNER = 30;
  private static final int ARGUMENT_CHARACTERS = 31;

  private final Markup page;
  private final Plan plan;
  private final String anchor;
  private final Set<Integer> flagged;
  private final GraphLayout layout;
  private final long allNanos;
  private final double mostNanos;
  private final double mostRows;

  PlanGraph(Markup page, Plan plan, String anchor, Set<Integer> flagged) {
    this.page = page;
    this.plan = plan;
    this.anchor = anchor;
    this.flagged = flagged;
    layout = new GraphLayout(plan, MOST_OPERATORS);
    LongSummaryStatistics times =
        plan.operators().stream()
            .mapToLong(operator -> operator.measured().nanos())
            .summaryStatistics();
    allNanos = times.getSum();
    mostNanos = (double) Math.max(1, times.getMax());
    mostRows =
        (double)
            plan.operators().stream()
                .mapToLong(operator -> operator.measured().rows())
                .reduce(1, Math::max);
  }

  void draw() {
    List<Operator> shown =
        plan.operators().stream()
            .filter(operator -> layout.cells.containsKey(operator.id()))
            .toList();
    int width = (layout.columns - 1) * COLUMN + WIDTH + 2 * MARGIN;
    int height = (layout.rows - 1) * ROW + HEIGHT + 2 * MARGIN;
    page.open("div", "class", "card scroll")
        .open(
            "svg",
            "class",
            "graph",
            "role",
            "img",
            "aria-label",
            "The plan",
            "viewBox",
            "0 0 " + width + " " + height,
            "style",
            "max-width:" + width + "px;min-width:" + width * 2 / 3 + "px");
    shown.forEach(reader -> reader.inputs().forEach(input -> edge(reader, input)));
    shown.forEach(this::node);
    page.close().close();
    if (shown.size() < plan.operators().size()) {
      page.leaf(
          "p",
          "The graph leaves out "
              + Units.count(plan.operators().size() - shown.size(), "operator")
              + ".",
          "class",
          "hint");
    }
  }

  private Cell cell(Operator operator) {
    return Objects.requireNonNull(layout.cells.get(operator.id()));
  }

  private static int left(Cell cell) {
    return MARGIN + cell.column() * COLUMN;
  }

  private static int top(Cell cell) {
    return MARGIN + cell.row() * ROW;
  }

  private void edge(Operator reader, Operator.Input input) {
    Operator source = plan.source(input);
    if (!layout.cells.containsKey(source.id())) {
      return;
    }
    Cell from = cell(source);
    Cell to = cell(reader);
    int startX = left(from) + 36;

    String path =
        from.column() == to.column()
            ? "M" + startX + " " + top(from) + "V" + (top(to) + HEIGHT)
            : sideways(
                startX,
                top(from),
                left(to) + (from.column() > to.column() ? WIDTH : 0),
                top(to) + HEIGHT / 2);
    String move =
        input.exchange().isEmpty()
            ? ""
            : input.exchange().startsWith("Broadcast") ? "broadcast" : "shuffled";
    String rows = Units.count(source.measured().rows(), "row");
    page.shape(
        "path",
        rows + (move.isEmpty() ? "" : ", " + input.exchange()),
        "class",
        "edge " + move,
        "d",
        path,
        "stroke-width",
        1.5 + 16 * Math.sqrt((double) Math.max(0, source.measured().rows()) / mostRows));
    if (plan.readers(source).getLast().id() == reader.id()) {
      page.open("text", "class", "flow", "x", startX + 16, "y", top(from) - 10)
          .text(rows)
          .leaf("tspan", move.isEmpty() ? "" : " " + move, "class", move)
          .close();
    }
  }

  /** Goes up, and round a corner into the side of its reader. */
  private static String sideways(int startX, int startY, int endX, int endY) {
    int corner = startX + (startX > endX ? -CORNER : CORNER);
    return "M"
        + startX
        + " "
        + startY
        + "V"
        + (endY + CORNER)
        + "Q"
        + startX
        + " "
        + endY
        + " "
        + corner
        + " "
        + endY
        + "H"
        + endX;
  }

  private void node(Operator operator) {
    int x = left(cell(operator));
    int y = top(cell(operator));
    long nanos = operator.measured().nanos();
    page.open(
        "g",
        "class",
        flagged.contains(operator.id()) ? "node flagged" : "node",
        "id",
        anchor + "-" + operator.id());
    page.leaf("title", tip(operator));
    page.leaf(
        "rect", "", "class", "box", "x", x, "y", y, "width", WIDTH, "height", HEIGHT, "rx", 7);
    page.leaf(
        "rect",
        "",
        "class",
        "heat",
        "x",
        x,
        "y",
        y,
        "width",
        WIDTH,
        "height",
        HEIGHT,
        "rx",
        7,
        "fill-opacity",
        0.6 * (double) nanos / mostNanos);
    page.open("text", "class", "name", "x", x + 10, "y", y + 18)
        .text(Units.cut(operator.name().replace("BroadcastNested", "Nested"), 22))
        .leaf("tspan", " #" + operator.id(), "class", "id")
        .close();
    page.leaf(
        "text",
        nanos == 0 ? "" : Units.time(nanos),
        "class",
        "time",
        "x",
        x + WIDTH - 10,
        "y",
        y + 18);
    page.leaf(
        "text",
        Units.cut(Inert.line(summary(operator)), ARGUMENT_CHARACTERS),
        "class",
        "arguments",
        "x",
        x + 10,
        "y",
        y + 35);
    page.leaf(
        "text",
        nanos == 0 ? "" : Units.percent(nanos, allNanos),
        "class",
        "share",
        "x",
        x + WIDTH - 10,
        "y",
        y + 35);
    page.close();
  }

  /** Returns what says most in few words: the end of a table's path, or an operator's keys. */
  private static String summary(Operator operator) {
    String keys =
        operator.inputs().stream()
            .limit(1)
            .flatMap(input -> input.keys().stream())
            .collect(Collectors.joining(", "));
    if (operator.isJoin() && !keys.isEmpty()) {
      return operator.planned().joinType().toLowerCase(Locale.ROOT).replace('_', ' ')
          + " on "
          + keys;
    }
    return switch (operator.name()) {
      case "Scan" -> operator.planned().table().replaceFirst("\\S*[/\\\\](?=.)", "");
      case "HashAggregate" -> keys.isEmpty() ? "of all rows" : "by " + keys;
      default -> operator.arguments();
    };
  }

  private static String tip(Operator operator) {
    List<String> lines =
        new ArrayList<>(List.of(operator.label() + " " + Units.cut(operator.arguments(), 400)));
    lines.add(operator.stage() == 0 ? "" : "stage " + operator.stage());
    lines.addAll(Measures.of(operator));
    lines.add(
        operator.planned().reason().isEmpty() ? "" : "planned " + operator.planned().reason());
    lines.add(
        operator.measured().change().isEmpty()
            ? ""
            : "changed while running: " + operator.measured().change());
    lines.removeIf(String::isEmpty);
    return String.join("\n", lines);
  }
}
