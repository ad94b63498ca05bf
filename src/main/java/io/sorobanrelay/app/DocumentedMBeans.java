package io.sorobanrelay.app;

import javax.management.MalformedObjectNameException;
import javax.management.ObjectName;
import org.apache.camel.CamelContext;
import org.apache.camel.api.management.mbean.ManagedCamelContextMBean;
import org.apache.camel.api.management.mbean.ManagedProcessorMBean;
import org.apache.camel.api.management.mbean.ManagedRouteMBean;
import org.apache.camel.management.DefaultManagementObjectNameStrategy;
import org.jspecify.annotations.Nullable;

/** Gives an MBean only to the context, the routes and their steps. Those of Camel's endpoints and services would take megabytes. */
final class DocumentedMBeans extends DefaultManagementObjectNameStrategy {
    private DocumentedMBeans(CamelContext camel, String domain) {
        super(domain);
        setCamelContext(camel);
    }

    static void applyTo(CamelContext camel) {
        var jmx = camel.getManagementStrategy().getManagementAgent();
        if (jmx != null) {
            // Only the steps that have an id are counted and timed, since that is paid for on every event.
            jmx.setOnlyRegisterProcessorWithCustomId(true);
            camel.getManagementStrategy()
                    .setManagementObjectNameStrategy(new DocumentedMBeans(camel, jmx.getMBeanObjectDomainName()));
        }
    }

    /** Camel does not register what has no name. */
    @Override
    public @Nullable ObjectName getObjectName(Object managed) throws MalformedObjectNameException {
        return managed instanceof ManagedCamelContextMBean
                        || managed instanceof ManagedRouteMBean
                        || managed instanceof ManagedProcessorMBean
                ? super.getObjectName(managed)
                : null;
    }
}
