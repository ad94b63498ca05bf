package io.sorobanrelay.definition.schema;

import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.chain.Asset;
import io.sorobanrelay.chain.EventXdr;
import io.sorobanrelay.chain.IntType;
import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.ScVal.ScAddress;
import io.sorobanrelay.chain.ScVal.ScBool;
import io.sorobanrelay.chain.ScVal.ScInt;
import io.sorobanrelay.chain.ScVal.ScMap;
import io.sorobanrelay.chain.ScVal.ScText;
import io.sorobanrelay.chain.ScVal.ScVec;
import io.sorobanrelay.chain.ScVal.ScVoid;
import io.sorobanrelay.chain.Selection;
import io.sorobanrelay.chain.Token;
import io.sorobanrelay.chain.XdrException;
import io.sorobanrelay.chain.XdrReader;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A token's transfer, mint, burn or clawback, or a transaction's fee, in any of its forms. Anyone can emit one, so no part is taken for granted.
 *
 * @param amount void when it has none that can be read
 * @param mayBeAnNft whether that is a bare number of another type than SEP-41's i128, as an NFT's own number is
 * @param claimedAsset the last topic, if that is text
 */
public record Movement(
        String name, ScVal from, ScVal to, ScVal amount, boolean mayBeAnNft, ScVal muxedId, String claimedAsset) {
    public static final List<String> DIRECTIONS = List.of("in", "out", "internal");

    /** Null for any other event, and for one that cannot be read. */
    public static @Nullable Movement of(RawEvent event) {
        List<EventXdr.Part> parts = event.xdr().parts();
        String first = parts.get(0).base64();
        if (!Selection.MOVEMENT_TOPICS.contains(first)
                && !(first.equals(Selection.FEE_TOPIC)
                        && event.id() != null
                        && event.id().isOutsideOperations())) {
            return null;
        }
        try {
            List<ScVal> values = new ArrayList<>();
            for (EventXdr.Part part : parts) {
                values.add(part.read(XdrReader.MAX_BYTES));
            }
            ScVal value = values.remove(values.size() - 1);
            return of(new DecodedEvent.Content(values, value));
        } catch (XdrException e) {
            return null;
        }
    }

    static @Nullable Movement of(DecodedEvent.Content content) {
        ScVec topics = new ScVec(content.topics());
        if (!(topics.at(0) instanceof ScText name
                && (Selection.MOVEMENTS.contains(name.value()) || name.value().equals(Selection.FEE)))) {
            return null;
        }
        ScVal first = address(topics.at(1));
        ScVal second = address(topics.at(2));
        // Older tokens put their admin before the holder.
        ScVal holder = second instanceof ScVoid ? first : second;
        ScVal from = switch (name.value()) {
            case "mint" -> ScVoid.VOID;
            case "clawback" -> holder;
            default -> first;
        };
        ScVal to = switch (name.value()) {
            case "mint" -> holder;
            case "transfer" -> second;
            default -> ScVoid.VOID;
        };
        ScVal amount = content.value() instanceof ScMap map ? map.get("amount") : content.value();
        ScVal id = content.value() instanceof ScMap map ? map.get("to_muxed_id") : null;
        return new Movement(
                name.value(),
                from,
                to,
                amount instanceof ScInt number && !number.type().fitsJsonNumber() ? number : ScVoid.VOID,
                content.value() instanceof ScInt bare && bare.type() != IntType.I128,
                requireNonNullElse(id, ScVoid.VOID),
                name.value().equals(Selection.FEE)
                        ? Asset.NATIVE.name()
                        : topics.at(topics.items().size() - 1) instanceof ScText last ? last.value() : "");
    }

    private static ScVal address(ScVal topic) {
        return topic instanceof ScAddress ? topic : ScVoid.VOID;
    }

    static Map<String, EventSchema> schemas(boolean withFees) {
        Map<String, EventSchema> schemas = new LinkedHashMap<>();
        Selection.MOVEMENTS.forEach(name -> schemas.put(name, schema(name)));
        if (withFees) {
            schemas.put(Selection.FEE, schema(Selection.FEE));
        }
        return schemas;
    }

    private static EventSchema schema(String name) {
        FieldType address = FieldType.plain("address").asOptional();
        List<Field> fields = List.of(
                new Field("from", address),
                new Field("to", address),
                new Field(
                        "amount",
                        FieldType.inUnits(FieldType.AMOUNT, Token.NATIVE.decimals(), Token.NATIVE.label())
                                .countedIn("asset")),
                new Field("asset", FieldType.plain(FieldType.ASSET)),
                new Field("verified", FieldType.plain("bool")),
                new Field("direction", FieldType.plain(FieldType.DIRECTION)),
                new Field("to_muxed_id", FieldType.plain("any")));
        String subject = name.equals("transfer") || name.equals("mint") ? "to" : "from";
        return new EventSchema(name, List.of(name), Topics.NONE, fields, Set.of(EventSchema.Shape.MAP), subject);
    }

    /** @param direction null once neither end is watched any more */
    DecodedEvent.Matched in(EventSchema schema, Token token, @Nullable String direction) {
        Map<String, ScVal> fields = new LinkedHashMap<>();
        fields.put("from", from);
        fields.put("to", to);
        // A token that is listed with decimals is no NFT, whatever type it counts in.
        fields.put("amount", mayBeAnNft && token.decimals() == 0 ? ScVoid.VOID : amount);
        fields.put("asset", new ScVal.ScToken(token));
        fields.put("verified", new ScBool(token.isKnown()));
        fields.put("direction", direction == null ? ScVoid.VOID : new ScText(true, direction));
        fields.put("to_muxed_id", muxedId);
        return new DecodedEvent.Matched(schema, fields);
    }
}
