package io.sorobanrelay.platform.common;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.concurrent.ThreadFactory;

/** What the process knows of the machine: its name, its terminal and its memory. */
public final class Host {
    public static final String NAME = name();

    private Host() {}

    @SuppressWarnings("SystemConsoleNull") // Main selects the console that is null off a terminal.
    public static boolean isTerminal() {
        return System.console() != null;
    }

    /** The heap shrinks only in a full collection, which an idle service may never need, and then only as far as these allow. */
    public static synchronized void giveMemoryBack() {
        var vm = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        String least = vm.getVMOption("MinHeapFreeRatio").getValue();
        String most = vm.getVMOption("MaxHeapFreeRatio").getValue();
        vm.setVMOption("MinHeapFreeRatio", "0");
        vm.setVMOption("MaxHeapFreeRatio", "10");
        System.gc();
        vm.setVMOption("MaxHeapFreeRatio", most);
        vm.setVMOption("MinHeapFreeRatio", least);
    }

    /** Threads that do not keep the process alive. */
    public static ThreadFactory daemons(String name) {
        return task -> {
            Thread thread = new Thread(task, name);
            thread.setDaemon(true);
            return thread;
        };
    }

    private static String name() {
        try {
            return InetAddress.getLocalHost().getHostName();
        } catch (UnknownHostException e) {
            return System.getenv().getOrDefault("HOSTNAME", "unknown");
        }
    }
}
