package io.sorobanrelay.cli;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.platform.common.Causes;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.serve.http.HttpSettings;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import picocli.CommandLine.Command;

@Command(name = "healthcheck", description = "Ask the local service's /health, and exit 0 if it answers 200.")
public final class HealthcheckCommand extends RelayCommand {
    private static final int TIMEOUT_MILLIS = 5000;

    @Override
    public Integer call() {
        var used = List.of(HttpSettings.PORT, HttpSettings.HOST, HttpSettings.HEALTH_PORT, HttpSettings.HEALTH_HOST);
        Config config = session().config().check(used, List.of());
        HttpSettings.Binding binding = HttpSettings.binding(config).orElse(null);
        if (binding == null) {
            out().println("HEALTH_PORT is 0, so there is nothing to ask.");
            return DONE;
        }
        String host = binding.host().replaceAll("^0\\.0\\.0\\.0$", "127.0.0.1").replaceAll("^\\[?::]?$", "::1");
        try {
            // The older client starts in a fraction of the time, and a probe runs often.
            var health = (HttpURLConnection) new URI("http", null, host, binding.port(), "/health", null, null)
                    .toURL()
                    .openConnection(Proxy.NO_PROXY);
            health.setConnectTimeout(TIMEOUT_MILLIS);
            health.setReadTimeout(TIMEOUT_MILLIS);
            if (health.getResponseCode() == 200) {
                out().println("/health answers 200.");
                return DONE;
            }
            JsonNode body =
                    Json.parseOrMissing(requireNonNullElse(health.getErrorStream(), InputStream.nullInputStream())
                            .readNBytes(1 << 20));
            String status = health.getResponseCode() + " "
                    + Text.brief(body.path("status").asText(), 20);
            var problems = body.path("problems").valueStream().map(problem -> Text.brief(problem.asText(), 400));
            throw OperatorError.listing("/health answers " + status, problems.toList());
        } catch (IOException | URISyntaxException e) {
            throw new OperatorError("nothing answers at " + host + ":" + binding.port() + ": " + Causes.describe(e));
        }
    }
}
