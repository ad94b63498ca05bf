package io.sorobanrelay.definition.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sorobanrelay.mock.Vals;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AddressFileTest {
    private static final String A = Vals.account("a");
    private static final String B = Vals.contract("b");

    @TempDir
    Path dir;

    private Set<String> read(String text) throws IOException {
        return AddressFile.read(Files.writeString(
                dir.resolve("list.csv"),
                text.replace("<A>", A).replace("<B>", B).replace("<a>", A.toLowerCase(Locale.ROOT))));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<A>\n<B>",
                "\uFEFF<A>\r\n\r\n  <B> \r\n",
                "# ours\n<a> # cold\n<B>\n<A>",
                "Our wallets\naddress,label\n<A>,\"Ops, main\"\n\"<B>\",x",
                "Wallets\nExported on Monday\n\nPublic key\n<A>\n<B>",
                "Konten;;\nAdresse;Name;Ort\n<A>;x;y\n<B>;x;y",
                "address;label\n<A>;\"two\nlines\"\n<B>;x\n;",
                "address\tpaid by\n<A>\t<B>\n\u200B<B>\u00A0\tx"
            })
    void aListReadsTheSameHoweverItWasSaved(String text) throws IOException {
        assertThat(read(text)).containsExactlyInAnyOrder(A, B);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "\uFEFF\r\n",
                "# nobody yet",
                "Trusted addresses\n",
                "destination",
                "address\n",
                "Trusted\naddress,label\r\n,"
            })
    void aListCanBeEmpty(String text) throws IOException {
        assertThat(read(text)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "404 Not Found",
                "502 Bad Gateway, try later",
                "{\"error\":\"unauthorized\",\"code\":401}",
                "<html><body>Sign in</body></html>"
            })
    void anErrorThatWasSavedInAListsPlaceIsNoEmptyList(String text) {
        assertThatThrownBy(() -> read(text)).hasMessageContaining("list.csv:1: the first column has words");
    }

    @ParameterizedTest
    @ValueSource(strings = {"#N/A,ops", "\"#REF!\"", "#VALUE!"})
    void aFailedLookUpIsNoComment(String line) {
        assertThatThrownBy(() -> read("<A>\n" + line))
                .hasMessageContaining("list.csv:2: the first column has a spreadsheet's error");
    }

    @Test
    void aMistakeNamesItsLineAndNeverQuotesIt() {
        String secret = "S" + A.substring(1);
        Map<String, String> causes = Map.of(
                "<B>\n\n" + A.substring(0, 20) + "AAAA" + A.substring(24),
                "list.csv:3: the first column has a wrong checksum",
                A.substring(1) + "\n<B>",
                "list.csv:1: the first column must be an address",
                "<A>\ntotal",
                "list.csv:2: the first column must be an address",
                "<A>\n" + secret,
                "list.csv:2: the first column is a secret key",
                "label,address\nops,<A>",
                "list.csv:2: the address is not in the first column",
                "<A>,<B>",
                "list.csv:1: there are several addresses",
                "<A>,\"open\n<B>",
                "list.csv:1: a quote opens",
                "address\nto be added\n<A>",
                "list.csv:2: the first column has words",
                "Treasury\naddress,label\nask Bob,cold\n<A>,hot",
                "list.csv:3: the first column has words",
                "Treasury\nTBD,Alice\n<A>,Bob",
                "list.csv:2: the first column has words");
        causes.forEach((text, cause) ->
                assertThatThrownBy(() -> read(text)).hasMessageContaining(cause).hasMessageNotContaining(secret));
    }

    @ParameterizedTest
    @ValueSource(strings = {"treasury*example.com", "GBVYN…WWSQ,ops", "ga7qynf7sowq3glr2bgmz"})
    void aFirstLineThatWasMeantAsAnAddressIsNoHeader(String line) {
        assertThatThrownBy(() -> read(line + "\n<A>"))
                .hasMessageContaining("list.csv:1: the first column must be an address");
    }

    @Test
    void aListEndsAtItsLimit() throws IOException {
        String full = IntStream.range(0, AddressFile.MAX_ADDRESSES)
                .mapToObj(n -> Vals.account("w" + n))
                .collect(Collectors.joining("\n"));
        assertThat(read(full)).hasSize(100_000);
        assertThatThrownBy(() -> read(full + "\n<A>")).hasMessageContaining(":100001: a list holds at most 100000");
    }
}
