package io.sorobanrelay.serve.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class HttpErrorTest {
    @Test
    void aQueryPastItsDeadlineIsToldApartFromAnOutage() {
        Reply late = HttpError.unread(new SQLException("canceling statement due to user request", "57014"))
                .toReply("id");
        assertThat(late.status()).isEqualTo(503);
        assertThat(late.body().toString()).contains("took too long");
        assertThat(HttpError.unread(new SQLException())).hasMessage("the database is unavailable");
    }
}
