package dev.weir.example;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.example.Enrichment.Enriched;
import dev.weir.example.Enrichment.Event;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the jar under load on loopback, for {@code -Dweir.seconds}, and checks every answer. */
class LoadTest {
  private static final Duration TIME = Duration.ofSeconds(Long.getLong("weir.seconds", 10));
  private static final int CLIENTS = 4;
  private static final int SAMPLES = 10;
  private static final int CUSTOMERS = 200_000;

  private final Set<Long> editions = ConcurrentHashMap.newKeySet();
  private RunningService service;

  @Test
  void everyAnswerComesFromOneEditionAndMemoryStaysFlat(@TempDir Path snapshot) throws Exception {
    try (RunningService started = new RunningService(snapshot);
        ExecutorService threads = Executors.newCachedThreadPool()) {
      service = started;
      load(threads, service.process.pid());
    }
  }

  private void load(ExecutorService threads, long process) throws Exception {
    long end = System.nanoTime() + TIME.toNanos();
    List<Future<Long>> clients =
        IntStream.range(0, CLIENTS)
            .mapToObj(seed -> threads.submit(() -> post(new Random(seed), end)))
            .toList();
    List<Long> used = new ArrayList<>();
    for (int sample = 0; sample < SAMPLES; sample++) {
      Thread.sleep(TIME.dividedBy(SAMPLES));
      used.add(metric("weir.memory.used") >> 20);
      System.out.printf("Weir holds %d MiB; %s%n", used.getLast(), resident(process));
    }
    long requests = 0;
    for (Future<Long> client : clients) {
      requests += client.get();
    }
    System.out.printf("%d requests, answered from %d editions%n", requests, editions.size());
    assertThat(editions).hasSizeGreaterThan(1);
    assertThat(used).allMatch(mebibytes -> mebibytes < 96, "room for a few editions");
    assertThat(metric("weir.queries")).isGreaterThan(requests);
    assertThat(metric("weir.queries.failed")).isZero();
    assertThat(metric("weir.compression.native")).isOne();
  }

  private static String resident(long process) throws IOException {
    Path status = Path.of("/proc", Long.toString(process), "status");
    return Files.exists(status)
        ? Files.readString(status).replaceAll("(?s).*(VmRSS[^\n]*).*", "$1")
        : "";
  }

  private long post(Random random, long end) throws Exception {
    long requests = 0;
    for (; System.nanoTime() < end; requests++) {
      List<Event> events =
          IntStream.range(0, random.nextInt(500))
              .mapToObj(id -> new Event(id, random.nextInt(CUSTOMERS + CUSTOMERS / 10)))
              .toList();
      String body = service.post("/enrich", events);
      List<Enriched> found =
          Stream.of(RunningService.JSON.readValue(body, Enriched[].class))
              .sorted(Comparator.comparingLong(Enriched::id))
              .toList();
      long edition =
          found.stream().map(Enriched::edition).filter(Objects::nonNull).findFirst().orElse(0L);
      editions.add(edition);
      assertThat(found)
          .isEqualTo(
              events.stream()
                  .map(event ->
                      event.customer() < CUSTOMERS
                          ? new Enriched(
                              event.id(), (event.customer() * 31 + edition) % 1000, edition)
                          : new Enriched(event.id(), null, null))
                  .toList());
    }
    return requests;
  }

  private long metric(String name) throws Exception {
    return RunningService.JSON
        .readTree(service.get("/actuator/metrics/" + name))
        .at("/measurements/0/value")
        .asLong();
  }
}
