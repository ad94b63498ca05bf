package io.sorobanrelay.delivery.oncall;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sorobanrelay.cli.Cli;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.Alerts;
import io.sorobanrelay.support.EachDialect;
import io.sorobanrelay.support.MailServer;
import io.sorobanrelay.support.Pager;
import io.sorobanrelay.support.Receiver;
import io.sorobanrelay.support.Rig;
import jakarta.mail.internet.MimeMessage;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OnCallTest {
    private static final String VAULT = Vals.contract("vault");
    private static final String FILE = "id: " + VAULT + """

            events:
              level: {topics: {tank: u32}, fields: {left: u32, note: text}}
            tables:
              tanks: [{event: level, key: {tank: tank}, last: {left: left}}]
            """;
    private static final String LOW = "alerts: {low: {table: tanks, when: {left: {below: 10}}, severity: critical}}\n";

    @TempDir
    Path dir;

    private Rig rig(Dialect dialect, String more) {
        Rig rig = new Rig(dir, dialect);
        rig.withoutMimir();
        rig.write("contracts/vault.yaml", FILE + more);
        return rig;
    }

    private static MockEvent level(int tank, int left, String note) {
        return MockEvent.of(
                VAULT,
                "level",
                List.of(Vals.u32(tank)),
                Vals.struct(Map.of("left", Vals.u32(left), "note", Vals.text(note))));
    }

    @ParameterizedTest
    @EachDialect
    void eachRowHasOneIncidentThroughFailuresARestartAndAnEdit(Dialect dialect) {
        try (Pager pager = new Pager();
                Rig rig = rig(dialect, LOW + "destinations: [{chat: '@team'}, " + pager.destination(Pager.KEY) + "]")) {
            pager.faults.addAll(List.of(429, 500));
            rig.start().settle();
            rig.chain.close(
                    IntStream.range(0, 25).mapToObj(tank -> level(tank, 5, "")).toList());
            rig.until(() -> assertThat(pager.open).hasSize(25));
            rig.settle();
            assertThat(pager.accepted).as("the one that got a 500 came twice").hasSize(26);
            assertThat(pager.accepted.get(0).get("payload").toString())
                    .contains(
                            "\"summary\":\"🚨 low on vault · tank: 0 · left: 5\"",
                            "\"severity\":\"critical\"",
                            "\"source\":\"vault\"");
            assertThat(rig.chat("@team")).singleElement().asString().contains("25 rows of tanks");

            rig.stop();
            rig.write(
                    "contracts/vault.yaml",
                    FILE.replace("id: ", "ids: ") + LOW + "destinations: " + pager.destination(Pager.KEY));
            rig.chain.close(
                    IntStream.range(1, 25).mapToObj(tank -> level(tank, 50, "")).toList());
            rig.start()
                    .until(() -> assertThat(pager.open.values())
                            .singleElement()
                            .asString()
                            .contains("tank: 0"));
            assertThat(rig.log() + rig.get("/destinations").body() + rig.rows("select * from outbox"))
                    .doesNotContain(Pager.KEY);
        }
    }

    @Test
    void anAbsenceIsResolvedAnEventIsNotAndAWrongKeyLosesNothing() {
        String alerts = "alerts: {quiet: {absent: 10m}, any: {events: level, template: '" + "{{note}}".repeat(12)
                + "', severity: info}}\ndestinations: ";
        try (Pager pager = new Pager();
                Rig rig = rig(Dialect.SQLITE, alerts + pager.destination("0".repeat(31) + "x"))) {
            rig.start().settle();
            rig.clock.advance(Duration.ofMinutes(11));
            rig.emit();
            rig.emit();
            rig.untilHealth(503, "PagerDuty answered 400 (check its integration key)");
            rig.edit("vault.yaml", FILE + alerts + pager.destination(Pager.KEY), "vault");
            rig.until(() ->
                    assertThat(pager.open.values()).singleElement().asString().contains("quiet", "\"warning\""));
            rig.emit(level(1, 1, "long ".repeat(50)));
            rig.until(() -> assertThat(pager.open.values())
                    .singleElement()
                    .asString()
                    .contains("long long", "\"info\"", "\"links\""));
        }
    }

    @Test
    void mailGoesByStartTlsAndTextFromTheChainStaysText() throws Exception {
        String note = "=?UTF-8?B?aGk=?= é <b>${body}\r\nBcc: x@example.com\r\n.\r\n";
        String file =
                "alerts: {any: {template: 'Note {{note}}', severity: error}}\ndestinations: {email: oncall@example.com}";
        try (MailServer server = new MailServer(dir, "ip:127.0.0.1");
                Rig rig = rig(Dialect.SQLITE, file)) {
            rig.start(server.settings("wrong-password")).emit(level(1, 1, note));
            rig.untilHealth(503, "check SMTP_URL");
            server.refusals.addAll(List.of(451, 554));
            rig.restart(server.settings(MailServer.PASSWORD))
                    .until(() -> assertThat(server.received).hasSize(1));
            MimeMessage mail = server.received.get(0);
            assertThat(mail.getSubject().replace("\u2060", ""))
                    .startsWith("[error] Note = ?UTF-8?B?aGk= ?= é <b>${body}");
            assertThat(List.of(mail.getAllRecipients())).map(Object::toString).containsExactly("oncall@example.com");
            assertThat(mail.getHeader("Bcc")).isNull();
            assertThat(mail.getHeader("X-Relay-Message-Id")).hasSize(1);
            assertThat(mail.getContentType()).isEqualToIgnoringCase("text/plain; charset=UTF-8");
            assertThat(mail.getContent().toString().replace("\u2060", ""))
                    .contains("é <b>${body}", "Bcc: x@example.com", "ledger ", "https://");
            assertThat(rig.log()).doesNotContain(MailServer.PASSWORD, "wrong-password", "oncall@");
        }
    }

    @Test
    void aTestReachesEachDestinationAndNoMailGoesToAServerWithAnothersCertificate() throws Exception {
        try (MailServer server = new MailServer(dir, "dns:other.example.com");
                Pager pager = new Pager();
                Receiver hook = new Receiver();
                Rig rig = rig(
                        Dialect.SQLITE,
                        LOW + "destinations: [{chat: '@team'}, {email: oncall@example.com}, "
                                + pager.destination(Pager.KEY) + ", {webhook: '" + hook.url() + "', secret: "
                                + Receiver.SECRET + ", headers: {X-Team: 'Bearer ${TEAM}'}}]")) {
            rig.set(server.settings(MailServer.PASSWORD));
            rig.set("TEAM=the-teams-token");
            Cli sent = Cli.run(rig, "send-test", "vault/low");
            assertThat(sent.out().lines())
                    .map(line -> line.substring(0, 12))
                    .containsExactly("ok    chat @", "FAIL  e-mail", "ok    pagerd", "ok    webhoo");
            assertThat(sent.exitCode()).isOne();
            assertThat(server.received).isEmpty();
            assertThat(rig.chat("@team"))
                    .singleElement()
                    .asString()
                    .startsWith("🧪 Test of the alert low on vault. Nothing has happened.");
            assertThat(pager.open.values()).singleElement().asString().contains("Test of the alert low", "critical");
            assertThat(hook.verified).singleElement().satisfies(call -> {
                assertThat(call.event().get("test").asBoolean()).isTrue();
                assertThat(call.headers().getFirst("X-Team")).isEqualTo("Bearer the-teams-token");
            });
            Cli.run(rig, "send-test", "vault");
            assertThat(rig.chat("@team").get(1)).contains("With made-up values", "left: ");
            assertThat(hook.verified.get(1).event().at("/sample/fields").has("left"))
                    .isTrue();
            Cli.run(rig, "send-test", "vault/high").assertFailed(2, "vault has no alert high; it has low");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    destinations: {pagerduty: short}                                           | 32 letters and digits
    destinations: {url: "http://127.0.0.1:9"}                                  | url goes with `pagerduty`
    destinations: {email: "a@example.com, b@example.com"}                      | one e-mail address
    destinations: {webhook: "http://127.0.0.1:9", secret: whsec_AAAA, headers: {Webhook-Id: x}} | not one that the relay sets
    destinations: {webhook: "http://127.0.0.1:9", secret: whsec_AAAA, headers: {A: "x\\ny"}} | on one line
    alerts: {a: {severity: fatal}}                                             | critical
    """)
    void aMistakeIsRefusedWithItsCause(String part, String cause) {
        assertThatThrownBy(() -> Alerts.file(dir, FILE + part))
                .isInstanceOf(OperatorError.class)
                .hasMessageContaining(cause);
    }
}
