package io.sorobanrelay.plugin.tricklepay.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.plugin.tricklepay.mirror.MirrorRow;
import io.sorobanrelay.plugin.tricklepay.mirror.StreamState;
import io.sorobanrelay.plugin.tricklepay.mirror.StreamTable.Listed;
import java.math.BigInteger;
import java.util.List;

/** Streams as the API gives them. They hold only digits and addresses, which need no escaping, so the text is written directly. */
final class StreamJson {
    private static final int USUAL_CHARS = 520;

    private StreamJson() {}

    static String list(List<Listed> rows, BigInteger now) {
        StringBuilder json = new StringBuilder(rows.size() * USUAL_CHARS).append('[');
        rows.forEach(row -> append(json.append(json.length() > 1 ? "," : ""), row, now));
        return json.append(']').toString();
    }

    static JsonNode one(MirrorRow row, BigInteger now) {
        return Json.parseOrMissing(
                        list(List.of(new Listed(row.id(), row.state())), now).getBytes(UTF_8))
                .get(0);
    }

    private static void append(StringBuilder json, Listed row, BigInteger now) {
        StreamState stream = row.state();
        BigInteger vested = stream.vested(now);
        digits(json.append("{\"id\":\""), row.id());
        json.append("\",\"sender\":\"").append(stream.sender());
        json.append("\",\"recipient\":\"").append(stream.recipient());
        json.append("\",\"token\":\"").append(stream.token());
        digits(json.append("\",\"totalAmount\":\""), stream.total());
        digits(json.append("\",\"withdrawn\":\""), stream.withdrawn());
        digits(json.append("\",\"vested\":\""), vested);
        digits(json.append("\",\"withdrawable\":\""), stream.withdrawable(vested));
        digits(json.append("\",\"locked\":\""), stream.total().subtract(vested));
        json.append("\",\"progress\":").append(stream.progress(vested));
        digits(json.append(",\"startTime\":\""), stream.start());
        digits(json.append("\",\"endTime\":\""), stream.end());
        digits(json.append("\",\"cliffTime\":\""), stream.cliff());
        json.append("\",\"cancelled\":").append(stream.cancelled());
        json.append(",\"status\":\"").append(stream.status(now).label()).append("\"}");
    }

    private static void digits(StringBuilder json, BigInteger number) {
        if (number.bitLength() < Long.SIZE) {
            json.append(number.longValue());
        } else {
            json.append(number);
        }
    }
}
