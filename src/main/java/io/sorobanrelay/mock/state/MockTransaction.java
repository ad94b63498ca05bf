package io.sorobanrelay.mock.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sorobanrelay.chain.Network;
import io.sorobanrelay.chain.observed.Xdr;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;
import org.stellar.sdk.StrKey;

/**
 * A call as a closed ledger has it. Like most on the network it is inside a fee bump, which another account pays.
 *
 * @param result its {@code TransactionResultMetaV1}, up to its diagnostics
 */
public record MockTransaction(String hash, Xdr envelope, Xdr result, List<Xdr> diagnostics) {
    private static final int FEE_BUMP = 5;
    private static final Xdr PAYER = Xdr.of(DigestUtils.sha256("fee payer"));

    /** Applies the call's writes. */
    public static MockTransaction run(
            String source, MockCall call, Network network, MockEntries entries, long ledger, int number) {
        Xdr invocation = Xdr.join(
                Xdr.ints(0, 24, 0, 1),
                contract(call),
                Xdr.opaque(call.function().getBytes(UTF_8)),
                Xdr.list(args(call)),
                Xdr.ints(0));
        // Its source, fee and sequence number, no conditions or memo, the one operation, and no extension or
        // signatures.
        Xdr inner = Xdr.join(
                Xdr.ints(2, 0),
                Xdr.of(StrKey.decodeEd25519PublicKey(source)),
                Xdr.ints(100, ledger, number, 0, 0, 1),
                invocation,
                Xdr.ints(0, 0));
        Xdr signed = Xdr.join(Xdr.ints(FEE_BUMP, 0), PAYER, Xdr.ints(0, 200), inner, Xdr.ints(0));
        byte[] hash = DigestUtils.sha256(Xdr.join(Xdr.of(DigestUtils.sha256(network.passphrase())), signed)
                .bytes());

        boolean succeeded = call.error() == null;
        Xdr outcome = Xdr.join(
                Xdr.ints(0, 0, succeeded ? 1 : -13), Xdr.of(new byte[32]), Xdr.ints(0, 0, succeeded ? 0 : -1, 0, 0, 0));
        Xdr operation = Xdr.join(
                Xdr.ints(0), Xdr.list(entries.apply(call.lastingWrites().toList(), ledger)), Xdr.ints(0));
        // No fee changes, and meta v4 with nothing but the operation.
        Xdr meta =
                Xdr.join(Xdr.ints(0, 4, 0, 0), Xdr.list(succeeded ? List.of(operation) : List.of()), Xdr.ints(0, 0, 0));
        List<Xdr> diagnostics = new ArrayList<>();
        trace(null, call, succeeded, diagnostics);
        if (call.error() != null) {
            diagnostics.add(diagnostic(
                    false, null, List.of(Xdr.symbol("host_fn_failed"), Xdr.ints(2, 0, call.error())), Xdr.VOID));
        }
        return new MockTransaction(
                HexFormat.of().formatHex(hash),
                Xdr.join(signed, Xdr.ints(0)),
                Xdr.join(Xdr.ints(0), Xdr.of(hash), outcome, meta),
                diagnostics);
    }

    /** The whole {@code TransactionResultMetaV1}. */
    public Xdr meta(boolean withDiagnostics) {
        return Xdr.join(result, Xdr.list(withDiagnostics ? diagnostics : List.of()), Xdr.ints(0));
    }

    private static Xdr contract(MockCall call) {
        return Xdr.of(StrKey.decodeContract(call.contractId()));
    }

    private static List<Xdr> args(MockCall call) {
        return call.args().stream().map(Xdr::of).toList();
    }

    /** A call's own beginning is not marked when it fails and its caller goes on. */
    private static void trace(@Nullable MockCall caller, MockCall call, boolean lasts, List<Xdr> out) {
        Xdr function = Xdr.symbol(call.function());
        out.add(diagnostic(
                lasts,
                caller,
                List.of(Xdr.symbol("fn_call"), Xdr.join(Xdr.ints(13, 32), contract(call)), function),
                Xdr.arguments(args(call))));
        call.calls().forEach(inner -> trace(call, inner, lasts && call.error() == null, out));
        if (call.error() == null) {
            out.add(diagnostic(lasts, call, List.of(Xdr.symbol("fn_return"), function), Xdr.VOID));
        } else {
            List<Xdr> error = List.of(Xdr.symbol("error"), Xdr.ints(2, 0, call.error()));
            Stream.concat(Stream.of(call), Stream.ofNullable(caller))
                    .forEach(running -> out.add(diagnostic(false, running, error, Xdr.VOID)));
        }
    }

    private static Xdr diagnostic(boolean lasts, @Nullable MockCall running, List<Xdr> topics, Xdr data) {
        return Xdr.join(
                Xdr.ints(lasts ? 1 : 0, 0),
                running == null ? Xdr.ints(0) : Xdr.join(Xdr.ints(1), contract(running)),
                Xdr.ints(2, 0),
                Xdr.list(topics),
                data);
    }
}
