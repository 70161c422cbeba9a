description: Euler SRC with real coefficients
set: {euler-src.real_codes: true}
