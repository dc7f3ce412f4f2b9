package dev.weir.example;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.example.Enrichment.Enriched;
import dev.weir.example.Enrichment.Event;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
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
import tools.jackson.databind.json.JsonMapper;

/** Runs the jar under load on loopback, for {@code -Dweir.seconds}, and checks every answer. */
class LoadTest {
  private static final Duration TIME = Duration.ofSeconds(Long.getLong("weir.seconds", 10));
  private static final int CLIENTS = 4;
  private static final int SAMPLES = 10;
  private static final int CUSTOMERS = 200_000;

  private final JsonMapper json = new JsonMapper();
  private final HttpClient http =
      HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
  private final Set<Long> editions = ConcurrentHashMap.newKeySet();
  private URI address;

  @Test
  void everyAnswerComesFromOneEditionAndMemoryStaysFlat() throws Exception {
    Process service =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--sun-misc-unsafe-memory-access=allow",
                "-Xmx128m",
                "-jar",
                "target/service.jar",
                "--server.port=0")
            .redirectErrorStream(true)
            .start();
    try (ExecutorService threads = Executors.newCachedThreadPool()) {
      try {
        BufferedReader log = service.inputReader(StandardCharsets.UTF_8);
        address = URI.create("http://127.0.0.1:" + port(log));
        threads.execute(() -> log.lines().forEach(System.out::println));
        load(threads, service.pid());
      } finally {
        service.toHandle().destroy();
      }
    }
  }

  private static String port(BufferedReader log) throws IOException {
    for (String line = log.readLine(); line != null; line = log.readLine()) {
      System.out.println(line);
      if (line.contains("Tomcat started on port")) {
        return line.replaceAll(".*on port (\\d+).*", "$1");
      }
    }
    throw new AssertionError("The service did not start.");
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
      String body =
          send(
              HttpRequest.newBuilder(address.resolve("/enrich"))
                  .header("Content-Type", "application/json")
                  .POST(HttpRequest.BodyPublishers.ofString(json.writeValueAsString(events))));
      List<Enriched> found =
          Stream.of(json.readValue(body, Enriched[].class))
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
    return json.readTree(send(HttpRequest.newBuilder(address.resolve("/actuator/metrics/" + name))))
        .at("/measurements/0/value")
        .asLong();
  }

  private String send(HttpRequest.Builder request) throws Exception {
    HttpResponse<String> response =
        http.send(request.build(), HttpResponse.BodyHandlers.ofString());
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    return response.body();
  }
}
