package io.sorobanrelay.release;

import static io.sorobanrelay.release.Answers.assertMail;
import static io.sorobanrelay.release.Answers.assertSame;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.cli.Cli;
import io.sorobanrelay.log.upgrade.LogUpgrade;
import io.sorobanrelay.platform.store.Databases;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.EachDialect;
import io.sorobanrelay.support.Feed;
import io.sorobanrelay.support.Rig;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Today's code on the databases that each release wrote, held to what that release answered. */
class UpgradeTest extends OnPinnedData {
    /** Nobody can rely on these: the route is the reply cache's. */
    private static final Set<String> NOT_PROMISED = Set.of("route http-recall");

    static Stream<Arguments> databases() {
        return Stream.of(Release.values())
                .flatMap(release -> Stream.of(Dialect.values()).map(dialect -> Arguments.of(release, dialect)));
    }

    @ParameterizedTest
    @EnumSource
    void releasedMigrationsAreUnchanged(Release release) throws Exception {
        assertThat(release.answers().get("migrations").properties())
                .isNotEmpty()
                .allSatisfy(file -> {
                    try (InputStream text = getClass().getResourceAsStream("/" + file.getKey())) {
                        assertThat(DigestUtils.sha256Hex(text))
                                .as(file.getKey())
                                .isEqualTo(file.getValue().asText());
                    }
                });
    }

    @ParameterizedTest
    @EnumSource
    void everySettingCommandAndFlagIsStillThere(Release release) throws Exception {
        rig = new Rig(dir, Dialect.SQLITE);
        Set<String> names = Names.ofCommands(
                arguments -> Cli.run(rig, arguments).succeeded().out());
        names.addAll(Names.ofSettings());

        assertThat(released(release, false))
                .isNotEmpty()
                .filteredOn(name -> !names.contains(name))
                .isEmpty();
    }

    @ParameterizedTest
    @MethodSource("databases")
    void pagesCursorsFeedPositionsAndNamesAreAsReleased(Release release, Dialect dialect) throws Exception {
        load(release, dialect);
        Names.provokeWarnings(rig);
        rig.withJmx().withBot();
        Service service = start();
        service.untilStreamsAreMended();

        assertThat(release.answers().get("pages").properties()).isNotEmpty().allSatisfy(page -> {
            assertSame(page.getKey(), service.get(page.getKey()), page.getValue());
        });
        assertThat(release.answers().get("feeds").properties()).isNotEmpty().allSatisfy(position -> {
            try (Feed feed = Answers.resume(rig.url(), position.getKey())) {
                rig.until(() -> assertThat(Answers.heard(feed))
                        .as("the feed after " + position.getKey())
                        .containsExactlyElementsOf(position.getValue()));
            }
        });
        assertThat(rig.get("/health/diag").body())
                .as("the recent log, which leaves requests out")
                .contains("following ")
                .doesNotContain("GET /events");

        Names.provokeFailures(
                rig, rig.now(), words -> rig.until(() -> assertThat(rig.log()).contains(words)));
        rig.until(() -> {
            Set<String> names = Names.ofService(rig, rig.url(), rig.log(), ManagementFactory.getPlatformMBeanServer());
            assertThat(released(release, true))
                    .isNotEmpty()
                    .filteredOn(name -> !names.contains(name))
                    .isEmpty();
        });
    }

    @ParameterizedTest
    @MethodSource("databases")
    void waitingMailGoesOutOnceAsItWasAndDeadLettersCanBeRetried(Release release, Dialect dialect) throws Exception {
        load(release, dialect);
        Service service = start();
        assertDelivered(service, release, "waitingMail");
        assertThat(rig.claims(History.MOVED_CHAT)).containsExactly(3L, 4L);

        rig.posts.clear();
        webhook.calls.clear();
        Cli.run(rig, "dead-letters", "retry").succeeded();
        assertDelivered(service, release, "deadLetters");
        rig.until(() -> assertThat(service.get("/destinations").get("destinations"))
                .allMatch(queue ->
                        queue.get("waiting").asLong() == 0 && queue.get("dead").asLong() == 0));
        if (release == Release.V0_1_0) {
            assertThat(rig.count("outbox")).isZero();
        }
    }

    private static List<String> released(Release release, boolean ofService) throws Exception {
        return release.names().stream()
                .filter(name -> name.matches("(command|setting) .*") != ofService && !NOT_PROMISED.contains(name))
                .toList();
    }

    /** That mail arrives, and none besides by the time that nothing waits. */
    private void assertDelivered(Service service, Release release, String part) throws Exception {
        JsonNode recorded = release.answers().get(part);
        rig.until(() -> assertSame(part, Answers.mail(rig, webhook), recorded));
        service.settle();
        assertMail(part, Answers.mail(rig, webhook), recorded);
    }

    /** Each start gets one step further, and dies with the next step done but not committed. */
    @ParameterizedTest
    @EachDialect
    void anUpgradeThatDiesAtEveryStepGoesOnToTheSameData(Dialect dialect) throws Exception {
        load(Release.V0_2_0, dialect);
        int deaths = 0;
        while (Databases.awaitsMigration(rig.config())) {
            LogUpgrade upgrade = new LogUpgrade(rig.clock);
            AtomicInteger steps = new AtomicInteger();
            try {
                Databases.forService(rig.config(), sql -> {
                            boolean more = upgrade.carrySome(sql);
                            if (steps.incrementAndGet() == 2) {
                                throw new IllegalStateException("planted death");
                            }
                            return more;
                        })
                        .close();
            } catch (RuntimeException e) {
                assertThat(e).hasStackTraceContaining("planted death");
                deaths++;
            }
        }
        assertThat(deaths).isGreaterThan(5);

        Service service = start();
        service.untilStreamsAreMended();
        assertThat(Release.V0_2_0.answers().get("pages").properties())
                .isNotEmpty()
                .allSatisfy(page -> assertSame(page.getKey(), service.get(page.getKey()), page.getValue()));
    }
}
