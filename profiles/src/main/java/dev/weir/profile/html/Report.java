package dev.weir.profile.html;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.profile.Finding;
import dev.weir.profile.Profile;
import dev.weir.profile.diagnosis.Diagnosis;
import dev.weir.profile.text.Units;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A page about some queries. Only the slowest are kept and shown in full, so any number can be
 * added. Thread-safe.
 */
public final class Report {
  public static final int DEFAULT_QUERIES = 25;

  /** The page may use its own styles, and load or run nothing. */
  private static final String HEAD =
      """
      <!DOCTYPE html>
      <html lang="en"><head><meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      """;

  private final int most;
  private final Queue<Profile> slowest =
      new PriorityQueue<>(
          Comparator.comparing(Profile::failed).thenComparingLong(Profile::elapsedNanos));
  private long count;
  private long failures;
  private long nanos;

  /** Starts a report that shows up to some queries: those that failed, and then the slowest. */
  public Report(int most) {
    this.most = most;
  }

  /** Returns the page for one query. */
  public static String of(Profile profile) {
    Report report = new Report(1);
    report.add(profile);
    return report.html();
  }

  public synchronized void add(Profile profile) {
    count++;
    failures += profile.failed() ? 1 : 0;
    nanos += profile.elapsedNanos();
    slowest.add(profile);
    if (slowest.size() > most) {
      slowest.remove();
    }
  }

  /** Returns the queries that the page shows, the slowest first. */
  public synchronized List<Profile> shown() {
    return slowest.stream()
        .sorted(Comparator.comparingLong(Profile::elapsedNanos).reversed())
        .toList();
  }

  public synchronized String html() {
    List<Profile> shown = shown();
    List<List<Finding>> findings = shown.stream().map(Diagnosis::of).toList();
    Markup page = new Markup().open("main");
    if (count != 1) {
      index(page, shown, findings);
    }
    for (int at = 0; at < shown.size(); at++) {
      new QuerySection(page, shown.get(at), findings.get(at), "q" + (at + 1)).write();
    }
    Markup title =
        new Markup()
            .leaf(
                "title",
                "Weir: " + (count == 1 ? Units.cut(shown.getFirst().title(), 60) : "profiles"));
    return HEAD
        + title
        + "\n<style>\n"
        + style()
        + "</style></head>\n<body>"
        + page.close()
        + "</body></html>\n";
  }

  private void index(Markup page, List<Profile> shown, List<List<Finding>> findings) {
    page.open("nav")
        .leaf(
            "h1",
            count == 0 ? "No query ran" : Units.count(count) + " queries in " + Units.time(nanos));
    page.leaf(
        "p",
        (failures == 0 ? "" : Units.count(failures) + " failed. ")
            + (count > shown.size()
                ? "These are the " + shown.size() + " that failed or were slowest."
                : ""),
        "class",
        "hint");
    page.open("div", "class", "card scroll")
        .open("table", "class", "index")
        .row("th", "query", "findings", "elapsed", "shuffled", "spilled");
    for (int at = 0; at < shown.size(); at++) {
      Profile profile = shown.get(at);
      Stream<String> kinds =
          findings.get(at).stream()
              .map(finding -> finding.kind().name().toLowerCase(Locale.ROOT).replace('_', ' '))
              .distinct();
      page.open("tr")
          .open("td")
          .leaf("a", profile.id() + " · " + Units.cut(profile.title(), 70), "href", "#q" + (at + 1))
          .close();
      page.leaf(
          "td",
          Stream.concat(Stream.of("failed").filter(_ -> profile.failed()), kinds)
              .collect(Collectors.joining(", ")));
      page.leaf("td", Units.time(profile.elapsedNanos()))
          .leaf("td", Units.bytes(profile.traffic().shuffled()))
          .leaf("td", Units.bytes(profile.traffic().spilled()))
          .close();
    }
    page.close().close().close();
  }

  private static String style() {
    try (InputStream style = Report.class.getResourceAsStream("report.css")) {
      return new String(Objects.requireNonNull(style).readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
