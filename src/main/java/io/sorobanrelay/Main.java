package io.sorobanrelay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.sorobanrelay.app.Assembly;
import io.sorobanrelay.app.NativeLibraries;
import io.sorobanrelay.cli.BackfillCommand;
import io.sorobanrelay.cli.DemoCommand;
import io.sorobanrelay.cli.DoctorCommand;
import io.sorobanrelay.cli.ExportCommand;
import io.sorobanrelay.cli.HealthcheckCommand;
import io.sorobanrelay.cli.MigrateCommand;
import io.sorobanrelay.cli.MockRpcCommand;
import io.sorobanrelay.cli.PracticeCommand;
import io.sorobanrelay.cli.RelayCommand;
import io.sorobanrelay.cli.RunCommand;
import io.sorobanrelay.cli.Session;
import io.sorobanrelay.cli.StatusCommand;
import io.sorobanrelay.cli.cases.TestCommand;
import io.sorobanrelay.cli.inspect.AddCommand;
import io.sorobanrelay.cli.inspect.AuditCommand;
import io.sorobanrelay.cli.inspect.CheckCommand;
import io.sorobanrelay.cli.oncall.SendTestCommand;
import io.sorobanrelay.cli.oncall.SilenceCommand;
import io.sorobanrelay.cli.repair.BackupCommand;
import io.sorobanrelay.cli.repair.CursorCommand;
import io.sorobanrelay.cli.repair.DeadLettersCommand;
import io.sorobanrelay.cli.repair.PruneFailedCommand;
import io.sorobanrelay.cli.repair.ReplayFailedCommand;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.common.Resources;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.config.DotEnv;
import io.sorobanrelay.plugin.mimir.MimirPlugin;
import io.sorobanrelay.plugin.tricklepay.TricklePayPlugin;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The jar's entry point. Exit codes: 0 done, 1 failed, 2 bad usage. */
@Command(
        name = "relay",
        description = "Follows Soroban contracts, stores their events in SQL, serves them and announces them.",
        mixinStandardHelpOptions = true,
        scope = CommandLine.ScopeType.INHERIT,
        versionProvider = Main.Version.class,
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {
            RunCommand.class,
            DemoCommand.class,
            PracticeCommand.class,
            AddCommand.class,
            CheckCommand.class,
            TestCommand.class,
            DoctorCommand.class,
            SendTestCommand.class,
            SilenceCommand.class,
            BackfillCommand.class,
            StatusCommand.class,
            HealthcheckCommand.class,
            AuditCommand.class,
            ExportCommand.class,
            CursorCommand.class,
            DeadLettersCommand.class,
            ReplayFailedCommand.class,
            PruneFailedCommand.class,
            BackupCommand.class,
            MigrateCommand.class,
            MockRpcCommand.class,
            CommandLine.HelpCommand.class
        })
public final class Main implements Callable<Integer> {
    /** The one place that names a plug-in. */
    public static final Assembly ASSEMBLY = new Assembly(List.of(new MimirPlugin(), new TricklePayPlugin()));

    private final Session session;

    @Spec
    private @Nullable CommandSpec spec;

    @Option(names = "--status", description = "Same as `relay status`.")
    private boolean status;

    private Main(Session session) {
        this.session = session;
    }

    @Override
    public Integer call() {
        if (!status) {
            throw new CommandLine.ParameterException(requireNonNull(spec).commandLine(), "a command is needed");
        }
        return StatusCommand.print(session, false);
    }

    public static void main(String[] args) {
        // Java 17 would follow the locale, and print "?" for every emoji under LC_ALL=C.
        System.setOut(new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8));
        System.setErr(new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8));
        // Java 22 to 24 otherwise report a console even when the output is a pipe.
        System.setProperty("jdk.console", "java.base");
        // Java 24 and later warn about Netty's use of Unsafe.
        System.setProperty("io.netty.noUnsafe", "true");
        System.setProperty("vertx.disableDnsResolver", "true");
        Supplier<Config> settings = () -> ASSEMBLY.config(System.getenv(), DotEnv.read(Path.of(".env")));
        try {
            NativeLibraries.place(() -> settings.get().get(Config.DATA_DIR));
        } catch (OperatorError e) {
            // Many commands, and a service on PostgreSQL, load none of them.
            System.err.println("warning: " + e.getMessage());
        }
        // Explicit, because a library's threads would keep the JVM alive after a failure.
        System.exit(commandLine(new Session(ASSEMBLY, settings, System.out, System.err))
                .execute(args));
    }

    public static CommandLine commandLine(Session session) {
        CommandLine.IFactory factory = new CommandLine.IFactory() {
            @Override
            public <K> K create(Class<K> type) throws Exception {
                K created = CommandLine.defaultFactory().create(type);
                if (created instanceof RelayCommand command) {
                    command.attach(session);
                }
                return created;
            }
        };
        CommandLine relay = new CommandLine(new Main(session), factory);
        session.assembly().plugins().forEach(plugin -> plugin.addCommands(relay));
        return relay.setOut(new PrintWriter(session.out(), true, UTF_8))
                .setErr(new PrintWriter(session.err(), true, UTF_8))
                .setExpandAtFiles(false)
                .setParameterExceptionHandler((problem, args) -> {
                    CommandLine command = problem.getCommandLine();
                    session.err().println("error: " + problem.getMessage());
                    if (args.length == 0) {
                        command.usage(command.getErr());
                    } else {
                        session.err().println("See `" + command.getCommandSpec().qualifiedName() + " --help`.");
                    }
                    return CommandLine.ExitCode.USAGE;
                })
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    session.report(failure);
                    return CommandLine.ExitCode.SOFTWARE;
                });
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"Soroban Relay " + Resources.version()};
        }
    }
}
