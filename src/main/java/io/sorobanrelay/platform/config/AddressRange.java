package io.sorobanrelay.platform.config;

import java.math.BigInteger;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.regex.Pattern;

/** An IP address, or a block of them in CIDR form. */
public record AddressRange(BigInteger network, int bits, int prefix) {
    private static final Pattern LITERAL =
            Pattern.compile("(?:(?:25[0-5]|2[0-4]\\d|1?\\d?\\d)(?:\\.(?!$)|$)){4}|[0-9a-fA-F]*:[0-9a-fA-F:.]+");

    public static AddressRange parse(String text) {
        String[] parts = text.split("/", 2);
        byte[] address = bytes(parts[0]);
        int bits = address.length * Byte.SIZE;
        if (bits == 0) {
            throw new IllegalArgumentException("must be an IP address, or a CIDR such as 10.0.0.0/8");
        }
        int prefix = parts.length == 1
                ? bits
                : Parsers.number(0, bits).parse(parts[1]).intValue();
        return new AddressRange(new BigInteger(1, address).shiftRight(bits - prefix), bits, prefix);
    }

    public boolean contains(String ip) {
        byte[] address = bytes(ip);
        return address.length * Byte.SIZE == bits
                && new BigInteger(1, address).shiftRight(bits - prefix).equals(network);
    }

    /** Empty unless the text is a literal, so that nothing is ever looked up in DNS. */
    private static byte[] bytes(String ip) {
        try {
            return LITERAL.matcher(ip).matches() ? InetAddress.getAllByName(ip)[0].getAddress() : new byte[0];
        } catch (UnknownHostException e) {
            return new byte[0];
        }
    }
}
