package io.sorobanrelay.cli;

import static io.sorobanrelay.support.Specs.ADDRESS;
import static io.sorobanrelay.support.Specs.I128;
import static io.sorobanrelay.support.Specs.enumeration;
import static io.sorobanrelay.support.Specs.event;
import static io.sorobanrelay.support.Specs.function;
import static io.sorobanrelay.support.Specs.named;
import static io.sorobanrelay.support.Specs.part;
import static io.sorobanrelay.support.Specs.struct;
import static io.sorobanrelay.support.Specs.xdr;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.alert.Alerting;
import io.sorobanrelay.alert.Rule;
import io.sorobanrelay.chain.Asset;
import io.sorobanrelay.chain.Network;
import io.sorobanrelay.chain.spec.Spec;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.MockWasm;
import io.sorobanrelay.mock.RpcFault;
import io.sorobanrelay.mock.TokenScenario;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.common.Resources;
import io.sorobanrelay.platform.common.TextFiles;
import io.sorobanrelay.platform.config.YamlNode;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.Alerts;
import io.sorobanrelay.support.Captures;
import io.sorobanrelay.support.DefinitionSchema;
import io.sorobanrelay.support.Events;
import io.sorobanrelay.support.MovableClock;
import io.sorobanrelay.support.Receiver;
import io.sorobanrelay.support.Specs;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.stellar.sdk.scval.Scv;
import org.stellar.sdk.xdr.SCVal;

class AddCommandTest {
    private static final String ID = Vals.contract("added");
    private static final SCVal ALICE = Vals.address(Vals.account("alice"));

    @TempDir
    Path dir;

    private World world;

    @BeforeEach
    void open() {
        world = new World(dir, Dialect.SQLITE, new MovableClock());
        world.withoutMimir();
    }

    @AfterEach
    void close() {
        world.close();
    }

    private Path file(String name) {
        return dir.resolve("data/contracts/" + name + ".yaml");
    }

    private void deploy(String id, byte[] spec, Map<String, SCVal> answers) {
        world.chain.storage().deploy(id, MockWasm.withSpec(spec), answers);
    }

    /** Gives the file, which has passed {@code check} and the JSON Schema. */
    private String add(String id, String name) throws IOException {
        Cli.run(world, "add", id, "--name", name).succeeded();
        Cli.run(world, "check", file(name).toString(), "--show", "0").succeeded();
        String text = Files.readString(file(name));
        assertThat(DefinitionSchema.errors(text)).as(text).isEmpty();
        System.out.println(text);
        return text;
    }

    private Alerting alerting(String name) {
        return Alerts.definitions(world.config()).candidate(file(name)).file().alerting();
    }

    @Test
    void eachCapturedSpecGivesAFileThatPassesCheck() throws IOException {
        Map<String, String> bases = new TreeMap<>();
        for (JsonNode capture : Captures.specs()) {
            String name = capture.path("name").asText();
            deploy(
                    Vals.contract(name),
                    Base64.getDecoder().decode(capture.path("spec").asText()),
                    Map.of());
            YamlNode.parse(name, add(Vals.contract(name), name))
                    .find("extends")
                    .ifPresent(base -> bases.put(name, base.text()));
        }
        assertThat(bases)
                .containsOnlyKeys(
                        "soroswap-pair", "soroswap-factory", "aquarius-pool", "reflector", "blend-pool", "token")
                .allSatisfy((name, base) -> assertThat(base).isEqualTo(name.equals("token") ? "sep41-token" : name));
        assertThat(file("aquarius-pool"))
                .content()
                .as("the built-in has its one declared event")
                .doesNotContain("ClaimFees");
        assertThat(alerting("openzeppelin-access-control").rules())
                .hasSize(17)
                .containsKeys("role_granted", "call.grant_role");
        assertThat(file("custom-types"))
                .content()
                .contains("match: [swap, pool]", "topics: {from: address, card: royal_card}", "11: Jack");
    }

    @Test
    void everyCapturedEventIsReadIntoNamedFieldsByTheFileForItsContract() throws IOException {
        List<MockEvent> events = Captures.events().stream()
                .map(capture -> Captures.mock(capture.path("event")))
                .toList();
        world.chain.close(events);
        Map<String, List<MockEvent>> byContract = events.stream().collect(Collectors.groupingBy(MockEvent::contractId));
        for (var its : byContract.entrySet()) {
            add(its.getKey(), its.getKey());
            var schema = alerting(its.getKey()).schema();
            assertThat(its.getValue())
                    .extracting(event -> schema.decode(Events.at(1, 0, event)).reading())
                    .as(Files.readString(file(its.getKey())))
                    .hasOnlyElementsOfType(DecodedEvent.Matched.class);
            Files.delete(file(its.getKey()));
        }
        assertThat(byContract).hasSizeGreaterThan(40);
    }

