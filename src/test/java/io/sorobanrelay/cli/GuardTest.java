package io.sorobanrelay.cli;

import static io.sorobanrelay.chain.observed.Observed.Durability.PERSISTENT;
import static io.sorobanrelay.chain.observed.Observed.Durability.TEMPORARY;
import static io.sorobanrelay.support.Calls.key;
import static io.sorobanrelay.support.Calls.run;
import static io.sorobanrelay.support.Specs.ADDRESS;
import static io.sorobanrelay.support.Specs.I128;
import static io.sorobanrelay.support.Specs.SYMBOL;
import static io.sorobanrelay.support.Specs.U32;
import static io.sorobanrelay.support.Specs.function;
import static io.sorobanrelay.support.Specs.part;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.chain.Network;
import io.sorobanrelay.chain.observed.Observed;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.MockWasm;
import io.sorobanrelay.mock.TokenScenario;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.mock.state.MockCall;
import io.sorobanrelay.platform.config.YamlNode;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.Calls;
import io.sorobanrelay.support.Captures;
import io.sorobanrelay.support.DefinitionSchema;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.Specs;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.stellar.sdk.scval.Scv;
import org.stellar.sdk.xdr.SCVal;

/** What {@code relay add} drafts of storage and calls, and its guard. */
class GuardTest {
    private static final String ID = Vals.contract("guarded");
    private static final SCVal ALICE = Vals.address(Vals.account("alice"));
    private static final String MALLORY = Vals.account("mallory");

    @TempDir
    Path dir;

    private Rig rig() {
        Rig rig = new Rig(dir, Dialect.SQLITE);
        rig.withoutMimir();
        return rig;
    }

    private Path file(String name) {
        return dir.resolve("data/contracts/" + name + ".yaml");
    }

    private String add(Rig rig, String id, String name, String... flags) throws IOException {
        Cli added = Cli.run(
                        rig,
                        Stream.concat(Stream.of("add", id, "--name", name), Stream.of(flags))
                                .toArray(String[]::new))
                .succeeded();
        String text = Files.readString(file(name));
        System.out.println(text + added.out() + added.err());
        assertThat(added.err()).doesNotContain("does not fit", "malformed");
        assertThat(DefinitionSchema.errors(text)).as(text).isEmpty();
        return text;
    }

    private static List<String> heard(String file, String alert) {
        return YamlNode.parse("guard", file).get("alerts").find(alert).stream()
                .flatMap(one -> one.get("events").items().stream())
                .map(name -> name.text().replaceFirst("\\w+\\.", ""))
                .toList();
    }

    @Test
    void everyCapturedSpecGivesAGuardOfItsPrivilegedFunctions() throws IOException {
        Map<String, String> files = new HashMap<>();
        try (Rig rig = rig()) {
            for (JsonNode capture : Stream.concat(Captures.specs().stream(), Captures.moreSpecs().stream())
                    .toList()) {
                String name = capture.path("name").asText();
                rig.chain
                        .storage()
                        .deploy(
                                Vals.contract(name),
                                MockWasm.withSpec(Base64.getDecoder()
                                        .decode(capture.path("spec").asText())),
                                Map.of());
                files.put(name, add(rig, Vals.contract(name), name, "--guard"));
                Files.delete(file(name));
            }
        }
        assertThat(files)
                .hasSize(14)
                .allSatisfy((name, file) ->
                        assertThat(file).contains("upgraded: {events: executable_update}", "archival: {expires: 14d}"));
        assertThat(heard(files.get("blend-pool"), "privileged"))
                .containsExactly(
                        "propose_admin",
                        "accept_admin",
                        "update_pool",
                        "queue_set_reserve",
                        "cancel_set_reserve",
                        "set_reserve",
                        "update_status",
                        "set_status",
                        "set_emissions_config");
        assertThat(heard(files.get("blend-pool"), "control")).containsExactly("admin", "prop_admin");
        assertThat(heard(files.get("reflector"), "privileged"))
                .containsExactly("config", "add_assets", "set_period", "update_contract");
        assertThat(heard(files.get("openzeppelin-access-control"), "privileged"))
                .containsExactly(
                        "upgrade",
                        "grant_role",
                        "revoke_role",
                        "renounce_role",
                        "accept_admin_transfer",
                        "transfer_admin_role",
                        "set_role_admin",
                        "renounce_admin");
        assertThat(heard(files.get("aquarius-pool"), "privileged"))
                .contains("kill_swap", "commit_upgrade", "gauge_add")
                .doesNotContain("swap", "deposit", "claim");
        assertThat(heard(files.get("comet"), "control")).contains("controller", "freeze");
        assertThat(heard(files.get("soroswap-router"), "privileged")).containsExactly("initialize");
    }

