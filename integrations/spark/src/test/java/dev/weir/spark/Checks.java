package dev.weir.spark;

import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.stream.Stream;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/** The application that cluster-test submits: it runs the classes of checks that it is named. */
public final class Checks implements TestExecutionListener {
  private long start;

  public static void main(String[] names) {
    SummaryGeneratingListener listener = new SummaryGeneratingListener();
    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request()
                .selectors(
                    Stream.of(names)
                        .map(name -> DiscoverySelectors.selectClass("dev.weir.spark." + name))
                        .toList())
                .build(),
            listener,
            new Checks());
    TestExecutionSummary summary = listener.getSummary();
    summary.printFailuresTo(new PrintWriter(System.out, true, StandardCharsets.UTF_8), 25);
    Application.SPARK.stop();
    System.exit(
        summary.getTotalFailureCount() == 0 && summary.getTestsSucceededCount() > 0 ? 0 : 1);
  }

  @Override
  public void executionStarted(TestIdentifier test) {
    start = System.nanoTime();
  }

  @Override
  public void executionFinished(TestIdentifier test, TestExecutionResult result) {
    if (test.isTest()) {
      System.out.printf(
          "%-10s %5.1f s  %s%n",
          result.getStatus(), (System.nanoTime() - start) / 1e9, test.getLegacyReportingName());
    }
  }
}
