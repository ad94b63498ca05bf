package io.sorobanrelay.mock;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.StringReader;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/**
 * A message that the mock Telegram accepted. Its markup is read by the JDK's XML parser, so that the mock shares no
 * mistake with the code that wrote it.
 *
 * @param text what a reader sees
 * @param entities how many pieces of formatting it has
 */
public record ChatPost(String chat, String text, int entities, JsonNode request) {
    private static final String TAGS =
            "b|strong|i|em|u|ins|s|strike|del|a|code|pre|blockquote|tg-spoiler|tg-emoji|tg-time|span";

    /** @throws IllegalArgumentException with Telegram's description, when Telegram would refuse it */
    static ChatPost accept(JsonNode request) {
        String chat = request.path("chat_id").asText("");
        String raw = request.path("text").asText("");
        require(!chat.isEmpty(), "chat_id is empty");
        require(raw.getBytes(UTF_8).length <= 32_768, "text is too long");
        ChatPost post = isHtml(request) ? html(chat, raw, request) : new ChatPost(chat, raw, 0, request);
        require(!post.text.isBlank(), "message text is empty");
        require(post.text.codePointCount(0, post.text.length()) <= 4096, "message is too long");
        for (JsonNode url : request.path("reply_markup").findValues("url")) {
            require(
                    url.asText().matches("https?://[^/:]+\\.[^/]+(/.*)?"),
                    "inline keyboard button URL '" + url.asText() + "' is invalid: Wrong HTTP URL");
        }
        return post;
    }

    static boolean isHtml(JsonNode request) {
        return request.path("parse_mode").asText().equals("HTML");
    }

    static Element parse(String html) {
        try {
            var parser = DocumentBuilderFactory.newDefaultInstance().newDocumentBuilder();
            parser.setErrorHandler(new DefaultHandler());
            return parser.parse(new InputSource(new StringReader("<m>" + html + "</m>")))
                    .getDocumentElement();
        } catch (SAXException | IOException | ParserConfigurationException e) {
            throw new IllegalArgumentException("can't parse entities: " + e.getMessage());
        }
    }

    private static ChatPost html(String chat, String html, JsonNode request) {
        Element root = parse(html);
        NodeList elements = root.getElementsByTagName("*");
        int entityBytes = 0;
        for (int i = 0; i < elements.getLength(); i++) {
            Element element = (Element) elements.item(i);
            require(
                    element.getTagName().matches(TAGS),
                    "can't parse entities: Unsupported start tag \"" + element.getTagName() + "\"");
            entityBytes += 16 + element.getAttribute("href").length();
        }
        require(entityBytes <= 9500, "ENTITIES_TOO_LONG");
        return new ChatPost(chat, root.getTextContent(), elements.getLength(), request);
    }

    private static void require(boolean condition, String description) {
        if (!condition) {
            throw new IllegalArgumentException(description);
        }
    }
}
