package dev.weir.example;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import tools.jackson.databind.json.JsonMapper;

/** The service's jar, in a process of its own on loopback. */
final class RunningService implements AutoCloseable {
  static final JsonMapper JSON = new JsonMapper();

  final Process process;
  private final HttpClient http =
      HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
  private final URI address;

  RunningService(Path snapshot) throws IOException {
    process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--sun-misc-unsafe-memory-access=allow",
                "-Xmx128m",
                "-jar",
                "target/service.jar",
                "--server.port=0",
                "--accounts.snapshot=" + snapshot)
            .redirectErrorStream(true)
            .start();
    BufferedReader log = process.inputReader(StandardCharsets.UTF_8);
    address = URI.create("http://127.0.0.1:" + port(log));
    Thread.ofPlatform().daemon().start(() -> log.lines().forEach(System.out::println));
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

  HttpResponse<String> ask(String path) throws IOException, InterruptedException {
    return http.send(
        HttpRequest.newBuilder(address.resolve(path)).build(),
        HttpResponse.BodyHandlers.ofString());
  }

  String get(String path) throws IOException, InterruptedException {
    return body(ask(path));
  }

  String post(String path, Object body) throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(address.resolve(path))
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofString(JSON.writeValueAsString(body)))
            .build();
    return body(http.send(request, HttpResponse.BodyHandlers.ofString()));
  }

  private static String body(HttpResponse<String> response) {
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    return response.body();
  }

  /** Asks it to shut down, and waits until it has. */
  @Override
  public void close() {
    http.close();
    process.toHandle().destroy();
    process.onExit().join();
  }
}
