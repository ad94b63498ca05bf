package io.sorobanrelay.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.common.TextFiles;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.serve.status.Health;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;

@Command(name = "status", description = "Print the running service's last snapshot. Reads one file and nothing else.")
public final class StatusCommand extends RelayCommand {
    private static final int MAX_BYTES = 4 << 20;

    @Override
    public Integer call() {
        return print(session(), false);
    }

    public static int print(Session session, boolean mock) {
        Config config = session.config(mock);
        Path file =
                Health.STATUS_FILE.in(config.check(List.of(Config.DATA_DIR, Health.STATUS_FILE.setting()), List.of()));
        if (!Files.exists(file)) {
            throw new OperatorError("there is no snapshot at " + file + "; `./relay run` writes it");
        }
        String text = TextFiles.read(file, MAX_BYTES);
        if (!isJsonObject(text)) {
            throw new OperatorError(file + " is not a valid snapshot");
        }
        session.out().println(text.strip());
        return DONE;
    }

    /** With the bare parser, since starting the mapper would double this command's time. */
    private static boolean isJsonObject(String text) {
        try (JsonParser parser = new JsonFactory().createParser(text)) {
            return parser.nextToken() == JsonToken.START_OBJECT
                    && parser.skipChildren().nextToken() == null;
        } catch (IOException e) {
            return false;
        }
    }
}
