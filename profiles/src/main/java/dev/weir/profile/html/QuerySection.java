package dev.weir.profile.html;

import dev.weir.profile.Finding;
import dev.weir.profile.Operator;
import dev.weir.profile.Plan;
import dev.weir.profile.Profile;
import dev.weir.profile.Stage;
import dev.weir.profile.text.Measures;
import dev.weir.profile.text.PlanText;
import dev.weir.profile.text.Units;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One query's part of the page: its findings first, and then the evidence. */
final class QuerySection {
  private static final int LISTED_STAGES = 60;

  private final Markup page;
  private final Profile profile;
  private final Plan plan;
  private final String anchor;
  private final List<Finding> findings;

  QuerySection(Markup page, Profile profile, List<Finding> findings, String anchor) {
    this.page = page;
    this.profile = profile;
    this.findings = findings;
    this.anchor = anchor;
    plan = profile.plan();
  }

  void write() {
    page.open("article", "id", anchor);
    header();
    heading("Findings", "");
    findings();
    heading(
        "Plan",
        "Rows flow upwards. A stronger colour is more time, and a wider line more rows. Point at an operator for its counts.");
    new PlanGraph(
            page,
            plan,
            anchor,
            findings.stream().map(Finding::operator).collect(Collectors.toSet()))
        .draw();
    if (!profile.stages().isEmpty()) {
      heading(
          "Tasks and memory",
          "Each block is a task, or a run of short ones, in the colour of its stage. Between stages the caller works alone, as on a broadcast table.");
      new Timeline(page, profile, plan).draw();
      stages();
    }
    if (profile.operators().stream()
        .anyMatch(operator -> !operator.measured().partitions().isEmpty())) {
      heading(
          "Partitions",
          "How many partitions have each number of rows. Even ones stand together on the right.");
      new Histograms(page, profile).draw();
    }
    heading("Details", "");
    details("SQL", profile.sql().replace("\r", "").replace("\t", "  "));
    details("The plan as text", PlanText.measured(profile));
    details(
        "Settings",
        profile.settings().entrySet().stream()
            .map(setting -> setting.getKey() + " = " + setting.getValue())
            .collect(Collectors.joining("\n")));
    page.close();
  }

  private void heading(String title, String hint) {
    page.leaf("h2", title);
    if (!hint.isEmpty()) {
      page.leaf("p", hint, "class", "hint");
    }
  }

  private void header() {
    page.open("header").leaf("h1", Units.cut(profile.title(), 110));
    page.leaf(
        "p",
        "Query "
            + profile.id()
            + " · "
            + profile.started().toString().replaceFirst("T([\\d:]+).*", " $1 UTC")
            + " · "
            + Units.count(profile.threads(), "thread")
            + (profile.retries() == 0 ? "" : " · " + Units.count(profile.retries(), "restart"))
            + (profile.hasValues()
                ? ""
                : " · constants and keys are hidden; profile.values=true shows them"),
        "class",
        "hint");
    page.open("dl", "class", "tiles");
    tile(
        "elapsed",
        Units.time(profile.elapsedNanos()),
        Units.time(profile.planningNanos())
            + " to plan"
            + (profile.queuedNanos() < 1_000_000
                ? ""
                : ", " + Units.time(profile.queuedNanos()) + " queued"));
    tile(
        "task time",
        Units.time(profile.taskNanos()),
        Units.count(profile.taskCount(), "task")
            + ", "
            + Units.count(profile.stages().size(), "stage"));
    tile("rows", Units.count(profile.rows()), "in the result");
    tile("shuffled", Units.bytes(profile.traffic().shuffled()), "into partitions");
    tile(
        "spilled",
        Units.bytes(profile.traffic().spilled()),
        Units.bytes(profile.traffic().written()) + " on disk");
    tile(
        "peak memory",
        Units.bytes(profile.peakBytes()),
        "of " + Units.bytes(profile.memoryLimit()));
    page.close().close();
  }

  private void tile(String name, String value, String note) {
    page.open("div").leaf("dt", name).leaf("dd", value).leaf("dd", note, "class", "hint").close();
  }

  private void findings() {
    if (profile.failed()) {
      page.open("div", "class", "card finding failed")
          .leaf("h3", "The query failed")
          .leaf("p", profile.failure() + " The counts are those up to then.")
          .close();
    } else if (findings.isEmpty()) {
      Operator slowest =
          Collections.max(
              profile.operators(),
              Comparator.comparingLong(operator -> operator.measured().nanos()));
      page.open("div", "class", "card finding healthy")
          .leaf("h3", "Nothing stands out")
          .leaf(
              "p",
              profile.stages().isEmpty()
                  ? "It ran directly on its caller's thread, where only rows are counted."
                  : "The largest share of the time, "
                      + Units.percent(slowest.measured().nanos(), profile.taskNanos())
                      + ", went to "
                      + slowest.label()
                      + ".")
          .close();
    }
    for (Finding finding : findings) {
      page.open("div", "class", "card finding")
          .open("h3")
          .leaf("a", finding.title(), "href", "#" + anchor + "-" + finding.operator())
          .close();
      page.leaf("p", finding.evidence())
          .open("p")
          .leaf("strong", "Remedy. ")
          .text(finding.remedy())
          .close()
          .close();
    }
  }

  private void stages() {
    List<Stage> listed =
        profile.stages().stream()
            .sorted(Comparator.comparingLong(stage -> stage.startNanos() - stage.endNanos()))
            .limit(LISTED_STAGES)
            .sorted(Comparator.comparingInt(Stage::id))
            .toList();
    page.open("div", "class", "card scroll").open("table");
    page.row(
        "th",
        "stage",
        "time",
        "tasks",
        "task min / median / max",
        "rows in",
        "rows out",
        "shuffled",
        "spilled",
        "peak");
    for (Stage stage : listed) {
      page.open("tr")
          .open("td")
          .leaf("i", "", "class", Timeline.colour(stage.id()))
          .text(stage.id() + " · " + Measures.route(stage, plan))
          .close();
      Stream.of(
              Units.time(stage.endNanos() - stage.startNanos()),
              Units.count(stage.tasks().size()),
              stage.tasks().size() < 2 ? "" : Measures.of(stage.taskTimes(), Units::time),
              stage.rowsIn() == 0 ? "" : Units.count(stage.rowsIn()),
              stage.rowsIn() == 0 ? "" : Units.count(stage.rowsOut()),
              bytes(stage.traffic().shuffled()),
              bytes(stage.traffic().spilled()),
              bytes(stage.peakBytes()))
          .forEach(cell -> page.leaf("td", cell));
      page.close();
    }
    page.close().close();
    if (listed.size() < profile.stages().size()) {
      page.leaf(
          "p",
          "These are the slowest of " + Units.count(profile.stages().size(), "stage") + ".",
          "class",
          "hint");
    }
  }

  private static String bytes(long bytes) {
    return bytes == 0 ? "" : Units.bytes(bytes);
  }

  private void details(String title, String text) {
    if (!text.isEmpty()) {
      page.open("details", "class", "card")
          .leaf("summary", title)
          .leaf("pre", text, "class", "scroll")
          .close();
    }
  }
}
