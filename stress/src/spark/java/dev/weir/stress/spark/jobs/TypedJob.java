package dev.weir.stress.spark.jobs;

import static org.apache.spark.sql.functions.*;

import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.spark.api.java.function.FilterFunction;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.api.java.function.ReduceFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.SparkSession;

/** Lines of a log as beans, and their words. */
public final class TypedJob {
  private TypedJob() {}

  public static List<String> run(Path folder) throws IOException {
    SparkSession spark = SparkSession.builder().master("local[1]").getOrCreate();
    List<String> report = new ArrayList<>();

    Random random = new Random(6);
    List<String> lines = new ArrayList<>();
    for (int line = 0; line < 300; line++) {
      lines.add(
          line % 40 == 0
              ? "# a comment"
              : "/api/v"
                  + random.nextInt(3)
                  + "/item "
                  + (random.nextInt(5) == 0 ? 500 : 200)
                  + " "
                  + random.nextInt(900));
    }
    Files.write(folder.resolve("access.log"), lines);

    Dataset<Request> requests =
        spark
            .read()
            .textFile(folder.resolve("access.log").toString())
            .filter((FilterFunction<String>) line -> !line.startsWith("#"))
            .map((MapFunction<String, Request>) TypedJob::parse, Encoders.bean(Request.class))
            .cache();
    Dataset<Request> failed =
        requests
            .filter((FilterFunction<Request>) request -> request.getStatus() >= 500)
            .orderBy(desc("millis"), col("path"))
            .limit(5);
    for (Request request : failed.collectAsList()) {
      report.add(request.getPath() + " " + request.getMillis());
    }

    Dataset<String> words =
        requests.flatMap(
            (FlatMapFunction<Request, String>)
                request -> Arrays.asList(request.getPath().substring(1).split("/", -1)).iterator(),
            Encoders.STRING());
    report.addAll(words.groupBy("value").count().orderBy("value").toJSON().collectAsList());
    report.add(
        ""
            + requests
                .map((MapFunction<Request, Long>) Request::getMillis, Encoders.LONG())
                .reduce((ReduceFunction<Long>) Long::sum));

    Dataset<Request> slowest =
        requests
            .groupBy("path", "status")
            .agg(max("millis").as("millis"))
            .as(Encoders.bean(Request.class));
    report.addAll(
        slowest
            .union(
                spark
                    .createDataset(List.of(parse("/x 1 2")), Encoders.bean(Request.class))
                    .select("path", "status", "millis")
                    .as(Encoders.bean(Request.class)))
            .orderBy("path", "status")
            .map(
                (MapFunction<Request, String>)
                    request -> request.getPath() + request.getStatus() + ":" + request.getMillis(),
                Encoders.STRING())
            .collectAsList());
    report.add(
        requests
            .select("status")
            .distinct()
            .as(Encoders.LONG())
            .orderBy("status")
            .collectAsList()
            .toString());
    return report;
  }

  private static Request parse(String line) {
    String[] parts = line.split(" ", -1);
    Request request = new Request();
    request.setPath(parts[0]);
    request.setStatus(Integer.parseInt(parts[1]));
    request.setMillis(Long.parseLong(parts[2]));
    return request;
  }

  public static final class Request implements Serializable {
    private String path;
    private int status;
    private long millis;

    public String getPath() {
      return path;
    }

    public void setPath(String path) {
      this.path = path;
    }

    public int getStatus() {
      return status;
    }

    public void setStatus(int status) {
      this.status = status;
    }

    public long getMillis() {
      return millis;
    }

    public void setMillis(long millis) {
      this.millis = millis;
    }
  }
}