    /** The keys, their durabilities and the functions are those of the packages `access` and `contract-utils` in OpenZeppelin/stellar-contracts. */
    @Test
    void aGuardOfOpenZeppelinsOwnablePausableAndAccessControlTellsOfEachChange() throws IOException {
        try (Rig rig = rig()) {
            rig.chain
                    .storage()
                    .deploy(
                            ID,
                            MockWasm.withSpec(Specs.xdr(
                                    function(
                                                    "transfer_ownership",
                                                    part("new_owner", ADDRESS),
                                                    part("live_until_ledger", U32)),
                                            function("pause", part("caller", ADDRESS)),
                                    function(
                                                    "grant_role",
                                                    part("account", ADDRESS),
                                                    part("role", SYMBOL),
                                                    part("caller", ADDRESS)),
                                            MockWasm.functions(
                                                    "accept_ownership",
                                                    "get_owner",
                                                    "paused",
                                                    "increment",
                                                    "transfer_admin_role"))),
                            Map.of());
            run(
                    rig,
                    MockCall.of(ID, "__constructor")
                            .writing(Observed.Durability.INSTANCE, key("Owner"), ALICE)
                            .writing(Observed.Durability.INSTANCE, key("Admin"), ALICE)
                            .writing(Observed.Durability.INSTANCE, key("Counter"), Vals.u32(0)));
            rig.chain.close(World.START + 100, List.of());
            Files.writeString(file("oz"), add(rig, ID, "oz", "--guard").replace("# destinations", "destinations"));
            rig.start().until(() -> assertThat(rig.table("oz/owner")).hasSize(2));
            SCVal mallory = Vals.address(MALLORY);
            run(
                    rig,
                    MockCall.of(ID, "increment").writing(Observed.Durability.INSTANCE, key("Counter"), Vals.u32(1)),
                    MockCall.of(ID, "pause", ALICE)
                            .writing(Observed.Durability.INSTANCE, key("Paused"), Scv.toBoolean(true)),
                    MockCall.of(ID, "transfer_ownership", mallory, Vals.u32(9))
                            .writing(
                                    TEMPORARY,
                                    key("PendingOwner"),
                                    Vals.struct(Map.of("address", mallory, "live_until_ledger", Vals.u32(9)))),
                    MockCall.of(ID, "accept_ownership").writing(Observed.Durability.INSTANCE, key("Owner"), mallory),
                    MockCall.of(ID, "grant_role", mallory, Scv.toSymbol("minter"), ALICE)
                            .writing(PERSISTENT, key("HasRole", mallory, Scv.toSymbol("minter")), Vals.u32(0)));
            rig.emit(MockEvent.of(ID, "executable_update", List.of(Vals.text("a"), Vals.text("b")), Scv.toVoid()));
            rig.settle();
            assertThat(rig.chat("@your_channel"))
                    .map(text -> text.split(" ", 3)[1])
                    .containsExactlyInAnyOrder(
                            "call.pause",
                            "storage.paused",
                            "call.transfer_ownership",
                            "storage.pending_owner",
                            "call.accept_ownership",
                            "storage.owner",
                            "call.grant_role",
                            "storage.has_role",
                            "executable_update");
            assertThat(rig.chat("@your_channel"))
                    .anyMatch(text -> text.contains("Now: true\nBefore: nothing"))
                    .anyMatch(text -> text.contains("Now: " + MALLORY + "\nBefore: " + Vals.account("alice")));
            rig.untilHealth(200);
        }
    }

    @Test
    void storageIsDraftedFromTheInstanceAndFromRecentWrites() throws IOException {
        try (Rig rig = rig()) {
            rig.chain
                    .storage()
                    .deploy(
                            ID,
                            MockWasm.withSpec(Specs.xdr(
                                    function("submit", part("when", U32)),
                                    Specs.struct("Position", part("size", I128), part("open", 1)))),
                            Map.of());
            run(
                    rig,
                    MockCall.of(ID, "submit", Vals.u32(1))
                            .writing(Observed.Durability.INSTANCE, Vals.u32(0), ALICE)
                            .writing(Observed.Durability.INSTANCE, Vals.text("period"), Vals.u64(1))
                            .writing(Observed.Durability.INSTANCE, Vals.text("a\"\n${X}"), Vals.u32(1))
                            .writing(
                                    PERSISTENT,
                                    key("Position", ALICE),
                                    Vals.struct(Map.of("size", Vals.i128(1), "open", Scv.toBoolean(true))))
                            .writing(TEMPORARY, Vals.u64(77), Vals.struct(Map.of("BTC", Vals.i128(1)))));
            assertThat(add(rig, ID, "desk"))
                    .contains(
                            "instance: {u32: \"0\"}",
                            "instance: {string: period}",
                            "persistent: [Position, {address: address}]\n    fields: {size: i128, open: bool}",
                            "temporary: {number: u64}\n    value: bare\n    fields: {value: map}",
                            "submit: {when_2: u32}")
                    .doesNotContain("alerts:", "${X}");
            Files.delete(file("desk"));
            assertThat(add(rig, ID, "desk", "--events-only")).doesNotContain("storage:", "calls:");
            Files.delete(file("desk"));
            Calls.withoutGetLedgers(rig);
            Cli.run(rig, "add", ID, "--guard").assertFailed(1, "the RPC has no getLedgers");
            assertThat(add(rig, ID, "desk")).doesNotContain("storage:");
        }
    }

    @Test
    void aStellarAssetsGuardHasItsAdminAndNoBalances() throws IOException {
        try (Rig rig = rig()) {
            String usdc = rig.chain.storage().deploy(TokenScenario.USDC, Network.TESTNET);
            run(
                    rig,
                    MockCall.of(usdc, "mint")
                            .writing(Observed.Durability.INSTANCE, key("Admin"), ALICE)
                            .writing(PERSISTENT, key("Balance", ALICE), Vals.i128(1)));
            String file = add(rig, usdc, "usdc", "--guard");
            assertThat(heard(file, "control")).containsExactly("admin");
            assertThat(heard(file, "privileged")).containsExactly("set_admin", "set_authorized", "mint", "clawback");
            assertThat(file).doesNotContain("Balance");
        }
    }
}
