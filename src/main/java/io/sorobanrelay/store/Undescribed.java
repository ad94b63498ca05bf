package io.sorobanrelay.store;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.util.concurrent.Callable;

/**
 * camel-jdbc asks each statement how many parameters it has. On PostgreSQL that is a round trip which also discards the
 * prepared plan, and the answer is not used here, so this connection's statements give one without asking.
 */
final class Undescribed {
    private static final ParameterMetaData SOME = (ParameterMetaData) Proxy.newProxyInstance(
            Undescribed.class.getClassLoader(),
            new Class<?>[] {ParameterMetaData.class},
            (self, method, arguments) -> 1);

    private Undescribed() {}

    static Connection of(Connection connection) {
        return delegating(
                Connection.class,
                connection,
                "prepareStatement",
                prepare -> delegating(
                        PreparedStatement.class,
                        (PreparedStatement) prepare.call(),
                        "getParameterMetaData",
                        describe -> SOME));
    }

    private interface Replacement {
        Object answer(Callable<Object> original) throws Exception;
    }

    private static <T> T delegating(Class<T> type, T target, String replaced, Replacement replacement) {
        return type.cast(Proxy.newProxyInstance(
                Undescribed.class.getClassLoader(), new Class<?>[] {type}, (self, method, arguments) -> {
                    try {
                        return method.getName().equals(replaced)
                                ? replacement.answer(() -> method.invoke(target, arguments))
                                : method.invoke(target, arguments);
                    } catch (InvocationTargetException e) {
                        throw requireNonNull(e.getCause());
                    }
                }));
    }
}
