package io.sorobanrelay.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.support.Browser;
import io.sorobanrelay.support.Rig;
import java.io.IOException;
import java.util.List;

/** Someone at the dashboard, in a real browser. Screenshots are left in target/screenshots. */
record Visitor(Rig rig, Browser browser) implements AutoCloseable {
    /** The numbers that take more than one line, or more room than they have. */
    private static final String BROKEN_NUMBERS = """
            [...document.querySelectorAll('.number')].filter(n => n.offsetHeight > 1.9 * parseFloat(getComputedStyle(n).fontSize)
                || n.scrollWidth > n.clientWidth + 1).map(n => n.textContent).join()""";

    private static final String STRAY_LABELS = """
        [...document.querySelectorAll('.ends > :last-child')]
            .filter(end => end.parentNode.getBoundingClientRect().right - end.getBoundingClientRect().right > 1).map(end => end.textContent).join()""";

    Visitor(Rig rig) throws IOException {
        this(rig, new Browser());
        browser.emulate(1200, 900, "light");
    }

    /** @param page what follows /ui */
    void opens(String page) {
        browser.open(rig.url() + "/ui" + page);
    }

    void sees(String selector, String... words) {
        rig.until(() -> assertThat(browser.text(selector)).contains(words));
    }

    void seesRows(String selector, int count) {
        rig.until(() -> assertThat(value("document.querySelectorAll('" + selector + " tbody tr').length"))
                .isEqualTo("" + count));
    }

    String value(String expression) {
        return browser.evaluate(expression).asText();
    }

    /** Waits for it, and gives it the focus without scrolling. */
    void focuses(String selector) {
        String node = "document.querySelector('" + selector + "')";
        rig.until(() -> assertThat(value("Boolean(" + node + "?.checkVisibility())"))
                .as(selector)
                .isEqualTo("true"));
        value(node + ".focus({preventScroll: true})");
    }

    void presses(String selector) {
        focuses(selector);
        browser.type(Browser.ENTER);
    }

    void enters(String selector, String text) {
        focuses(selector);
        value("document.activeElement.value = ''");
        browser.paste(text);
        browser.type(Browser.ENTER);
    }

    void chooses(String selector, String option) {
        focuses(selector);
        value("Object.assign(document.activeElement, {value: '" + option
                + "'}).dispatchEvent(new Event('change', {bubbles: true}))");
    }

    void searches(String text) {
        enters("#search input", text);
    }

    /** What the link gives. */
    String downloads(String selector) {
        return rig.get(value("document.querySelector('" + selector + "').getAttribute('href')"))
                .body();
    }

    /** What a link gives that makes its file in the page. */
    String saves(String selector) {
        value(
                "URL.createObjectURL = blob => (window.saved = blob, '#'), addEventListener('click', event => event.preventDefault(), {once: true})");
        presses(selector);
        return value("saved.text()");
    }

    /** At each width and in each theme, nothing sticks out, no number is broken, and a chart's last label stays on the right. */
    void looksRight(String name) throws IOException {
        for (int width : List.of(360, 768, 1200)) {
            for (String theme : List.of("dark", "light")) {
                browser.emulate(width, width == 1200 ? 900 : 1100, theme);
                assertThat(value("document.documentElement.scrollWidth <= innerWidth"))
                        .as("%s fits in %s", name, width)
                        .isEqualTo("true");
                assertThat(value(BROKEN_NUMBERS.strip()))
                        .as("%s at %s", name, width)
                        .isEmpty();
                assertThat(value(STRAY_LABELS.strip()))
                        .as("%s at %s", name, width)
                        .isEmpty();
                assertThat(value("getComputedStyle(document.body).backgroundColor"))
                        .isEqualTo(theme.equals("dark") ? "rgb(16, 19, 26)" : "rgb(245, 246, 248)");
                value("scrollTo(0, 0)");
                browser.screenshot(name + "-" + width + "-" + theme);
            }
        }
    }

    @Override
    public void close() {
        try (browser) {
            assertThat(browser.errors()).isEmpty();
        }
    }
}
