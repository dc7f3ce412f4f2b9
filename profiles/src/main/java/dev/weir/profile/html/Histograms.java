package dev.weir.profile.html;

import dev.weir.profile.HotKey;
import dev.weir.profile.Operator;
import dev.weir.profile.Partitions;
import dev.weir.profile.Profile;
import dev.weir.profile.text.Measures;
import dev.weir.profile.text.Units;
import java.util.Comparator;
import java.util.List;

/** Draws how the partitions of each shuffle are spread by size. */
final class Histograms {
  private static final int MOST = 12;
  private static final int WIDTH = 312;
  private static final int HEIGHT = 64;
  private static final int TOP = 14;

  private record Shuffle(Operator operator, Partitions partitions) {}

  private final Markup page;
  private final List<Shuffle> shuffles;

  Histograms(Markup page, Profile profile) {
    this.page = page;
    shuffles =
        profile.operators().stream()
            .flatMap(operator ->
                operator.measured().partitions().stream()
                    .map(partitions -> new Shuffle(operator, partitions)))
            .sorted(Comparator.comparingLong(shuffle -> -shuffle.partitions().rows()))
            .limit(MOST)
            .toList();
  }

  void draw() {

    page.open("div", "class", "histograms");
    shuffles.forEach(shuffle -> draw(shuffle.operator(), shuffle.partitions()));
    page.close();
  }

  private void draw(Operator operator, Partitions partitions) {
    String side = Measures.side(operator, partitions.input());
    page.open("figure", "class", "card")
        .leaf("figcaption", operator.label() + (side.isEmpty() ? "" : ", " + side + "side"));
    page.leaf(
        "p",
        Units.count(partitions.rows(), "row")
            + " in "
            + Units.count(partitions.count(), "partition")
            + (partitions.empty() == 0 ? "" : ", " + Units.count(partitions.empty()) + " empty"),
        "class",
        "hint");
    page.open(
        "svg",
        "class",
        "chart",
        "role",
        "img",
        "aria-label",
        "Partitions by their rows",
        "viewBox",
        "0 0 " + WIDTH + " " + (TOP + HEIGHT + 18));
    bars(partitions);
    page.leaf(
        "line", "", "class", "grid", "x1", 0, "x2", WIDTH, "y1", TOP + HEIGHT, "y2", TOP + HEIGHT);
    page.leaf("text", "0", "x", 0, "y", TOP + HEIGHT + 14);
    page.leaf(
        "text",
        Units.count(partitions.sizes().max(), "row"),
        "class",
        "end",
        "x",
        WIDTH,
        "y",
        TOP + HEIGHT + 14);
    page.close();
    page.leaf(
        "p",
        "min / median / max: " + Measures.of(partitions.sizes(), Units::count),
        "class",
        "hint");
    for (HotKey key :
        operator.measured().hotKeys().stream()
            .filter(key -> key.input() == partitions.input())
            .limit(3)
            .toList()) {
      page.open("p", "class", "hint")
          .text("hot key ")
          .leaf("code", key.value().isEmpty() ? "(hidden)" : Units.cut(key.value(), 80))
          .text(": about " + Units.count(key.rows(), "row"))
          .close();
    }
    page.close();
  }

  /** Heights grow with the square root of the count, so that one large partition still shows. */
  private void bars(Partitions partitions) {
    List<Integer> counts = partitions.histogram();
    double most = counts.stream().mapToInt(Integer::intValue).reduce(1, Math::max);
    double width = (double) WIDTH / Math.max(1, counts.size());
    double rows = (double) partitions.sizes().max() / Math.max(1, counts.size());
    for (int at = 0; at < counts.size(); at++) {
      int count = counts.get(at);
      if (count > 0) {
        double height = Math.max(3, HEIGHT * Math.sqrt(count / most));
        page.shape(
            "rect",
            Units.count(count, "partition")
                + " of "
                + Units.count(Math.round(at * rows))
                + " to "
                + Units.count(Math.round((at + 1) * rows), "row"),
            "class",
            "bar",
            "x",
            at * width,
            "y",
            TOP + HEIGHT - height,
            "width",
            width - 1.5,
            "height",
            height,
            "rx",
            1.5);
      }
      if (count > 0 && (count == most || count < 100)) {
        page.leaf(
            "text",
            Units.count(count),
            "class",
            at == 0 ? "small" : at == counts.size() - 1 ? "small end" : "small middle",
            "x",
            at == 0 ? 0 : at == counts.size() - 1 ? WIDTH - 2 : (at + 0.45) * width,
            "y",
            TOP + HEIGHT - Math.max(3, HEIGHT * Math.sqrt(count / most)) - 3);
      }
    }
  }
}