    @Test
    void undeclaredEventsTakeTheirNamesFromTheSpecsStructsAndFunctions() throws IOException {
        deploy(
                ID,
                xdr(
                        function("withdraw", part("caller", ADDRESS), part("owner", ADDRESS), part("shares", I128)),
                        enumeration("Side", part("Buy", 0), part("Sell", 1)),
                        struct("FillEvent", part("side", named("Side")), part("fee", xdr(1000, I128)))),
                Map.of());
        world.emit(
                MockEvent.of(ID, "withdraw", List.of(ALICE, ALICE), Scv.toVec(List.of(Vals.i128(5), Vals.i128(6)))),
                MockEvent.of(
                        ID,
                        "Desk",
                        List.of(Scv.toSymbol("fill")),
                        Vals.struct(Map.of("side", Vals.u32(1), "fee", Vals.i128(2)))),
                MockEvent.of(ID, "quote", List.of(Scv.toSymbol("BTC")), Vals.u64(1)),
                MockEvent.of(ID, "quote", List.of(Scv.toSymbol("ETH")), Vals.u64(2)));
        assertThat(add(ID, "desk"))
                .as("though its withdraw has the shape of Blend's")
                .doesNotContain("extends")
                .contains(
                        "with the arguments of withdraw(): caller, owner, amount, amount_2.",
                        "topics: {caller: address, owner: address}\n    value: list",
                        "match: [Desk, fill]\n    fields: {side: side, fee: \"i128?\"}",
                        "quote:\n    topics: {text: symbol}\n    value: bare");
        assertThat(Cli.run(world, "check", file("desk").toString()).out())
                .contains("side: Sell", "Of 4 recent events, 4 would");
    }

    @Test
    void aTokenGetsItsUnitsFromTheChainAndAnEventThatTheStandardMisreadsItsOwnEntry() throws IOException {
        String symbol = "X\"}\nid: ${BOT_TOKEN}";
        deploy(
                ID,
                MockWasm.functions("transfer", "balance", "decimals"),
                Map.of("decimals", Vals.u32(18), "symbol", Vals.text(symbol)));
        world.emit(
                MockEvent.of(ID, "transfer", List.of(ALICE, ALICE), Vals.i128(1_500_000_000_000_000_000L)),
                MockEvent.of(ID, "burn", List.of(Vals.u32(1)), Vals.i128(1)),
                MockEvent.of(ID, "fee", List.of(Vals.u32(1)), Vals.i128(1)));
        assertThat(add(ID, "odd"))
                .contains("extends: sep41-token", "burn_2:\n    match: [burn]", "fee_2:\n    match: [fee]")
                .doesNotContain("${");
        assertThat(Cli.run(world, "check", file("odd").toString()).out())
                .contains("1.500000000000000000 X\"} id: ${BOT_TOKEN} transferred")
                .doesNotContain("malformed");
    }

    @Test
    void anAssetIsNamedAfterItsCodeWhetherOrNotItsContractIsDeployed() {
        Asset usdc = new Asset("USDC", Vals.account("issuer"));
        Cli added = Cli.run(
                        world,
                        "add",
                        " "
                                + world.chain
                                        .storage()
                                        .deploy(usdc, Network.TESTNET)
                                        .toLowerCase(Locale.ROOT))
                .succeeded();
        assertThat(added.out()).contains("Wrote " + file("usdc"), "7.0000000 USDC transferred");
        assertThat(file("usdc"))
                .content()
                .startsWith("# yaml-language-server: $schema=./.definition.schema.json\n")
                .contains(usdc.name());
        assertThat(file("usdc").resolveSibling(".definition.schema.json"))
                .hasContent(Resources.text("definition.schema.json"));

        Asset other = new Asset("USDC", Vals.account("another"));
        String id = other.contractId(Network.TESTNET);
        world.chain.storage().deploy(id, key -> null);
        world.emit(MockEvent.of(id, "mint", List.of(ALICE, Vals.text(other.name())), Vals.i128(1)));
        Cli.run(world, "add", id).succeeded();
        assertThat(file("usdc-" + id.substring(0, 6).toLowerCase(Locale.ROOT)))
                .content()
                .contains("amount: {decimals: 7, symbol: USDC}");
    }

    @Test
    void aPairGetsTheUnitsOfItsTwoTokens() throws IOException {
        String lumen = world.chain.storage().deploy(Asset.NATIVE, Network.TESTNET);
        deploy(
                ID,
                MockWasm.functions(
                        "token_0",
                        "token_1",
                        "k_last",
                        "skim",
                        "sync",
                        "factory",
                        "swap",
                        "transfer",
                        "balance",
                        "decimals"),
                Map.of("token_0", Vals.address(lumen), "token_1", Vals.address(Vals.contract("gone"))));
        assertThat(add(ID, "pair"))
                .contains(
                        "extends: soroswap-pair",
                        "token0: {decimals: 7, symbol: XLM}",
                        "no decimals for the type `token1`");
    }

