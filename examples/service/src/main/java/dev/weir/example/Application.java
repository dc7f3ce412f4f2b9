package dev.weir.example;

import dev.weir.Metrics;
import dev.weir.Weir;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.concurrent.TimeUnit;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.scheduling.annotation.EnableScheduling;

/** Opens one engine, which Spring closes at shutdown, and publishes its metrics. */
@SpringBootApplication(proxyBeanMethods = false)
@EnableScheduling
public class Application {
  public static void main(String[] arguments) {
    SpringApplication.run(Application.class, arguments);
  }

  @Bean
  Weir weir() {
    return Weir.builder().memory("256m").open();
  }

  @Bean
  MeterBinder weirMetrics(Weir weir) {
    return registry -> {
      Gauge.builder("weir.memory.used", () -> weir.metrics().memoryUsed())
          .baseUnit("bytes")
          .register(registry);
      Gauge.builder("weir.disk.used", () -> weir.metrics().bytesOnDisk())
          .baseUnit("bytes")
          .register(registry);
      Gauge.builder("weir.queries.queued", () -> weir.metrics().queued()).register(registry);
      Gauge.builder("weir.compression.native", () -> Metrics.nativeCompression() ? 1 : 0)
          .register(registry);
      FunctionCounter.builder("weir.queries.failed", weir, each -> each.metrics().failed())
          .register(registry);
      FunctionTimer.builder(
              "weir.queries",
              weir,
              each -> each.metrics().succeeded(),
              each -> each.metrics().totalTime().toNanos(),
              TimeUnit.NANOSECONDS)
          .register(registry);
    };
  }
}
