package io.sorobanrelay.store;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** Makes a JDBC object that differs from another in a few methods, where writing out the rest would take hundreds of lines. */
final class Overrides {
    private Overrides() {}

    interface Method {
        /** @param original calls the real method, with whatever {@code arguments} then holds */
        @Nullable
        Object answer(Callable<Object> original, Object[] arguments) throws Exception;
    }

    static <T> T of(Class<T> type, T target, Map<String, Method> byName) {
        return type.cast(Proxy.newProxyInstance(
                Overrides.class.getClassLoader(), new Class<?>[] {type}, (self, method, arguments) -> {
                    try {
                        Method replacement = byName.get(method.getName());
                        return replacement == null
                                ? method.invoke(target, arguments)
                                : replacement.answer(() -> method.invoke(target, arguments), arguments);
                    } catch (InvocationTargetException e) {
                        throw requireNonNull(e.getCause());
                    }
                }));
    }
}
