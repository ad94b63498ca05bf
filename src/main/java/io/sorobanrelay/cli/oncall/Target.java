package io.sorobanrelay.cli.oncall;

import io.sorobanrelay.alert.Alert;
import io.sorobanrelay.alert.Alerting;
import io.sorobanrelay.cli.RelayCommand;
import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.delivery.Destination;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What {@code CONTRACT[/ALERT]} names.
 *
 * @param alert null for the whole definition
 */
record Target(Watch watch, Alerting alerting, @Nullable Alert alert) {
    static Target of(String text, Catalog catalog, RelayCommand command) {
        String[] names = text.strip().split("/", 2);
        Watch watch = catalog.find(names[0])
                .orElseThrow(() -> command.badUsage("there is no definition " + names[0] + "; there are "
                        + listed(catalog.watches().stream().map(Watch::source))));
        Alerting alerting = catalog.alerting(watch.key());
        return new Target(
                watch,
                alerting,
                names.length == 1
                        ? null
                        : alerting.alerts().stream()
                                .filter(one -> one.name().equalsIgnoreCase(names[1]))
                                .findFirst()
                                .orElseThrow(() -> command.badUsage(watch.source() + " has no alert " + names[1]
                                        + "; it has "
                                        + listed(alerting.alerts().stream().map(Alert::name)))));
    }

    private static String listed(Stream<String> names) {
        return names.reduce((some, next) -> some + ", " + next).orElse("none");
    }

    List<Destination> destinations() {
        return alert == null ? alerting.audience() : alerting.destinations(alert);
    }
}
