package dev.weir.spark;

import java.io.IOException;
import java.util.List;
import org.apache.spark.network.TransportContext;
import org.apache.spark.network.server.TransportServer;
import org.apache.spark.network.shuffle.ExternalBlockHandler;
import org.apache.spark.network.util.MapConfigProvider;
import org.apache.spark.network.util.TransportConf;

/** Spark's external shuffle service. Spark's own launcher can only have it listen everywhere. */
public final class LoopbackShuffleService {
  private LoopbackShuffleService() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    TransportConf settings = new TransportConf("shuffle", MapConfigProvider.EMPTY);
    try (TransportContext context =
            new TransportContext(settings, new ExternalBlockHandler(settings, null), true);
        TransportServer server = context.createServer("127.0.0.1", 0, List.of())) {
      System.out.println("Serving shuffle blocks on " + server.getPort());
      Thread.currentThread().join();
    }
  }
}
