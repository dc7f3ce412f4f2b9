package dev.weir.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.weir.DataFrame;
import dev.weir.Row;
import dev.weir.Weir;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.testing.FaultyProxy.Fault;
import dev.weir.testing.FaultyProxy.Request;
import dev.weir.testing.S3Server;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A new bucket and engine for each test, which must leave no upload open. */
final class Bucket implements BeforeEachCallback, AfterEachCallback {
  private static final AtomicInteger COUNT = new AtomicInteger();
  private static S3Server shared;

  S3Server server;
  String name;
  Weir weir;

  @Override
  public void beforeEach(ExtensionContext context) throws Exception {
    if (shared == null) {
      shared = new S3Server();
    }
    server = shared;
    server.conditional = true;
    server.proxy.delay = Duration.ZERO;
    heal();
    name = "bucket-" + COUNT.incrementAndGet();
    server.createBucket(name);
    weir = builder().open();
  }

  @Override
  public void afterEach(ExtensionContext context) {
    weir.close();
    assertThat(server.openUploads(name)).as("open uploads").isZero();
  }

  Weir.Builder builder() {
    Weir.Builder builder = Weir.builder().threads(2);
    server.settings().forEach(builder::config);
    return builder;
  }

  String uri(String key) {
    return "s3://" + name + "/" + key;
  }

  void put(String key, String text) {
    server.put(name, key, text.getBytes(StandardCharsets.UTF_8));
  }

  List<String> keys(String prefix) {
    return server.keys(name, prefix);
  }

  /** Runs SQL in which {@code @} stands for the bucket, and returns its rows as text. */
  String sql(String text) {
    return sql(weir, text);
  }

  String sql(Weir session, String text) {
    return rows(session.sql(text.replace("@", uri(""))));
  }

  static String rows(DataFrame frame) {
    return frame.collectAsList().stream().map(Row::toString).collect(Collectors.joining());
  }

  /** Spoils the first few requests of a kind, and returns how many of that kind there have been. */
  AtomicInteger spoil(int times, Fault fault, Predicate<Request> which) {
    AtomicInteger seen = new AtomicInteger();
    server.proxy.faults =
        request -> which.test(request) && seen.incrementAndGet() <= times ? fault : Fault.NONE;
    return seen;
  }

  void heal() {
    server.proxy.faults = _ -> Fault.NONE;
  }

  static ErrorCode codeOf(ThrowingCallable work) {
    return catchThrowableOfType(WeirException.class, work).code();
  }
}
