package sluice.app.dashboard;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.security.auth.module.UnixSystem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.logging.Level;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.ScriptTimeoutException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import sluice.app.Await;
import sluice.model.text.Text;

/** A headless Chromium with a profile of its own. It is told where its programs are, so Selenium downloads nothing. */
final class Browser implements AutoCloseable {
    private final ChromeDriver driver;

    /** All that it writes goes into {@code folder}. */
    Browser(Path folder) {
        var options = new ChromeOptions()
                .setBinary(program("chromium").orElseThrow().toFile())
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--user-data-dir=" + folder.resolve("profile"));
        if (new UnixSystem().getUid() == 0) options.addArguments("--no-sandbox");
        options.setCapability(ChromeOptions.LOGGING_PREFS, Map.of(LogType.BROWSER, "ALL"));
        options.setScriptTimeout(Await.PATIENCE);
        ChromeDriverService service = new ChromeDriverService.Builder()
                .usingDriverExecutable(program("chromedriver").orElseThrow().toFile())
                .withTimeout(Await.PATIENCE)
                .withEnvironment(Map.of("HOME", folder.toString(), "TMPDIR", folder.toString()))
                .build();
        driver = new ChromeDriver(service, options);
    }

    static void assumeInstalled() {
        assumeTrue(
                program("chromium").isPresent() && program("chromedriver").isPresent(),
                "chromium and chromedriver are needed");
    }

    void open(String url) {
        driver.get(url);
    }

    /** Goes to such an address as {@code jobs?user=ada} on the same site, and waits until its page has loaded. */
    void visit(String route) {
        driver.executeAsyncScript("""
                const [hash, done] = arguments;
                if (location.hash === hash) return done();
                addEventListener('hashchange', () => done(), { once: true });
                location.hash = hash;""", "#/" + route);
        await("document.getElementById('page').ariaBusy === 'false'");
    }

    void reload() {
        driver.navigate().refresh();
    }

    void setWidth(int pixels) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", pixels, "height", 800, "deviceScaleFactor", 1, "mobile", false));
    }

    /** Until a JavaScript expression, which may use {@code arguments}, is true. The page does the waiting, which is cheapest. */
    void await(String condition, Object... arguments) {
        try {
            driver.executeAsyncScript("""
                    const done = arguments[arguments.length - 1];
                    const holds = () => %s;
                    const timer = setInterval(() => holds() && done(clearInterval(timer)), 25);""".formatted(condition), arguments);
        } catch (ScriptTimeoutException never) {
            throw new AssertionError(
                    "never true: " + condition + " of " + List.of(arguments) + "\n" + text("body") + "\n"
                            + complaints(),
                    never);
        }
    }

    void awaitText(String selector, String part) {
        await(
                "[...document.querySelectorAll(arguments[0])].some(each => each.textContent.includes(arguments[1]))",
                selector,
                part);
    }

    /** Until the elements' texts are these, in this order. */
    void awaitTexts(String selector, String... texts) {
        await(
                "[...document.querySelectorAll(arguments[0])].map(each => each.textContent).join('|') === arguments[1]",
                selector,
                String.join("|", texts));
    }

    String evaluate(String expression) {
        return String.valueOf(driver.executeScript("return " + expression));
    }

    WebElement find(String selector) {
        await("document.querySelector(arguments[0])", selector);
        return driver.findElement(By.cssSelector(selector));
    }

    String text(String selector) {
        return find(selector).getText();
    }

    /** The link or button whose text begins so. */
    void click(String label) {
        String path = "//*[self::a or self::button][starts-with(normalize-space(), '" + label + "')]";
        await("document.evaluate(arguments[0], document, null, XPathResult.BOOLEAN_TYPE).booleanValue", path);
        driver.findElement(By.xpath(path)).click();
    }

    /** Text or {@link Keys}, to whatever has the focus. */
    void press(CharSequence... keys) {
        new Actions(driver).sendKeys(keys).perform();
    }

    String focusedText() {
        return evaluate("document.activeElement.textContent");
    }

    /** The console's errors and warnings since the last call: exceptions, failed requests, breaches of the CSP. */
    List<String> complaints() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .filter(entry -> entry.getLevel().intValue() >= Level.WARNING.intValue())
                .map(LogEntry::getMessage)
                .toList();
    }

    @Override
    public void close() {
        driver.quit();
    }

    private static Optional<Path> program(String name) {
        return Text.split(System.getenv("PATH"), ':').stream()
                .map(folder -> Path.of(folder, name))
                .filter(Files::isExecutable)
                .findFirst();
    }
}
