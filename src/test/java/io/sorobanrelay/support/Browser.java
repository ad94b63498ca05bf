package io.sorobanrelay.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.platform.common.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Headless Chromium, driven over WebDriver. It can resolve no host name, so it reaches only loopback. */
public final class Browser implements AutoCloseable {
    public static final String TAB = "\uE004";
    public static final String LEFT = "\uE012";
    public static final String ENTER = "\uE007";

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Process driver;
    private String session;

    public Browser() throws IOException {
        Tools.need("chromedriver");
        int port = World.freePort();
        driver = new ProcessBuilder("chromedriver", "--port=" + port)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        session = "http://127.0.0.1:" + port + "/session";
        List<String> flags = List.of(
                "--headless=new",
                "--no-sandbox",
                "--disable-gpu",
                "--disable-dev-shm-usage",
                "--no-proxy-server",
                "--disable-background-networking",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        JsonNode created = await().atMost(World.PATIENCE)
                .ignoreException(UncheckedIOException.class)
                .until(
                        () -> post(
                                "",
                                Map.of(
                                        "capabilities",
                                        Map.of(
                                                "alwaysMatch",
                                                Map.of(
                                                        "goog:chromeOptions",
                                                        Map.of("args", flags),
                                                        "goog:loggingPrefs",
                                                        Map.of("browser", "ALL"))))),
                        Objects::nonNull);
        session += "/" + created.path("sessionId").asText();
    }

    private JsonNode post(String command, Object body) {
        return call(HttpRequest.newBuilder(URI.create(session + command))
                .POST(HttpRequest.BodyPublishers.ofByteArray(Json.bytes(body))));
    }

    private JsonNode call(HttpRequest.Builder request) {
        try {
            HttpResponse<String> response =
                    http.send(request.timeout(World.PATIENCE).build(), HttpResponse.BodyHandlers.ofString());
            assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
            return World.json(response.body()).path("value");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    private JsonNode devTools(String command, Map<String, ?> parameters) {
        return post("/goog/cdp/execute", Map.of("cmd", command, "params", parameters));
    }

    public void open(String url) {
        post("/url", Map.of("url", url));
    }

    public void back() {
        post("/back", Map.of());
    }

    public void reload() {
        post("/refresh", Map.of());
    }

    public void setOffline(boolean offline) {
        devTools("Network.enable", Map.of());
        devTools(
                "Network.emulateNetworkConditions",
                Map.of("offline", offline, "latency", 0, "downloadThroughput", -1, "uploadThroughput", -1));
    }

    /** Puts text where the focus is, as a paste does. */
    public void paste(String text) {
        devTools("Input.insertText", Map.of("text", text));
    }

    public JsonNode evaluate(String expression) {
        return post("/execute/sync", Map.of("script", "return " + expression, "args", List.of()));
    }

    public String text(String selector) {
        return evaluate("document.querySelector('" + selector + "')?.innerText ?? ''")
                .asText();
    }

    /** Presses keys, wherever the focus is. */
    public void type(String keys) {
        List<Map<String, String>> strokes = keys.chars()
                .mapToObj(Character::toString)
                .flatMap(key -> Stream.of("keyDown", "keyUp").map(type -> Map.of("type", type, "value", key)))
                .toList();
        post("/actions", Map.of("actions", List.of(Map.of("type", "key", "id", "keyboard", "actions", strokes))));
    }

    /** Presses Tab until the focus is on such an element. */
    public void tabTo(String selector) {
        for (int presses = 0;
                !evaluate("document.activeElement.matches('" + selector + "')").asBoolean();
                presses++) {
            assertThat(presses).as("Tab reaches %s", selector).isLessThan(200);
            type(TAB);
        }
    }

    public void emulate(int width, int height, String colours) {
        devTools(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
        devTools(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", colours))));
    }

    public void screenshot(String name) throws IOException {
        Files.write(
                Files.createDirectories(Path.of("target/screenshots")).resolve(name + ".png"),
                Base64.getDecoder()
                        .decode(devTools("Page.captureScreenshot", Map.of())
                                .path("data")
                                .asText()));
    }

    /** Script errors and policy violations so far. A failed request is the page's to handle. */
    public List<String> errors() {
        return post("/se/log", Map.of("type", "browser"))
                .valueStream()
                .filter(entry -> entry.path("level").asText().equals("SEVERE")
                        && !entry.path("source").asText().equals("network"))
                .map(entry -> entry.path("message").asText())
                .toList();
    }

    @Override
    public void close() {
        try {
            call(HttpRequest.newBuilder(URI.create(session)).DELETE());
        } finally {
            driver.destroy();
        }
    }
}
