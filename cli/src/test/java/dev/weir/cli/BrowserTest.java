package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weir.RowIterator;
import dev.weir.Weir;
import dev.weir.profile.Profile;
import dev.weir.profile.html.Report;
import dev.weir.testing.Jvm;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Opens reports in the headless Chromium that {@code -Dweir.chromium} names, and asks what it made
 * of them.
 */
class BrowserTest {
  private static final String NASTY = "</script><b>";

  /** The report has no script of its own, so this page looks into it through a frame. */
  @SuppressWarnings("InlineFormatString") // It is a page, and would bury the method that fills it.
  private static final String INSPECTOR =
      """
      <!DOCTYPE html><meta charset="utf-8"><pre id="facts"></pre>
      <iframe width="%d" height="900" srcdoc="%s"></iframe>
      <script>
        onload = () => {
          const view = frames[0], page = view.document;
          const all = selector => [...page.querySelectorAll(selector)];
          const box = element => element.getBoundingClientRect();
          const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
          const clashes = list => list.filter(a => list.some(b => a !== b && meet(box(a), box(b)))).length;
          const facts = {
            markup: all('b, script, img, link').length,
            loaded: view.performance.getEntriesByType('resource').length,
            background: view.getComputedStyle(page.body).backgroundColor,
            sections: all('h2').map(heading => heading.textContent),
            finding: all('.finding')[0].textContent.replaceAll('<', '[').replaceAll('>', ']'),
            brokenLinks: all('a').filter(link => !page.getElementById(link.getAttribute('href').slice(1))).length,
            operators: all('.node').length,
            clashes: clashes(all('.box')) + all('.node').filter(node => clashes([...node.querySelectorAll('text')])).length,
            tasks: all('.task').reduce((sum, block) => sum + +block.textContent.match(/: (\\S+) task/)[1].replace(',', ''), 0),
            shapes: all('rect').length < 3000 ? 'few' : 'many',
            sideways: page.documentElement.scrollWidth > page.documentElement.clientWidth
          };
          document.getElementById('facts').textContent = Object.entries(facts).map(fact => fact.join('=') + ';').join('');
        };
      </script>
      """;

  @TempDir Path folder;

  @BeforeEach
  void needChromium() {
    assumeTrue(System.getProperty("weir.chromium") != null, "Needs -Dweir.chromium");
  }

  @Test
  void aSkewedJoinOnAKeyThatLooksLikeMarkup() throws Exception {
    String sql =
        "select /*+ shuffle_hash(r) */ count(*) from (select if(id % 4 > 0, '@', string(id)) `@` from range(200000)) l join (select string(id) k from range(200000)) r on `@` = k";
    assertThat(inspect(sql.replace("@", NASTY), false, 1240))
        .contains(
            "background=rgb(245, 246, 248);",
            "sections=Findings,Plan,Tasks and memory,Partitions,Details;",
            "is skewed on [/script][b]",
            "The key '[/script][b]' has");
  }

  @Test
  void aPlanOfManyJoinsInTheDarkOnAPhone() throws Exception {
    String joins =
        IntStream.range(1, 7)
            .mapToObj(n ->
                " left join (select id, count(*) n from range(%d00) group by id) t%1$d using (id)"
                    .formatted(n))
            .collect(Collectors.joining());
    assertThat(inspect("select * from range(900)" + joins, true, 420))
        .contains("background=rgb(17, 21, 28);", "Nothing stands out");
  }

  @Test
  void tenThousandTasks() throws Exception {
    assertThat(
            inspect(
                "set adaptive = false; select /*+ repartition(10000) */ id from range(100000)",
                false,
                1240))
        .containsPattern("tasks=10\\d{3};");
  }

  /** Checks what must hold of every page, and returns all the facts. */
  private String inspect(String sql, boolean dark, int width) throws Exception {
    Profile profile;
    try (Weir weir = Weir.builder().memory("128m").config("profile.values", true).open();
        RowIterator rows = weir.sql(sql).toLocalIterator()) {
      profile = rows.report().profile();
    }
    String framed = Report.of(profile).replace("&", "&amp;").replace("\"", "&quot;");
    Path page = Files.writeString(folder.resolve("page.html"), INSPECTOR.formatted(width, framed));
    List<String> command =
        new ArrayList<>(
            List.of(
                System.getProperty("weir.chromium"),
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--host-resolver-rules=MAP * ~NOTFOUND",
                "--user-data-dir=" + folder.resolve("browser"),
                "--blink-settings=preferredColorScheme=" + (dark ? 0 : 1),
                "--dump-dom",
                page.toUri().toString()));
    if (System.getProperty("user.name").equals("root")) {
      // Chromium does not start as root otherwise.
      command.add(1, "--no-sandbox");
    }
    Matcher facts =
        Pattern.compile("<pre id=\"facts\">(.*?)</pre>")
            .matcher(Jvm.output(new ProcessBuilder(command)));
    assertThat(facts.find()).isTrue();
    assertThat(facts.group(1))
        .contains(
            "markup=0;",
            "loaded=0;",
            "brokenLinks=0;",
            "clashes=0;",
            "shapes=few;",
            "sideways=false;",
            "operators=" + profile.operators().size() + ";",
            "tasks=" + profile.taskCount() + ";");
    return facts.group(1);
  }
}
