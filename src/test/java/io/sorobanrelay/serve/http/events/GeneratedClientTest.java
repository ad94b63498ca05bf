package io.sorobanrelay.serve.http.events;

import static io.sorobanrelay.serve.http.events.Shop.ALICE;
import static io.sorobanrelay.serve.http.events.Shop.BOB;
import static io.sorobanrelay.serve.http.events.Shop.closed;
import static io.sorobanrelay.serve.http.events.Shop.placed;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.serve.http.OpenApi;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GeneratedClientTest {
    private static final String PROGRAM = """
            import type {components, operations, paths} from "./relay";

            type Orders = paths["/tables/shop/orders"]["get"];
            type Page = Orders["responses"][200]["content"]["application/json"];

            export const query: Orders["parameters"]["query"] = {"amount.atLeast": "100", order: "-amount", limit: 5};
            export type Events = operations["listEvents"]["responses"][200];

            export function total(page: Page): bigint {
              return page.rows.reduce((sum, row) => sum + BigInt(row.amount ?? 0) + BigInt(row.id.toFixed()), 0n);
            }

            export function owner(event: components["schemas"]["shop.Event"]): string {
              return event.name === "placed" ? event.fields.owner : event.fields.id.toFixed();
            }

            // @ts-expect-error There is no such column.
            export const size = (page: Page) => page.rows[0].size;
            // @ts-expect-error A wide integer is text.
            export const amount = (event: components["schemas"]["shop.placed.Event"]): number => event.fields.amount;
            """;

    @TempDir
    Path dir;

    @Test
    void theDocumentDescribesEachTableAndEventAndEveryOperationHasAnId() {
        try (Rig rig = Shop.rig(dir, Dialect.SQLITE)) {
            rig.emit(placed(1, ALICE, 100), placed(2, BOB, 1), closed(2));
            rig.start().settle();
            OpenApi api = new OpenApi(rig);
            assertThat(api.check("/tables/shop/orders", "/tables/shop/orders", 200)
                            .get("rows"))
                    .hasSize(1);
            assertThat(rig.events(""))
                    .hasSize(3)
                    .allSatisfy(
                            event -> api.checkSchema("shop." + event.get("name").asText() + ".Event", event));
            assertThat(rig.getJson("/docs/json")
                            .get("paths")
                            .valueStream()
                            .flatMap(JsonNode::valueStream)
                            .filter(JsonNode::isObject))
                    .map(operation -> operation.path("operationId").textValue())
                    .doesNotContainNull()
                    .doesNotHaveDuplicates();
        }
    }

    @Tag("long")
    @Test
    void aProgramCompilesAgainstTheGeneratedTypes() throws IOException {
        try (Rig rig = Shop.rig(dir, Dialect.SQLITE).start()) {
            Path document = Files.writeString(
                    dir.resolve("relay.json"), rig.get("/docs/json").body());
            Tools.Result generated = Tools.run(
                    "",
                    "openapi-typescript",
                    document.toString(),
                    "-o",
                    dir.resolve("relay.d.ts").toString());
            assertThat(generated.exitCode()).as(generated.output()).isZero();
            Path program = Files.writeString(dir.resolve("program.ts"), PROGRAM);
            assertThat(Tools.run(
                            "",
                            "tsc",
                            "--strict",
                            "--noEmit",
                            "--target",
                            "es2022",
                            "--module",
                            "preserve",
                            program.toString()))
                    .isEqualTo(new Tools.Result(0, ""));
        }
    }
}
