package io.sorobanrelay.serve.http.events;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.OptionalLong;
import javax.crypto.Cipher;
import javax.crypto.spec.SecretKeySpec;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * The ids by which a feed resumes. An id is a seq, and seqs count hidden events too, so the gaps between them would point at the
 * payments of private wallets. A caller from whom a definition is hidden gets each seq encrypted, with random bytes beside it.
 *
 * @param databaseId the key. It is random, it is never served, and every replica and backup has the same
 */
record FeedIds(String databaseId, boolean sealed) {
    static final String FORM = "\\d{1,18}|s[0-9a-f]{32}";

    /** Trying one plain id after another would show the same gaps, so for such a caller a plain id stands for the start of its block. */
    private static final int BLOCK = 4096;

    private static final SecureRandom RANDOM = new SecureRandom();

    String write(long seq) {
        return sealed
                ? "s"
                        + HexFormat.of()
                                .formatHex(aes(
                                        Cipher.ENCRYPT_MODE,
                                        ByteBuffer.allocate(16)
                                                .putLong(seq)
                                                .putLong(RANDOM.nextLong())
                                                .array()))
                : Long.toString(seq);
    }

    /** Empty for an id that another database gave out, which decrypts to a number far beyond any seq. */
    OptionalLong read(String id) {
        if (!id.startsWith("s")) {
            long seq = Long.parseLong(id);
            return OptionalLong.of(sealed ? seq - seq % BLOCK : seq);
        }
        long seq = ByteBuffer.wrap(aes(Cipher.DECRYPT_MODE, HexFormat.of().parseHex(id.substring(1))))
                .getLong();
        return seq >>> 44 == 0 ? OptionalLong.of(seq) : OptionalLong.empty();
    }

    @SuppressWarnings("InsecureCryptoUsage") // It is a single block, so there is nothing to chain.
    private byte[] aes(int mode, byte[] block) {
        try {
            Cipher cipher = Cipher.getInstance("AES/ECB/NoPadding");
            cipher.init(mode, new SecretKeySpec(DigestUtils.sha256(databaseId), "AES"));
            return cipher.doFinal(block);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
