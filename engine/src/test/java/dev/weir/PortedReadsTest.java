package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.errors.ErrorCode;
import dev.weir.function.UDF1;
import dev.weir.types.DataTypes;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Beans and readers, as jobs that were written for Spark use them. */
class PortedReadsTest extends EngineFixture {
  public static final class Address {
    private String city;

    public String getCity() {
      return city;
    }

    public void setCity(String city) {
      this.city = city;
    }

    public int getLetters() {
      return city == null ? 0 : city.length();
    }
  }

  public static final class Person {
    private Address home;

    public Address getHome() {
      return home;
    }

    public void setHome(Address home) {
      this.home = home;
    }

    private List<Address> earlier;

    public List<Address> getEarlier() {
      return earlier;
    }

    public void setEarlier(List<Address> earlier) {
      this.earlier = earlier;
    }

    private int[] scores;

    public int[] getScores() {
      return scores;
    }

    public void setScores(int[] scores) {
      this.scores = scores;
    }

    private Set<String> tags;

    public Set<String> getTags() {
      return tags;
    }

    public void setTags(Set<String> tags) {
      this.tags = tags;
    }
  }

  @Test
  void beansNestAndHoldArraysAndSets() {
    Person full = new Person();
    full.setHome(new Address());
    full.getHome().setCity("Oslo");
    full.setEarlier(Arrays.asList(null, new Address()));
    full.setScores(new int[] {1, 2});
    full.setTags(Set.of("a"));
    List<Person> people = List.of(full, new Person());
    Dataset<Person> copies =
        weir.createDataset(people, Encoders.bean(Person.class))
            .map(person -> person, Encoders.bean(Person.class));
    assertThat(copies.collectAsList()).usingRecursiveComparison().isEqualTo(people);
    assertThat(rows(copies.select("home.city", "home.letters")))
        .containsExactly("[Oslo,4]", "[null,null]");
    assertFails(
        ErrorCode.TYPE_MISMATCH,
        "A null element in column `scores`",
        () ->
            copies
                .withColumn("scores", functions.expr("array(1, NULL)"))
                .as(Encoders.bean(Person.class))
                .collectAsList());
  }

  @Test
  void aGetterWithNoSetterNeedsNoColumn() {
    assertThat(
            weir.sql("SELECT 'Rome' AS city").as(Encoders.bean(Address.class)).first().getLetters())
        .isEqualTo(4);
  }

  @Test
  void aSchemaKeepsTheFolderKeysThatItDoesNotName(@TempDir Path folder) {
    for (String format : List.of("parquet", "csv", "json")) {
      String path = folder.resolve(format).toString();
      weir.sql("SELECT 1 AS id, 2 AS a, 'x' AS b")
          .write()
          .partitionBy("a", "b")
          .format(format)
          .save(path);
      assertThat(rows(weir.read().schema("id INT").format(format).load(path)))
          .containsExactly("[1,2,x]");
      assertThat(rows(weir.read().schema("B STRING, id INT").format(format).load(path)))
          .containsExactly("[x,1,2]");
    }
  }

  @Test
  void stringsAreReadAsJsonOrCsv() {
    Dataset<String> objects =
        weir.createDataset(
            Arrays.asList("{\"a\": 1}", null, "{\"b\": {\"c\": \"é\"}}"), Encoders.STRING());
    assertThat(rows(weir.read().json(objects).select("a", "b.c")))
        .containsExactly("[1,null]", "[null,é]");
    assertThat(rows(weir.read().csv(weir.createDataset(List.of("a,b", "1,x"), Encoders.STRING()))))
        .containsExactly("[1,x]");
  }

  @Test
  void aFunctionMayTakeTheTimesOfJavaSql() {
    weir.udf()
        .register(
            "stamp",
            (java.sql.Timestamp time, java.sql.Date day) -> time.getTime() + " " + day,
            DataTypes.StringType);
    weir.udf()
        .register(
            "named",
            new UDF1<java.sql.Date, String>() {
              @Override
              public String call(java.sql.Date day) {
                return day.toString();
              }
            },
            DataTypes.StringType);
    assertThat(
            rows("SELECT stamp(timestamp_millis(7), DATE '2024-01-31'), named(DATE '2024-02-01')"))
        .containsExactly("[7 2024-01-31,2024-02-01]");
  }

  record Line(int n, int code) {}

  record Order(Line first, List<Line> all, Map<String, Line> byName) {}

  @Test
  void typedFunctionsTakeNestedRecords() {
    Line line = new Line(1, 2);
    Dataset<Order> orders =
        weir.createDataset(
            List.of(new Order(line, List.of(line), Map.of("a", line))), Encoders.bean(Order.class));
    assertThat(
            orders
                .filter(order -> order.first().n() == 1)
                .map(
                    order -> order.all().getFirst().n() + order.byName().get("a").code(),
                    Encoders.INT())
                .collectAsList())
        .containsExactly(3);
  }

  @Test
  void aRowInATypedFunctionShowsTheSessionsTime() {
    weir.conf().set("time.zone", "Asia/Tokyo");
    assertThat(
            weir.sql("SELECT timestamp_seconds(0)")
                .map(row -> row.getText(0), Encoders.STRING())
                .first())
        .isEqualTo("1970-01-01 09:00:00");
  }

  @Test
  void aPatternWithNoEraWritesEarlyYearsWithTheirSign() {
    assertThat(
            rows(
                "SELECT to_csv(struct(DATE '0000-12-31', DATE '-0001-01-02'), map('dateFormat', \"'y'yyyy-MM-dd\"))"))
        .containsExactly("[y0000-12-31,y-0001-01-02]");
  }
}
