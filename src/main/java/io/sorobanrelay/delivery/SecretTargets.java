package io.sorobanrelay.delivery;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Caffeine;
import io.sorobanrelay.platform.common.Urls;
import io.sorobanrelay.platform.config.Config;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.codec.digest.DigestUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a sender knows of its destinations and must keep to itself, such as a URL whose path is a key. The outbox and reports know
 * one only by its host and a digest.
 */
public final class SecretTargets<T> {
    private static final Logger LOG = LoggerFactory.getLogger(SecretTargets.class);

    /** Every target that has been parsed, by identity. Two entries can give the same address different secrets, and only one entry may be in use. */
    private final Map<Destination, T> read =
            Caffeine.newBuilder().weakKeys().<Destination, T>build().asMap();

    private final Map<String, T> inUse = new ConcurrentHashMap<>();
    private final Config config;

    public SecretTargets(Config config) {
        this.config = config;
    }

    public static String address(String host, String identity) {
        return host + "#" + DigestUtils.sha256Hex(identity).substring(0, 8);
    }

    public static String address(URI url) {
        return address(Urls.host(url), url.toString());
    }

    public Destination register(Sender sender, String address, T target) {
        Destination destination = new Destination(sender, address);
        read.put(destination, target);
        return destination;
    }

    /** Those that are given twice, and not alike. */
    public List<Destination> conflicts(List<Destination> used) {
        Map<String, T> seen = new HashMap<>();
        return used.stream()
                .filter(one -> isOn(one.address())
                        && !seen.computeIfAbsent(one.address(), any -> requireNonNull(read.get(one)))
                                .equals(read.get(one)))
                .toList();
    }

    public void use(List<Destination> used) {
        for (Destination one : used) {
            if (inUse.put(one.address(), requireNonNull(read.get(one))) == null && !isOn(one.address())) {
                LOG.info("the mock profile sends nothing to the {}, as it is not on loopback", one);
            }
        }
    }

    public boolean isOn(String address) {
        return !config.isMock() || Urls.isLoopback(address.substring(0, address.indexOf('#')));
    }

    public boolean reaches(String address) {
        return isOn(address) && inUse.containsKey(address);
    }

    public T get(String address) {
        return requireNonNull(inUse.get(address));
    }
}
