package io.sorobanrelay.ingest.facts;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.sorobanrelay.chain.Network;
import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.ScVal.ScText;
import io.sorobanrelay.chain.ScVal.ScVoid;
import io.sorobanrelay.chain.Token;
import io.sorobanrelay.chain.rpc.ContractReader;
import io.sorobanrelay.chain.rpc.TokenUnits;
import io.sorobanrelay.chain.state.DeployedSpec;
import io.sorobanrelay.definition.schema.Facts;
import io.sorobanrelay.log.KnownFacts;
import io.sorobanrelay.platform.common.Backoff;
import io.sorobanrelay.platform.common.Host;
import io.sorobanrelay.platform.common.Moment;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.common.Wakeup;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.store.Sql;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks tokens for their decimals and symbols, and specs for the names of errors, on threads of its own, so that a token which does not answer holds up nothing. */
public final class TokenReader {
    private static final Logger LOG = LoggerFactory.getLogger(TokenReader.class);

    /** How long after a token is first asked a page waits for it, so that its first messages are not in base units. */
    private static final Duration PATIENCE = Duration.ofSeconds(1);

    /** Anyone can make tokens, so only so many are being asked or are in line. */
    private static final int MOST_AT_ONCE = 50;

    private static final int THREADS = 2;

    /** A token that gives no decimals may only be archived. */
    private static final Backoff AFTER_NO_ANSWER = new Backoff(Duration.ofSeconds(5), Duration.ofHours(6));

    private static final Backoff AFTER_A_FAILURE = new Backoff(Duration.ofSeconds(2), Duration.ofMinutes(1));

    private final KnownFacts facts;
    private final @Nullable Sql store;
    private final ContractReader chain;
    private final Network network;
    private final Ops ops;
    private final Semaphore room = new Semaphore(MOST_AT_ONCE);
    private final ThreadPoolExecutor threads = new ThreadPoolExecutor(
            THREADS, THREADS, 5, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), Host.daemons("read-token"));
    private final Cache<String, Attempt> attempts =
            Caffeine.newBuilder().executor(Runnable::run).maximumSize(20_000).build();

    /** @param outcome when it may be asked again */
    private record Attempt(int number, long begunNanos, CompletableFuture<Moment> outcome) {}

    /** @param store null for a command that stores nothing */
    public TokenReader(KnownFacts facts, @Nullable Sql store, ContractReader chain, Network network, Ops ops) {
        this.facts = facts;
        this.store = store;
        this.chain = chain;
        this.network = network;
        this.ops = ops;
        threads.allowCoreThreadTimeOut(true);
    }

    /** Says whether any of these facts is known now. It waits only for tokens that have never been asked before. */
    public boolean learn(Set<String> keys) {
        List<String> unknown =
                keys.stream().filter(key -> facts.findAfresh(key) == null).toList();
        List<String> tokens = unknown.stream().filter(KnownFacts::isAsked).toList();
        tokens.forEach(this::ask);
        tokens.forEach(this::awaitFirstAnswer);
        return unknown.size() < keys.size() || tokens.stream().anyMatch(token -> facts.find(token) != null);
    }

    /** By id, each of these tokens that is already known or answers promptly. */
    public Map<String, Token> tokens(Set<String> ids) {
        learn(ids);
        return ids.stream()
                .map(facts::token)
                .filter(Token::isKnown)
                .collect(Collectors.toMap(Token::id, token -> token));
    }

    /** Does nothing if the token is being asked, or was asked too lately. */
    public synchronized void ask(String token) {
        Attempt last = attempts.getIfPresent(token);
        if ((last == null
                        || (last.outcome().isDone()
                                && !ops.moment().isBefore(last.outcome().join())))
                && room.tryAcquire()) {
            int number = last == null ? 1 : last.number() + 1;
            attempts.put(
                    token,
                    new Attempt(
                            number,
                            System.nanoTime(),
                            CompletableFuture.supplyAsync(() -> read(token, number), threads)));
        }
    }

    private void awaitFirstAnswer(String token) {
        Attempt attempt = attempts.getIfPresent(token);
        if (attempt != null && attempt.number() == 1) {
            Wakeup.awaitUntil(attempt.outcome()::isDone, PATIENCE.minusNanos(System.nanoTime() - attempt.begunNanos()));
        }
    }

    /** An upgrade can rename an error, and the name that was read first then stays. */
    private void readErrorName(String key) {
        String[] codeAndContract = key.substring(Facts.ERROR.length()).split(" ", 2);
        ScVal name = DeployedSpec.of(chain.transport(), codeAndContract[1])
                .flatMap(spec -> spec.errorName(Long.parseLong(codeAndContract[0])))
                .<ScVal>map(text -> new ScText(false, Text.brief(text, 100)))
                .orElse(ScVoid.VOID);
        if (store != null) {
            store.write(KnownFacts.addKept(Map.of(key, name)));
        }
        facts.assume(key, name);
    }

    private Moment read(String token, int attempt) {
        try {
            if (!KnownFacts.isToken(token)) {
                readErrorName(token);
                return ops.moment();
            }
            TokenUnits units = TokenUnits.read(chain, network, token).orElse(null);
            if (units == null) {
                ops.warnSampled(
                        LOG,
                        "mute token",
                        "the token " + token
                                + " gives no decimals, so its amounts are shown in base units. It will be asked again");
            } else {
                if (store != null) {
                    store.write(KnownFacts.addToken(token, units.decimals(), units.symbol(), units.asset()));
                }
                if (attempt > 1) {
                    LOG.info("the token {} has given its decimals", token);
                }
                facts.assume(token, new ScVal.ScToken(Token.known(token, units.decimals(), units.symbol())));
            }
            return ops.moment().plus(AFTER_NO_ANSWER.after(attempt));
        } catch (RuntimeException e) {
            ops.warnSampled(
                    LOG,
                    "tokens",
                    (KnownFacts.isToken(token)
                                    ? "the decimals of the token " + token
                                            + " cannot be read yet, so its amounts are shown in base units: "
                                    : "the name of " + token + " cannot be read yet: ")
                            + ops.describe(e));
            return ops.moment().plus(AFTER_A_FAILURE.after(attempt));
        } finally {
            room.release();
        }
    }
}
