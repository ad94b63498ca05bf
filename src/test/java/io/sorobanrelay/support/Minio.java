package io.sorobanrelay.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.codec.digest.HmacAlgorithms;
import org.apache.commons.codec.digest.HmacUtils;

/** A real S3 server on loopback, with one bucket that anyone may read and nobody may list, as a public lake has. */
public final class Minio implements AutoCloseable {
    private static final String USER = "relay-test";
    private static final String PASSWORD = "relay-test-password";
    private static final String BUCKET = "/ledgers";
    private static final DateTimeFormatter STAMP =
            DateTimeFormatter.ofPattern("yyyyMMdd'T'HHmmss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final String host = "127.0.0.1:" + World.freePort();
    private final Process process;

    /** Skips the calling test without {@code minio}. */
    public Minio(Path dir) throws IOException {
        Tools.need("minio");
        Files.createDirectories(dir);
        ProcessBuilder builder = new ProcessBuilder(
                        "minio",
                        "server",
                        "--quiet",
                        "--address",
                        host,
                        dir.resolve("disk").toString())
                .redirectErrorStream(true)
                .redirectOutput(dir.resolve("log").toFile());
        builder.environment().clear();
        builder.environment()
                .putAll(Map.of(
                        "HOME",
                        dir.toString(),
                        "MINIO_ROOT_USER",
                        USER,
                        "MINIO_ROOT_PASSWORD",
                        PASSWORD,
                        // It must open no other port, and call nobody.
                        "MINIO_BROWSER",
                        "off",
                        "MINIO_UPDATE",
                        "off",
                        "MINIO_CALLHOME_ENABLE",
                        "off"));
        process = builder.start();
    }

    /** Waits for it to start. */
    public void makeBucket() throws IOException, InterruptedException {
        await().atMost(World.PATIENCE).ignoreExceptions().untilAsserted(() -> signedPut(BUCKET, "", new byte[0]));
        signedPut(BUCKET, "policy=", """
                {"Version": "2012-10-17", "Statement": [
                  {"Effect": "Allow", "Principal": "*", "Action": "s3:GetObject", "Resource": "arn:aws:s3:::ledgers/*"}]}""".getBytes(UTF_8));
    }

    public String bucketUrl() {
        return "http://" + host + BUCKET;
    }

    public void put(String key, byte[] content) throws IOException, InterruptedException {
        signedPut(BUCKET + "/" + key, "", content);
    }

    /** With AWS Signature Version 4. */
    private void signedPut(String path, String query, byte[] body) throws IOException, InterruptedException {
        String time = STAMP.format(Instant.now());
        String scope = time.substring(0, 8) + "/us-east-1/s3/aws4_request";
        String digest = DigestUtils.sha256Hex(body);
        String signed = "host;x-amz-content-sha256;x-amz-date";
        String request = String.join(
                "\n",
                "PUT",
                path,
                query,
                "host:" + host,
                "x-amz-content-sha256:" + digest,
                "x-amz-date:" + time,
                "",
                signed,
                digest);
        byte[] key = ("AWS4" + PASSWORD).getBytes(UTF_8);
        for (String part : scope.split("/", -1)) {
            key = new HmacUtils(HmacAlgorithms.HMAC_SHA_256, key).hmac(part);
        }
        String signature = new HmacUtils(HmacAlgorithms.HMAC_SHA_256, key)
                .hmacHex(String.join("\n", "AWS4-HMAC-SHA256", time, scope, DigestUtils.sha256Hex(request)));
        HttpResponse<String> reply = http.send(
                HttpRequest.newBuilder(URI.create("http://" + host + path + (query.isEmpty() ? "" : "?" + query)))
                        .timeout(World.PATIENCE)
                        .header("x-amz-content-sha256", digest)
                        .header("x-amz-date", time)
                        .header(
                                "Authorization",
                                "AWS4-HMAC-SHA256 Credential=" + USER + "/" + scope + ", SignedHeaders=" + signed
                                        + ", Signature=" + signature)
                        .PUT(HttpRequest.BodyPublishers.ofByteArray(body))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
        assertThat(reply.statusCode()).as(reply.body()).isBetween(200, 204);
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
