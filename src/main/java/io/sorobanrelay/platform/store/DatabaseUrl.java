package io.sorobanrelay.platform.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.net.URL;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A PostgreSQL address, from a URL as Prisma or JDBC spells it.
 *
 * @param jdbcUrl without credentials, so it may be shown
 * @param properties for the driver, credentials included
 * @param throughPooler whether PgBouncer or its like stands in front
 */
public record DatabaseUrl(String jdbcUrl, Map<String, String> properties, int poolSize, boolean throughPooler) {
    private static final int DEFAULT_POOL_SIZE = 10;
    private static final String EXPECTED =
            "must look like postgresql://user:password@host:5432/database, with special characters percent-encoded";

    // java.net.URI refuses host names with an underscore, which container networks allow.
    private static final Pattern URL = Pattern.compile(
            "(?i)(?<jdbc>jdbc:)?postgres(?:ql)?://"
                    + "(?:(?<user>[^:/?]*)(?::(?<password>[^/?]*))?@)?"
                    + "(?<hosts>(?:,?(?:[\\w.-]+|\\[[0-9a-f:.]+])(?::\\d{1,5})?){1,8}+)(?:/(?<database>[^/?@]*))?(?:\\?(?<query>.*))?");

    public static DatabaseUrl parse(String text) {
        Matcher url = URL.matcher(text);
        if (!url.matches()) {
            throw new IllegalArgumentException(EXPECTED);
        }
        boolean jdbc = url.group("jdbc") != null;
        Map<String, String> given = new LinkedHashMap<>();
        for (String pair : requireNonNullElse(url.group("query"), "").split("&", -1)) {
            int equals = pair.indexOf('=');
            if (equals > 0) {
                given.put(pair.substring(0, equals), decode(pair.substring(equals + 1), jdbc));
            }
        }
        for (String part : List.of("user", "password")) {
            if (url.group(part) != null) {
                given.put(part, decode(url.group(part), false));
            }
        }
        String hosts = given.getOrDefault("host", url.group("hosts"));
        if (hosts.startsWith("/")) {
            throw new IllegalArgumentException("names a Unix socket; give a TCP host instead");
        }
        return new DatabaseUrl(
                "jdbc:postgresql://" + hosts + "/" + requireNonNullElse(url.group("database"), ""),
                withTrust(jdbc ? given : fromPrisma(given)),
                poolSize(given.get("connection_limit")),
                "true".equalsIgnoreCase(given.get("pgbouncer")));
    }

    /** Prisma's own parameters, such as {@code schema}, mean nothing to the driver and are left out. */
    private static Map<String, String> fromPrisma(Map<String, String> given) {
        Map<String, String> properties = new LinkedHashMap<>();
        given.forEach((name, value) -> {
            switch (name) {
                case "user", "password", "sslmode", "sslpassword", "sslrootcert", "options" ->
                    properties.put(name, value);
                case "connect_timeout" -> properties.put("connectTimeout", value);
                case "socket_timeout" -> properties.put("socketTimeout", value);
                case "application_name" -> properties.put("ApplicationName", value);
                case "channel_binding" -> properties.put("channelBinding", value);
                case "sslcert" -> properties.put("sslrootcert", value);
                case "sslidentity" -> properties.put("sslkey", value);
                default -> {}
            }
        });
        if ("strict".equals(given.get("sslaccept"))) {
            properties.put("sslmode", "verify-full");
        }
        return properties;
    }

    /** Hosts print URLs for libpq and Node, whose words for TLS the driver knows only in part. */
    private static Map<String, String> withTrust(Map<String, String> given) {
        Map<String, String> properties = new LinkedHashMap<>(given);
        properties.replace("sslmode", "no-verify", "require");
        boolean system = properties.remove("sslrootcert", "system");
        if (system) {
            properties.putIfAbsent("sslmode", "verify-full");
        }
        // Left to itself, the driver trusts this one file and nothing else.
        boolean ownRoot = properties.containsKey("sslrootcert")
                || (!system && Files.exists(Path.of(System.getProperty("user.home"), ".postgresql", "root.crt")));
        if (properties.getOrDefault("sslmode", "").startsWith("verify-") && !ownRoot) {
            properties.putIfAbsent("sslfactory", "org.postgresql.ssl.DefaultJavaSSLFactory");
        }
        return properties;
    }

    private static int poolSize(@Nullable String limit) {
        if (limit != null && !limit.matches("[1-9]\\d{0,3}")) {
            throw new IllegalArgumentException("has a connection_limit that is not a whole number from 1 to 9999");
        }
        return limit == null ? DEFAULT_POOL_SIZE : Integer.parseInt(limit);
    }

    private static String decode(String text, boolean plusIsSpace) {
        try {
            return URLDecoder.decode(plusIsSpace ? text : text.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(EXPECTED);
        }
    }

    public List<String> secrets() {
        return Stream.of("password", "sslpassword")
                .map(properties::get)
                .filter(Objects::nonNull)
                .toList();
    }

    @Override
    public String toString() {
        return jdbcUrl.substring("jdbc:".length());
    }
}
