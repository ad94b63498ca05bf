package io.sorobanrelay.delivery.telegram;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.mock.ChatPost;
import io.sorobanrelay.mock.MockTelegram;
import io.sorobanrelay.platform.common.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TelegramHtmlTest {
    @Test
    void anyLongMessageSplitsIntoPartsThatTelegramAcceptsAndLosesNoText() {
        Random random = new Random(4096);
        List<String> pieces = List.of(
                "word ",
                "😀",
                "&amp;",
                "\n",
                "<b>bold &lt;</b>",
                "<i>" + "x".repeat(900) + "<code>😀\n</code></i>",
                "<a href=\"https://x.example/" + "h".repeat(200) + "\">tx</a>",
                "😀".repeat(2500));
        for (int round = 0; round < 60; round++) {
            int kinds = 2 + random.nextInt(pieces.size() - 1);
            String html = Stream.generate(() -> pieces.get(random.nextInt(kinds)))
                    .limit(random.nextInt(kinds > 5 ? 60 : 3000))
                    .collect(Collectors.joining("", "<u>.", "</u>"));
            List<ChatPost> posts = new ArrayList<>();
            try (MockTelegram telegram = new MockTelegram(posts::add)) {
                TelegramHtml.split(html)
                        .forEach(part -> telegram.post(Json.MAPPER.valueToTree(ChatMessage.html("1", part))));
            }
            assertThat(posts).allMatch(post -> post.entities() <= 100);
            assertThat(posts.stream()
                            .map(ChatPost::text)
                            .collect(Collectors.joining())
                            .replaceAll("\\s", ""))
                    .isEqualTo(TelegramHtml.visibleText(html).replaceAll("\\s", ""));
        }
    }

    @Test
    void cutsBetweenLinesWhenItCan() {
        assertThat(TelegramHtml.split("a".repeat(3000) + "\n" + "b".repeat(3000)))
                .containsExactly("a".repeat(3000), "b".repeat(3000));
        assertThat(TelegramHtml.split("<b>" + "&amp;".repeat(4096) + "</b>")).hasSize(1);
    }

    @Test
    void plainTextKeepsItsLinks() {
        assertThat(TelegramHtml.plainText("<b>1 &lt; 2</b> · <a href=\"https://x.example/?a&amp;b\">tx</a>"))
                .isEqualTo("1 < 2 · tx https://x.example/?a&b");
    }
}