    @Test
    void itAnnouncesNothingEvenWhereEveryFileHasAWebhook() throws IOException {
        TokenScenario.deploy(world.chain);
        deploy(ID, MockWasm.functions("quiet"), Map.of());
        world.set("WEBHOOK_URL=http://127.0.0.1:9/", "WEBHOOK_SECRET=" + Receiver.SECRET);
        for (String id : List.of(TokenScenario.CONTRACT, ID)) {
            add(id, id);
            assertThat(alerting(id).rules().values()).isNotEmpty().noneMatch(Rule::announced);
        }
    }

    @Test
    void noFileIsWrittenOverAndNoneThatTheServiceWouldRefuse() throws IOException {
        TokenScenario.deploy(world.chain);
        Path own = world.write("contracts/Mine.yml", "id: " + TokenScenario.CONTRACT);
        Cli.run(world, "add", ID, "--name", "mine").assertFailed(1, own + " exists");
        Cli.run(world, "add", TokenScenario.CONTRACT).assertFailed(1, "have the same contract id; see " + own);
        Cli.run(world, "add", ID, "--name", "sep41-token").assertFailed(1, "would change the built-in");
        Cli.run(world, "add", ID, "--name", "../out").assertFailed(2, "--name is up to 64 letters");
        Cli.run(world, "add", Vals.account("alice")).assertFailed(2, "wallets: [G");
        Cli.run(world, "add", ID.substring(1)).assertFailed(2, "56 characters");
        assertThat(TextFiles.list(own.getParent(), null)).containsExactly(own);
    }

    @Test
    void eachReasonThatThereIsNothingToWriteHasItsOwnMessage() throws IOException {
        Cli.run(world, "add", ID).assertFailed(1, "is not found on the testnet network");
        Cli.run(world, "add", Asset.NATIVE.contractId(Network.MAINNET))
                .assertFailed(1, "is on another network: it is XLM on mainnet");
        deploy(ID, new byte[0], Map.of());
        Cli.run(world, "add", ID).assertFailed(1, "nothing describes " + ID + ": its code holds no spec");

        byte[] cut = Arrays.copyOf(MockWasm.withSpec(MockWasm.functions("f")), 30);
        world.chain.storage().deploy(ID, cut, Map.of());
        world.emit(MockEvent.of(ID, "ping", List.of(), Vals.u32(1)));
        Cli.run(world, "add", ID).assertFailed(1, "cannot be read: a Wasm section is cut short");
        assertThat(dir.resolve("data/contracts")).doesNotExist();
        Cli.run(world, "add", ID, "--no-spec").succeeded();

        world.set("NETWORK=mainnet");
        Cli.run(world, "add", ID).assertFailed(1, "serves the network \"Test SDF");
    }

    @Test
    void anRpcThatFailsIsNotTakenForATokenWithoutDecimals() {
        TokenScenario.deploy(world.chain);
        world.rpc.fail("simulateTransaction", RpcFault.HTTP_500, 100);
        Cli.run(world, "add", TokenScenario.CONTRACT).assertFailed(1, "simulateTransaction");
        assertThat(dir.resolve("data/contracts")).doesNotExist();
    }

    @Test
    void anArchivedContractIsReadLikeAnyOther() throws IOException {
        byte[] wasm = MockWasm.withSpec(
                Specs.event("Ping", List.of("ping"), Spec.DataFormat.SINGLE_VALUE, Specs.data("round", Specs.U32)));
        world.chain.storage().deploy(ID, wasm, Map.of());
        world.chain.storage().archive(ID);
        world.chain.storage().archive(DigestUtils.sha256Hex(wasm));
        Cli.run(world, "add", ID, "--name", "old").succeeded();
        assertThat(Files.readString(file("old"))).contains("ping:", "round: u32");
    }

    /** Newer SDKs put the path of its module before each name. */
    @Test
    void aNameOf1024BytesIsReadAndGoesByItsLastPart() throws IOException {
        String path = "::" + "m".repeat(1015) + "::";
        byte[] spec = Specs.xdr(
                Specs.struct(path + "Order", Specs.part("size", Specs.U32)),
                Specs.event(
                        path + "Fired",
                        List.of(),
                        Spec.DataFormat.SINGLE_VALUE,
                        Specs.data("what", Specs.named(path + "Order"))));
        world.chain.storage().deploy(ID, MockWasm.withSpec(spec), Map.of());
        Cli.run(world, "add", ID, "--name", "long").succeeded();
        assertThat(Files.readString(file("long")))
                .contains("fired:", "what: order", "size: u32")
                .doesNotContain("mmm");
    }
}
