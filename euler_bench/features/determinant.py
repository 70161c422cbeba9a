"""The determinant of a symmetric 7×7 matrix, for compiled loops."""

from typing import Any

from euler_bench.numerics.compiled import inlined


@inlined
def determinant(lower: Any) -> Any:
    """From the lower triangle's 28 entries, by an LDLᵀ that is written out so that it stays in registers."""
    # fmt: off
    (a00,
     a10, a11,
     a20, a21, a22,
     a30, a31, a32, a33,
     a40, a41, a42, a43, a44,
     a50, a51, a52, a53, a54, a55,
     a60, a61, a62, a63, a64, a65, a66) = lower
    r = 1 / a00
    m1, m2, m3, m4, m5, m6 = a10*r, a20*r, a30*r, a40*r, a50*r, a60*r
    a11, a21, a31 = a11 - m1*a10, a21 - m2*a10, a31 - m3*a10
    a41, a51, a61 = a41 - m4*a10, a51 - m5*a10, a61 - m6*a10
    a22, a32, a42, a52, a62 = a22 - m2*a20, a32 - m3*a20, a42 - m4*a20, a52 - m5*a20, a62 - m6*a20
    a33, a43, a53, a63 = a33 - m3*a30, a43 - m4*a30, a53 - m5*a30, a63 - m6*a30
    a44, a54, a64 = a44 - m4*a40, a54 - m5*a40, a64 - m6*a40
    a55, a65, a66 = a55 - m5*a50, a65 - m6*a50, a66 - m6*a60
    r = 1 / a11
    m2, m3, m4, m5, m6 = a21*r, a31*r, a41*r, a51*r, a61*r
    a22, a32, a42, a52, a62 = a22 - m2*a21, a32 - m3*a21, a42 - m4*a21, a52 - m5*a21, a62 - m6*a21
    a33, a43, a53, a63 = a33 - m3*a31, a43 - m4*a31, a53 - m5*a31, a63 - m6*a31
    a44, a54, a64 = a44 - m4*a41, a54 - m5*a41, a64 - m6*a41
    a55, a65, a66 = a55 - m5*a51, a65 - m6*a51, a66 - m6*a61
    r = 1 / a22
    m3, m4, m5, m6 = a32*r, a42*r, a52*r, a62*r
    a33, a43, a53, a63 = a33 - m3*a32, a43 - m4*a32, a53 - m5*a32, a63 - m6*a32
    a44, a54, a64 = a44 - m4*a42, a54 - m5*a42, a64 - m6*a42
    a55, a65, a66 = a55 - m5*a52, a65 - m6*a52, a66 - m6*a62
    r = 1 / a33
    m4, m5, m6 = a43*r, a53*r, a63*r
    a44, a54, a64 = a44 - m4*a43, a54 - m5*a43, a64 - m6*a43
    a55, a65, a66 = a55 - m5*a53, a65 - m6*a53, a66 - m6*a63
    r = 1 / a44
    m5, m6 = a54*r, a64*r
    a55, a65, a66 = a55 - m5*a54, a65 - m6*a54, a66 - m6*a64
    return a00 * a11 * a22 * a33 * a44 * (a55*a66 - a65*a65)
    # fmt: on
