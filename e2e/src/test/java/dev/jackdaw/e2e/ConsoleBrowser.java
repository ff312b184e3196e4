package dev.jackdaw.e2e;

import static dev.jackdaw.e2e.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.sandbox.Chromium;
import dev.jackdaw.sandbox.Ports;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** One tab of headless Chromium. The page redraws itself, so it is read by selector each time. */
final class ConsoleBrowser implements AutoCloseable {
  private final ChromeDriver driver;

  ConsoleBrowser(Chromium chromium) {
    var options =
        new ChromeOptions().setBinary(chromium.program().toFile()).addArguments(Chromium.flags());
    options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, "SEVERE"));
    driver =
        new ChromeDriver(
            new ChromeDriverService.Builder()
                .usingDriverExecutable(chromium.driver().toFile())
                .usingPort(Ports.reserve()) // Selenium's own choice may be another test's.
                .withTimeout(Duration.ofMinutes(2))
                .build(),
            options);
    driver.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", 1440, "height", 820, "deviceScaleFactor", 1, "mobile", false));
  }

  void open(String link) {
    driver.get(link);
  }

  String link() {
    return driver.getCurrentUrl();
  }

  /** The text of each element that matches, on one line each. */
  List<String> texts(String selector) {
    String script = "return [...document.querySelectorAll(arguments[0])].map(one => one.innerText)";
    return ((List<?>) driver.executeScript(script, selector))
        .stream().map(text -> text.toString().replaceAll("\\s+", " ").strip()).toList();
  }

  void await(String selector, String... parts) {
    eventually(() -> assertThat(String.join("\n", texts(selector))).as(selector).contains(parts));
  }

  /** Clicks the first element that matches and has the text, once there is one. */
  void click(String selector, String text) {
    eventually(
        () -> {
          try {
            var found =
                driver.findElements(By.cssSelector(selector)).stream()
                    .filter(element -> element.getText().contains(text))
                    .findFirst();
            assertThat(found).as("%s with %s", selector, text).isPresent();
            found.get().click();
          } catch (WebDriverException redrawn) {
            throw new AssertionError(redrawn);
          }
        });
  }

  void press(CharSequence... keys) {
    new Actions(driver).sendKeys(keys).perform();
  }

  /** Errors in scripts, and whatever the content security policy has refused. */
  List<String> errors() {
    return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
        .filter(entry -> entry.getLevel().equals(Level.SEVERE))
        .map(LogEntry::getMessage)
        .filter(message -> !message.contains("Failed to load resource"))
        .toList();
  }

  /** With {@code -Djackdaw.screenshots=FOLDER}, saves the page in both themes. */
  void screenshot(String name) {
    String folder = System.getProperty("jackdaw.screenshots");
    for (String theme : folder == null ? List.<String>of() : List.of("dark", "light")) {
      driver.executeCdpCommand(
          "Emulation.setEmulatedMedia",
          Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", theme))));
      try {
        Files.write(
            Path.of(folder, name + "-" + theme + ".png"), driver.getScreenshotAs(OutputType.BYTES));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  @Override
  public void close() {
    driver.quit();
  }
}
