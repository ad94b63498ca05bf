package io.sorobanrelay.plugin.tricklepay.api;

import io.sorobanrelay.chain.StrKeys;
import io.sorobanrelay.plugin.tricklepay.mirror.StreamStatus;
import io.sorobanrelay.serve.http.HttpError;
import io.sorobanrelay.serve.http.Request;
import io.sorobanrelay.serve.http.events.Cursors;
import java.math.BigInteger;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A request for streams, on its way through the routes. */
public final class StreamQuery {
    private static final int DEFAULT_LIMIT = 50;
    private static final int MAX_LIMIT = 100;
    private static final int MAX_OFFSET = 10_000;
    private static final int MAX_IDS = 100;
    private static final Pattern DIGITS = Pattern.compile("\\d{1,64}");
    private static final Pattern DECIMAL = Pattern.compile("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d+)?");
    private static final Pattern RADIX = Pattern.compile("(?i)0(x[0-9a-f]+|o[0-7]+|b[01]+)");

    final StreamFilter filter;
    final Set<StreamStatus> statuses = EnumSet.allOf(StreamStatus.class);
    int limit = DEFAULT_LIMIT;
    int offset;
    boolean includeTotal;

    @Nullable
    BigInteger cursor;

    /** The second that the whole answer is as of. */
    long now;

    long version;

    @Nullable
    StreamTotals totals;

    StreamQuery(StreamFilter filter, long now) {
        this.filter = filter;
        this.now = now;
    }

    static StreamQuery parse(Request request, long now) {
        String ids = request.text("ids");
        StreamFilter filter = new StreamFilter(
                address(request, "sender"),
                address(request, "recipient"),
                address(request, "token"),
                ids == null ? null : ids(ids),
                amount(request, "minAmount"),
                amount(request, "maxAmount"));
        StreamQuery query = new StreamQuery(filter, now);
        double limit = javaScriptNumber(request.text("limit"));
        query.limit = limit > 0 ? (int) Math.min(limit, MAX_LIMIT) : DEFAULT_LIMIT;
        query.includeTotal = "true".equals(request.oneOf("includeTotal", "true", "false"));
        String cancelled = request.oneOf("cancelled", "true", "false");
        String status = request.oneOf("status", "pending", "streaming", "completed", "cancelled");
        query.statuses.removeIf(
                candidate -> (status != null && !candidate.label().equals(status))
                        || (cancelled != null && cancelled.equals("true") != (candidate == StreamStatus.CANCELLED)));
        String cursor = request.text("cursor");
        String offset = request.text("offset");
        if (cursor != null) {
            query.cursor = unsigned(Cursors.read(cursor).path("streamId").asText(), Long.SIZE, "invalid cursor");
        } else {
            query.offset = (int) Math.max(0, javaScriptNumber(offset));
        }
        if (query.offset > MAX_OFFSET) {
            throw HttpError.invalid(
                    "offset must not exceed " + MAX_OFFSET + ". Page with cursor, or narrow the filter.");
        }
        return query;
    }

    void take(StreamTotals counted) {
        totals = counted;
        now = Math.max(now, counted.asOf());
    }

    /** Without totals to bound it, the search for a rare status would read the whole table. */
    public boolean needsTotals() {
        return includeTotal || (filter.isBroad() && statuses.size() < StreamStatus.values().length);
    }

    static BigInteger streamId(String text) {
        return unsigned(text, Long.SIZE, "invalid stream id");
    }

    /** The second that one stream's amounts are asked for. */
    static BigInteger at(Request request, long now) {
        String text = request.text("at");
        return text == null
                ? BigInteger.valueOf(now)
                : unsigned(text, Long.SIZE, "at must be a time in whole Unix seconds");
    }

    static String address(String text, String complaint) {
        String address = text.toUpperCase(Locale.ROOT);
        if (!StrKeys.isAccountOrContract(address)) {
            throw HttpError.invalid(complaint);
        }
        return address;
    }

    private static @Nullable String address(Request request, String name) {
        String text = request.text(name);
        return text == null ? null : address(text, "invalid " + name + " address");
    }

    private static List<BigInteger> ids(String text) {
        String complaint = "ids must be 1 to " + MAX_IDS + " stream ids, separated by commas";
        List<BigInteger> ids = Stream.of(text.split(",", -1))
                .map(id -> unsigned(id.strip(), Long.SIZE, complaint))
                .toList();
        if (ids.size() > MAX_IDS) {
            throw HttpError.invalid(complaint);
        }
        return ids;
    }

    private static @Nullable BigInteger amount(Request request, String name) {
        String text = request.text(name);
        return text == null ? null : unsigned(text, 127, name + " must be a whole number from 0 to 2^127-1");
    }

    private static BigInteger unsigned(String text, int bits, String complaint) {
        if (!DIGITS.matcher(text).matches() || new BigInteger(text).bitLength() > bits) {
            throw HttpError.invalid(complaint);
        }
        return new BigInteger(text);
    }

    /** As JavaScript's {@code Number()} reads it, which TricklePay's clients may rely on; 0 when it is not finite. */
    private static double javaScriptNumber(@Nullable String text) {
        double value = 0;
        if (text != null && DECIMAL.matcher(text).matches()) {
            value = Double.parseDouble(text);
        } else if (text != null && RADIX.matcher(text).matches()) {
            int radix = switch (Character.toLowerCase(text.charAt(1))) {
                case 'x' -> 16;
                case 'o' -> 8;
                default -> 2;
            };
            value = new BigInteger(text.substring(2), radix).doubleValue();
        }
        return Double.isFinite(value) ? value : 0;
    }
}
