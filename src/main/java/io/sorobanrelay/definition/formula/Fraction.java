package io.sorobanrelay.definition.formula;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** An exact number. It is not reduced, since a formula is too short for that to pay. Its denominator is positive. */
record Fraction(BigInteger over, BigInteger under) implements Comparable<Fraction> {
    static Fraction of(BigDecimal number) {
        BigDecimal plain = number.scale() < 0 ? number.setScale(0, RoundingMode.UNNECESSARY) : number;
        return new Fraction(
                plain.unscaledValue(),
                BigDecimal.ONE.movePointRight(plain.scale()).toBigInteger());
    }

    static Fraction of(boolean truth) {
        return new Fraction(truth ? BigInteger.ONE : BigInteger.ZERO, BigInteger.ONE);
    }

    Fraction plus(Fraction other) {
        return under.equals(other.under)
                ? new Fraction(over.add(other.over), under)
                : new Fraction(over.multiply(other.under).add(other.over.multiply(under)), under.multiply(other.under));
    }

    Fraction negate() {
        return new Fraction(over.negate(), under);
    }

    Fraction abs() {
        return new Fraction(over.abs(), under);
    }

    Fraction times(Fraction other) {
        return new Fraction(over.multiply(other.over), under.multiply(other.under));
    }

    /** Null for a divisor of zero. */
    @Nullable
    Fraction dividedBy(Fraction other) {
        return other.isZero()
                ? null
                : times(new Fraction(other.over.signum() < 0 ? other.under.negate() : other.under, other.over.abs()));
    }

    boolean isZero() {
        return over.signum() == 0;
    }

    @Override
    public int compareTo(Fraction other) {
        return over.multiply(other.under).compareTo(other.over.multiply(under));
    }

    /** In units of the last decimal, rounded half to even. */
    BigInteger rounded(int decimals) {
        return new BigDecimal(over)
                .divide(new BigDecimal(under), decimals, RoundingMode.HALF_EVEN)
                .unscaledValue();
    }
}
